"""From a conversation to pydantic-ai's messages, in a form that every provider accepts."""

import json
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from alienbench.agents.agent import FatalError
from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.messages import NO_REPLY, ChatMessage, chat_messages
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Turn

_TURNS_KEPT = 2048


def stored(response: ModelResponse) -> Any:
    """Return a response as JSON for `Turn.native`, without the address, which may change."""
    portable = replace(response, provider_url=None)
    return ModelMessagesTypeAdapter.dump_python([portable], mode="json", exclude_none=True)


def _loaded(native: Any) -> ModelResponse:
    # Fields that are bytes are decoded only when they are read as JSON.
    with suppress(ValueError):
        match ModelMessagesTypeAdapter.validate_json(json.dumps(native)):
            case [ModelResponse() as response]:
                return response
    raise FatalError("a turn in the journal is damaged, or is from a newer pydantic-ai")


def without_reasoning(messages: list[ModelMessage]) -> list[ModelMessage]:
    return [
        replace(message, parts=[p for p in message.parts if not isinstance(p, ThinkingPart)])
        if isinstance(message, ModelResponse)
        else message
        for message in messages
    ]


class History:
    """Makes the messages of requests. `plain` and `text_tools` are as for `chat_messages`."""

    def __init__(self, *, plain: bool, text_tools: bool) -> None:
        self._plain, self._text_tools = plain, text_tools
        # Restoring a turn is slow. An entry holds its turn too, so that its id is not used again.
        self._turns: OrderedDict[int, tuple[Turn, ModelResponse]] = OrderedDict()

    def messages(self, conversation: Conversation) -> list[ModelMessage]:
        system, *chat = chat_messages(conversation, plain=self._plain, text_tools=self._text_tools)
        messages: list[ModelMessage] = [ModelRequest(parts=[SystemPromptPart(system.text)])]
        for is_reply, stretch in groupby(chat, lambda message: message.role == "assistant"):
            if is_reply:
                messages += [self._response(each.turn, conversation.tool) for each in stretch]
            else:
                parts = [self._part(each, messages[-1]) for each in stretch]
                messages.append(ModelRequest(parts=parts))
        return messages

    def _part(self, message: ChatMessage, last_reply: ModelMessage) -> ModelRequestPart:
        if message.role == "tool":
            name = _name_called(last_reply, message.call_id)
            return ToolReturnPart(name, message.text, message.call_id)
        if self._plain:
            return UserPromptPart(message.text)
        texts: list[str | CachePoint] = [*message.texts]
        if message.cache_point is not None:
            texts.insert(message.cache_point + 1, CachePoint())
        return UserPromptPart(texts)

    def _response(self, turn: Turn | None, tool: Tool | None) -> ModelResponse:
        if turn is None:
            return ModelResponse(parts=[TextPart(NO_REPLY)])
        if id(turn) not in self._turns:
            self._turns[id(turn)] = turn, _sendable(self._restored(turn, tool))
            if len(self._turns) > _TURNS_KEPT:
                self._turns.popitem(last=False)
        self._turns.move_to_end(id(turn))
        return self._turns[id(turn)][1]

    def _restored(self, turn: Turn, tool: Tool | None) -> ModelResponse:
        if turn.native:
            return _loaded(turn.native)
        parts: list[ModelResponsePart] = [TextPart(encodable(turn.text))]
        for call in turn.calls if tool else ():
            assert tool
            probe = encodable(call.probe or "")
            if self._text_tools:
                parts.append(TextPart(text_protocol.call(tool, probe)))
            else:
                arguments = {tool.argument: probe} if tool.argument else {}
                parts.append(ToolCallPart(tool.name, arguments, call.id))
        return ModelResponse(parts=parts)


def _sendable(response: ModelResponse) -> ModelResponse:
    """Return a response that providers take back: no blank part, and some text or a call."""
    parts = [
        part
        for part in response.parts
        if not isinstance(part, TextPart) or part.content.strip() or part.provider_details
    ]
    has_text = any(isinstance(part, TextPart) and part.content.strip() for part in parts)
    if not has_text and not response.tool_calls:
        # OpenAI takes an item of reasoning back only with the item that followed it.
        parts = [p for p in parts if not (getattr(p, "id", None) or "").startswith("rs_")]
        parts.append(TextPart(NO_REPLY))
    return replace(response, parts=parts)


def _name_called(turn: ModelMessage, call_id: str) -> str:
    calls = (part for part in turn.parts if isinstance(part, ToolCallPart))
    return next((call.tool_name for call in calls if call.tool_call_id == call_id), "unknown")
