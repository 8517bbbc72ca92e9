"""Every side condition that a world can have. Ids are stored in world files: never reuse one."""

from alienbench.worlds.alienlogic.catalog.context import context_conditions
from alienbench.worlds.alienlogic.catalog.form import form_conditions
from alienbench.worlds.alienlogic.catalog.shape import is_switch, shape_conditions
from alienbench.worlds.alienlogic.conditions import Condition

CATALOG: dict[str, Condition] = {
    condition.id: condition
    for condition in (*form_conditions(), *context_conditions(), *shape_conditions())
}


def exclude_each_other(one: Condition, other: Condition) -> bool:
    """No world has two rivals, or a further condition on a rule that is switched off."""
    if one.slot == other.slot:
        return True
    return one.rules == other.rules and (is_switch(one) or is_switch(other))
