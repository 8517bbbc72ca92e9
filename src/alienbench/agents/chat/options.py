"""How a language model is called. Importing this imports no model library."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from alienbench.protocol.messages import Conversation

CAP_CEILING = 65_536  # of the default token cap


class ToolMode(StrEnum):
    NATIVE = "native"
    DROP = "drop"
    TEXT = "text"

    def offers_tool(self, conversation: Conversation) -> bool:
        """Return whether a request lists the conversation's tool."""
        return self is ToolMode.NATIVE or (self is ToolMode.DROP and not conversation.closed_book)


@dataclass(frozen=True)
class ModelOptions:
    name: str  # provider:name, or with `base_url` the server's own name for the model
    base_url: str | None = field(default=None, repr=False)  # it may hold a password
    api_key_env: str | None = None
    max_tokens: int | None = None  # None: what the model allows, up to the ceiling
    temperature: float | None = None
    effort: str | None = None
    deadline: float | None = None
    tools: ToolMode = ToolMode.NATIVE
    price: str | None = None
    label: str | None = None

    @property
    def shown_name(self) -> str:
        return self.label or self.name

    @property
    def thinking_budget(self) -> int | None:
        """The effort, where it is given as a number of tokens."""
        return int(self.effort) if self.effort and re.fullmatch("[0-9]{1,9}", self.effort) else None

    @property
    def is_told_to_reason(self) -> bool:
        return self.effort not in (None, "none")

    @property
    def settings(self) -> dict[str, str | float | None]:
        """The settings that can change a score, except the server's address."""
        return {
            "effort": self.effort,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
            "deadline": self.deadline,
            "tools": self.tools.value,
        } | ({} if self.shown_name == self.name else {"model": self.name})
