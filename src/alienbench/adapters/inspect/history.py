"""From a conversation to Inspect's messages, in a form that every provider accepts."""

from hashlib import sha256

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentReasoning,
    ContentText,
)
from inspect_ai.tool import ToolCall

from alienbench.agents.chat.messages import NO_REPLY, chat_messages
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Turn


def messages_of(conversation: Conversation, plain: bool) -> list[ChatMessage]:
    """Return Inspect's messages. `plain` is as for `chat_messages`."""
    messages: list[ChatMessage] = []
    called: dict[str, str] = {}
    for place, said in enumerate(chat_messages(conversation, plain=plain)):
        key = _id(place, said.role, said.texts, said.call_id, said.cache_point)
        if said.role == "system":
            messages.append(ChatMessageSystem(id=key, content=said.text))
        elif said.role == "user":
            messages.append(ChatMessageUser(id=key, content=_marked(said.texts, said.cache_point)))
        elif said.role == "tool":
            call, name = said.call_id, called[said.call_id]
            messages.append(
                ChatMessageTool(id=key, content=said.text, tool_call_id=call, function=name)
            )
        else:
            reply = _reply(place, said.turn or Turn(), conversation.tool)
            called = {call.id: call.function for call in reply.tool_calls or []}
            messages.append(reply)
    return messages


def without_reasoning(messages: list[ChatMessage]) -> list[ChatMessage]:
    def stripped(message: ChatMessage) -> ChatMessage:
        if isinstance(message.content, str):
            return message
        said = [part for part in message.content if not isinstance(part, ContentReasoning)]
        return message.model_copy(update={"id": _id(message.id), "content": said})

    return [stripped(message) for message in messages]


def _marked(texts: list[str], cache_point: int | None) -> str | list[Content]:
    """Mark the cache point in a message. Otherwise a provider would cache the task too."""
    if cache_point is None:
        return "\n\n".join(texts)
    return [
        ContentText(text=text, cache_breakpoint=place == cache_point or None)
        for place, text in enumerate(texts)
    ]


def _reply(place: int, turn: Turn, tool: Tool | None) -> ChatMessageAssistant:
    """Return the provider's original message, with its signatures, or else a stand-in."""
    if isinstance(turn.native, ChatMessageAssistant):
        return turn.native
    calls = [ToolCall(call.id, tool.name, {}) for call in turn.calls if tool]
    return ChatMessageAssistant(
        id=_id(place, turn.text, calls), content=turn.text or NO_REPLY, tool_calls=calls or None
    )


def _id(*content: object) -> str:
    """Return an id that depends only on the content, so the log holds a shared message once."""
    return sha256(ascii(content).encode()).hexdigest()[:22]
