"""From Inspect's output to a turn. Only a clear overflow or refusal is ever scored."""

import re
from dataclasses import replace
from typing import Any
from uuid import uuid4

from inspect_ai.model import (
    ChatMessageAssistant,
    Content,
    ContentReasoning,
    ContentText,
    ModelOutput,
)
from inspect_ai.tool import ToolCall

from alienbench.agents.agent import TransientError
from alienbench.agents.chat.calls import SentCall, parsed_arguments, sendable_name
from alienbench.agents.chat.faults import Cause, Rejection, status_of
from alienbench.agents.chat.messages import NO_REPLY
from alienbench.agents.chat.redaction import Redactor, encodable
from alienbench.agents.chat.turns import Completion, turn_of
from alienbench.protocol.messages import Conversation, Stop, Turn, Usage

# Inspect keeps arguments that it could not parse only in its complaint.
_QUOTED = re.compile(r"arguments:\n\n(\{.*\})\n\nError details", re.DOTALL)
_STOPS = {
    "stop": Stop.FINISHED,
    "tool_calls": Stop.FINISHED,
    "max_tokens": Stop.CUT_OFF,
    "content_filter": Stop.REFUSED,
    "model_length": Stop.CONTEXT_OVERFLOW,
}


def turn_from(output: ModelOutput, conversation: Conversation, cap: int) -> Turn | Rejection:
    """Return the turn, or the HTTP error behind the output. Raise `TransientError` for a fault."""
    stop, text, message = _stop(output), encodable(output.completion), output.message
    if output.stop_reason in ("content_filter", "model_length") and output.usage is None:
        return _rejection_behind(output, text)
    given = message.tool_calls or []
    thoughts = [part for part in _parts(message) if isinstance(part, ContentReasoning)]
    completion = Completion(
        text=text,
        calls=[SentCall(call.id, call.function, _arguments(call)) for call in given],
        stop=stop,
        reasoning="".join(encodable(part.reasoning) for part in thoughts if not part.redacted),
        usage=_usage(output, cap),
    ).checked(
        announces_call=output.stop_reason == "tool_calls",
        was_read=bool(message.content or output.input_context_tokens),
    )
    turn = turn_of(completion, conversation)
    mended = [_mended(call, read.id) for call, read in zip(given, turn.calls, strict=False)]
    return turn.model_copy(update={"native": _sendable(message, mended)})


def rejection_in(error: BaseException) -> Rejection | None:
    """Return the server's rejection inside an SDK's or Inspect's error, if there is one."""
    if not isinstance(status := getattr(error, "status_code", None), int):
        # In a stream, OpenAI's SDK raises the server's error with no status.
        body = getattr(error, "body", None)
        return Rejection(status_of(body), body) if isinstance(body, dict) else None
    bodies = (getattr(each, "body", None) for each in (error, error.__cause__))
    said = next(filter(None, bodies), None) or getattr(error, "provider_message", str(error))
    return Rejection(status if status >= 400 else status_of(said), said)


def _rejection_behind(output: ModelOutput, text: str) -> Rejection:
    """Recover the HTTP error that Inspect, on loose evidence, turned into this output."""
    if (worded := Rejection(400, text)).cause:
        return worded
    if output.stop_reason == "model_length":
        return Rejection(400, text, Cause.OVERFLOW)
    # For Inspect, the word "blocked" makes a refusal, whatever was blocked.
    has_category = any(each.stop_details and each.stop_details.category for each in output.choices)
    return worded if "blocked" in text and not has_category else Rejection(400, text, Cause.REFUSAL)


def _usage(output: ModelOutput, cap: int) -> Usage:
    if (usage := output.usage) is None:
        return Usage(max_tokens=cap)
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    return Usage(
        input_tokens=usage.input_tokens + cached, output_tokens=usage.output_tokens, max_tokens=cap
    )


def _stop(output: ModelOutput) -> Stop:
    if output.empty or output.stop_reason not in _STOPS:
        raise TransientError("the reply does not say that it is whole")
    if any(isinstance(part, ContentText) and part.refusal for part in _parts(output.message)):
        return Stop.REFUSED
    return _STOPS[output.stop_reason]


def _arguments(call: ToolCall) -> dict[str, Any] | None:
    """Return a call's arguments, also if only raw line breaks kept Inspect from parsing them."""
    arguments = None if call.parse_error else call.arguments
    if quoted := _QUOTED.search(call.parse_error or ""):
        found = parsed_arguments(quoted[1])
        # Flat ones only: Inspect also refuses those that are too deep for its log.
        is_flat = found is not None and all(isinstance(each, str) for each in found.values())
        arguments = found if is_flat else None
    sendable: dict[str, Any] | None = Redactor([]).document(arguments)
    return sendable


def _mended(call: ToolCall, call_id: str) -> ToolCall:
    name, arguments = sendable_name(call.function), _arguments(call) or {}
    return replace(call, id=call_id, function=name, arguments=arguments, parse_error=None)


def _sendable(message: ChatMessageAssistant, calls: list[ToolCall]) -> ChatMessageAssistant:
    """Return a message that providers take back: no lone surrogate, and some text or a call."""
    parts = [
        part.model_copy(update={"text": encodable(part.text)})
        if isinstance(part, ContentText)
        else part
        for part in _parts(message)
    ]
    if not (calls or message.text.strip()):
        parts = [part for part in parts if not isinstance(part, ContentText)]
        parts.append(ContentText(text=NO_REPLY))
    if parts == _parts(message) and calls == (message.tool_calls or []):
        return message
    only = parts[0] if isinstance(message.content, str) else None
    content = only.text if isinstance(only, ContentText) else parts
    # In Inspect, changed content needs a new id.
    mended = {"id": uuid4().hex, "content": content, "tool_calls": calls or None}
    return message.model_copy(update=mended)


def _parts(message: ChatMessageAssistant) -> list[Content]:
    content = message.content
    return [ContentText(text=content)] if isinstance(content, str) else content
