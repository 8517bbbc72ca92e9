"""Aiming a theorem: which argument forms and fillings make it likely to trigger a condition."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.kernel.conditions import (
    MANUAL_RULES,
    Condition,
    Guard,
    Rulebook,
)
from alienbench.worlds.alienlogic.kernel.formulas import ATOM, BINARY, Sequent
from alienbench.worlds.alienlogic.kernel.proofs import Proof
from alienbench.worlds.alienlogic.prover.prover import find_proof
from alienbench.worlds.alienlogic.tasks.forms import forms_of
from alienbench.worlds.alienlogic.tasks.theorems import Aim
from alienbench.worlds.alienlogic.validation.styles import STYLES

_SEARCH_BUDGET = 30


class Favoured(NamedTuple):
    """The forms whose naive proofs trigger a condition, and those that at least use its rule.

    If no form triggers it, the two lists are the same.
    """

    breaking: list[Sequent]
    using: list[Sequent]


def meets(naive: Proof, rulebook: Rulebook) -> bool:
    """Return whether a condition refuses the naive proof, as it is or with every line copied."""
    proofs = (naive, STYLES["copying thoroughly"].applied_to(naive))
    return not all(rulebook.accepts(each.lines) for each in proofs)


@cache
def favoured(condition: Condition, split: Split | None) -> Favoured:
    # Fillings can meet any shape guard but `part_has`, which needs a compound part in the form.
    guards = [each for each in condition.guards if not each.is_shape or each.test == "part_has"]
    loosened = [
        Guard("part_is", (guard.args[0], ATOM), negated=True) if guard.is_shape else guard
        for guard in guards
    ]
    alone = Rulebook([Condition(condition.id, condition.rules, tuple(loosened))])
    proofs = _naive_proofs(split)
    breaking = [proof.sequent for proof in proofs if meets(proof, alone)]
    using = [
        proof.sequent
        for proof in proofs
        if any(line.rule in condition.rules for line in proof.lines)
    ]
    return Favoured(breaking or using, using)


def aims_at(shape: Condition, other: Condition, split: Split | None, lines: int) -> list[Aim]:
    """Return the ways to trigger both conditions with one or two forms, in about `lines` lines."""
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


def triggering_connectives(condition: Condition) -> tuple[str, ...]:
    """Return the main connectives with which a hole's filling may trigger the shape guards."""
    named = [str(g.args[1]) for g in condition.shapes if len(g.args) == 2 and not g.negated]
    return tuple(named) or ("NOT", *BINARY)


@cache
def _lengths(condition: Condition, split: Split | None) -> dict[Sequent, int]:
    """Return the forms that can trigger `condition`, each with the length of an accepted proof.

    A shape condition is triggered through the fillings, so any form that uses its rule will do.
    """
    proofs: Iterable[Proof | None]
    if not condition.contexts:
        proofs = (p for p in _naive_proofs(split) if p.sequent in favoured(condition, split).using)
    else:
        alone = Rulebook([condition])
        refused = (p.sequent for p in _naive_proofs(split) if meets(p, alone))
        proofs = (find_proof(form, alone, _SEARCH_BUDGET) for form in refused)
    return {proof.sequent: len(proof.lines) for proof in proofs if proof}


@cache
def _naive_proofs(split: Split | None) -> list[Proof]:
    return list(filter(None, (find_proof(form, MANUAL_RULES) for form in forms_of(split))))
