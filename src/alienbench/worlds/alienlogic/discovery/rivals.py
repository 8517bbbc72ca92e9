"""What a condition could be instead, with the world's other conditions held true."""

from functools import cache

from alienbench.core.names import Level
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import hypotheses
from alienbench.worlds.alienlogic.rules.drills import grid_of
from alienbench.worlds.alienlogic.rules.grammar import exclude_each_other


def rivals_of(
    condition: Condition, rulebook: Rulebook, level: Level, lines: int
) -> list[Condition]:
    """Return the level's conditions one edit away: a guard changed, added or dropped.

    Only those count that a world could have beside the others, and that would change the verdict
    on some drill of at most `lines` lines. The condition's absence is a rival too, and not listed.
    """
    home, others = grid_of(condition), [c for c in rulebook.conditions if c is not condition]
    telling, truth = home.within(lines) & ~home.refused_by_any(others), home.refused_by(condition)
    return [
        each
        for each in _one_edit_from(condition, level)
        if (home.refused_by(each) ^ truth) & telling
        and not any(exclude_each_other(each, other) for other in others)
    ]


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
