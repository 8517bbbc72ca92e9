"""Choosing a world's theorems, so that each condition matters and the label does not show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from alienbench.worlds.alienlogic.certificates import Certificate, relied_on
from alienbench.worlds.alienlogic.conditions import MANUAL_RULES, Condition, Rulebook
from alienbench.worlds.alienlogic.formulas import Sequent, is_among
from alienbench.worlds.alienlogic.proofs import Proof
from alienbench.worlds.alienlogic.prover import find_certificate, find_proof
from alienbench.worlds.alienlogic.records import Sizes
from alienbench.worlds.alienlogic.schemas import SCHEMAS
from alienbench.worlds.alienlogic.tables import Table
from alienbench.worlds.alienlogic.theorems import (
    Sketch,
    are_near_twins,
    connectives,
    draw_sketch,
    vary,
)

MAX_CONNECTIVES = 32
MAX_REFERENCE_LINES = 60
MIN_REFERENCE_LINES = 4
MAX_WARM_UP_LINES = 10

_SEARCH_BUDGET = 80
_TWIN_TRIES = 6
_COVER_TRIES = 80
_FILL_TRIES = 900
_SAMPLE = 40
_LINKS = (0, 1, 1, 2, 2, 3, 4)


@dataclass(frozen=True)
class Solved:
    """A theorem with its naive proof, its answer, and the ids of the conditions that matter."""

    theorem: Sequent
    naive: Proof
    answer: Proof | Certificate
    rules: frozenset[str]


@dataclass(frozen=True)
class Pick:
    """A provable theorem, the length of its proof, and perhaps an unprovable twin."""

    provable: Solved
    lines: int
    twin: Solved | None

    @property
    def members(self) -> list[Solved]:
        return [self.provable, self.twin] if self.twin else [self.provable]


def solve(theorem: Sequent, rulebook: Rulebook) -> Solved | None:
    """None unless the theorem is fit to ask, and has a proof or a certificate."""
    if not _is_fit(theorem):
        return None
    answer = find_certificate(theorem, rulebook) or find_proof(theorem, rulebook, _SEARCH_BUDGET)
    naive = answer and find_proof(theorem, MANUAL_RULES, _SEARCH_BUDGET)
    if answer is None or not isinstance(naive, Proof):
        return None
    if isinstance(answer, Certificate):
        return Solved(theorem, naive, answer, relied_on(answer, rulebook))
    if not MIN_REFERENCE_LINES <= len(answer.lines) <= MAX_REFERENCE_LINES:
        return None
    return Solved(theorem, naive, answer, rulebook.broken_by(naive.lines))


def is_roomy(rng: Random, rulebook: Rulebook) -> bool:
    """Whether a fair share of theorems is provable, and a fair share has a certificate."""
    sample = [draw_sketch(rng, 1).theorem() for _ in range(_SAMPLE)]
    proved = sum(find_proof(theorem, rulebook, _SEARCH_BUDGET) is not None for theorem in sample)
    shut = sum(_is_shut(theorem, rulebook) for theorem in sample)
    return proved >= _SAMPLE / 3 and shut >= _SAMPLE / 8


class Selection:
    """The theorems chosen so far under one set of conditions."""

    def __init__(self, rng: Random, rulebook: Rulebook, sizes: Sizes) -> None:
        self.picks: list[Pick] = []
        self._rng = rng
        self._rulebook = rulebook
        self._sizes = sizes

    def keep(self, picks: Sequence[Pick]) -> None:
        """Take over what still stands of a selection under other conditions."""
        for old in picks:
            twin = old.twin.theorem if old.twin else None
            if pick := self._pick(old.provable.theorem, twin):
                self._add(pick)

    def cover(self, condition: Condition) -> bool:
        """Make `condition` matter to some theorem, if that can be done."""
        if any(_needs(pick, condition) for pick in self.picks):
            return True
        alone = Rulebook([condition])
        for attempt in range(_COVER_TRIES):
            favoured = _favoured(condition)[attempt % 2]
            sketch = draw_sketch(self._rng, self._rng.randrange(3), favoured)
            theorem = sketch.theorem()
            naive = _is_fit(theorem) and find_proof(theorem, MANUAL_RULES, _SEARCH_BUDGET)
            if naive and alone.broken_by(naive.lines):
                pick = self._pick(*self._twins(sketch))
                if pick and _needs(pick, condition) and self._add(pick):
                    return True
        return False

    def fill(self) -> bool:
        """Add theorems up to the sizes, a short and a long one first."""
        sizes = self._sizes
        for _ in range(_FILL_TRIES):
            lengths = [pick.lines for pick in self.picks]
            links, least, most = self._rng.choice(_LINKS), 0, MAX_REFERENCE_LINES
            if not any(lines <= sizes.short_proof for lines in lengths):
                links, most = 0, sizes.short_proof
            elif max(lengths) < sizes.long_proof:
                links, least = max(_LINKS), sizes.long_proof
            elif len(self.picks) == sizes.theorems - sizes.unprovable:
                return self._twinned() == sizes.unprovable
            provable, twin = self._twins(draw_sketch(self._rng, links))
            # Even a theorem that goes in alone must have a twin, or it would look different.
            if twin or most == sizes.short_proof:
                pick = self._pick(provable, twin)
                if pick and least <= pick.lines <= most:
                    self._add(pick)
        return False

    def _twins(self, sketch: Sketch) -> tuple[Sequent | None, Sequent | None]:
        """The theorem and a near variation: first one without a certificate, then one with."""
        theorem = sketch.theorem()
        if not _is_fit(theorem):
            return None, None
        shut = _is_shut(theorem, self._rulebook)
        for _ in range(_TWIN_TRIES):
            other = vary(self._rng, sketch).theorem()
            if other == theorem or not are_near_twins(theorem, other):
                continue
            if _is_shut(other, self._rulebook) != shut:
                return (other, theorem) if shut else (theorem, other)
        return (None, theorem) if shut else (theorem, None)

    def _pick(self, provable: Sequent | None, unprovable: Sequent | None) -> Pick | None:
        solved = provable and solve(provable, self._rulebook)
        if not solved or not isinstance(solved.answer, Proof):
            return None
        twin = None
        if unprovable and self._twinned() < self._sizes.unprovable:
            twin = solve(unprovable, self._rulebook)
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


def _is_fit(theorem: Sequent) -> bool:
    """Not too large, no formula twice, and consistent premises."""
    return (
        connectives(theorem).total() <= MAX_CONNECTIVES
        and len(set(theorem.formulas)) == len(theorem.formulas)
        and Table(theorem, MANUAL_RULES).premise_rows() != 0
    )


def _is_shut(theorem: Sequent, rulebook: Rulebook) -> bool:
    """Whether it has a certificate. `solve` checks the few that are kept."""
    return Table(theorem, rulebook).counterexamples() != 0


def _needs(pick: Pick, condition: Condition) -> bool:
    return any(condition.id in member.rules for member in pick.members)


@cache
def _naive_proofs() -> list[Proof]:
    return list(filter(None, (find_proof(schema, MANUAL_RULES) for schema in SCHEMAS)))


@cache
def _favoured(condition: Condition) -> tuple[list[Sequent], list[Sequent]]:
    """The forms whose naive proof breaks `condition`, and those that at least use its rule."""
    alone = Rulebook([condition])
    breaking = [proof.sequent for proof in _naive_proofs() if alone.broken_by(proof.lines)]
    using = [
        proof.sequent
        for proof in _naive_proofs()
        if any(line.rule in condition.rules for line in proof.lines)
    ]
    return breaking or using, using
