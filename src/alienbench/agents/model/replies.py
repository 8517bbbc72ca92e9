"""From pydantic-ai's response to a turn."""

import json
from collections.abc import Iterator, Sequence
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
from alienbench.agents.chat.calls import SentCall, parsed_arguments, sendable_name
from alienbench.agents.chat.options import ToolMode
from alienbench.agents.chat.redaction import Redactor, encodable
from alienbench.agents.chat.turns import Completion, turn_of
from alienbench.agents.model import history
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
    """Return a response's usage. It has a cost only if the provider stated one."""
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
    completion = Completion(
        text=_text_of(parts),
        calls=[_sent(part) for part in parts if isinstance(part, ToolCallPart)],
        stop=_stop(response, reason),
        reasoning="\n\n".join(p.content for p in parts if isinstance(p, ThinkingPart)).strip(),
        usage=usage,
    ).checked(
        announces_call=response.finish_reason == "tool_call",
        was_read=bool(parts or response.usage.input_tokens or response.usage.unmeasured_requests),
    )
    turn = turn_of(completion, conversation, text_tools=as_text)
    kept = _with_calls_mended(parts, () if as_text else turn.calls)
    return turn.model_copy(update={"native": history.stored(replace(response, parts=[*kept]))})


def _text_of(parts: list[ModelResponsePart]) -> str:
    """Join the text parts, with an empty line only between separate messages, which have ids."""
    text, message_id = "", None
    for part in parts:
        if isinstance(part, TextPart):
            text += ("\n\n" if text and part.id != message_id else "") + part.content
            message_id = part.id
    return text


def _stop(response: ModelResponse, reason: str) -> Stop:
    if reason in _ACCOUNT_DISABLED:
        raise FatalError(f"the provider has limited or disabled the account ({reason.upper()})")
    if reason in _OVERFLOWS:
        return Stop.CONTEXT_OVERFLOW
    if (stop := _STOPS.get(response.finish_reason or "")) is None:
        why = f"ended with the reason {clipped(reason)!r}" if reason else "does not say it is whole"
        raise TransientError(f"the reply {why}")
    return stop


def _sent(part: ToolCallPart) -> SentCall:
    return SentCall(part.tool_call_id, part.tool_name, parsed_arguments(part.args))


def _with_calls_mended(
    parts: list[ModelResponsePart], calls: Sequence[ToolCall]
) -> Iterator[ModelResponsePart]:
    """Yield the parts as they can be sent back. A call that the turn lacks is left out."""
    ids = (call.id for call in calls)
    for part in parts:
        if not isinstance(part, ToolCallPart):
            yield part
        elif call_id := next(ids, None):
            yield _mended(part, call_id)


def _mended(part: ToolCallPart, call_id: str) -> ToolCallPart:
    name, arguments = sendable_name(part.tool_name), _to_resend(part.args)
    return replace(part, tool_name=name, args=arguments, tool_call_id=call_id)


def _to_resend(given: Any) -> str:
    """Return arguments as valid JSON: if possible the text that came, which may be cached."""
    arguments = parsed_arguments(given)
    try:
        valid = json.dumps(arguments or {}, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        return "{}"
    if not isinstance(given, str) or arguments is None or encodable(valid) != valid:
        return encodable(valid)
    try:
        return given if json.loads(given) == arguments else valid
    except ValueError:
        return valid
