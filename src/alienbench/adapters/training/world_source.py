"""What a training framework is given to draw worlds from: a series, a range or one world."""

import os
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.world import World
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import load_for_trajectories
from alienbench.worlds.naming import names_a_file, parse_name, seed_range, with_a_seed

DEFAULT_SOURCE = "aliencode-tiny-train"


class WorldSource:
    """A validated source of world names. It builds no world."""

    generator: int | None = None  # the version that builds its worlds. None for a file

    def __init__(self, source: str | os.PathLike[str]) -> None:
        self._text = str(Path(source).absolute()) if not isinstance(source, str) else source
        self._range = seed_range(self._text)
        self.is_endless = False
        if names_a_file(self._text):
            if not Path(self._text).is_file():
                raise InputError(f"{self._text} is not a file")
        elif self._range is None:
            name = parse_name(self._text)
            self._text, self.is_endless = str(name), name.seed is None
        if not names_a_file(self._text):
            self.generator = kind_named(WorldName.of(self._text).kind).generator

    def name_at(self, seed: int) -> str:
        """Return the world's name for a seed. A seed outside a range wraps round into it."""
        if self._range is not None:
            seeds = self._range.seeds
            return f"{self._range.series}:{seeds[(seed - seeds.start) % len(seeds)]}"
        return f"{self._text}:{seed}" if self.is_endless else self._text

    def __iter__(self) -> Iterator[str]:
        """Return the names in turn. A series gives fresh seeds for ever."""
        if self.is_endless:
            return (str(with_a_seed(name)) for name in repeat(parse_name(self._text)))
        return iter(self._range or [self._text])


def world_of(name: str) -> World:
    """Load a world as a run does, which checks that a stored program still behaves the same."""
    return load_for_trajectories(name, 1)[0]
