"""Blackbox as a kind of world. It has no seeds of its own, no catalog and no scientist."""

from alienbench.core.errors import InputError
from alienbench.core.external import ExternalKind
from alienbench.core.world import World
from alienbench.worlds.blackbox.builder import GENERATOR, Builder, is_seeded
from alienbench.worlds.blackbox.world import TOOL, BlackboxWorld


def _build(name: str) -> World:
    raise InputError("a blackbox world is made from a TOML file: give the path of that file")


KIND = ExternalKind(
    BlackboxWorld,
    _build,
    GENERATOR,
    is_seeded=is_seeded,
    for_trajectory=lambda recipe, index: Builder(recipe, index).world(),
    for_probing=lambda recipe: Builder(recipe).without_tasks(),
    tool=TOOL,
)
