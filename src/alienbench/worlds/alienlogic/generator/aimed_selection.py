"""Choosing the theorems of a small world, whose few conditions random theorems would seldom meet.

Every theorem is aimed at (built to trigger) a shape condition, so that it has an unprovable twin,
and one more condition, so that its naive proof is refused. A set of conditions that yields theorems
too slowly is given up early, which keeps the slowest builds short.
"""

from itertools import count

from alienbench.worlds.alienlogic.generator.aims import aims_at, triggering_connectives
from alienbench.worlds.alienlogic.generator.selection import Pick, Selection
from alienbench.worlds.alienlogic.generator.solving import Solved, has_certificate
from alienbench.worlds.alienlogic.kernel.conditions import Condition
from alienbench.worlds.alienlogic.kernel.formulas import ATOM, BINARY
from alienbench.worlds.alienlogic.levels.config import Aiming
from alienbench.worlds.alienlogic.rules.grammar import BINARY_RULES
from alienbench.worlds.alienlogic.tasks.theorems import Sketch, draw_sketch, fill, reshaped

_LEAST_AIMS = 2  # for each condition, or its theorems would be much alike
_FILLS = 6
_TWIN_TRIES = 12
_FILLINGS = (*[ATOM] * 8, "NOT", *BINARY)


class AimedSelection(Selection):
    def select(self, aiming: Aiming) -> list[Pick] | None:
        rng, config, conditions = self._rng, self._config, self._rulebook.conditions
        shapes = [c for c in conditions if not c.contexts and c.rules[0] in BINARY_RULES]
        aims = {
            (shape, other): found
            for shape in shapes
            for other in conditions
            if other not in shapes
            and (found := aims_at(shape, other, config.split, config.max_lines))
        }
        if any(sum(len(aims[p]) for p in aims if c in p) < _LEAST_AIMS for c in conditions):
            return None
        for draws in count():
            idle = [each for each in conditions if not self._matters(each)]
            if len(self.picks) == self._sizes.theorems:
                return None if idle else self.picks
            if draws > aiming.draws + aiming.more_draws * len(self.picks):
                break
            wanted = idle or conditions
            shape, other = rng.choice([pair for pair in aims if any(c in wanted for c in pair)])
            aim = rng.choice(aims[shape, other])
            self._offer(draw_sketch(rng, config.forms, rng.choice(aiming.links), aim), shape)
        return None

    def _offer(self, sketch: Sketch, shape: Condition) -> None:
        certified = self._certified(sketch, shape)
        uncertified, twin = self._twins(certified, _TWIN_TRIES) if certified else (None, None)
        if provable := self._proved(uncertified):
            asks_twin = self._is_twins_turn()
            if asks_twin or self._unmet(provable) < self._room(unprovable=False):
                self._add(provable, twin, asks_twin)

    def _certified(self, sketch: Sketch, shape: Condition) -> Sketch | None:
        """Refill the sketch so that its theorem has a certificate. Return None on failure."""
        op = self._rng.choice(triggering_connectives(shape))
        for _ in range(_FILLS):
            filled = fill(self._rng, sketch.skeleton, sketch.forms, _FILLINGS)
            tries = reshaped(self._rng, filled, op)
            certified = next(
                (each for each in tries if has_certificate(each.theorem, self._rulebook)), None
            )
            if certified is None or self._config.admits(certified.theorem):
                return certified
        return None

    def _unmet(self, provable: Solved) -> int:
        """Count the provable theorems that the guarantees may still need after this one."""
        sizes, lengths = self._sizes, [*self._lengths(), provable.lines]
        ends = (min(lengths) > sizes.short_proof) + (max(lengths) < sizes.long_proof)
        return ends + sum(
            not (self._matters(each) or each.id in provable.rules)
            for each in self._rulebook.conditions
            if each.contexts
        )
