"""A world's name, `KIND[-LEVEL][-SPLIT]:SEED`, as a value."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

MAX_NAME_LENGTH = 500
MAX_SEED_DIGITS = 80


class Level(StrEnum):
    """The levels, from the smallest. The paper's size is `FULL`, which a name leaves out."""

    TINY = "tiny"
    EASY = "easy"
    FULL = "full"
    HARD = "hard"
    HARD2 = "hard2"
    HARD3 = "hard3"
    HARD4 = "hard4"


class Split(StrEnum):
    """A part of the catalog and of the templates. A world without one draws on both."""

    TRAIN = "train"
    TEST = "test"


@dataclass(frozen=True)
class WorldName:
    kind: str
    seed: str | None  # None: a fresh one is to be drawn
    level: Level = Level.FULL
    split: Split | None = None
    label: str | None = None  # a blackbox has its file's name in the place of level and split

    @classmethod
    def of(cls, name: str) -> Self:
        """Parse the name of a world that exists. What users type goes through `parse_name`."""
        series, _, seed = name.partition(":")
        kind, _, label = series.partition("-")
        parsed = cls.from_words(kind, label.split("-"), seed or None)
        return parsed if parsed.series == series else cls(kind, seed or None, label=label)

    @classmethod
    def from_words(cls, kind: str, words: Sequence[str], seed: str | None = None) -> Self:
        level = next((level for level in Level if level in words), Level.FULL)
        return cls(kind, seed, level, next((each for each in Split if each in words), None))

    @property
    def series(self) -> str:
        """The name without its seed. The worlds of one series are drawn from one distribution."""
        level = None if self.level is Level.FULL else self.level
        return "-".join(filter(None, (self.kind, self.label, level, self.split)))

    @property
    def is_numbered(self) -> bool:
        """Whether its seed is a number, and not a word or the hash of hand-picked rules."""
        return self.seed is not None and self.seed.isdigit()

    @property
    def population(self) -> str:
        """What its scores are pooled under: the series if it is numbered, or else the name."""
        return self.series if self.is_numbered else str(self)

    def __str__(self) -> str:
        return f"{self.series}:{self.seed}" if self.seed else self.series
