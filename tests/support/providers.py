"""Each provider's name beside the loopback server that speaks for it."""

import json
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.providers import CLAUDE_ON_VERTEX, PROVIDERS
from support.loopback import ChatServer, clouds
from support.loopback.providers import (
    AnthropicServer,
    GoogleServer,
    OpenRouterServer,
    ResponsesServer,
)
from support.models import KEY

SERVERS = {
    "compatible": ("qwen3:8b", ChatServer),
    "chat": ("openai-chat:gpt-5.6", ChatServer),
    "responses": ("openai:gpt-5.6", ResponsesServer),
    "anthropic": ("anthropic:claude-sonnet-5", AnthropicServer),
    "google": ("google:gemini-3-flash-preview", GoogleServer),
    "openrouter": ("openrouter:anthropic/claude-sonnet-4.6", OpenRouterServer),
}
CLOUDS = {
    "azure": ("azure:my-deployment", clouds.AzureServer),
    "azure-responses": ("azure-responses:gpt-5.6", clouds.AzureResponsesServer),
    "bedrock": ("bedrock:us.anthropic.claude-sonnet-4-6", clouds.BedrockServer),
    "vertex": ("vertex:gemini-3-flash-preview", clouds.VertexServer),
    "vertex-claude": ("vertex:claude-sonnet-4-6", clouds.ClaudeOnVertexServer),
}
every_provider = pytest.mark.parametrize("provider", SERVERS)
every_provider_and_cloud = pytest.mark.parametrize("provider", SERVERS | CLOUDS)


@contextmanager
def serving(respond, provider="compatible", name=None, **options):
    """Gives the server, and the options that lead to it."""
    usual_name, server_type = (SERVERS | CLOUDS)[provider]
    name = name or usual_name
    with (
        server_type(respond) as server,
        pytest.MonkeyPatch.context() as patch,
        tempfile.TemporaryDirectory() as folder,
    ):
        if provider == "compatible":
            patch.setenv("LOCAL_KEY", KEY)
            yield server, ModelOptions(name, server.url, **{"api_key_env": "LOCAL_KEY"} | options)
            return
        hosted = CLAUDE_ON_VERTEX if provider == "vertex-claude" else PROVIDERS[name.split(":")[0]]
        patch.setenv(hosted.url_variable, server.url)
        if hosted.cloud == "vertex":
            patch.setenv("GOOGLE_CLOUD_PROJECT", "my-project")
            patch.setenv("GOOGLE_APPLICATION_CREDENTIALS", _service_account(folder, server.url))
        else:
            patch.setenv(hosted.key_variables[0], KEY)
            patch.setenv("AWS_REGION", "us-east-1")
        yield server, ModelOptions(name, **options)


def _service_account(folder, url):
    account = {
        "type": "service_account",
        "client_email": "tester@my-project.invalid",
        "private_key": _private_key(),
        "token_uri": f"{url}/token",
    }
    path = Path(folder, "account.json")
    path.write_text(json.dumps(account), encoding="utf-8")
    return str(path)


@cache
def _private_key():
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = rsa.generate_private_key(public_exponent=65537, key_size=1024)
    pem = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    return pem.decode()
