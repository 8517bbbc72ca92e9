"""Blackbox as a kind of world. It has no seeds of its own, no catalog and no scientist."""

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.world import Kind, World
from alienbench.worlds.blackbox.builder import Builder, for_trajectories
from alienbench.worlds.blackbox.world import BlackboxWorld


def _build(name: WorldName) -> World:
    raise InputError("a blackbox world is made from a TOML file: give the path of that file")


KIND = Kind(
    BlackboxWorld,
    named_seeds=(),
    build=_build,
    scientist=None,
    from_recipe=lambda recipe: Builder(recipe).world(),
    for_trajectories=for_trajectories,
    for_probing=lambda recipe: Builder(recipe).without_tasks(),
)
