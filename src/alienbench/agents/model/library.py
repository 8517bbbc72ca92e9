"""One request through pydantic-ai. Only the SDK of the provider in use is imported."""

from hashlib import sha256
from typing import Any, cast

from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.profiles import DEFAULT_PROFILE
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.options import ModelOptions, ToolMode
from alienbench.agents.model.redaction import encodable
from alienbench.agents.model.vendors import COMPATIBLE, Json
from alienbench.agents.model.wire import Wire
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation

# Reasoning tags stay in the text, where the grader has its own rule for one that is left open.
_TEXT_AS_IT_CAME: Any = {"thinking_tags": ("\0<think>", "\0</think>")}
# Whatever the model at --base-url is called, it is sent only what ordinary servers accept.
_ORDINARY_SERVER: Any = {
    **DEFAULT_PROFILE,
    **_TEXT_AS_IT_CAME,
    "openai_chat_supports_max_completion_tokens": False,
    "openai_supports_strict_tool_definition": False,
}


class Library:
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        self._endpoint, self._options = endpoint, options
        self._wire = Wire(endpoint, options)
        self._model = _model(endpoint, options, self._wire)

    async def request(
        self, conversation: Conversation, messages: list[ModelMessage]
    ) -> ModelResponse:
        mode, tools = self._options.tools, []
        keeps_tool = mode is ToolMode.NATIVE or (
            mode is ToolMode.DROP and not conversation.closed_book
        )
        settings = self._settings(conversation)
        if conversation.tool and keeps_tool:
            tools = [_definition(conversation.tool)]
            settings["tool_choice"] = "none" if conversation.closed_book else "auto"
        return await model_request(
            self._model,
            messages,
            model_settings=cast(ModelSettings, settings),
            model_request_parameters=ModelRequestParameters(function_tools=tools),
            instrument=False,
        )

    async def close(self) -> None:
        await self._wire.aclose()

    def _settings(self, conversation: Conversation) -> Json:
        vendor = self._endpoint.vendor
        settings: Json = {"max_tokens": self._options.max_tokens, "framing_announcement": "never"}
        if vendor is not COMPATIBLE:
            # A copy's end is its own task, so only the marked, shared part is worth writing.
            settings["cache"] = {"messages": False} if conversation.closed_book else True
        if vendor.api in ("chat", "responses"):
            briefing = encodable(conversation.briefing).encode()
            settings["openai_prompt_cache_key"] = sha256(briefing).hexdigest()[:32]
            settings["openai_store"] = False
        if vendor.api == "responses" and _is_told_to_reason(self._options):
            settings["openai_send_reasoning_ids"] = True
        return settings


def _is_told_to_reason(options: ModelOptions) -> bool:
    return options.effort not in (None, "none")


def _definition(tool: Tool) -> ToolDefinition:
    arguments = [tool.argument] if tool.argument else []
    schema = {
        "type": "object",
        "properties": {name: {"type": "string"} for name in arguments},
        "required": arguments,
    }
    return ToolDefinition(
        name=tool.name, description=tool.description, parameters_json_schema=schema, strict=False
    )


def _model(endpoint: Endpoint, options: ModelOptions, wire: Wire) -> Model:
    name, api = endpoint.model, endpoint.vendor.api
    # Given no key, an SDK would look for one of its own.
    access: Json = {"api_key": endpoint.key or "none", "base_url": endpoint.url}
    if api == "google":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        once = HttpRetryOptions(attempts=1)
        google = GoogleProvider(**access, http_client=wire, retry_options=once)
        return GoogleModel(name, provider=google)
    if api == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(**access, http_client=wire, max_retries=0, timeout=wire.timeout)
        return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=anthropic))

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(**access, http_client=wire, max_retries=0)
    if api == "responses":
        _send_as_it_is(client.responses, "input")
    else:
        _send_as_it_is(client.chat.completions, "messages")
    if api == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        router = OpenRouterProvider(openai_client=client)
        return OpenRouterModel(name, provider=router, profile=_TEXT_AS_IT_CAME)
    provider = OpenAIProvider(openai_client=client)
    if api == "responses":
        # The diagnostics would name an earlier response, which the server was told not to keep.
        profile: Any = {"openai_responses_supports_prompt_cache_diagnostics": False}
        if _is_told_to_reason(options):
            profile["openai_supports_encrypted_reasoning_content"] = True
        return OpenAIResponsesModel(name, provider=provider, profile=profile)
    if api == "chat":
        # The library is not told the effort, so it cannot judge whether tools go with it.
        unjudged: Any = {
            **_TEXT_AS_IT_CAME,
            "openai_chat_function_tools_require_reasoning_off": False,
        }
        return OpenAIChatModel(name, provider=provider, profile=unjudged)
    return OpenAIChatModel(name, provider=provider, profile=lambda _: _ORDINARY_SERVER)


def _send_as_it_is(resource: Any, field: str) -> None:
    """The OpenAI SDK walks every message against its types, which changes nothing and takes
    most of a call's CPU. What is passed in `extra_body` is not walked."""
    create = resource.create

    async def create_unwalked(**given: Any) -> Any:
        extra_body = {**(given.get("extra_body") or {}), field: given[field]}
        return await create(**given | {field: [], "extra_body": extra_body})

    resource.create = create_unwalked
