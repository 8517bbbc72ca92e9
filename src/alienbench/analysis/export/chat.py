"""A conversation as the `messages` and `tools` that chat templates take.

It is what `agents.model.history` sends to an OpenAI-compatible server, and a test holds the two
equal. That module needs the `models` extra, and an export does not.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.messages import NO_REPLY, declaration_of
from alienbench.agents.chat.options import ToolMode
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Prompt, ToolCall, ToolResult, Turn

Json = dict[str, Any]

_DEEPEST = 32


@dataclass
class Chat:
    messages: list[Json]
    tools: list[Json] | None
    generated: list[int] = field(default_factory=list)  # places of the agent's own messages

    def tell(self, text: str) -> None:
        """Strict templates want user and assistant in turn, and no user straight after a tool."""
        last = self.messages[-1]
        if last["role"] == "user":
            last["content"] += f"\n\n{text}"
            return
        if last["role"] == "tool":
            self.messages.append({"role": "assistant", "content": NO_REPLY})
        self.messages.append({"role": "user", "content": text})


def chat_of(conversation: Conversation, mode: ToolMode = ToolMode.NATIVE) -> Chat:
    """In a closed-book copy, the turns that all copies share are context, and not `generated`."""
    tool, briefing, as_text = conversation.tool, conversation.briefing, mode is ToolMode.TEXT
    if tool and as_text:
        briefing += f"\n\n{text_protocol.instructions(tool)}"
    is_offered = mode is ToolMode.NATIVE or (mode is ToolMode.DROP and not conversation.closed_book)
    tools = [declaration_of(tool)] if tool and is_offered else None
    chat = Chat([{"role": "system", "content": briefing}], tools)
    names: dict[str, str] = {}
    for place, message in enumerate(conversation.messages):
        match message:
            case Turn():
                said = _assistant(message, tool, as_text)
                names = {c["id"]: c["function"]["name"] for c in said.get("tool_calls", ())}
                is_reply = conversation.closed_book and place == len(conversation.messages) - 1
                if not (said["content"] or names or is_reply):
                    said["content"] = NO_REPLY
                elif place >= (conversation.shared or 0):
                    chat.generated.append(len(chat.messages))
                chat.messages.append(said)
            case Prompt() | ToolResult(call_id=None):
                chat.tell(message.text)
            case ToolResult() if as_text:
                chat.tell(text_protocol.result(message.text))
            case ToolResult(call_id=str(call_id)):
                answered = {"tool_call_id": call_id, "name": names.get(call_id, "unknown")}
                chat.messages.append({"role": "tool", "content": message.text} | answered)
    return chat


def _assistant(turn: Turn, tool: Tool | None, as_text: bool) -> Json:
    """Keys are left out rather than null: some templates only ask whether one is there."""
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
    """A model's calls, with whatever wrong name or arguments it gave them."""
    match turn.native:
        case [{"parts": list(parts)}]:
            for part in parts:
                match part:
                    case {"tool_call_id": str(call_id), "tool_name": str(name), "args": str(args)}:
                        yield call_id, {"name": name, "arguments": _loadable(json.loads(args))}


def _loadable(value: Any, depth: int = 0) -> Any:
    """One huge integer or bottomless list in a broken call would stop a whole file from loading."""
    if isinstance(value, int) and abs(value) >= 2**63:
        return str(value)
    if isinstance(value, list | dict) and depth >= _DEEPEST:
        return "..."
    if isinstance(value, list):
        return [_loadable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {name: _loadable(item, depth + 1) for name, item in value.items()}
    return value
