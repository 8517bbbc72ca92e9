"""Each provider's name beside the loopback server that speaks for it."""

from contextlib import contextmanager

import pytest
from loopback import ChatServer
from loopback.vendors import AnthropicServer, GoogleServer, OpenRouterServer, ResponsesServer
from models.support import KEY

from alienbench.agents.model.options import ModelOptions
from alienbench.agents.model.vendors import VENDORS

PROVIDERS = {
    "compatible": ("qwen3:8b", ChatServer),
    "chat": ("openai-chat:gpt-5.6", ChatServer),
    "responses": ("openai:gpt-5.6", ResponsesServer),
    "anthropic": ("anthropic:claude-sonnet-5", AnthropicServer),
    "google": ("google:gemini-3-flash-preview", GoogleServer),
    "openrouter": ("openrouter:anthropic/claude-sonnet-4.6", OpenRouterServer),
}
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


@contextmanager
def serving(respond, provider="compatible", name=None, **options):
    """Gives the server, and the options that lead to it."""
    usual_name, server_type = PROVIDERS[provider]
    name = name or usual_name
    with server_type(respond) as server, pytest.MonkeyPatch.context() as patch:
        if provider == "compatible":
            patch.setenv("LOCAL_KEY", KEY)
            yield server, ModelOptions(name, server.url, **{"api_key_env": "LOCAL_KEY"} | options)
        else:
            vendor = VENDORS[name.partition(":")[0]]
            patch.setenv(vendor.url_variable, server.url)
            patch.setenv(vendor.key_variables[0], KEY)
            yield server, ModelOptions(name, **options)
