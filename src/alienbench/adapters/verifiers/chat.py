"""Conversations and turns in the form of OpenAI's chat completions, which verifiers relays.

A reply goes back as it came, or the trace would fork there. Only what a provider would refuse is
mended: a policy must not be able to turn a poor rollout into a failed one, which is not scored.
"""

import json
from dataclasses import replace

from pydantic_core import from_json

from alienbench.agents.chat.calls import CallIds, SentCall, parsed_arguments, sendable_name
from alienbench.agents.chat.messages import NO_REPLY, ChatMessage, chat_messages, declaration_of
from alienbench.agents.chat.turns import Completion, turn_of
from alienbench.core.formats import Json
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Stop, ToolCall, Turn

_RESENT = ("content", "reasoning", "reasoning_content", "reasoning_details")


def request(conversation: Conversation, model: str, system_prompt: str | None) -> Json:
    tool = conversation.tool
    assert tool
    system = "\n\n".join(filter(None, (system_prompt, conversation.briefing)))
    return {
        "model": model,
        "messages": [*map(_message, chat_messages(replace(conversation, briefing=system)))],
        "tools": [declaration_of(tool)],  # in the exam too, or the cached prefix would be lost
        "tool_choice": "none" if conversation.closed_book else "auto",
    }


def _message(message: ChatMessage) -> Json:
    if message.role == "assistant":
        native: Json | None = message.turn.native if message.turn else None
        return native or {"role": "assistant", "content": NO_REPLY}
    answered = {"tool_call_id": message.call_id} if message.role == "tool" else {}
    return {"role": message.role, **answered, "content": message.text}


def turn_from(message: Json, stop: Stop, conversation: Conversation) -> Turn:
    tool, text, given = conversation.tool, message.get("content") or "", message.get("tool_calls")
    assert tool
    completion = Completion(text, [_sent(call) for call in given or []], stop)
    # An id may repeat an earlier turn's: the training client numbers each turn's from 0.
    turn = turn_of(completion, conversation, ids=CallIds())
    native: Json = {"role": "assistant"} | {k: message[k] for k in _RESENT if message.get(k)}
    if given:
        native["tool_calls"] = [
            _mended(*pair, tool) for pair in zip(given, turn.calls, strict=True)
        ]
    elif not text.strip():
        native["content"] = NO_REPLY
    return turn.model_copy(update={"native": native})


def withheld(conversation: Conversation) -> Turn:
    """Return the turn for a tool call that the server could not parse."""
    assert conversation.tool
    call = {
        "id": "",
        "type": "function",
        "function": {"name": conversation.tool.name, "arguments": "?"},
    }
    return turn_from({"tool_calls": [call]}, Stop.FINISHED, conversation)


def _sent(call: Json) -> SentCall:
    function = call["function"]
    return SentCall(call["id"], function["name"], parsed_arguments(function["arguments"]))


def _mended(given: Json, read: ToolCall, tool: Tool) -> Json:
    """Return a call as it can be sent back."""
    name, arguments = given["function"]["name"], given["function"]["arguments"]
    if not _is_sound(arguments):
        readable = {} if read.probe is None else {tool.argument: read.probe}
        arguments = json.dumps(readable, ensure_ascii=False)
    return given | {
        "id": read.id,
        "function": {"name": sendable_name(name), "arguments": arguments},
    }


def _is_sound(arguments: str) -> bool:
    """Return whether arguments are a JSON object with no lone surrogate, NaN or deep nesting."""
    try:
        return isinstance(from_json(arguments, allow_inf_nan=False), dict)
    except ValueError:
        return False
