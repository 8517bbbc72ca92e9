"""AlienCode as a kind of world."""

from alienbench.core.world import Kind
from alienbench.worlds.aliencode.builder import GENERATOR, build
from alienbench.worlds.aliencode.picking import from_recipe, listing
from alienbench.worlds.aliencode.scientist import CodeScientist
from alienbench.worlds.aliencode.shapes import NAMED
from alienbench.worlds.aliencode.world import CodeWorld

KIND = Kind(
    world_type=CodeWorld,
    named_seeds=tuple(NAMED),
    build=build,
    scientist=CodeScientist.beginning,
    from_recipe=from_recipe,
    catalog=listing,
    generator=GENERATOR,
)
