"""From a conversation to Inspect's messages, in a form that every provider accepts."""

from hashlib import sha256
from itertools import groupby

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

from alienbench.agents.chat.messages import NO_REPLY
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Message, Prompt, ToolResult, Turn


def messages_of(conversation: Conversation, plain: bool) -> list[ChatMessage]:
    """`plain`: strings only, and user and assistant strictly in turn."""
    briefing = encodable(conversation.briefing)
    messages: list[ChatMessage] = [ChatMessageSystem(id=_id(0, briefing), content=briefing)]
    called: dict[str | None, str] = {}
    places = enumerate(conversation.messages, 1)
    for is_user, stretch in groupby(places, key=lambda each: _is_from_user(each[1])):
        if is_user:
            if plain and isinstance(messages[-1], ChatMessageTool):
                messages.append(_no_reply(-len(messages)))
            texts = {place: encodable(message.text) for place, message in stretch}
            messages.append(_user(texts, None if plain else conversation.shared))
            continue
        for place, message in stretch:
            if isinstance(message, ToolResult):
                text, call = encodable(message.text), message.call_id
                messages.append(
                    ChatMessageTool(
                        id=_id(place, text, call),
                        content=text,
                        tool_call_id=call,
                        function=called[call],
                    )
                )
            elif isinstance(message, Turn):
                # The very message that came, so its reasoning and signatures are intact.
                reply: ChatMessageAssistant = message.native or _stand_in(
                    place, message, conversation.tool
                )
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


def _is_from_user(message: Message) -> bool:
    return isinstance(message, Prompt) or (isinstance(message, ToolResult) and not message.call_id)


def _user(texts: dict[int, str], cache_point: int | None) -> ChatMessageUser:
    content: str | list[Content] = "\n\n".join(texts.values())
    if cache_point in texts:
        # Left alone, a provider caches up to the end of the task, which no other copy shares.
        content = [
            ContentText(text=text, cache_breakpoint=place == cache_point or None)
            for place, text in texts.items()
        ]
    return ChatMessageUser(id=_id(texts, cache_point in texts), content=content)


def _stand_in(place: int, turn: Turn, tool: Tool | None) -> ChatMessageAssistant:
    """Return the message for a turn that no server sent, such as one with a withheld call."""
    calls = [ToolCall(call.id, tool.name, {}) for call in turn.calls if tool]
    return ChatMessageAssistant(
        id=_id(place, turn.text, calls), content=turn.text or NO_REPLY, tool_calls=calls or None
    )


def _no_reply(place: int) -> ChatMessageAssistant:
    return ChatMessageAssistant(id=_id(place), content=NO_REPLY)


def _id(*content: object) -> str:
    """The same in every copy, so that the log holds a shared message once."""
    return sha256(ascii(content).encode()).hexdigest()[:22]
