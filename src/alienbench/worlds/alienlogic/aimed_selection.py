"""Choosing the theorems of a small world, whose few conditions chance would seldom meet.

Every theorem is aimed at a shape condition, so that it has a twin, and at one more condition, so
that its naive proof is refused. Two things keep the slowest builds short. A set of conditions
that yields too slowly is given up early. And once new skeletons have had their share of the draws,
those that gave a theorem are filled again.
"""

from itertools import count

from alienbench.worlds.alienlogic.aims import aims_at, provoking
from alienbench.worlds.alienlogic.certificates import BREAKABLE
from alienbench.worlds.alienlogic.conditions import Condition
from alienbench.worlds.alienlogic.formulas import ATOM, BINARY
from alienbench.worlds.alienlogic.levels import Aiming
from alienbench.worlds.alienlogic.selection import Pick, Selection, is_shut
from alienbench.worlds.alienlogic.theorems import Sketch, draw_sketch, fill, reshaped

_LEAST_AIMS = 2  # for each condition, or its theorems would be much alike
_FILLS = 6
_TWIN_TRIES = 12
_FILLINGS = (*[ATOM] * 8, "NOT", *BINARY)


class AimedSelection(Selection):
    def select(self, aiming: Aiming) -> list[Pick] | None:
        rng, plan, conditions = self._rng, self._plan, self._rulebook.conditions
        shapes = [c for c in conditions if c.family == "shape" and c.rules[0] in BREAKABLE]
        aims = {
            (shape, other): found
            for shape in shapes
            for other in conditions
            if other not in shapes and (found := aims_at(shape, other, plan.split, plan.max_lines))
        }
        if any(sum(len(aims[p]) for p in aims if c in p) < _LEAST_AIMS for c in conditions):
            return None
        fruitful: list[tuple[Sketch, Condition]] = []
        for draws in count():
            if not self._room() or draws > aiming.draws + aiming.more_draws * len(self.picks):
                break
            if draws > aiming.fresh_draws:
                if len(fruitful) < 2 or self._unmet(self.picks):
                    break
                self._offer(*rng.choice(fruitful))
                continue
            idle = self._idle(self.picks) or conditions
            shape, other = rng.choice([pair for pair in aims if any(c in idle for c in pair)])
            aim = rng.choice(aims[shape, other])
            sketch = draw_sketch(rng, plan.forms, rng.choice(aiming.links), aim)
            if self._offer(sketch, shape) and self.picks[-1].provable.rules:
                fruitful.append((sketch, shape))
        return None if self._room() else self.picks

    def _offer(self, sketch: Sketch, shape: Condition) -> bool:
        # Even a theorem that goes in alone must have a twin, or it would look different.
        shut = self._shut(sketch, shape)
        pick = self._pick(*self._twins(shut, _TWIN_TRIES)) if shut else None
        if pick is None or self._unmet([*self.picks, pick]) >= self._room():
            return False
        return self._add(pick)

    def _shut(self, sketch: Sketch, shape: Condition) -> Sketch | None:
        """Its skeleton, filled so that it has a certificate."""
        op = self._rng.choice(provoking(shape))
        for _ in range(_FILLS):
            filled = fill(self._rng, sketch.skeleton, sketch.forms, _FILLINGS)
            tries = reshaped(self._rng, filled, op)
            shut = next((each for each in tries if is_shut(each.theorem, self._rulebook)), None)
            if shut is None or self._plan.admits(shut.theorem):
                return shut
        return None

    def _room(self) -> int:
        return self._sizes.theorems - self._sizes.unprovable - len(self.picks)

    def _idle(self, picks: list[Pick]) -> tuple[Condition, ...]:
        conditions = self._rulebook.conditions
        return tuple(each for each in conditions if not any(pick.needs(each) for pick in picks))

    def _unmet(self, picks: list[Pick]) -> int:
        """How many more picks the guarantees may take. Room is kept for them."""
        lengths = [pick.lines for pick in picks]
        ends = (min(lengths) > self._sizes.short_proof) + (max(lengths) < self._sizes.long_proof)
        return ends + len(self._idle(picks))
