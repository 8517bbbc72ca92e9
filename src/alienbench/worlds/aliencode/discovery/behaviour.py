"""Whether a stated rule behaves as the true one does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from alienbench.worlds.aliencode.discovery.evaluation import FAULTS, Evaluation
from alienbench.worlds.aliencode.discovery.notation import Term
from alienbench.worlds.aliencode.discovery.samples import Sample, fresh, samples_for
from alienbench.worlds.aliencode.discovery.vocabulary import READINGS
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.formulas import behaviour
from alienbench.worlds.aliencode.language.machine import SEQUENCES, Machine
from alienbench.worlds.aliencode.language.slots import ARGS, BOUNDS, ITEMS, SLOTS
from alienbench.worlds.aliencode.tasks.records import same

MAX_STEPS = 30_000  # for one line, over all its samples


@dataclass(frozen=True)
class Claim:
    """An expression, and what its writer calls the slot's operands."""

    term: Term
    names: Sequence[str]


def holds(claim: Claim, slot: str, true_formula: str) -> bool:
    for functions in READINGS if claim.term.uses("reversed") else READINGS[:1]:
        machine = Machine(MAX_STEPS)
        stated = partial(_apply, claim, slot, Evaluation(machine, functions))
        if all(_agreements(slot, true_formula, machine, stated)):
            return True
    return False


@cache
def are_alike(slot: str, formula: str, true_formula: str) -> bool:
    """Whether two formulas of the catalog are one rule."""
    machine = Machine()
    rival = partial(behaviour(slot, formula), machine)
    return all(_agreements(slot, true_formula, machine, rival))


def _agreements(
    slot: str, true_formula: str, machine: Machine, stated: Callable[..., Any]
) -> Iterator[bool]:
    for sample, expected in _true_effects(slot, true_formula):
        try:
            yield same(_effect(slot, sample, machine, stated), expected)
        except FAULTS:
            # `sorted(items)[1]` is silent about a lone item, rather than wrong about it.
            yield _is_a_corner(slot, sample) and machine.left >= 0


@cache
def _true_effects(slot: str, formula: str) -> list[tuple[Sample, list[Any]]]:
    """Samples on which the true rule is an error are left out."""
    true = behaviour(slot, formula)
    effects = []
    for sample in samples_for(slot, formula):
        machine = Machine()
        try:
            effects.append((sample, _effect(slot, sample, machine, partial(true, machine))))
        except ProgramError:
            continue
    return effects


def _effect(slot: str, sample: Sample, machine: Machine, apply: Callable[..., Any]) -> list[Any]:
    """The result, the arguments afterwards, and what was printed."""
    arguments = fresh(sample)
    machine.lines.clear()
    result = apply(*arguments)
    if slot == "EMIT":
        result = None  # a loop of prints has a value, which is no part of the claim
    elif slot == "assignment" and isinstance(result, tuple):
        result = list(result)  # the values are handed out, so what holds them never shows
    return [result, arguments, "\n".join(machine.lines)]


def _apply(claim: Claim, slot: str, evaluation: Evaluation, *arguments: Any) -> Any:
    operands = _operands(slot, arguments)
    scope = dict(zip(SLOTS[slot].names, operands, strict=True))
    scope.update(zip(claim.names, operands, strict=True))
    return evaluation.value(claim.term, scope)


def _operands(slot: str, arguments: Sequence[Any]) -> Sequence[Any]:
    form = SLOTS[slot].operands
    if form == ARGS or (form == ITEMS and len(arguments) > 1):
        return [list(arguments)]
    return [0, *arguments] if form == BOUNDS and len(arguments) == 1 else arguments


def _is_a_corner(slot: str, sample: Sample) -> bool:
    """Whether an operation that goes through a sequence is given one of under two items."""
    operands = zip(SLOTS[slot].names, _operands(slot, sample), strict=True)
    return any(
        name in ("s", ARGS, ITEMS) and isinstance(value, SEQUENCES) and len(value) < 2
        for name, value in operands
    )
