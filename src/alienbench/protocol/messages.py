"""A conversation, as the harness and an agent both see it. Copying one costs nothing."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import Field

from alienbench.core.world import Frozen, Tool


class Stop(StrEnum):
    """Why a turn ended. Any but the first is also the outcome of an answer."""

    FINISHED = "finished"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    OUT_OF_TIME = "out_of_time"
    CONTEXT_OVERFLOW = "context_overflow"
    ONLY_REASONING = "only_reasoning"  # in an exam, the server filed the whole reply as reasoning


class Usage(Frozen):
    """One paid call. `input_tokens` includes those read from and written to the cache."""

    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # US dollars; None where the price is not known
    max_tokens: int | None = None  # the cap that was sent


class Prompt(Frozen):
    """What the harness says."""

    type: Literal["prompt"] = "prompt"
    role: Literal["round", "reminder", "rules", "exam", "task", "report"]
    text: str


class ToolCall(Frozen):
    """An agent's tool call. One that could not be read has a `problem`, which the agent is told."""

    id: str
    probe: str | None = None
    problem: str | None = None


class Turn(Frozen):
    """What an agent says."""

    type: Literal["turn"] = "turn"
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    ends_round: bool = False  # it gives up the round's probes, or the task, and needs no reminder
    stop: Stop = Stop.FINISHED
    reasoning: str = ""
    call_as_text: bool = False  # it seems to have written a tool call into its text
    usage: Usage | None = None  # None where no model was called
    native: Any = None  # the agent's own JSON: a model's turn as it came, or a user's agent's state


class ToolResult(Frozen):
    """The reply to a call. With no `call_id`, a scripted probe that the agent did not fetch."""

    type: Literal["result"] = "result"
    call_id: str | None = None
    text: str  # all that the agent is shown
    probe: str | None = None  # None where nothing was put to the world
    result: str | None = None  # the world's own part of `text`
    ran: bool = False
    units: int = 0


Message = Annotated[Prompt | Turn | ToolResult, Field(discriminator="type")]


@dataclass(frozen=True)
class Conversation:
    briefing: str
    tool: Tool | None
    messages: tuple[Message, ...]
    # In a closed-book copy, how many of the messages every copy at its milestone shares.
    shared: int | None = None
    probes_left: int = 0  # in this round
    cache_key: str = ""  # the same for all calls of one trajectory

    @property
    def closed_book(self) -> bool:
        return self.shared is not None

    @property
    def question(self) -> Prompt | None:
        """In a closed-book copy, what is being asked."""
        prompts = (m for m in reversed(self.messages) if isinstance(m, Prompt))
        return next((prompt for prompt in prompts if prompt.role in ("task", "report")), None)


def cache_key(*identity: object) -> str:
    """Return a trajectory's prompt-cache key, which is the same after a resume."""
    return sha256(ascii(identity).encode()).hexdigest()[:32]
