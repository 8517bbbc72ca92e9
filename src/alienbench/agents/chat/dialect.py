"""Where servers of one API disagree. Each difference is learned from a rejection."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from alienbench.agents.chat.faults import Rejection, any_of
from alienbench.core.formats import Json

# The library writes reasoning that came inside the content between these tags. No model does.
THINKING_TAGS = ("\0<think>", "\0</think>")
_THOUGHT = re.compile(r"\n?(.*?)\n?".join(THINKING_TAGS) + r"\n*", re.DOTALL)
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}

_UNKNOWN_FIELD = any_of(
    "unsupported|unknown|unrecognized|unexpected|extra (forbidden|inputs)",
    "not (supported|permitted|allowed)",
)
_CAP_FIELD = re.compile("|".join(_OTHER_CAP))
_REASONING_FIELD = any_of("reasoning (content|text)", r"\Wreasoning\W")
_STREAM = re.compile(r"\bstream(ing)?\b", re.IGNORECASE)
_BOUND_TO_TOOLS = any_of("bound to a different conversation")


class Reasoning(Enum):
    """How earlier reasoning is sent back. After a rejection the next way is tried."""

    AS_IT_CAME = auto()
    EMPTY_IF_NONE = auto()  # DeepSeek wants the field on every message of the assistant
    FILLED_IF_NONE = auto()  # so does Kimi, which rejects an empty one
    NEVER = auto()


@dataclass(frozen=True)
class ServerDialect:
    streams: bool = True
    asks_for_usage: bool = True
    renames_cap: bool = False
    reasoning: Reasoning = Reasoning.AS_IT_CAME
    thinks_without_tools: bool = True  # signed reasoning is accepted without the tool list

    def after(self, rejection: Rejection) -> Self:
        """Return the dialect to try next, or an equal one if the rejection teaches nothing."""
        said = rejection.body_text
        if not rejection.is_about_request or rejection.cause or rejection.is_unreadable_call:
            return self
        is_unknown = _UNKNOWN_FIELD.search(said)
        if _BOUND_TO_TOOLS.search(said):
            return replace(self, thinks_without_tools=False)
        if _REASONING_FIELD.search(rejection.message) and "effort" not in said:
            ways = list(Reasoning)
            later = ways[min(ways.index(self.reasoning) + 1, len(ways) - 1)]
            return replace(self, reasoning=Reasoning.NEVER if is_unknown else later)
        # With a number, the complaint is about the cap's value.
        if is_unknown and _CAP_FIELD.search(said) and not re.search(r"\d{4}", rejection.message):
            return replace(self, renames_cap=True)
        if "stream_options" in said and self.asks_for_usage:
            return replace(self, asks_for_usage=False)
        return replace(self, streams=False) if _STREAM.search(rejection.message) else self

    def chat_request(self, body: Json) -> Json:
        """Rewrite the body of a chat completion request."""
        if self.renames_cap:
            body = {_OTHER_CAP.get(name, name): value for name, value in body.items()}
        if not self.asks_for_usage:
            body.pop("stream_options", None)
        for message in body["messages"]:
            if message["role"] == "assistant":
                self._put_reasoning(message)
        return body

    def _put_reasoning(self, message: Json) -> None:
        content = message.get("content")
        if isinstance(content, str) and (thought := _THOUGHT.match(content)):  # Mistral's chunks
            chunks = [{"type": "thinking", "thinking": [{"type": "text", "text": thought[1]}]}]
            text = content[thought.end() :]
            message["content"] = chunks + [{"type": "text", "text": text}] * bool(text)
        elif self.reasoning is Reasoning.NEVER:
            message.pop("reasoning", None)
            message.pop("reasoning_content", None)
        elif self.reasoning is not Reasoning.AS_IT_CAME:
            filler = "." * (self.reasoning is Reasoning.FILLED_IF_NONE)
            given = message.get("reasoning_content") or message.get("reasoning")
            message["reasoning_content"] = given or filler
