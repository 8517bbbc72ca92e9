"""One request through pydantic-ai, and what its errors mean."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from anyio.to_thread import current_default_thread_limiter
from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import ModelMessage, ModelResponse, ThinkingPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.chat.faults import Cause, Rejection, status_of
from alienbench.agents.chat.messages import schema_of
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model import replies, sdks
from alienbench.agents.model.call import CURRENT, ModelCall
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.history import without_reasoning
from alienbench.agents.model.http_client import HttpClient, NotStreamed
from alienbench.agents.model.providers import COMPATIBLE
from alienbench.core.formats import Json
from alienbench.core.wording import clipped
from alienbench.core.world import Tool

_CAUSES = {
    errors.ModelQuotaExceededError: Cause.QUOTA,
    errors.ModelAuthenticationError: Cause.ACCESS,
    errors.ModelRateLimitError: Cause.THROTTLING,
    errors.ModelOverloadedError: Cause.THROTTLING,
    errors.ModelContextWindowExceededError: Cause.OVERFLOW,
    errors.ModelNotFoundError: Cause.UNKNOWN_MODEL,
}
# What the clouds' SDKs raise, by name, since they may not be installed.
_NO_CREDENTIALS = ("DefaultCredentialsError", "RefreshError", "NoCredentialsError")


class PydanticAIClient:
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        self._endpoint, self._options = endpoint, options
        self._http = HttpClient(endpoint, options)
        self._model = sdks.model_for(endpoint, options, self._http)

    @property
    def output_limit(self) -> int | None:
        """The most tokens of a reply, if pydantic-ai knows. It does for Claude."""
        return cast(int | None, self._model.profile.get("anthropic_max_output_tokens"))

    async def request(self, call: ModelCall, messages: list[ModelMessage]) -> ModelResponse:
        conversation, settings, tools = call.conversation, self._settings(call), []
        if conversation.tool and self._options.tools.offers_tool(conversation):
            tools = [_definition(conversation.tool)]
            settings["tool_choice"] = "none" if conversation.closed_book else "auto"
        elif not call.dialect.thinks_without_tools:
            messages = without_reasoning(messages)
        given: Json = {
            "model_settings": settings,
            "model_request_parameters": ModelRequestParameters(function_tools=tools),
            "instrument": False,
        }
        CURRENT.set(call)
        # `HttpClient` streams chat completions itself.
        if call.dialect.streams and not self._endpoint.provider.is_chat:
            try:
                return await self._streamed(call, messages, given)
            except Exception as error:
                if not any(isinstance(cause, NotStreamed) for cause in _chain(error)):
                    raise
        response = await model_request(self._model, messages, **given)
        if call.thought_in_content:  # this id makes the library send it back in the content
            parts = [
                replace(part, id="content") if isinstance(part, ThinkingPart) else part
                for part in response.parts
            ]
            return replace(response, parts=parts)
        return response

    async def close(self) -> None:
        await self._http.aclose()

    def explain(self, error: Exception) -> Rejection | ProviderError:
        """Return the server's rejection inside an error, or else classify the failure."""
        redactor = self._endpoint.redactor
        for cause in _chain(error):
            if isinstance(cause, ProviderError):
                return cause
        said = clipped(redactor.message(f"{type(error).__name__}: {error}"), 300)
        if any(type(cause).__name__ in _NO_CREDENTIALS for cause in _chain(error)):
            return FatalError(f"the cloud's credentials are missing or were refused ({said})")
        if isinstance(error, errors.ModelAPIError):
            typed_as = next((c for kind, c in _CAUSES.items() if isinstance(error, kind)), None)
            body = redactor.error(error.body or error.message)
            if isinstance(error, errors.ModelHTTPError):
                return Rejection(error.status_code, body, typed_as, error.retry_after)
            if typed_as or error.in_stream or error.provider_error_code:
                return Rejection(400 if typed_as else status_of(body), body, typed_as)
        if isinstance(error, errors.ModelConnectionError):
            *_, root = _chain(error)
            cause_said = redactor.message(f"{type(root).__name__} {root}")
            return TransientError(f"no reply from {self._model.base_url}: {cause_said}")
        if isinstance(error, errors.UserError | errors.ModelRequestRejectedError):
            return FatalError(f"the request cannot be made ({said})")
        return TransientError(f"the reply cannot be read ({said})")

    async def _streamed(
        self, call: ModelCall, messages: list[ModelMessage], given: Json
    ) -> ModelResponse:
        if self._endpoint.provider.api == "bedrock":
            current_default_thread_limiter().total_tokens = sdks.MOST_THREADS
        async with model_request_stream(self._model, messages, **given) as stream:
            try:
                async for _ in stream:
                    pass
            except BaseException:
                partial = stream.get()
                call.received(replies.usage_in(partial), replies.characters_in(partial))
                raise
        return stream.get()

    def _settings(self, call: ModelCall) -> Json:
        provider, conversation = self._endpoint.provider, call.conversation
        settings: Json = {"max_tokens": call.cap, "framing_announcement": "never"}
        if provider is not COMPATIBLE:
            # An exam request ends with its own task, so only the shared part is worth caching.
            settings["cache"] = {"messages": False} if conversation.closed_book else True
        if provider.api in ("chat", "responses"):
            settings["openai_store"] = False
        if provider.api in ("chat", "responses") and conversation.cache_key:
            settings["openai_prompt_cache_key"] = conversation.cache_key
        if provider.api == "openrouter" and conversation.cache_key:
            settings["extra_body"] = {"session_id": conversation.cache_key}
        if provider.api == "responses" and self._options.is_told_to_reason:
            settings["openai_send_reasoning_ids"] = True
        return settings


def _definition(tool: Tool) -> ToolDefinition:
    schema = schema_of(tool)
    return ToolDefinition(
        name=tool.name, description=tool.description, parameters_json_schema=schema, strict=False
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an error and its causes. The SDKs wrap what their HTTP client raises."""
    while error:
        yield error
        error = error.__cause__
