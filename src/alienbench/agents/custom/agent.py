"""From a conversation to the calls of a user's agent, and from its replies to a turn."""

import json
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from alienbench.agents.agent import FatalError, ProviderError
from alienbench.agents.custom.meter import Meter
from alienbench.agents.custom.secrets import redacted
from alienbench.agents.plain import briefing_of, evidence_of, forced_turn, probing_turn
from alienbench.agents.rates import Price
from alienbench.protocol.messages import Conversation, Stop, ToolCall, Turn, Usage

MOST_STATE_BYTES = 16 * 10**6
_FEW_CALLS = 4


@dataclass(frozen=True)
class Call:
    method: Literal["probe", "reflect", "answer"]
    briefing: str
    evidence: tuple[tuple[str, str], ...]
    task: str | None
    state: Any  # JSON, as the last exploring call left it. None at first


class Backend(Protocol):
    """Carries out the calls of one trajectory."""

    reflects: bool

    async def call(self, call: Call, meter: Meter) -> tuple[str | None, Any]:
        """Return the reply, and the state after it. Raise `TimeoutError` at the user's deadline."""


@dataclass
class Account:
    """How one agent's calls are priced, in all its trajectories."""

    name: str
    price: Price | None
    has_cap: bool
    has_unpriced_call: bool = False
    reported: int = 0  # turns
    lost: int = 0  # turns that passed the deadline before they had reported anything

    def note(self, usage: Usage | None, is_late: bool) -> None:
        self.has_unpriced_call |= usage is not None and usage.cost is None
        self.reported += usage is not None
        self.lost += usage is None and is_late

    def require_that_the_cap_holds(self) -> None:
        if self.has_cap and self.has_unpriced_call:
            raise FatalError(
                f"{self.name} reports tokens and no cost: --max-cost needs its --price"
            )
        if self.has_cap and self.lost > max(self.reported, _FEW_CALLS):
            raise FatalError(
                f"most calls of {self.name} pass its --deadline before they report their usage, "
                "so --max-cost cannot be kept"
            )


class CustomAgent:
    def __init__(self, backend: Backend, account: Account) -> None:
        self._backend, self._account = backend, account

    async def respond(self, conversation: Conversation) -> Turn:
        self._account.require_that_the_cap_holds()
        meter, before, is_late = Meter(self._account.price), _state_in(conversation), False
        try:
            turn, after = await self._turn(conversation, before, meter)
        except TimeoutError:
            turn, after, is_late = Turn(stop=Stop.OUT_OF_TIME), before, True
        except ProviderError as error:
            error.usage = meter.total
            raise
        finally:
            self._account.note(usage := meter.total, is_late)
        # As text, since Python finds 1 and true equal, and the order of keys no difference.
        is_same = after is before or json.dumps(after) == json.dumps(before)
        native = None if is_same else {"state": after}
        return turn.model_copy(update={"usage": usage, "native": native})

    async def _turn(self, conversation: Conversation, state: Any, meter: Meter) -> tuple[Turn, Any]:
        backend, seen = self._backend, (briefing_of(conversation), evidence_of(conversation))
        if question := conversation.question:
            reply, _ = await backend.call(Call("answer", *seen, question.text, state), meter)
            # What the exam did to the state is thrown away.
            return Turn(text=redacted(reply or ""), ends_round=True), state
        if backend.reflects and (fetching := _fetching_turn(conversation)):
            return fetching, state
        if (turn := forced_turn(conversation)) is None:
            probe, state = await backend.call(Call("probe", *seen, None, state), meter)
            turn = probing_turn(conversation, probe and redacted(probe))
        if backend.reflects and not turn.calls:
            _, state = await backend.call(Call("reflect", *seen, None, state), meter)
        return turn, state


def _state_in(conversation: Conversation) -> Any:
    turns = (m for m in reversed(conversation.messages) if isinstance(m, Turn))
    return next((turn.native["state"] for turn in turns if turn.native), None)


def _fetching_turn(conversation: Conversation) -> Turn | None:
    """Return the turn that fetches a round's given probes. The agent then has a turn to reflect."""
    tool, left = conversation.tool, conversation.probes_left
    if tool is None or tool.argument is not None or not left:
        return None
    ids = (f"call_{len(conversation.messages)}_{number}" for number in range(left))
    return Turn(calls=tuple(ToolCall(id=each) for each in ids))
