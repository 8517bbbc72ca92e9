"""Whether a theorem is eligible as a task, and its proof or certificate under some conditions."""

from dataclasses import dataclass
from random import Random

from alienbench.worlds.alienlogic.kernel.certificates import Certificate, relied_on
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import Sequent
from alienbench.worlds.alienlogic.kernel.proofs import Proof
from alienbench.worlds.alienlogic.levels.config import LevelConfig
from alienbench.worlds.alienlogic.prover.prover import find_certificate, find_proof
from alienbench.worlds.alienlogic.prover.tables import bendable_in, table_of
from alienbench.worlds.alienlogic.tasks.theorems import (
    Sketch,
    count_connectives,
    draw_sketch,
)
from alienbench.worlds.alienlogic.validation.styles import STYLES

MIN_REFERENCE_LINES = 4
SEARCH_BUDGET = 80

_SAMPLE = 40


@dataclass(frozen=True)
class Solved:
    """A theorem with its naive proof, its answer, and the ids of the conditions that matter."""

    sketch: Sketch
    naive: Proof
    answer: Proof | Certificate
    rules: frozenset[str]

    @property
    def theorem(self) -> Sequent:
        return self.sketch.theorem

    @property
    def lines(self) -> int:
        """Return the length of its proof, or 0 if it has a certificate."""
        return len(self.answer.lines) if isinstance(self.answer, Proof) else 0


def solve(sketch: Sketch, rulebook: Rulebook, config: LevelConfig) -> Solved | None:
    """Return the theorem with its proof or certificate. None if it has neither or is ineligible."""
    theorem = sketch.theorem
    if not is_eligible(theorem, config):
        return None
    answer = find_certificate(theorem, rulebook) or find_proof(theorem, rulebook, SEARCH_BUDGET)
    if (
        isinstance(answer, Proof)
        and not MIN_REFERENCE_LINES <= len(answer.lines) <= config.max_lines
    ):
        return None
    naive = answer and find_proof(theorem, MANUAL_RULES, SEARCH_BUDGET)
    if answer is None or not isinstance(naive, Proof):
        return None
    if isinstance(answer, Certificate):
        return Solved(sketch, naive, answer, relied_on(answer, rulebook))
    rules = rulebook.broken_by(naive.lines)
    if rules:  # copying every line is the first way round that comes to mind
        rules |= rulebook.broken_by(STYLES["copying thoroughly"].applied_to(naive).lines)
    return Solved(sketch, naive, answer, rules)


def has_both_labels(rng: Random, rulebook: Rulebook, config: LevelConfig) -> bool:
    """Return whether a fair share of theorems is provable, and a fair share has a certificate."""
    sample = [draw_sketch(rng, config.forms, 1).theorem for _ in range(_SAMPLE)]
    proved = sum(find_proof(theorem, rulebook, SEARCH_BUDGET) is not None for theorem in sample)
    certified = sum(has_certificate(theorem, rulebook) for theorem in sample)
    return proved >= _SAMPLE / 3 and certified >= _SAMPLE / 8


def is_eligible(theorem: Sequent, config: LevelConfig) -> bool:
    """Check a theorem's size and split, and that its premises are consistent with no repeat."""
    return (
        count_connectives(theorem) <= config.max_connectives
        and config.admits(theorem)
        and len(set(theorem.formulas)) == len(theorem.formulas)
        and table_of(theorem, MANUAL_RULES).premise_rows() != 0
    )


def has_certificate(theorem: Sequent, rulebook: Rulebook) -> bool:
    """Return whether the truth table has a certificate. `solve` checks the few that are kept."""
    if not bendable_in(theorem, rulebook):
        return False  # it is valid, and most theorems of a small world end here
    return table_of(theorem, rulebook).counterexamples() != 0
