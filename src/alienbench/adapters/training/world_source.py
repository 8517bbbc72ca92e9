"""What a training framework is given to draw worlds from: a series, range, folder or world."""

import os
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.world import Tool, World
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import is_seeded_program, load_for_trajectory, tool_of
from alienbench.worlds.naming import (
    names_a_file,
    parse_name,
    seed_range,
    with_a_seed,
    world_files_in,
)

DEFAULT_SOURCE = "aliencode-tiny-train"
_PROGRAM_SEEDS = 2**31  # many programs take no larger seed


class WorldSource:
    """A validated source of world names. It builds no world."""

    generator: int | None = None  # the version that builds its worlds. None for a file

    def __init__(self, source: str | os.PathLike[str]) -> None:
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"a world is given by its name or path, not {type(source).__name__}")
        self._text = str(Path(source).absolute()) if not isinstance(source, str) else source
        self._range = seed_range(self._text)
        self._files = world_files_in(self._text)
        self.is_endless = self._is_seeded_program = False
        if names_a_file(self._text):
            if not (self._files or Path(self._text).is_file()):
                raise InputError(f"{self._text} is not a file, nor a folder of world files")
            self._is_seeded_program = not self._files and is_seeded_program(self._text)
        elif self._range is None:
            name = parse_name(self._text)
            self._text, self.is_endless = str(name), name.seed is None
        if not names_a_file(self._text):
            self.generator = kind_named(WorldName.of(self._text).kind).generator

    def name_at(self, seed: int) -> str:
        """Return the world's name for a seed. It wraps round into a range or a folder."""
        if self._files:
            return self._files[seed % len(self._files)]
        if self._range is not None:
            seeds = self._range.seeds
            return f"{self._range.series}:{seeds[(seed - seeds.start) % len(seeds)]}"
        return f"{self._text}:{seed}" if self.is_endless else self._text

    def trajectory_at(self, seed: int) -> int:
        """Return the index of the trajectory whose world a seed has: 0, but for a `{seed}`."""
        return seed % _PROGRAM_SEEDS if self._is_seeded_program else 0

    def tools(self) -> list[Tool]:
        """Return a tool of each kind of world here. `world new` starts a file's name with that."""
        by_kind = {Path(file).name.partition("-")[0]: file for file in self._files}
        return [tool_of(name) for name in by_kind.values() or [self.name_at(0)]]

    def __iter__(self) -> Iterator[str]:
        """Return the names in turn. A series gives fresh seeds for ever."""
        if self.is_endless:
            return (str(with_a_seed(name)) for name in repeat(parse_name(self._text)))
        return iter(self._range or self._files or [self._text])


def world_of(name: str, trajectory: int = 0) -> World:
    """Load a world as a run does, which checks that a stored program still behaves the same."""
    return load_for_trajectory(name, trajectory)
