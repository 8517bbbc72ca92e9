"""What the runner needs of an agent."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from alienbench.core.world import World
from alienbench.protocol.messages import Conversation, Turn, Usage


class Agent(Protocol):
    """It keeps no state of a trajectory: many copies of a conversation are put to it at once."""

    async def respond(self, conversation: Conversation) -> Turn:
        """One attempt at the next turn. Raises `ProviderError`; the runner owns the retries."""


@dataclass(frozen=True)
class AgentSpec:
    """An agent as a run knows it."""

    name: str
    for_world: Callable[[World], Agent]
    # JSON that is recorded with every trajectory, and must be the same on a resume.
    settings: Mapping[str, Any] = field(default_factory=dict)
    close: Callable[[], Awaitable[None]] | None = None
    # Only a language model has one: the dollars for one call, or None where they are not known.
    price: Callable[[Usage], float | None] | None = None
    # Makes it again in another process, so it can be pickled and holds no key.
    remake: Callable[[], "AgentSpec"] | None = None
    prepare: Callable[[], object] | None = None  # does the slow set-up, and refuses what is missing
    calls_out: bool = True  # its turns are waited for, and may be paid for
    may_cut: bool = False  # its server may shorten a long conversation without a word
    cache_note: str = ""  # what its provider's prompt cache keeps
    states_cost: bool = False  # each reply says what it cost, even where `price` does not know


class ProviderError(Exception):
    """A call failed through no fault of the model. The message is one line, and holds no key.

    As it stands, it is not tried again: that one answer is missing.
    """

    usage: Usage | None = None  # if the call was billed all the same


class TransientError(ProviderError):
    """Worth trying again. `throttled` asks for fewer calls at once."""

    def __init__(
        self, cause: str, *, throttled: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.throttled = throttled
        self.retry_after = retry_after


class FatalError(ProviderError):
    """No call can succeed until the user acts: a bad key, an unknown model, a spent quota."""
