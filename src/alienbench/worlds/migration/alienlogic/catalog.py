"""The 255 conditions that generator 1 drew from. The grammar has each under the same id."""

from collections.abc import Sequence
from importlib.resources import files

from alienbench.worlds.alienlogic.kernel.conditions import Condition
from alienbench.worlds.alienlogic.rules.grammar import all_conditions, family

_IDS = (files(__package__) / "catalog.txt").read_text(encoding="utf-8").split()
CATALOG = {name: all_conditions()[name] for name in _IDS}


def is_hard(conditions: Sequence[Condition]) -> bool:
    return any(family(each) in ("boxed", "relation") for each in conditions)


def hypotheses(hard: bool) -> dict[str, Condition]:
    """Return the conditions that a hard world could have, or that any other could."""
    return {name: each for name, each in CATALOG.items() if hard or not is_hard([each])}
