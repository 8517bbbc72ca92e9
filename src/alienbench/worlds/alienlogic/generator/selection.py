"""Choosing a world's theorems, so that each condition matters and the label cannot be guessed.

Theorems are drawn in pairs of near-twins, one provable and one not, and chance decides which of a
pair is asked. So provable and unprovable theorems look alike, and the exam has no pair to compare.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from alienbench.worlds.alienlogic.generator.aims import favoured, meets, triggering_connectives
from alienbench.worlds.alienlogic.generator.solving import (
    SEARCH_BUDGET,
    Solved,
    has_certificate,
    is_eligible,
    solve,
)
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES, Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BINARY,
    Sequent,
    is_among,
)
from alienbench.worlds.alienlogic.kernel.proofs import Proof
from alienbench.worlds.alienlogic.levels.config import LevelConfig
from alienbench.worlds.alienlogic.prover.prover import find_proof
from alienbench.worlds.alienlogic.tasks.theorems import (
    FILLINGS,
    Aim,
    Sketch,
    are_as_large,
    are_near_twins,
    draw_sketch,
    fill,
    vary,
)
from alienbench.worlds.alienlogic.validation.styles import STYLES, passes

MAX_WARM_UP_LINES = 10

_TWIN_TRIES = 6
_SPLIT_TRIES = 4
_COVER_TRIES = 80
_FILL_TRIES = 1_500
_LINKS = (0, 1, 1, 2, 2, 3, 4)


@dataclass(frozen=True)
class Pick:
    """A provable theorem, perhaps its unprovable twin, and the one of them that is `asked`."""

    provable: Solved
    twin: Sketch | None
    asked: Solved


class Selection:
    """The theorems chosen so far under one set of conditions."""

    def __init__(self, rng: Random, rulebook: Rulebook, config: LevelConfig) -> None:
        self.picks: list[Pick] = []
        self._rng = rng
        self._rulebook = rulebook
        self._config = config
        self._sizes = config.sizes
        self._naive_proofs: list[Proof] = []  # of the provable picks
        self._proved_by_style: dict[str, list[bool]] = defaultdict(list)  # as far as is known
        # How many more compound parts the unprovable twins have. Conditions refuse such parts, so
        # this would grow, and give labels away, if it were not held near zero.
        self._nesting_bias = 0

    def keep(self, picks: Sequence[Pick]) -> None:
        """Add the picks of an earlier selection that are still valid under these conditions."""
        for old in picks:
            if provable := self._proved(old.provable.sketch):
                self._add(provable, old.twin, asks_twin=not old.asked.lines)

    def cover(self, condition: Condition) -> bool:
        """Make `condition` matter to some theorem. Return whether that succeeded."""
        if self._matters(condition):
            return True
        alone = Rulebook([condition])
        fillings = (ATOM, *triggering_connectives(condition)) if condition.shapes else FILLINGS
        for attempt in range(_COVER_TRIES):
            aim = Aim(favoured(condition, self._config.split)[attempt % 2], fillings=fillings)
            sketch = self._draw(self._rng.randrange(3), aim)
            theorem = sketch.theorem
            naive = is_eligible(theorem, self._config) and find_proof(
                theorem, MANUAL_RULES, SEARCH_BUDGET
            )
            if naive and meets(naive, alone):
                uncertified, twin = self._twins(sketch)
                provable = self._proved(uncertified) if twin else None
                if provable and self._add(provable, twin, sketch is twin, needing=condition):
                    return True
        return False

    def fill(self, count: int) -> bool:
        """Add theorems up to `count`, a short and a long one first. Return False on failure."""
        sizes = self._sizes
        for _ in range(_FILL_TRIES):
            lengths = self._lengths()
            links, least, most = self._rng.choice(_LINKS), 0, self._config.max_lines
            if not any(lines <= sizes.short_proof for lines in lengths):
                links, most = 0, sizes.short_proof
            elif max(lengths) < sizes.long_proof:
                links, least = max(_LINKS), sizes.long_proof
            elif len(self.picks) >= count:
                return True
            uncertified, twin = self._twins(self._draw(links))
            # Only a short theorem goes in without a twin, since such theorems look different.
            provable = self._proved(uncertified) if twin or most == sizes.short_proof else None
            if provable and least <= provable.lines <= most:
                is_free = (least, most) == (0, self._config.max_lines)
                self._add(provable, twin, asks_twin=is_free and self._is_twins_turn())
        return False

    def _draw(self, links: int, aim: Aim | None = None) -> Sketch:
        """Draw a sketch. One of the wrong split is refilled here, so the caller loses no try."""
        sketch = draw_sketch(self._rng, self._config.forms, links, aim)
        for _ in range(_SPLIT_TRIES):
            if self._config.admits(sketch.theorem):
                break
            sketch = fill(
                self._rng, sketch.skeleton, sketch.forms, aim.fillings if aim else FILLINGS
            )
        return sketch

    def _twins(
        self, sketch: Sketch, tries: int = _TWIN_TRIES
    ) -> tuple[Sketch | None, Sketch | None]:
        """Return the theorem and a small variation of it: first the one without a certificate.

        One of the two is None if no variation was found, and both if the theorem is not eligible.
        """
        theorem = sketch.theorem
        if not is_eligible(theorem, self._config):
            return None, None
        certified = has_certificate(theorem, self._rulebook)
        for _ in range(tries):
            varied = vary(self._rng, sketch)
            other = varied.theorem
            if other == theorem or not are_as_large(theorem, other):
                continue
            uncertified, twin = (varied, sketch) if certified else (sketch, varied)
            if self._nesting_bias > 0 and _nesting(twin.theorem) > _nesting(uncertified.theorem):
                continue
            if has_certificate(other, self._rulebook) != certified:
                return uncertified, twin
        return (None, sketch) if certified else (sketch, None)

    def _proved(self, sketch: Sketch | None) -> Solved | None:
        solved = sketch and solve(sketch, self._rulebook, self._config)
        return solved if solved and solved.lines else None

    def _add(
        self,
        provable: Solved,
        twin: Sketch | None,
        asks_twin: bool,
        needing: Condition | None = None,
    ) -> bool:
        """Add one theorem of the pair if it fits, and return whether it did.

        The provable one must fit whichever is asked, or the label could be guessed.
        """
        if not self._room(asks_twin) or not self._is_hard_enough(provable):
            return False
        asked = (twin and solve(twin, self._rulebook, self._config)) if asks_twin else provable
        if not asked or bool(asked.lines) == asks_twin:
            return False
        if needing and needing.id not in asked.rules:
            return False
        if is_among(asked.theorem, (pick.asked.theorem for pick in self.picks)):
            return False
        opposite = (pick.asked for pick in self.picks if bool(pick.asked.lines) == asks_twin)
        if any(are_near_twins(asked.theorem, each.theorem) for each in opposite):
            return False
        self.picks.append(Pick(provable, twin, asked))
        self._nesting_bias += _nesting(twin.theorem) - _nesting(provable.theorem) if twin else 0
        if not asks_twin:
            self._naive_proofs.append(provable.naive)
        return True

    def _is_hard_enough(self, provable: Solved) -> bool:
        if not provable.rules and (
            self._has_proved("trusting", self._sizes.warm_ups) or provable.lines > MAX_WARM_UP_LINES
        ):
            return False
        full = (s for s in STYLES if self._has_proved(s, self._config.max_per_style))
        return not any(passes(style, provable.naive, self._rulebook) for style in full)

    def _has_proved(self, style: str, count: int) -> bool:
        """Return whether a blind style proves this many picks. Try it on no more than needed."""
        known, proofs = self._proved_by_style[style], self._naive_proofs
        while sum(known) < count <= sum(known) + len(proofs) - len(known):
            known.append(passes(style, proofs[len(known)], self._rulebook))
        return sum(known) >= count

    def _room(self, unprovable: bool) -> int:
        sizes, proofs = self._sizes, len(self._lengths())
        if unprovable:
            return sizes.unprovable - (len(self.picks) - proofs)
        return sizes.theorems - sizes.unprovable - proofs

    def _is_twins_turn(self) -> bool:
        return self._rng.randrange(self._room(True) + self._room(False)) < self._room(True)

    def _lengths(self) -> list[int]:
        return [pick.asked.lines for pick in self.picks if pick.asked.lines]

    def _matters(self, condition: Condition) -> bool:
        return any(condition.id in pick.asked.rules for pick in self.picks)


def _nesting(theorem: Sequent) -> int:
    """Count the compound parts of its binary subformulas."""
    binary = (each for each in theorem.subformulas() if each.op in BINARY)
    return sum(part.op != ATOM for each in binary for part in each.parts)
