"""Input generators that templates share.

Ranges are narrow on purpose: a task has about a dozen drawn inputs, and ties and values on a
threshold must turn up among them. Empty and one-item inputs are left to each template's edges.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
Items = TypeVar("Items", bound=Sequence[object])
Grid = list[list[int]]

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
NAMES = ("ada", "bo", "cy", "dara", "eli", "fay", "gus", "hana")
# fmt: off
WORDS = (
    "a", "an", "at", "be", "ox", "ant", "arc", "bee", "car", "elm", "oak", "sun", "area", "bark",
    "dune", "echo", "moon", "noon", "star", "amber", "comet", "level", "orbit", "river", "banana",
    "meteor", "planet", "eclipse", "gravity", "asteroid",
)
# fmt: on


def row(rng: Random, length: int, low: int = -9, high: int = 9) -> list[int]:
    return [rng.randint(low, high) for _ in range(length)]


def integers(
    rng: Random, low: int = -9, high: int = 9, *, shortest: int = 3, longest: int = 8
) -> list[int]:
    return row(rng, rng.randint(shortest, longest), low, high)


def two_rows(rng: Random, low: int = -9, high: int = 9) -> tuple[list[int], list[int]]:
    """Return two lists of the same length."""
    length = rng.randint(2, 6)
    return row(rng, length, low, high), row(rng, length, low, high)


def permutation(rng: Random) -> list[int]:
    length = rng.randint(4, 8)
    return rng.sample(range(length), length)


def flags(rng: Random, *, shortest: int = 2, longest: int = 7) -> list[bool]:
    """Return booleans. Unlike with fair coins, all true, all false and mixed are each common."""
    chance = rng.choice((0.0, 0.3, 0.5, 0.7, 1.0))
    return [rng.random() < chance for _ in range(rng.randint(shortest, longest))]


def flag_rows(rng: Random) -> list[list[bool]]:
    return [flags(rng, shortest=1, longest=4) for _ in range(rng.randint(2, 5))]


def quarters(rng: Random, low: int = -9, high: int = 9) -> float:
    """Return a multiple of 0.25, so that sums and products of a few of them are exact."""
    return rng.randint(4 * low, 4 * high) / 4


def grid(rng: Random, low: int = -9, high: int = 9, *, least: int = 2, most: int = 4) -> Grid:
    height, width = rng.randint(least, most), rng.randint(least, most)
    return [row(rng, width, low, high) for _ in range(height)]


def square(rng: Random, low: int = -9, high: int = 9) -> Grid:
    size = rng.randint(2, 4)
    return [row(rng, size, low, high) for _ in range(size)]


def ragged(rng: Random, low: int = -9, high: int = 9, *, shortest: int = 0) -> Grid:
    return [
        integers(rng, low, high, shortest=shortest, longest=4) for _ in range(rng.randint(2, 5))
    ]


def points(rng: Random, low: int = -5, high: int = 5) -> list[tuple[int, int]]:
    return [(rng.randint(low, high), rng.randint(low, high)) for _ in range(rng.randint(3, 6))]


def spans(rng: Random) -> list[tuple[int, int]]:
    """Return tuples (start, end) with start < end, which often touch or overlap."""
    starts = integers(rng, -3, 8, longest=6)
    return [(start, start + rng.randint(1, 4)) for start in starts]


def scores(rng: Random, low: int = -2, high: int = 6) -> list[tuple[str, int]]:
    """Return tuples (name, score), each name at most once."""
    return [(name, rng.randint(low, high)) for name in rng.sample(NAMES, rng.randint(3, 6))]


def entries(rng: Random) -> list[tuple[str, int]]:
    """Return tuples (name, amount), with names that repeat."""
    names = rng.sample(NAMES, 3)
    return [(rng.choice(names), amount) for amount in integers(rng, -5, 9, longest=7)]


def text(rng: Random, letters: str = ALPHABET, *, shortest: int = 3, longest: int = 8) -> str:
    return "".join(rng.choice(letters) for _ in range(rng.randint(shortest, longest)))


def word(rng: Random) -> str:
    return rng.choice(WORDS)


def words(rng: Random, *, shortest: int = 3, longest: int = 6) -> list[str]:
    return [word(rng) for _ in range(rng.randint(shortest, longest))]


def sentence(rng: Random) -> str:
    return " ".join(words(rng, shortest=2, longest=4))


def near(rng: Random, value: int) -> int:
    return value + rng.choice((-3, -1, 0, 0, 1, 3))


def sometimes_changed(rng: Random, items: Sequence[Item], pool: Sequence[Item]) -> list[Item]:
    """Return a copy with one item changed half of the time: the near miss of a YES/NO task."""
    copy = list(items)
    if rng.random() < 0.5:
        position = rng.randrange(len(copy))
        copy[position] = rng.choice([item for item in pool if item != copy[position]])
    return copy


def with_position(rng: Random, items: Items) -> tuple[Items, int]:
    return items, rng.randrange(len(items))


def with_span(rng: Random, items: Items) -> tuple[Items, int, int]:
    start, stop = sorted(rng.sample(range(len(items) + 1), 2))
    return items, start, stop


def with_cell(rng: Random, rows: Grid) -> tuple[Grid, int, int]:
    return rows, rng.randrange(len(rows)), rng.randrange(len(rows[0]))


def value_and_band(rng: Random) -> tuple[int, int, int]:
    """Return (x, low, high) with low < high, and x on or close to one of the bounds."""
    low = rng.randint(-20, 10)
    high = low + rng.randint(2, 12)
    return near(rng, rng.choice((low, high))), low, high
