"""Conversations and turns in the form of OpenAI's chat completions, which verifiers relays.

A reply goes back as it came, or the trace would fork there. Only what a provider would refuse is
mended: a policy must not be able to turn a poor rollout into a failed one, which is not scored.
"""

import json
from typing import Any

from pydantic_core import from_json

from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.calls import CallIds, native_call, parsed_arguments, sendable_name
from alienbench.agents.chat.messages import NO_REPLY, declaration_of
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Prompt, Stop, ToolCall, Turn

Json = dict[str, Any]
_RESENT = ("content", "reasoning", "reasoning_content", "reasoning_details")


def request(conversation: Conversation, model: str, system_prompt: str | None) -> Json:
    tool = conversation.tool
    assert tool
    system = "\n\n".join(filter(None, (system_prompt, conversation.briefing)))
    return {
        "model": model,
        "messages": _messages(conversation, system),
        "tools": [declaration_of(tool)],  # in the exam too, or the cached prefix would be lost
        "tool_choice": "none" if conversation.closed_book else "auto",
    }


def _messages(conversation: Conversation, system: str) -> list[Json]:
    """User and assistant strictly in turn, as some chat templates demand."""
    messages: list[Json] = [{"role": "system", "content": encodable(system)}]
    for message in conversation.messages:
        if isinstance(message, Turn):
            messages.append(message.native or {"role": "assistant", "content": NO_REPLY})
            continue
        text = encodable(message.text)
        if not isinstance(message, Prompt):
            messages.append({"role": "tool", "tool_call_id": message.call_id, "content": text})
        elif messages[-1]["role"] == "user":
            messages[-1]["content"] += f"\n\n{text}"
        else:
            if messages[-1]["role"] == "tool":
                messages.append({"role": "assistant", "content": NO_REPLY})
            messages.append({"role": "user", "content": text})
    return messages


def turn_from(message: Json, stop: Stop, conversation: Conversation) -> Turn:
    tool, text = conversation.tool, message.get("content") or ""
    assert tool
    native: Json = {"role": "assistant"} | {k: message[k] for k in _RESENT if message.get(k)}
    # An id may repeat an earlier turn's: the training client numbers each turn's from 0.
    ids, calls = CallIds(), []
    for sent in message.get("tool_calls") or []:
        call, function = _read_call(ids.claim(sent["id"]), sent["function"], tool)
        calls.append(call)
        native.setdefault("tool_calls", []).append(sent | {"id": call.id, "function": function})
    if not calls and not text.strip():
        native["content"] = NO_REPLY
    return Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        call_as_text=not calls and text_protocol.resembles_call(text, tool),
        native=native,
    )


def withheld(conversation: Conversation) -> Turn:
    """Return the turn for a call that the server could not parse."""
    assert conversation.tool
    call = {
        "id": "",
        "type": "function",
        "function": {"name": conversation.tool.name, "arguments": "?"},
    }
    return turn_from({"tool_calls": [call]}, Stop.FINISHED, conversation)


def _read_call(call_id: str, function: Json, tool: Tool) -> tuple[ToolCall, Json]:
    """What the episode is to do, and the function as the history will hold it."""
    name, arguments = function["name"], function["arguments"]
    call = native_call(call_id, name, parsed_arguments(arguments), tool)
    if not _is_sound(arguments):
        readable = {} if call.probe is None else {tool.argument: call.probe}
        arguments = json.dumps(readable, ensure_ascii=False)
    return call, {"name": sendable_name(name), "arguments": arguments}


def _is_sound(arguments: str) -> bool:
    """Unlike `json`, this parser refuses half a surrogate pair, NaN and deep nesting."""
    try:
        return isinstance(from_json(arguments, allow_inf_nan=False), dict)
    except ValueError:
        return False
