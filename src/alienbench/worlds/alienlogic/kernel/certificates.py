"""Certificates of unprovability, and their checker.

A certificate evaluates formulas by the truth table, except that each bent formula gets the
opposite of what the table gives from its parts. Only a few steps on a bent formula can then lead
from truth to falsehood. If the world refuses those in every context, then by induction each line
of an accepted proof is true whenever the premises and its open assumptions are. So true premises
never reach a false goal, however long the proof.
"""

from collections.abc import Iterable

from pydantic import field_validator

from alienbench.core.world import Frozen
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BINARY,
    Formula,
    FormulaReader,
    Sequent,
    is_excluded_middle,
    subformulas,
)


class Certificate(Frozen):
    """A truth assignment and the formulas that are bent. Atoms that are not listed are false.

    With nothing bent, this is a classical countermodel.
    """

    true_atoms: tuple[str, ...]
    bent: tuple[str, ...]

    @field_validator("bent")
    @classmethod
    def _are_formulas(cls, bent: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(FormulaReader().one(text)) for text in bent)

    def bent_formulas(self) -> list[Formula]:
        return list(map(FormulaReader().one, self.bent))


def evaluate(certificate: Certificate, formulas: Iterable[Formula]) -> dict[Formula, bool]:
    """Return the value of each of `formulas` and of all their parts."""
    values: dict[Formula, bool] = {}
    for formula in subformulas(formulas):
        if formula.op == ATOM:
            value = formula in certificate.true_atoms
        elif formula.op == "NOT":
            value = not values[formula.left]
        elif formula.op == "AND":
            value = values[formula.left] and values[formula.right]
        elif formula.op == "OR":
            value = values[formula.left] or values[formula.right]
        elif formula.op == "IMPL":
            value = not values[formula.left] or values[formula.right]
        else:
            value = False
        values[formula] = value != (formula in certificate.bent)
    return values


def broken_steps(certificate: Certificate) -> list[tuple[str, Formula]]:
    """Return each rule that does not preserve truth, with the bent formula on which it fails."""
    bent = certificate.bent_formulas()
    values = evaluate(certificate, bent)
    steps = []
    for formula in bent:
        left, right = values[formula.left], values[formula.right]
        breaks = {
            ("AND", True): {"AND_E1": not left, "AND_E2": not right},
            ("AND", False): {"AND_I": True},
            ("OR", True): {"OR_E": True},
            ("OR", False): {"OR_I1": left, "OR_I2": right, "LEM": is_excluded_middle(formula)},
            ("IMPL", True): {"IMPL_E": True},
            ("IMPL", False): {"IMPL_I": True},
        }[formula.op, values[formula]]
        steps += [(rule, formula) for rule, broken in breaks.items() if broken]
    return steps


def flaw(certificate: Certificate, sequent: Sequent, rulebook: Rulebook) -> str | None:
    """Return why `certificate` fails to show that `sequent` has no proof, or None if valid."""
    if any(formula.op not in BINARY for formula in certificate.bent_formulas()):
        return "only AND, OR and IMPL can be bent"
    values = evaluate(certificate, sequent.formulas)
    for premise in sequent.premises:
        if not values[premise]:
            return f"the premise {premise} is false"
    if values[sequent.goal]:
        return "the goal is true"
    for rule, formula in broken_steps(certificate):
        if not rulebook.always_refusing(rule, formula):
            return f"{rule} is not always refused for {formula}"
    return None


def relied_on(certificate: Certificate, rulebook: Rulebook) -> frozenset[str]:
    """Return the ids of the conditions that refuse the steps which a valid certificate breaks."""
    steps = broken_steps(certificate)
    return frozenset(each.id for step in steps for each in rulebook.always_refusing(*step))
