"""The pydantic-ai model for an endpoint. Only the SDK of the provider in use is imported."""

import os
from typing import Any, cast

from pydantic_ai.models import Model
from pydantic_ai.profiles import DEFAULT_PROFILE

from alienbench.agents.chat.dialect import THINKING_TAGS
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.call import CURRENT
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.http_client import HttpClient
from alienbench.agents.model.providers import merged
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.core.formats import Json

# A model's own tags stay in the text, where the grader has its rule for one that is left open.
_TEXT_AS_IT_CAME: Any = {"thinking_tags": THINKING_TAGS}
# Whatever the model at --base-url is called, it is sent only what ordinary servers accept.
_ORDINARY_SERVER: Any = {
    **DEFAULT_PROFILE,
    **_TEXT_AS_IT_CAME,
    "openai_chat_supports_max_completion_tokens": False,
    "openai_supports_strict_tool_definition": False,
}
MOST_THREADS = 4096  # boto3 blocks, so each call to Bedrock takes one


def model_for(endpoint: Endpoint, options: ModelOptions, http: HttpClient) -> Model:
    """Return the model, with its SDK's retries turned off, since the runner retries."""
    if endpoint.provider.api == "bedrock":
        return _bedrock(endpoint, http)
    if endpoint.provider.api == "google":
        return _google(endpoint, http)
    if endpoint.provider.api == "anthropic":
        return _anthropic(endpoint, http)
    return _openai(endpoint, options, http)


def _bedrock(endpoint: Endpoint, http: HttpClient) -> Model:
    try:
        import boto3
        from botocore.config import Config
        from pydantic_ai.models.bedrock import BedrockConverseModel
        from pydantic_ai.providers.bedrock import BedrockProvider
    except ImportError:
        raise InputError(needs_extra("a model on Bedrock", "bedrock")) from None
    from botocore import UNSIGNED

    config = Config(
        connect_timeout=http.timeout.connect,
        read_timeout=http.timeout.read,
        retries={"total_max_attempts": 1},
        max_pool_connections=MOST_THREADS,
        tcp_keepalive=True,
        signature_version=UNSIGNED if endpoint.key else None,
    )
    session = boto3.Session(region_name=os.environ.get("AWS_REGION"))
    if not session.region_name:
        raise InputError("a model on Bedrock needs a region: set AWS_REGION")
    client = session.client("bedrock-runtime", config=config, endpoint_url=endpoint.url or None)

    def add_fields(params: Json, **_: Any) -> None:
        merged(params, CURRENT.get().fields)

    def add_key(request: Any, **_: Any) -> None:
        request.headers["Authorization"] = f"Bearer {endpoint.key}"

    client.meta.events.register("provide-client-params.bedrock-runtime", add_fields)
    if endpoint.key:
        client.meta.events.register("before-send.bedrock-runtime", add_key)
    return BedrockConverseModel(endpoint.model, provider=BedrockProvider(bedrock_client=client))


def _google(endpoint: Endpoint, http: HttpClient) -> Model:
    from google.genai.types import HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    once = HttpRetryOptions(attempts=1)
    access: Json = {"base_url": endpoint.url or None, "http_client": http, "retry_options": once}
    if endpoint.provider.cloud is None:
        return GoogleModel(
            endpoint.model, provider=GoogleProvider(api_key=_key(endpoint), **access)
        )
    if endpoint.key:
        access["api_key"] = endpoint.key
    else:
        access["project"], access["location"] = _vertex_project()
    return GoogleModel(endpoint.model, provider=GoogleCloudProvider(**access))


def _anthropic(endpoint: Endpoint, http: HttpClient) -> Model:
    from anthropic import AsyncAnthropic, AsyncAnthropicVertex
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    access: Json = {"http_client": http, "max_retries": 0, "timeout": http.timeout}
    access["base_url"] = endpoint.url or None
    client: AsyncAnthropic | AsyncAnthropicVertex
    if endpoint.provider.cloud is None:
        client = AsyncAnthropic(api_key=_key(endpoint), **access)
    else:
        project, region = _vertex_project()
        client = AsyncAnthropicVertex(
            project_id=project, region=region, access_token=endpoint.key, **access
        )
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))


def _vertex_project() -> tuple[str, str]:
    """Return the project and its location."""
    if not (project := os.environ.get("GOOGLE_CLOUD_PROJECT")):
        raise InputError("a model on Vertex needs a project: set GOOGLE_CLOUD_PROJECT")
    return project, os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"


def _openai(endpoint: Endpoint, options: ModelOptions, http: HttpClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    name, api = endpoint.model, endpoint.provider.api
    client = AsyncOpenAI(
        api_key=_key(endpoint), base_url=endpoint.url, http_client=http, max_retries=0
    )
    provider: Any = OpenAIProvider(openai_client=client)
    if endpoint.provider.cloud == "azure":
        from pydantic_ai.providers.azure import AzureProvider

        provider = AzureProvider(openai_client=cast(Any, client))  # the v1 API takes a plain one
    if api == "responses":
        _send_as_it_is(client.responses, "input")
        # The diagnostics would name an earlier response, which the server was told not to keep.
        profile: Any = {"openai_responses_supports_prompt_cache_diagnostics": False}
        if options.is_told_to_reason:
            profile["openai_supports_encrypted_reasoning_content"] = True
        return OpenAIResponsesModel(name, provider=provider, profile=profile)
    _send_as_it_is(client.chat.completions, "messages")
    if api == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        router = OpenRouterProvider(openai_client=client)
        return OpenRouterModel(name, provider=router, profile=_TEXT_AS_IT_CAME)
    if api == "chat":
        # The library is not told the effort, so it cannot judge whether tools go with it.
        unjudged: Any = {
            **_TEXT_AS_IT_CAME,
            "openai_chat_function_tools_require_reasoning_off": False,
        }
        return OpenAIChatModel(name, provider=provider, profile=unjudged)
    return OpenAIChatModel(name, provider=provider, profile=lambda _: _ORDINARY_SERVER)


def _key(endpoint: Endpoint) -> str:
    """Return the key or a placeholder. Given none, an SDK would look for one of its own."""
    return endpoint.key or "none"


def _send_as_it_is(resource: Any, field: str) -> None:
    """Make the conversation bypass the OpenAI SDK, and go straight to the HTTP client.

    The SDK would walk every message several times, which changes nothing and takes most of a
    call's CPU.
    """
    create = resource.create

    async def create_unwalked(**given: Any) -> Any:
        CURRENT.get().fields[field] = given[field]
        return await create(**given | {field: []})

    resource.create = create_unwalked
