"""A conversation as chat messages, which each client converts to its own types."""

from dataclasses import dataclass
from typing import Any, Literal

from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, ToolResult, Turn

NO_REPLY = "(no reply)"  # providers reject an empty turn


@dataclass
class ChatMessage:
    role: Literal["system", "user", "assistant", "tool"]
    texts: list[str]  # only a user's message has several
    turn: Turn | None = None  # an assistant's, unless the message only fills a gap
    call_id: str = ""  # the call that a tool's message answers
    is_shared: bool = False  # a turn that every closed-book copy at its milestone has
    cache_point: int | None = None  # the place in `texts` of the last one that all copies have

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts)


def chat_messages(
    conversation: Conversation, *, plain: bool = True, text_tools: bool = False
) -> list[ChatMessage]:
    """Return the briefing and all that was said, with neighbouring user messages joined.

    `plain` is for ordinary servers: their chat templates know no cache point, and refuse a user's
    message straight after a tool's. With `text_tools`, the results of calls come from the user.
    """
    briefing, shared = conversation.briefing, conversation.shared or 0
    if conversation.tool and text_tools:
        briefing += f"\n\n{text_protocol.instructions(conversation.tool)}"
    chat = [ChatMessage("system", [encodable(briefing)])]
    for number, message in enumerate(conversation.messages, 1):
        text = encodable(message.text)
        call_id = message.call_id if isinstance(message, ToolResult) else None
        if isinstance(message, Turn):
            chat.append(ChatMessage("assistant", [text], message, is_shared=number <= shared))
        elif call_id and not text_tools:
            chat.append(ChatMessage("tool", [text], call_id=call_id))
        else:
            if plain and chat[-1].role == "tool":
                chat.append(ChatMessage("assistant", [NO_REPLY]))
            if chat[-1].role != "user":
                chat.append(ChatMessage("user", []))
            if number == shared and not plain:
                chat[-1].cache_point = len(chat[-1].texts)
            chat[-1].texts.append(text_protocol.result(text) if call_id else text)
    return chat


def schema_of(tool: Tool) -> dict[str, Any]:
    """Return the JSON schema of a tool's arguments."""
    arguments = [tool.argument] if tool.argument else []
    properties = {name: {"type": "string"} for name in arguments}
    return {"type": "object", "properties": properties, "required": arguments}


def declaration_of(tool: Tool) -> dict[str, Any]:
    """Return a tool as OpenAI's chat completions declare one."""
    function = {"name": tool.name, "description": tool.description, "parameters": schema_of(tool)}
    return {"type": "function", "function": function}
