"""The level, split and version by which reports and exports tell worlds apart."""

from alienbench.core.discovery import CatalogWorld
from alienbench.core.external import ExternalWorld
from alienbench.core.names import Level, Split, WorldName
from alienbench.core.world import World, fingerprint_of
from alienbench.worlds.kinds import kind_named


def level_and_split(world: World) -> tuple[Level | None, Split | None]:
    """Return the level and split of a numbered world of a kind with levels, else two Nones."""
    name = WorldName.of(world.name)
    has_level = isinstance(world, CatalogWorld) and name.is_numbered
    return (name.level, name.split) if has_level else (None, None)


def edition_of(world: World) -> dict[str, object]:
    """Return what tells apart worlds of one name: the generator, and a program's manual."""
    if isinstance(world, ExternalWorld):
        return {"generator": world.generator, "manual": fingerprint_of({"": world.manual})[:8]}
    return {"generator": world.generator}


def is_current(world: World) -> bool:
    """Return whether the world is of the generator that is installed."""
    return world.generator == kind_named(world.kind).generator
