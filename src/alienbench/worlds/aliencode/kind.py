"""AlienCode as a kind of world. The bank is imported only to build a world or to explore one."""

from alienbench.core.world import Kind, Scientist, World
from alienbench.worlds.aliencode.shapes import NAMED
from alienbench.worlds.aliencode.world import CodeWorld


def _build(seed: str) -> World:
    from alienbench.worlds.aliencode.builder import build

    return build(seed)


def _scientist(briefing: str) -> Scientist:
    from alienbench.worlds.aliencode.scientist import CodeScientist

    return CodeScientist.beginning(briefing)


KIND = Kind(CodeWorld, tuple(NAMED), _build, _scientist)
