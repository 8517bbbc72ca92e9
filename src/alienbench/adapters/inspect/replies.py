"""From Inspect's output to a turn. Only a clear overflow or refusal is ever scored."""

from uuid import uuid4

from inspect_ai.model import (
    ChatMessageAssistant,
    Content,
    ContentReasoning,
    ContentText,
    ModelOutput,
)
from inspect_ai.tool import ToolCall

from alienbench.adapters.inspect.tool_calls import read_calls
from alienbench.agents.agent import TransientError
from alienbench.agents.chat.calls import marked_if_only_reasoning
from alienbench.agents.chat.faults import Cause, Rejection, status_of
from alienbench.agents.chat.messages import NO_REPLY
from alienbench.agents.chat.redaction import encodable
from alienbench.agents.chat.text_protocol import resembles_call
from alienbench.protocol.messages import Conversation, Stop, Turn, Usage

_STOPS = {
    "stop": Stop.FINISHED,
    "tool_calls": Stop.FINISHED,
    "max_tokens": Stop.CUT_OFF,
    "content_filter": Stop.REFUSED,
    "model_length": Stop.CONTEXT_OVERFLOW,
}


def turn_from(output: ModelOutput, conversation: Conversation, cap: int) -> Turn | Rejection:
    """Raises `TransientError` for a reply that is the provider's fault."""
    stop, text = _stop(output, cap), encodable(output.completion)
    if output.stop_reason in ("content_filter", "model_length") and output.usage is None:
        return _rejection_behind(output, text)
    usage = _usage(output, cap)
    if stop is Stop.CONTEXT_OVERFLOW:
        return Turn(text=text, stop=stop, usage=usage)
    calls, mended = read_calls(output.message.tool_calls or [], conversation)
    tool = None if calls else conversation.tool
    thoughts = [part for part in _parts(output.message) if isinstance(part, ContentReasoning)]
    turn = Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        reasoning="".join(encodable(part.reasoning) for part in thoughts if not part.redacted),
        call_as_text=bool(tool and resembles_call(text, tool)),
        usage=usage,
        native=_sendable(output.message, mended),
    )
    return marked_if_only_reasoning(turn, conversation)


def rejection_in(error: BaseException) -> Rejection | None:
    """Return what the server said, from the error of an SDK or from Inspect's wrapping of it."""
    if not isinstance(status := getattr(error, "status_code", None), int):
        # In a stream, OpenAI's SDK raises the server's error with no status.
        body = getattr(error, "body", None)
        return Rejection(status_of(body), body) if isinstance(body, dict) else None
    bodies = (getattr(each, "body", None) for each in (error, error.__cause__))
    said = next(filter(None, bodies), None) or getattr(error, "provider_message", str(error))
    return Rejection(status if status >= 400 else status_of(said), said)


def _rejection_behind(output: ModelOutput, text: str) -> Rejection:
    """Inspect makes an output of some HTTP errors, on loose evidence. The text is the server's."""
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


def _stop(output: ModelOutput, max_tokens: int) -> Stop:
    if output.empty or output.stop_reason not in _STOPS:
        raise TransientError("the reply does not say that it is whole")
    message, usage = output.message, output.usage
    if any(isinstance(part, ContentText) and part.refusal for part in _parts(message)):
        return Stop.REFUSED
    stop = _STOPS[output.stop_reason]
    if stop is not Stop.FINISHED or message.text.strip() or message.tool_calls:
        return stop
    if usage and usage.output_tokens >= max_tokens:
        return Stop.CUT_OFF
    if output.stop_reason == "tool_calls":
        raise TransientError("the reply announces a tool call, and holds none")
    if not (message.content or output.input_context_tokens):
        raise TransientError("the reply is empty, and the provider says that it read nothing")
    return stop


def _sendable(message: ChatMessageAssistant, calls: list[ToolCall]) -> ChatMessageAssistant:
    """Providers refuse half a surrogate pair, and a turn of nothing or of reasoning alone."""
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
    # In Inspect an id names one content.
    mended = {"id": uuid4().hex, "content": content, "tool_calls": calls or None}
    return message.model_copy(update=mended)


def _parts(message: ChatMessageAssistant) -> list[Content]:
    content = message.content
    return [ContentText(text=content)] if isinstance(content, str) else content
