"""From the library's response to a turn."""

from dataclasses import replace

from pydantic_ai.messages import (
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
)

from alienbench.agents.agent import TransientError
from alienbench.agents.model import history, text_protocol
from alienbench.agents.model.calls import CallIds, written_call
from alienbench.agents.model.options import ModelOptions, ToolMode
from alienbench.agents.model.tool_calls import read_call
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Conversation, Stop, ToolCall, Turn, Usage

# A reason that is not listed, such as "error" or "abort", is taken for the provider's fault.
_STOPS = {
    **dict.fromkeys(["stop", "stop_sequence", "end_turn", "eos", "eos_token"], Stop.FINISHED),
    **dict.fromkeys(["completed", "complete", "end", "normal"], Stop.FINISHED),
    **dict.fromkeys(["tool_calls", "tool_call", "tool_use", "function_call"], Stop.FINISHED),
    **dict.fromkeys(["length", "max_tokens", "max_output_tokens", "repetition"], Stop.CUT_OFF),
    **dict.fromkeys(["content_filter", "refusal", "sensitive", "language"], Stop.REFUSED),
    **dict.fromkeys(["model_length", "model_context_window_exceeded"], Stop.CONTEXT_OVERFLOW),
}
# Gemini withholds a call that it cannot parse or did not allow.
_WITHHELD_CALL = ("malformed_function_call", "unexpected_tool_call")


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


def turn_from(
    response: ModelResponse, conversation: Conversation, options: ModelOptions, usage: Usage
) -> Turn:
    tool, as_text = conversation.tool, options.tools is ToolMode.TEXT
    reason = str((response.provider_details or {}).get("finish_reason") or "").lower()
    parts = list(response.parts)
    if reason in _WITHHELD_CALL and tool and not as_text:
        parts.append(ToolCallPart(tool.name, "(withheld)"))
        reason = "tool_call"
    text = _text_of(parts)
    has_spoken = bool(text.strip()) or any(isinstance(part, ToolCallPart) for part in parts)
    stop = _stop(response, reason, has_spoken, options.max_tokens)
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
    could_have_called = not (calls or as_text or conversation.closed_book)
    return Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        reasoning="\n\n".join(p.content for p in parts if isinstance(p, ThinkingPart)).strip(),
        call_as_text=bool(tool and could_have_called and text_protocol.resembles_call(text, tool)),
        usage=usage,
        native=history.stored(replace(response, parts=parts)),
    )


def _text_of(parts: list[ModelResponsePart]) -> str:
    """Pieces of one message may split a line. Separate messages, which have ids, do not."""
    text, message_id = "", None
    for part in parts:
        if isinstance(part, TextPart):
            text += ("\n\n" if text and part.id != message_id else "") + part.content
            message_id = part.id
    return text


def _stop(response: ModelResponse, reason: str, has_spoken: bool, max_tokens: int) -> Stop:
    if response.finish_reason == "content_filter":
        return Stop.REFUSED
    if reason not in _STOPS:
        why = f"ended with the reason {clipped(reason)!r}" if reason else "does not say it is whole"
        raise TransientError(f"the reply {why}")
    usage = response.usage
    if _STOPS[reason] is not Stop.FINISHED or has_spoken:
        return _STOPS[reason]
    if usage.output_tokens >= max_tokens:
        return Stop.CUT_OFF
    if reason.startswith(("tool", "function")):
        raise TransientError("the reply announces a tool call, and holds none")
    if not (response.parts or usage.input_tokens or usage.unmeasured_requests):
        raise TransientError("the reply is empty, and the provider says that it read nothing")
    return Stop.FINISHED
