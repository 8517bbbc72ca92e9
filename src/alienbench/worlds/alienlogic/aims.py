"""Which forms and fillings make a theorem likely to meet a condition."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.conditions import (
    MANUAL_RULES,
    Condition,
    Rulebook,
    ShapeCondition,
)
from alienbench.worlds.alienlogic.drills import isolating
from alienbench.worlds.alienlogic.formulas import ATOM, Sequent
from alienbench.worlds.alienlogic.proofs import Proof
from alienbench.worlds.alienlogic.prover import find_proof
from alienbench.worlds.alienlogic.schemas import forms_of
from alienbench.worlds.alienlogic.theorems import Aim

_SEARCH_BUDGET = 30


class Favoured(NamedTuple):
    """The forms whose naive proof breaks a condition, and those that at least use its rule.
    Where none breaks it, the two are the same."""

    breaking: list[Sequent]
    using: list[Sequent]


@cache
def favoured(condition: Condition, split: Split | None) -> Favoured:
    alone, proofs = Rulebook([condition]), _naive_proofs(split)
    breaking = [proof.sequent for proof in proofs if alone.broken_by(proof.lines)]
    using = [
        proof.sequent
        for proof in proofs
        if any(line.rule in condition.rules for line in proof.lines)
    ]
    return Favoured(breaking or using, using)


def aims_at(shape: Condition, other: Condition, split: Split | None, lines: int) -> list[Aim]:
    """The ways to meet both, in one form or in two, whose proofs should fit in so many lines."""
    using = _lengths(shape, split)
    aims = []
    for form, length in _lengths(other, split).items():
        if form in using and length <= lines:
            aims.append(Aim([form]))
        elif also := [each for each in using if length + using[each] <= lines]:
            aims.append(Aim([form], also))
    return aims


@cache
def brief_forms(split: Split | None, lines: int) -> list[Sequent]:
    return [proof.sequent for proof in _naive_proofs(split) if len(proof.lines) <= lines]


@cache
def provoking(condition: Condition) -> tuple[str, ...]:
    """The connectives of the parts in the drills that it refuses."""
    drills = isolating(condition, Rulebook([condition]))
    return tuple(op for drill in drills for op in drill.shapes if op != ATOM) or (ATOM,)


@cache
def _lengths(condition: Condition, split: Split | None) -> dict[Sequent, int]:
    """The forms that can meet `condition`, each with the length of a proof that it allows.

    A shape condition is met through the fillings, so any form that uses its rule will do.
    """
    proofs: Iterable[Proof | None]
    if isinstance(condition, ShapeCondition):
        proofs = (p for p in _naive_proofs(split) if p.sequent in favoured(condition, split).using)
    else:
        alone = Rulebook([condition])
        refused = (p.sequent for p in _naive_proofs(split) if alone.broken_by(p.lines))
        proofs = (find_proof(form, alone, _SEARCH_BUDGET) for form in refused)
    return {proof.sequent: len(proof.lines) for proof in proofs if proof}


@cache
def _naive_proofs(split: Split | None) -> list[Proof]:
    return list(filter(None, (find_proof(form, MANUAL_RULES) for form in forms_of(split))))
