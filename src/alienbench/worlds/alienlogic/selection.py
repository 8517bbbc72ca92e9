"""Choosing a world's theorems, so that each condition matters and the label does not show."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from alienbench.worlds.alienlogic.aims import favoured, provoking
from alienbench.worlds.alienlogic.certificates import Certificate, relied_on
from alienbench.worlds.alienlogic.conditions import MANUAL_RULES, Condition, Rulebook
from alienbench.worlds.alienlogic.formulas import ATOM, Sequent, is_among, subformulas
from alienbench.worlds.alienlogic.levels import Plan
from alienbench.worlds.alienlogic.proofs import Proof
from alienbench.worlds.alienlogic.prover import find_certificate, find_proof
from alienbench.worlds.alienlogic.tables import bendable_among, table_of
from alienbench.worlds.alienlogic.theorems import (
    FILLINGS,
    Aim,
    Sketch,
    are_near_twins,
    connectives,
    draw_sketch,
    fill,
    vary,
)

MIN_REFERENCE_LINES = 4
MAX_WARM_UP_LINES = 10

_SEARCH_BUDGET = 80
_TWIN_TRIES = 6
_SPLIT_TRIES = 4
_COVER_TRIES = 80
_FILL_TRIES = 900
_SAMPLE = 40
_LINKS = (0, 1, 1, 2, 2, 3, 4)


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


@dataclass(frozen=True)
class Pick:
    """A provable theorem, the length of its proof, and perhaps an unprovable twin."""

    provable: Solved
    lines: int
    twin: Solved | None

    @property
    def members(self) -> list[Solved]:
        return [self.provable, self.twin] if self.twin else [self.provable]

    def needs(self, condition: Condition) -> bool:
        return any(condition.id in member.rules for member in self.members)


def solve(sketch: Sketch, rulebook: Rulebook, plan: Plan) -> Solved | None:
    """None unless the theorem is fit to ask, and has a proof or a certificate."""
    theorem = sketch.theorem
    if not _is_fit(theorem, plan):
        return None
    answer = find_certificate(theorem, rulebook) or find_proof(theorem, rulebook, _SEARCH_BUDGET)
    if isinstance(answer, Proof) and not MIN_REFERENCE_LINES <= len(answer.lines) <= plan.max_lines:
        return None
    naive = answer and find_proof(theorem, MANUAL_RULES, _SEARCH_BUDGET)
    if answer is None or not isinstance(naive, Proof):
        return None
    if isinstance(answer, Certificate):
        return Solved(sketch, naive, answer, relied_on(answer, rulebook))
    return Solved(sketch, naive, answer, rulebook.broken_by(naive.lines))


def is_roomy(rng: Random, rulebook: Rulebook, plan: Plan) -> bool:
    """Whether a fair share of theorems is provable, and a fair share has a certificate."""
    sample = [draw_sketch(rng, plan.forms, 1).theorem for _ in range(_SAMPLE)]
    proved = sum(find_proof(theorem, rulebook, _SEARCH_BUDGET) is not None for theorem in sample)
    shut = sum(is_shut(theorem, rulebook) for theorem in sample)
    return proved >= _SAMPLE / 3 and shut >= _SAMPLE / 8


class Selection:
    """The theorems chosen so far under one set of conditions."""

    def __init__(self, rng: Random, rulebook: Rulebook, plan: Plan) -> None:
        self.picks: list[Pick] = []
        self._rng = rng
        self._rulebook = rulebook
        self._plan = plan
        self._sizes = plan.sizes

    def keep(self, picks: Sequence[Pick]) -> None:
        """Take over what still stands of a selection under other conditions."""
        for old in picks:
            twin = old.twin.sketch if old.twin else None
            if pick := self._pick(old.provable.sketch, twin):
                self._add(pick)

    def cover(self, condition: Condition) -> bool:
        """Make `condition` matter to some theorem, if that can be done."""
        if any(pick.needs(condition) for pick in self.picks):
            return True
        alone, fillings = Rulebook([condition]), FILLINGS
        if condition.is_hard:  # chance seldom gives it both of the things that it asks for
            fillings = (ATOM, *dict.fromkeys(provoking(condition)))
        for attempt in range(_COVER_TRIES):
            aim = Aim(favoured(condition, self._plan.split)[attempt % 2], fillings=fillings)
            sketch = self._draw(self._rng.randrange(3), aim)
            theorem = sketch.theorem
            naive = _is_fit(theorem, self._plan) and find_proof(
                theorem, MANUAL_RULES, _SEARCH_BUDGET
            )
            if naive and alone.broken_by(naive.lines):
                pick = self._pick(*self._twins(sketch))
                if pick and pick.needs(condition) and self._add(pick):
                    return True
        return False

    def fill(self) -> bool:
        """Add theorems up to the sizes, a short and a long one first."""
        sizes = self._sizes
        for _ in range(_FILL_TRIES):
            lengths = [pick.lines for pick in self.picks]
            links, least, most = self._rng.choice(_LINKS), 0, self._plan.max_lines
            if not any(lines <= sizes.short_proof for lines in lengths):
                links, most = 0, sizes.short_proof
            elif max(lengths) < sizes.long_proof:
                links, least = max(_LINKS), sizes.long_proof
            elif len(self.picks) == sizes.theorems - sizes.unprovable:
                return self._twinned() == sizes.unprovable
            provable, twin = self._twins(self._draw(links))
            # Even a theorem that goes in alone must have a twin, or it would look different.
            if twin or most == sizes.short_proof:
                pick = self._pick(provable, twin)
                if pick and least <= pick.lines <= most:
                    self._add(pick)
        return False

    def _draw(self, links: int, aim: Aim | None = None) -> Sketch:
        """A theorem of the other split is filled again, and costs no try."""
        sketch = draw_sketch(self._rng, self._plan.forms, links, aim)
        for _ in range(_SPLIT_TRIES):
            if self._plan.admits(sketch.theorem):
                break
            sketch = fill(
                self._rng, sketch.skeleton, sketch.forms, aim.fillings if aim else FILLINGS
            )
        return sketch

    def _twins(
        self, sketch: Sketch, tries: int = _TWIN_TRIES
    ) -> tuple[Sketch | None, Sketch | None]:
        """The theorem and a near variation: first one without a certificate, then one with."""
        theorem = sketch.theorem
        if not _is_fit(theorem, self._plan):
            return None, None
        shut = is_shut(theorem, self._rulebook)
        for _ in range(tries):
            varied = vary(self._rng, sketch)
            other = varied.theorem
            if other == theorem or not are_near_twins(theorem, other):
                continue
            if is_shut(other, self._rulebook) != shut:
                return (varied, sketch) if shut else (sketch, varied)
        return (None, sketch) if shut else (sketch, None)

    def _pick(self, provable: Sketch | None, unprovable: Sketch | None) -> Pick | None:
        solved = provable and solve(provable, self._rulebook, self._plan)
        if not solved or not isinstance(solved.answer, Proof):
            return None
        twin = None
        if unprovable and self._twinned() < self._sizes.unprovable:
            twin = solve(unprovable, self._rulebook, self._plan)
        if twin and isinstance(twin.answer, Proof):
            twin = None
        return Pick(solved, len(solved.answer.lines), twin)

    def _add(self, pick: Pick) -> bool:
        sizes = self._sizes
        taken = [member.theorem for old in self.picks for member in old.members]
        if any(is_among(member.theorem, taken) for member in pick.members):
            return False
        singles = len(self.picks) - self._twinned()
        if not pick.twin and singles >= sizes.theorems - 2 * sizes.unprovable:
            return False
        if not pick.provable.rules:
            warm_ups = sum(not old.provable.rules for old in self.picks)
            if warm_ups >= sizes.warm_ups or pick.lines > MAX_WARM_UP_LINES:
                return False
        self.picks.append(pick)
        return True

    def _twinned(self) -> int:
        return sum(pick.twin is not None for pick in self.picks)


def _is_fit(theorem: Sequent, plan: Plan) -> bool:
    """Not too large, of the right split, no formula twice, and consistent premises."""
    return (
        connectives(theorem).total() <= plan.max_connectives
        and plan.admits(theorem)
        and len(set(theorem.formulas)) == len(theorem.formulas)
        and table_of(theorem, MANUAL_RULES).premise_rows() != 0
    )


def is_shut(theorem: Sequent, rulebook: Rulebook) -> bool:
    """Whether it has a certificate. `solve` checks the few that are kept."""
    if not any(bendable_among(subformulas(theorem.formulas), rulebook)):
        return False  # it is valid, and most theorems of a small world end here
    return table_of(theorem, rulebook).counterexamples() != 0
