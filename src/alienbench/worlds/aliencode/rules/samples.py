"""A fixed sample of calls for each slot, and the results of guards and effects on it.

The grammar is normalised on these calls, and the scientist chooses its experiments among them.
"""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.language.behaviours import Behaviour, binder
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import MUTATING, PLACES, Place
from alienbench.worlds.aliencode.rules.guards import CaseGuard
from alienbench.worlds.aliencode.rules.operands import Arguments, draw_arguments, fresh
from alienbench.worlds.aliencode.rules.trees import Alteration, Effect

SIZE = 96
ERROR = 0
_STEPS = 1000


class SlotCall(NamedTuple):
    place: Place
    arguments: Arguments


@cache
def calls_of(slot: str) -> Sequence[SlotCall]:
    rng = stream(slot.removeprefix("function_"), "sample")  # one rule may hold for both integers
    return [SlotCall(PLACES[n % len(PLACES)], draw_arguments(slot, rng)) for n in range(SIZE)]


def outcome(slot: str, apply: Behaviour, arguments: Arguments) -> int:
    """Return a digest of all that a call gives, changes and prints, or `ERROR`."""
    machine, given = Machine(_STEPS), fresh(arguments)
    try:
        result = apply(machine, *given)
    except ProgramError:
        return ERROR
    shown = (result, given) if slot in MUTATING else machine.lines if slot == "EMIT" else result
    return crc32(ascii(shown).encode("ascii")) + 1


@lru_cache(maxsize=16_384)
def outcomes(effect: Effect) -> Sequence[int]:
    slot, apply = effect.slot, effect.behaviour
    return array("q", (outcome(slot, apply, call.arguments) for call in calls_of(slot)))


@lru_cache(maxsize=16_384)
def regions(slot: str, guards: tuple[CaseGuard, ...]) -> Sequence[Sequence[int]]:
    """List the positions of the calls that each guard decides, and then those of the rest."""
    left = set(range(SIZE))
    found = []
    for guard in guards:
        found.append(sorted(left & _holding(slot, guard)))
        left -= _holding(slot, guard)
    return [*found, sorted(left)]


@lru_cache(maxsize=1024)
def _holding(slot: str, guard: CaseGuard) -> frozenset[int]:
    calls = enumerate(calls_of(slot))
    return frozenset(n for n, (place, given) in calls if guard.holds(binder(slot)(given), place))


def outcomes_of_rule(rule: Alteration) -> list[int]:
    found = [ERROR] * SIZE
    for region, (_, effect) in zip(regions(rule.slot, rule.layout), rule.cases, strict=True):
        own = outcomes(effect)
        for call in region:
            found[call] = own[call]
    return found
