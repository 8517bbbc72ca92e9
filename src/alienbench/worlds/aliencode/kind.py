"""AlienCode as a kind of world."""

from collections.abc import Sequence

from alienbench.core.discovery import CatalogKind
from alienbench.core.names import WorldName
from alienbench.core.world import Rule
from alienbench.worlds.aliencode.generator.builder import build
from alienbench.worlds.aliencode.generator.recipes import from_recipe, listing
from alienbench.worlds.aliencode.levels.config import GENERATOR, NAMED_WORLDS
from alienbench.worlds.aliencode.rules.records import CodeRule, dialect_of
from alienbench.worlds.aliencode.scientist.scientist import CodeScientist
from alienbench.worlds.aliencode.world import CodeWorld


def _scientist(briefing: str, told: Sequence[Rule]) -> CodeScientist:
    rules = [rule for rule in told if isinstance(rule, CodeRule)]
    return CodeScientist.beginning(briefing, dialect_of(rules) if rules else None)


KIND = CatalogKind(
    world_type=CodeWorld,
    named_seeds=tuple(NAMED_WORLDS),
    build=lambda name: build(WorldName.of(name)),
    scientist=_scientist,
    from_recipe=from_recipe,
    catalog=listing,
    generator=GENERATOR,
)
