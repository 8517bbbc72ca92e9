"""From Inspect's output to a turn. Only a clear overflow or refusal is ever scored."""

from uuid import uuid4

from inspect_ai.model import ChatMessageAssistant, Content, ContentText, ModelOutput
from inspect_ai.tool import ToolCall

from alienbench.adapters.inspect.tool_calls import read_calls
from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.model.chat_format import NO_REPLY
from alienbench.agents.model.faults import NoReply, Rejection, meaning_of
from alienbench.agents.model.redaction import Redactor, encodable
from alienbench.agents.model.text_protocol import resembles_call
from alienbench.protocol.messages import Conversation, Stop, Turn

_STOPS = {
    "stop": Stop.FINISHED,
    "tool_calls": Stop.FINISHED,
    "max_tokens": Stop.CUT_OFF,
    "content_filter": Stop.REFUSED,
    "model_length": Stop.CONTEXT_OVERFLOW,
}


def turn_from(output: ModelOutput, conversation: Conversation, max_tokens: int) -> Turn:
    """Raises `TransientError` for a reply that is the provider's fault."""
    stop, text = _stop(output, max_tokens), encodable(output.completion)
    if output.stop_reason in ("content_filter", "model_length") and output.usage is None:
        # Inspect made this of an HTTP error, on loose evidence. The text is the provider's.
        if isinstance(_meaning(400, text, max_tokens), FatalError | TransientError):
            raise ProviderError(f"the request was rejected: {text}")
        return Turn(stop=stop)
    if stop is Stop.CONTEXT_OVERFLOW:
        return Turn(text=text, stop=stop)
    calls, mended = read_calls(output.message.tool_calls or [], conversation)
    tool = None if calls or conversation.closed_book else conversation.tool
    return Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        call_as_text=bool(tool and resembles_call(text, tool)),
        native=_sendable(output.message, mended),
    )


def stop_in(error: Exception, max_tokens: int) -> Stop | None:
    """An overflow or a refusal in words that Inspect does not know, such as llama.cpp's."""
    status, said = getattr(error, "status_code", None), getattr(error, "provider_message", None)
    if not (isinstance(status, int) and said):
        return None
    meaning = _meaning(status, said, max_tokens)
    return meaning.stop if isinstance(meaning, NoReply) else None


def _meaning(status: int, said: str, max_tokens: int) -> Exception:
    return meaning_of(Rejection(status, {}, said), max_tokens, Redactor([]))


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
