"""Whether a stated rule behaves as the true one does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from alienbench.worlds.aliencode.discovery.samples import samples_for
from alienbench.worlds.aliencode.discovery.vocabulary import READINGS
from alienbench.worlds.aliencode.language.behaviours import OPERAND_FAULTS, binder, by_the_manual
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.machine import SEQUENCES, Machine
from alienbench.worlds.aliencode.language.notation.evaluation import Vocabulary, compile_term
from alienbench.worlds.aliencode.language.notation.terms import Term
from alienbench.worlds.aliencode.language.slots import ARGS, ITEMS, PLACES, SLOTS, TOP, Place
from alienbench.worlds.aliencode.rules.operands import Arguments, fresh
from alienbench.worlds.aliencode.rules.trees import Alteration
from alienbench.worlds.aliencode.tasks.records import same

MAX_STEPS = 100_000  # for one line at one place, over all its samples

# Python's own comparison of lists that contain themselves is a RecursionError.
_FAULTS = (ProgramError, RecursionError, *OPERAND_FAULTS)


@dataclass(frozen=True)
class Claim:
    """A stated rule: an expression, and the names that its writer gave the slot's operands."""

    term: Term
    names: Sequence[str]


def holds(claim: Claim, slot: str, true: Alteration | None) -> bool:
    """Return whether a claim agrees with the rule, or the manual, at every place that matters."""
    terms = [claim.term, *([true.term] if true else [])]
    places: Sequence[Place] = (
        PLACES if any(t.uses(name) for t in terms for name in Place._fields) else (TOP,)
    )
    if slot in ("integer", "function_integer"):
        places = tuple(place._replace(in_function=slot != "integer") for place in places)
    return any(
        all(all(_agreements(claim, slot, true, place, reading)) for place in places)
        for reading in (READINGS if claim.term.uses("reversed") else READINGS[:1])
    )


def _agreements(
    claim: Claim, slot: str, true: Alteration | None, place: Place, reading: Vocabulary
) -> Iterator[bool]:
    machine, own = Machine(MAX_STEPS), SLOTS[slot].names
    code, cost = compile_term(claim.term, [*own, *claim.names], reading)

    def stated(*arguments: Any) -> Any:
        machine.spend(cost)
        scope = binder(slot)(arguments)
        renamed = {name: scope[operand] for name, operand in zip(claim.names, own, strict=True)}
        return code(machine, place._asdict() | scope | renamed)

    for sample, expected in _true_effects(slot, true, place):
        try:
            yield same(_effect(slot, sample, machine, stated), expected)
        except _FAULTS:
            # `sorted(items)[1]` is silent about a lone item, rather than wrong about it.
            yield _is_edge_case(slot, sample) and machine.left >= 0


@lru_cache(maxsize=512)
def _true_effects(
    slot: str, true: Alteration | None, place: Place
) -> list[tuple[Arguments, list[Any]]]:
    """List what the rule does on each sample, except those on which it is an error."""
    apply = true.behaviour(place) if true else by_the_manual(slot)
    effects = []
    for sample in samples_for(slot, true):
        machine = Machine()
        try:
            effects.append((sample, _effect(slot, sample, machine, partial(apply, machine))))
        except ProgramError:
            continue
    return effects


def _effect(slot: str, sample: Arguments, machine: Machine, apply: Callable[..., Any]) -> list[Any]:
    """Return the result, the arguments afterwards, and what was printed."""
    arguments = fresh(sample)
    machine.lines.clear()
    result = apply(*arguments)
    if slot == "EMIT":
        result = None  # a loop of prints has a value, which is no part of the claim
    elif slot in ("assignment", "SWEEP") and isinstance(result, SEQUENCES):
        result = list(result)  # the items are handed out, so what holds them never shows
    return [result, arguments, "\n".join(machine.lines)]


def _is_edge_case(slot: str, sample: Arguments) -> bool:
    """Return whether the sample gives the operation a sequence of fewer than two items."""
    return any(
        name in ("s", ARGS, ITEMS) and isinstance(value, SEQUENCES) and len(value) < 2
        for name, value in binder(slot)(sample).items()
    )
