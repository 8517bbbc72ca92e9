"""The world of each seed, from one source, several, or a curriculum."""

import os

from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.training.world_source import WorldSource, world_of
from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.worlds.curriculum import Curriculum

_Source = str | os.PathLike[str]
Worlds = _Source | list[str] | list[_Source] | tuple[_Source, ...] | Curriculum


class WorldSupply:
    """Builds the world of a seed, and keeps the last one, which a group of rollouts shares."""

    def __init__(self, worlds: Worlds) -> None:
        self._curriculum = None
        if isinstance(worlds, Curriculum):
            self._curriculum, worlds = worlds, worlds.series
        listed = worlds if isinstance(worlds, list | tuple) else [worlds]
        if not listed:
            raise InputError("the list of worlds is empty")
        self.sources = [WorldSource(source) for source in listed]
        self._last: tuple[tuple[str, int], World] | None = None

    def world_at(self, seed: int) -> World:
        if self._curriculum:
            wanted = self._curriculum.name_at(seed), 0
        else:
            # Each source gets consecutive seeds, so that every world of a range has its turn.
            seed, place = divmod(seed, len(self.sources))
            wanted = self.sources[place].name_at(seed), self.sources[place].trajectory_at(seed)
        if self._last is None or self._last[0] != wanted:
            self._last = wanted, world_of(*wanted)
        return self._last[1]

    def record(self, rollout: Rollout, reward: float) -> None:
        """Tell the curriculum, if there is one, what a rollout earned."""
        if self._curriculum:
            self._curriculum.record(rollout.world.name, reward, rollout.floor)
