"""From a segment to evidence about one slot: a call, and the effects that explain it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from alienbench.worlds.aliencode.language.behaviours import Behaviour
from alienbench.worlds.aliencode.language.compiler import Program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import Place
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.operands import fresh
from alienbench.worlds.aliencode.rules.samples import SlotCall
from alienbench.worlds.aliencode.rules.trees import Effect
from alienbench.worlds.aliencode.scientist.segments import Segment

_STEPS = 2000


def calls_in(program: Program, dialect: Dialect) -> list[tuple[str, SlotCall]]:
    """List the calls that a run makes, in order, except those that no rule can alter."""
    calls = []

    def record(slot: str, place: Place, apply: Behaviour) -> Behaviour:
        def recording(m: Machine, *arguments: Any) -> Any:
            if not (slot == "EMIT" and len(arguments) < 2) and (slot, arguments) != (
                "DELIVER",
                (None,),
            ):
                calls.append((slot, SlotCall(place, tuple(fresh(arguments)))))
            return apply(m, *arguments)

        return recording

    attempt(program, dialect, _STEPS, record)
    return calls


def explaining(segment: Segment, dialect: Dialect, effects: Sequence[Effect]) -> int:
    """Return, as bits, the effects under which the segment gives its observed text."""
    runs = (
        attempt(segment.program, _HypotheticalDialect(dialect, effect), _STEPS)
        for effect in effects
    )
    return sum(1 << n for n, run in enumerate(runs) if (run.error or run.output) == segment.text)


@dataclass(frozen=True)
class _HypotheticalDialect:
    """A dialect in which one slot has one effect everywhere."""

    dialect: Dialect
    effect: Effect

    @property
    def lexicon(self) -> Lexicon:
        return self.dialect.lexicon

    def __contains__(self, slot: str) -> bool:
        return slot == self.effect.slot or slot in self.dialect

    def behaviour(self, slot: str, place: Place) -> Behaviour:
        is_it = slot == self.effect.slot
        return self.effect.behaviour if is_it else self.dialect.behaviour(slot, place)
