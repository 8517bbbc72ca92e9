"""What a condition could be instead, with the world's other conditions held true.

A code says nothing of its condition, so any condition that the world's level can have could wear
it, and not only those of the same slot.
"""

from collections.abc import Sequence
from functools import cache

from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other, hypotheses
from alienbench.worlds.alienlogic.conditions import Condition
from alienbench.worlds.alienlogic.drills import Drill, all_drills


def rivals_of(condition: Condition, conditions: Sequence[Condition]) -> list[str]:
    """The ids of those that could take its place, and would change which drills are accepted.

    Those of its own slot come first. Its absence is always a rival too, and is not listed.
    """
    hard = any(each.is_hard for each in conditions)
    others = [each for each in conditions if each is not condition]
    excluded = frozenset[str]().union(*map(_excluded_by, others))
    refused_anyway = frozenset[Drill]().union(*(_refused_by(each.id, hard) for each in others))
    truth = _refused_by(condition.id, hard)
    rivals = [
        name
        for name in hypotheses(hard)
        if name not in excluded and not _refused_by(name, hard) ^ truth <= refused_anyway
    ]
    return sorted(rivals, key=lambda name: CATALOG[name].slot != condition.slot)


@cache
def _excluded_by(condition: Condition) -> frozenset[str]:
    return frozenset(name for name, each in CATALOG.items() if exclude_each_other(condition, each))


@cache
def _refused_by(name: str, hard: bool) -> frozenset[Drill]:
    return frozenset(drill for drill, broken in all_drills(hard).items() if name in broken)
