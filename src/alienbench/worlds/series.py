"""The level and the split of a world, as reports and exports give them."""

from alienbench.core.names import Level, Split, WorldName
from alienbench.core.world import World


def level_and_split(world: World) -> tuple[Level | None, Split | None]:
    """Only a world that a numbered seed has built has them.

    An external one is named after a file, which may well be called `hard.toml` or `test.toml`.
    """
    name = WorldName.of(world.name)
    if world.is_external or not (name.seed or "").isdigit():
        return None, None
    return name.level, name.split
