"""AlienLogic as a kind of world."""

from alienbench.core.world import Kind
from alienbench.worlds.alienlogic.builder import GENERATOR, build
from alienbench.worlds.alienlogic.levels import LEVELS, NAMED_WORLDS
from alienbench.worlds.alienlogic.picking import from_recipe, listing
from alienbench.worlds.alienlogic.scientist import LogicScientist
from alienbench.worlds.alienlogic.world import LogicWorld

KIND = Kind(
    world_type=LogicWorld,
    named_seeds=tuple(NAMED_WORLDS),
    build=build,
    scientist=LogicScientist.from_briefing,
    from_recipe=from_recipe,
    catalog=listing,
    generator=GENERATOR,
    levels=LEVELS,
)
