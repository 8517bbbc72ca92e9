"""From the library's response to a turn."""

from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
)

from alienbench.agents.agent import FatalError, TransientError
from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.calls import CallIds, marked_if_only_reasoning, written_call
from alienbench.agents.chat.options import ToolMode
from alienbench.agents.chat.redaction import Redactor
from alienbench.agents.model import history
from alienbench.agents.model.tool_calls import read_call
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Conversation, Stop, ToolCall, Turn, Usage

# The providers' own finish reasons, where the library's is too coarse for a verdict.
_OVERFLOWS = ("model_context_window_exceeded",)
_WITHHELD_CALL = ("malformed_function_call", "unexpected_tool_call", "malformed_tool_use")
_ACCOUNT_DISABLED = ("pup_limited_disabled",)
_TEXTS_OF_A_PART = ("content", "args", "tool_name", "tool_call_id", "provider_details")
_STOPS = {
    "stop": Stop.FINISHED,
    "tool_call": Stop.FINISHED,
    "length": Stop.CUT_OFF,
    "content_filter": Stop.REFUSED,
}


def redacted(response: ModelResponse, redactor: Redactor) -> ModelResponse:
    """Return the response with nothing in it that cannot be stored or sent back."""

    def cleaned(part: Any) -> Any:
        texts = {name: getattr(part, name) for name in _TEXTS_OF_A_PART if hasattr(part, name)}
        return replace(part, **redactor.document(texts))

    details = redactor.document(response.provider_details)
    return replace(response, parts=[*map(cleaned, response.parts)], provider_details=details)


def usage_in(response: ModelResponse) -> Usage:
    """With a cost only where the provider itself has stated one."""
    usage = response.usage
    return Usage(
        input_tokens=max(usage.input_tokens, usage.cache_read_tokens + usage.cache_write_tokens),
        cached_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
        cost=None if usage.cost is None else float(usage.cost),
    )


def characters_in(response: ModelResponse) -> int:
    return sum(len(p.content) for p in response.parts if isinstance(p, TextPart | ThinkingPart))


def turn_from(
    response: ModelResponse, conversation: Conversation, mode: ToolMode, usage: Usage
) -> Turn:
    tool, as_text = conversation.tool, mode is ToolMode.TEXT
    reason = str((response.provider_details or {}).get("finish_reason") or "").lower()
    parts = list(response.parts)
    if reason in _WITHHELD_CALL and tool and not as_text:
        parts.append(ToolCallPart(tool.name, "(withheld)"))
        response = replace(response, finish_reason="tool_call")
    text = _text_of(parts)
    has_spoken = bool(text.strip()) or any(isinstance(part, ToolCallPart) for part in parts)
    stop = _stop(response, reason, has_spoken, usage.max_tokens)
    if as_text or stop is Stop.CONTEXT_OVERFLOW:
        parts = [part for part in parts if not isinstance(part, ToolCallPart)]

    calls: list[ToolCall] = []
    ids = CallIds(conversation)
    for place, part in enumerate(parts):
        if isinstance(part, ToolCallPart):
            call, parts[place] = read_call(part, tool, ids)
            calls.append(call)
    if tool and as_text and stop is not Stop.CONTEXT_OVERFLOW:
        calls = [written_call(ids.claim(), p, tool) for p in text_protocol.calls_in(text, tool)]
    could_have_called = not (calls or as_text)
    turn = Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        reasoning="\n\n".join(p.content for p in parts if isinstance(p, ThinkingPart)).strip(),
        call_as_text=bool(tool and could_have_called and text_protocol.resembles_call(text, tool)),
        usage=usage,
        native=history.stored(replace(response, parts=parts)),
    )
    return marked_if_only_reasoning(turn, conversation)


def _text_of(parts: list[ModelResponsePart]) -> str:
    """Pieces of one message may split a line. Separate messages, which have ids, do not."""
    text, message_id = "", None
    for part in parts:
        if isinstance(part, TextPart):
            text += ("\n\n" if text and part.id != message_id else "") + part.content
            message_id = part.id
    return text


def _stop(response: ModelResponse, reason: str, has_spoken: bool, cap: int | None) -> Stop:
    if reason in _ACCOUNT_DISABLED:
        raise FatalError(f"the provider has limited or disabled the account ({reason.upper()})")
    if reason in _OVERFLOWS:
        return Stop.CONTEXT_OVERFLOW
    if (stop := _STOPS.get(response.finish_reason or "")) is None:
        why = f"ended with the reason {clipped(reason)!r}" if reason else "does not say it is whole"
        raise TransientError(f"the reply {why}")
    usage = response.usage
    if stop is not Stop.FINISHED or has_spoken:
        return stop
    if cap and usage.output_tokens >= cap:
        return Stop.CUT_OFF
    if response.finish_reason == "tool_call":
        raise TransientError("the reply announces a tool call, and holds none")
    if not (response.parts or usage.input_tokens or usage.unmeasured_requests):
        raise TransientError("the reply is empty, and the provider says that it read nothing")
    return Stop.FINISHED
