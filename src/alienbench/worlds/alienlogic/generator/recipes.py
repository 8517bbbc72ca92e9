"""Hand-picked worlds: a recipe pins some conditions by id, and its seed draws the rest."""

from collections import Counter
from itertools import combinations

from alienbench.core.errors import InputError, unknown
from alienbench.core.names import Level, WorldName
from alienbench.core.recipes import Picks, Recipe
from alienbench.worlds.alienlogic.generator.builder import build
from alienbench.worlds.alienlogic.generator.drawing import hidden_among
from alienbench.worlds.alienlogic.kernel.conditions import Condition
from alienbench.worlds.alienlogic.levels.config import LEVELS
from alienbench.worlds.alienlogic.levels.splits import condition_split
from alienbench.worlds.alienlogic.rules.grammar import (
    all_conditions,
    exclude_each_other,
    family,
    stance,
)
from alienbench.worlds.alienlogic.rules.statements import statement
from alienbench.worlds.alienlogic.world import LogicWorld

_CONFIG = LEVELS[Level.FULL]
_FAMILIES = _CONFIG.sizes.conditions


def listing() -> dict[str, str]:
    return {name: f"({_tags(each)}) {statement(each)}" for name, each in all_conditions().items()}


def _tags(condition: Condition) -> str:
    tags = f"{family(condition)}, {condition_split(condition.id) or 'no split'}"
    return tags if family(condition) in _FAMILIES else f"{tags}, hard only"


def from_recipe(recipe: Recipe) -> LogicWorld:
    picks = recipe.checked(Picks)
    try:
        return build(WorldName("alienlogic", picks.full_seed), _pinned(picks))
    except InputError as error:
        raise recipe.error(error) from None


def _pinned(picks: Picks) -> list[Condition]:
    known = all_conditions()
    for name in picks.rules:
        if name not in known:
            raise unknown("rule", name, known)
    pinned = [known[name] for name in sorted(set(picks.rules))]
    if hard := next((each for each in pinned if family(each) not in _FAMILIES), None):
        raise InputError(f"{hard.id} is only in hard worlds, and a recipe has the paper's size")
    counts = Counter(map(family, pinned))
    for name, count in counts.items():
        if count > _FAMILIES[name]:
            raise InputError(
                f"it pins {count} {name} conditions, and a world has {_FAMILIES[name]}"
            )
    for first, second in combinations(pinned, 2):
        if exclude_each_other(first, second):
            raise InputError(f"{first.id} and {second.id} cannot hold in one world")
    if hidden := hidden_among(pinned, _CONFIG):
        raise InputError(f"{hidden.id} would be hidden behind the other conditions")
    sides = {side for side in map(stance, pinned) if side and side.habit == "copying"}
    if counts["context"] + 2 - len(sides) > _FAMILIES["context"]:
        raise InputError("it leaves no room for two opposing context conditions: pin fewer")
    return pinned
