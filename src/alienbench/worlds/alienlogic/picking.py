"""Hand-picked worlds: a recipe pins some conditions by id, and its seed draws the rest."""

from collections import Counter
from itertools import combinations

from alienbench.core.errors import InputError, unknown
from alienbench.core.names import WorldName
from alienbench.core.recipes import Picks, Recipe
from alienbench.worlds.alienlogic.builder import build
from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other
from alienbench.worlds.alienlogic.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.drills import isolating
from alienbench.worlds.alienlogic.levels import FULL_SIZE
from alienbench.worlds.alienlogic.splits import condition_split
from alienbench.worlds.alienlogic.world import LogicWorld


def listing() -> dict[str, str]:
    return {name: f"({_tags(each)}) {each.statement}" for name, each in CATALOG.items()}


def _tags(condition: Condition) -> str:
    tags = f"{condition.family}, {condition_split(condition.id)}"
    return f"{tags}, hard only" if condition.is_hard else tags


def from_recipe(recipe: Recipe) -> LogicWorld:
    picks = recipe.checked(Picks)
    try:
        return build(WorldName("alienlogic", picks.full_seed), _pinned(picks))
    except InputError as error:
        raise recipe.error(error) from None


def _pinned(picks: Picks) -> list[Condition]:
    for name in picks.rules:
        if name not in CATALOG:
            raise unknown("rule", name, CATALOG)
    pinned = [CATALOG[name] for name in sorted(set(picks.rules))]
    if hard := next((each for each in pinned if each.is_hard), None):
        raise InputError(f"{hard.id} is only in hard worlds, and a recipe has the paper's size")
    for family, count in Counter(each.family for each in pinned).items():
        if count > (most := FULL_SIZE.conditions[family]):
            raise InputError(f"it pins {count} {family} conditions, and a world has {most}")
    for first, second in combinations(pinned, 2):
        if exclude_each_other(first, second):
            raise InputError(f"{first.id} and {second.id} cannot hold in one world")
    rulebook = Rulebook(pinned)
    for each in pinned:
        if not any(isolating(each, rulebook)):
            raise InputError(f"{each.id} would be hidden behind the other conditions")
    return pinned
