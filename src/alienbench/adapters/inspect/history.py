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
    ContentText,
)

from alienbench.agents.model.chat_format import NO_REPLY
from alienbench.agents.model.redaction import encodable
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
                reply: ChatMessageAssistant = message.native or _no_reply(place)
                called = {call.id: call.function for call in reply.tool_calls or []}
                messages.append(reply)
    return messages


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


def _no_reply(place: int) -> ChatMessageAssistant:
    return ChatMessageAssistant(id=_id(place), content=NO_REPLY)


def _id(*content: object) -> str:
    """The same in every copy, so that the log holds a shared message once."""
    return sha256(ascii(content).encode()).hexdigest()[:22]
