"""AlienLogic as a kind of world."""

from collections.abc import Sequence

from alienbench.core.discovery import CatalogKind
from alienbench.core.names import WorldName
from alienbench.core.world import Rule
from alienbench.worlds.alienlogic.generator.builder import build
from alienbench.worlds.alienlogic.generator.recipes import from_recipe, listing
from alienbench.worlds.alienlogic.levels.config import GENERATOR, NAMED_WORLDS
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.scientist.scientist import LogicScientist
from alienbench.worlds.alienlogic.world import LogicWorld


def _scientist(briefing: str, told: Sequence[Rule]) -> LogicScientist:
    conditions = [rule.condition for rule in told if isinstance(rule, LogicRule)]
    return LogicScientist.beginning(briefing, conditions)


KIND = CatalogKind(
    world_type=LogicWorld,
    named_seeds=tuple(NAMED_WORLDS),
    build=lambda name: build(WorldName.of(name)),
    scientist=_scientist,
    from_recipe=from_recipe,
    catalog=listing,
    generator=GENERATOR,
)
