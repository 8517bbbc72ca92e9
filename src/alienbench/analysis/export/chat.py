"""A conversation as the `messages` and `tools` that chat templates take."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from alienbench.agents.chat.messages import NO_REPLY, chat_messages, declaration_of
from alienbench.agents.chat.options import ToolMode
from alienbench.core.formats import Json
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, ToolCall, Turn

_DEEPEST = 32


@dataclass
class Chat:
    messages: list[Json]
    tools: list[Json] | None
    generated: list[int] = field(default_factory=list)  # places of the agent's own messages


def chat_of(conversation: Conversation, mode: ToolMode = ToolMode.NATIVE) -> Chat:
    """Return a conversation as a chat. Turns before an exam are context, and not `generated`."""
    tool, as_text = conversation.tool, mode is ToolMode.TEXT
    chat = Chat([], [declaration_of(tool)] if tool and mode.offers_tool(conversation) else None)
    names: dict[str, str] = {}
    messages = chat_messages(conversation, text_tools=as_text)
    for place, message in enumerate(messages):
        said: Json = {"role": message.role, "content": message.text}
        if message.role == "tool":
            said |= {"tool_call_id": message.call_id, "name": names.get(message.call_id, "unknown")}
        elif message.turn:
            said = _assistant(message.turn, tool, as_text)
            names = {call["id"]: call["function"]["name"] for call in said.get("tool_calls", ())}
            is_reply = conversation.closed_book and place == len(messages) - 1
            if not (said["content"] or names or is_reply):
                said["content"] = NO_REPLY
            elif not message.is_shared:
                chat.generated.append(place)
        chat.messages.append(said)
    return chat


def _assistant(turn: Turn, tool: Tool | None, as_text: bool) -> Json:
    """Return a turn as a message. Empty keys are left out: some templates only test presence."""
    message: Json = {"role": "assistant", "content": turn.text if turn.text.strip() else ""}
    if turn.reasoning:
        message["reasoning_content"] = turn.reasoning
    if turn.calls and not as_text:  # as text, they are in the content already
        made = dict(_as_made(turn))
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": made.get(call.id) or _plain(call, tool)}
            for call in turn.calls
        ]
    return message


def _plain(call: ToolCall, tool: Tool | None) -> Json:
    arguments = {tool.argument: call.probe or ""} if tool and tool.argument else {}
    return {"name": tool.name if tool else "unknown", "arguments": arguments}


def _as_made(turn: Turn) -> Iterator[tuple[str, Json]]:
    """Yield a model's calls by id, with whatever wrong name or arguments it gave them."""
    match turn.native:
        case [{"parts": list(parts)}]:
            for part in parts:
                match part:
                    case {"tool_call_id": str(call_id), "tool_name": str(name), "args": str(args)}:
                        yield call_id, {"name": name, "arguments": _loadable(json.loads(args))}


def _loadable(value: Any, depth: int = 0) -> Any:
    """Return a value without huge integers or deep nesting, which stop a file from loading."""
    if isinstance(value, int) and abs(value) >= 2**63:
        return str(value)
    if isinstance(value, list | dict) and depth >= _DEEPEST:
        return "..."
    if isinstance(value, list):
        return [_loadable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {name: _loadable(item, depth + 1) for name, item in value.items()}
    return value
