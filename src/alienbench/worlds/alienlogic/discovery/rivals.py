"""A condition's rivals: what it could be instead, given the world's other conditions."""

from functools import cache

from alienbench.core.names import Level
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import hypotheses
from alienbench.worlds.alienlogic.rules.grammar import exclude_each_other
from alienbench.worlds.alienlogic.rules.minimal_proofs import grid_of


def rivals_of(
    condition: Condition, rulebook: Rulebook, level: Level, lines: int
) -> list[Condition]:
    """Return the level's conditions one edit away: a guard changed, added or dropped.

    Only those count that a world could have beside the others, and that would change the verdict on
    some minimal proof of at most `lines` lines. The condition's absence is a rival too, and not
    listed.
    """
    grid, others = grid_of(condition), [c for c in rulebook.conditions if c is not condition]
    telling, truth = grid.within(lines) & ~grid.refused_by_any(others), grid.refused_by(condition)
    return [
        each
        for each in _one_edit_from(condition, level)
        if (grid.refused_by(each) ^ truth) & telling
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
