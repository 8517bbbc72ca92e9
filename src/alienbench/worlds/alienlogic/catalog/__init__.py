"""Every side condition that a world can have. Ids are stored in world files: never reuse one."""

from alienbench.worlds.alienlogic.catalog.context import context_conditions
from alienbench.worlds.alienlogic.catalog.form import form_conditions
from alienbench.worlds.alienlogic.catalog.hard import hard_conditions
from alienbench.worlds.alienlogic.catalog.shape import is_switch, shape_conditions
from alienbench.worlds.alienlogic.conditions import Condition, DepthCondition

CATALOG: dict[str, Condition] = {
    condition.id: condition
    for part in (form_conditions, context_conditions, shape_conditions, hard_conditions)
    for condition in part()
}


def hypotheses(hard: bool) -> dict[str, Condition]:
    """The conditions that a hard world can have, or that any other can."""
    return {name: each for name, each in CATALOG.items() if hard or not each.is_hard}


def exclude_each_other(one: Condition, other: Condition) -> bool:
    """No world has two rivals, or a further condition on a rule that is switched off.

    Nor does it tie a rule to one side of the boxes and refuse a shape of it on one side only.
    """
    if one.slot == other.slot:
        return True
    if one.rules != other.rules:
        return False
    both_on_depth = isinstance(one, DepthCondition) and isinstance(other, DepthCondition)
    return both_on_depth or is_switch(one) or is_switch(other)
