"""What the runner needs of an agent."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from alienbench.core.world import World
from alienbench.protocol.messages import Conversation, Turn, Usage


class Agent(Protocol):
    """Produces turns. They depend on the conversation alone, since it serves many at once."""

    async def respond(self, conversation: Conversation) -> Turn:
        """Make one call and return the turn, or raise `ProviderError`. The runner retries."""


@dataclass(frozen=True)
class AgentSpec:
    """An agent's name, recorded settings and factory: all that a run needs to use it."""

    name: str
    for_world: Callable[[World], Agent]
    # JSON that is recorded with every trajectory, and must be the same on a resume.
    settings: Mapping[str, Any] = field(default_factory=dict)
    close: Callable[[], Awaitable[None]] | None = None
    # The dollars for one call, or None where they are not known. A built-in agent has none.
    price: Callable[[Usage], float | None] | None = None
    # Rebuilds the spec in another process. It can be pickled, and holds no key.
    remake: Callable[[], "AgentSpec"] | None = None
    prepare: Callable[[], object] | None = None  # does the slow set-up, and refuses what is missing
    # Asks its server, at no cost, whether it has this model. None means that it does not say.
    is_listed: Callable[[], Awaitable[bool | None]] | None = None
    calls_out: bool = True  # it makes slow calls, which may cost money
    may_cut: bool = False  # its server may silently truncate a long conversation
    cache_note: str = ""  # what its provider's prompt cache keeps
    states_cost: bool = False  # each reply says what it cost, even where `price` does not know
    # A user's own: each trajectory gets a new `Agent`, and what it will spend cannot be foreseen.
    is_custom: bool = False
    misses_given_probes: bool = False  # it keeps notes, but is not called in `replay` or `fixed`
    remark: str | None = None  # for the user, before the run


class ProviderError(Exception):
    """A call failed through no fault of the model. The message is one line, and holds no key.

    The base class is not retried: that one answer is missing.
    """

    usage: Usage | None = None  # if the call was billed all the same


class TransientError(ProviderError):
    """A failure that is worth retrying. `throttled` asks for fewer calls at once."""

    def __init__(
        self, cause: str, *, throttled: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.throttled = throttled
        self.retry_after = retry_after


class FatalError(ProviderError):
    """A failure that only the user can fix: a bad key, an unknown model, a spent quota."""


class NotAdmittedError(FatalError):
    """The server does not know the model's name, or its key."""
