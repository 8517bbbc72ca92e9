"""What a condition could be instead, with the world's other conditions held true."""

from functools import cache

from alienbench.core.names import Level
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import hypotheses
from alienbench.worlds.alienlogic.rules.drills import grid_of


def rivals_of(
    condition: Condition, rulebook: Rulebook, level: Level, lines: int
) -> list[Condition]:
    """Return the level's conditions one edit away: a guard changed, added or dropped.

    Only those count that would change the verdict on some drill of at most `lines` lines. The
    condition's absence is always a rival too, and is not listed.
    """
    home = grid_of(condition)
    others = home.refused_by_any(each for each in rulebook.conditions if each is not condition)
    telling, truth = home.within(lines) & ~others, home.refused_by(condition)
    near = _one_edit_from(condition, level)
    return [each for each in near if (home.refused_by(each) ^ truth) & telling]


@cache
def _one_edit_from(condition: Condition, level: Level) -> list[Condition]:
    guards = set(condition.guards)
    return [
        each
        for each in hypotheses(level)
        if each.rules == condition.rules
        and len(guards.difference(each.guards)) <= 1
        and len(set(each.guards) - guards) <= 1
    ]
