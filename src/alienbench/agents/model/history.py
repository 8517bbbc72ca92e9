"""From a conversation to the library's messages, in a form that every provider accepts."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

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
from alienbench.agents.chat.messages import NO_REPLY
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, Message, Prompt, ToolResult, Turn

_PREFIXES_KEPT = 64
_TURNS_KEPT = 2048


def stored(response: ModelResponse) -> Any:
    """`Turn.native`. The address is left out: a resume may find the server at another."""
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


@dataclass(frozen=True)
class Style:
    plain: bool  # strings only, and user and assistant strictly in turn
    text_tools: bool


class History:
    """Messages are immutable, so what was made of one is found again by its identity. Each
    entry holds its messages too, which keeps their ids from being used again."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._turns: OrderedDict[int, tuple[Turn, ModelResponse]] = OrderedDict()
        self._prefixes: OrderedDict[object, tuple[Sequence[Message], list[ModelMessage]]]
        self._prefixes = OrderedDict()

    def messages(self, conversation: Conversation) -> list[ModelMessage]:
        said, shared = conversation.messages, conversation.shared
        # What follows the last shared turn may merge with the copy's own task.
        settled = max((n + 1 for n in range(shared or 0) if isinstance(said[n], Turn)), default=0)
        prefix = self._prefix(conversation, said[:settled])
        mark = None if shared is None or self._style.plain else shared - settled
        return self._extended(prefix, said[settled:], conversation.tool, mark)

    def _prefix(self, conversation: Conversation, said: Sequence[Message]) -> list[ModelMessage]:
        briefing, tool = conversation.briefing, conversation.tool
        key = (briefing, tool, *map(id, said))
        if key not in self._prefixes:
            if tool and self._style.text_tools:
                briefing += f"\n\n{text_protocol.instructions(tool)}"
            system = ModelRequest(parts=[SystemPromptPart(encodable(briefing))])
            self._prefixes[key] = said, self._extended([system], said, tool, mark=None)
        return _used(self._prefixes, key, _PREFIXES_KEPT)[1]

    def _extended(
        self,
        start: list[ModelMessage],
        said: Sequence[Message],
        tool: Tool | None,
        mark: int | None,
    ) -> list[ModelMessage]:
        """`mark` is how many of `said` come before the cache point."""
        messages = list(start)
        returns: list[ModelRequestPart] = []
        texts: list[str | CachePoint] = []
        for count, message in enumerate(said, 1):
            if isinstance(message, Turn):
                messages += [*self._requests(returns, texts), self._response(message, tool)]
                returns, texts = [], []
            elif isinstance(message, Prompt) or not message.call_id or self._style.text_tools:
                texts.append(self._as_user(message))
            else:
                name = _name_called(messages[-1], message.call_id)
                returns.append(ToolReturnPart(name, encodable(message.text), message.call_id))
            if count == mark and texts:
                texts.append(CachePoint())
        return messages + self._requests(returns, texts)

    def _as_user(self, message: Prompt | ToolResult) -> str:
        answers_call = isinstance(message, ToolResult) and message.call_id
        return encodable(text_protocol.result(message.text) if answers_call else message.text)

    def _requests(
        self, returns: list[ModelRequestPart], texts: list[str | CachePoint]
    ) -> list[ModelMessage]:
        if not texts:
            return [ModelRequest(parts=returns)] if returns else []
        if not self._style.plain:
            return [ModelRequest(parts=[*returns, UserPromptPart(texts)])]
        user = ModelRequest(parts=[UserPromptPart("\n\n".join(map(str, texts)))])
        if not returns:
            return [user]
        # Strict chat templates refuse a user's message straight after a tool's.
        return [ModelRequest(parts=returns), ModelResponse(parts=[TextPart(NO_REPLY)]), user]

    def _response(self, turn: Turn, tool: Tool | None) -> ModelResponse:
        if id(turn) not in self._turns:
            self._turns[id(turn)] = turn, _sendable(self._restored(turn, tool))
        return _used(self._turns, id(turn), _TURNS_KEPT)[1]

    def _restored(self, turn: Turn, tool: Tool | None) -> ModelResponse:
        if turn.native:
            return _loaded(turn.native)
        parts: list[ModelResponsePart] = [TextPart(encodable(turn.text))]
        for call in turn.calls if tool else ():
            assert tool
            probe = encodable(call.probe or "")
            if self._style.text_tools:
                parts.append(TextPart(text_protocol.call(tool, probe)))
            else:
                arguments = {tool.argument: probe} if tool.argument else {}
                parts.append(ToolCallPart(tool.name, arguments, call.id))
        return ModelResponse(parts=parts)


def _sendable(response: ModelResponse) -> ModelResponse:
    """Providers refuse blank text, and a turn of nothing or of reasoning alone."""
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


_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def _used(cache: OrderedDict[_Key, _Value], key: _Key, most: int) -> _Value:
    cache.move_to_end(key)
    if len(cache) > most:
        cache.popitem(last=False)
    return cache[key]
