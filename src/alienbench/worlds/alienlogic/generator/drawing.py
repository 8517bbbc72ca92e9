"""Drawing a world's conditions from the grammar."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import LevelConfig, candidates_of
from alienbench.worlds.alienlogic.rules.grammar import Stance, exclude_each_other, family, stance
from alienbench.worlds.alienlogic.rules.minimal_proofs import grid_of, isolating


def draw_conditions(
    rng: Random, config: LevelConfig, kept: Sequence[Condition]
) -> list[Condition] | None:
    """Return `kept` and new conditions up to the level's sizes, or None if one cannot be drawn.

    Within a family, the opposing conditions are drawn first.
    """
    conditions = list(kept)
    due = Counter(Stance(habit, side) for habit in config.opposed for side in (True, False))
    lacking = due - Counter(filter(None, map(stance, kept)))
    # Every side once before any side twice, in case `kept` leaves little room.
    sides = [*lacking, *(lacking - Counter(set(lacking))).elements()]
    for name, count in config.sizes.conditions.items():
        for _ in range(count - sum(family(each) == name for each in kept)):
            candidates: Iterable[Condition] = config.candidates(name)
            if name == "context" and sides:
                candidates = _taking(sides.pop(0), config.split)
            if not (condition := _draw(rng, candidates, conditions, config)):
                return None
            conditions.append(condition)
    return conditions


@cache
def _taking(side: Stance, split: Split | None) -> tuple[Condition, ...]:
    return tuple(each for each in candidates_of("context", split) if stance(each) == side)


def replacement(
    rng: Random, config: LevelConfig, old: Condition, others: Sequence[Condition]
) -> Condition | None:
    """Return another condition of the same family and stance."""
    candidates = config.candidates(family(old))
    alike = (each for each in candidates if each != old and stance(each) == stance(old))
    return _draw(rng, alike, others, config)


def hidden_among(conditions: Sequence[Condition], config: LevelConfig) -> Condition | None:
    """Return a condition that no probe can show, because the others refuse all that it does."""
    together = Rulebook(conditions)
    return next((c for c in conditions if not isolating(c, together, config.limits.lines)), None)


def _draw(
    rng: Random, candidates: Iterable[Condition], others: Sequence[Condition], config: LevelConfig
) -> Condition | None:
    shuffled = list(candidates)
    rng.shuffle(shuffled)
    for candidate in shuffled:
        together = [candidate, *others]
        if any(exclude_each_other(candidate, other) for other in others):
            continue
        grid = grid_of(candidate)
        is_usable = not candidate.guards or grid.all & ~grid.refused_by_any(together)
        if is_usable and not hidden_among(together, config):
            return candidate
    return None
