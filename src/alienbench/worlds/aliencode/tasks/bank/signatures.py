"""The arguments that short templates share, so that each of those takes a few lines.

The edges of each tell its templates' solutions from all that differ by one slip, such as a loose
comparison or a value that is off by one. `test_mutants.py` checks this.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from textwrap import indent
from typing import Any

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, Data, FunctionTemplate


@dataclass(frozen=True)
class Signature:
    names: str
    data: Data
    words: str
    draw: Callable[[Random], Arguments]
    edges: Sequence[Arguments]

    def __call__(
        self, name: str, result: str, code: str, oracle: Callable[..., Any], **k: Sequence[Any]
    ) -> FunctionTemplate:
        """Return a template whose solution is `code`: an expression, or the lines of a body."""
        body = code if "\n" in code else f"DELIVER {code}"
        solution = f"CRAFT {name}({self.names}):\n{indent(body, '    ')}"
        statement = f"{self.words} Deliver {result}."
        return FunctionTemplate(
            name, self.data, "step", statement, solution, oracle, self.draw, self.edges, k
        )


def either(test: str, then: str, otherwise: str) -> str:
    return f"UPON {test}:\n    DELIVER {then}\nDELIVER {otherwise}"


def _two(rng: Random) -> Arguments:
    a = rng.randint(0, 20)
    return a, a if rng.random() < 0.2 else rng.randint(0, 20)


def _list(rng: Random) -> list[int]:
    return inputs.integers(rng, 0, 9, longest=6)


def _word(rng: Random) -> str:
    return inputs.text(rng, "abcd", longest=6)


_PLACE = "Positions count from 0."
TWO = Signature(
    "a, b",
    "flat",
    "`a` and `b` are integers, 0 or more.",
    _two,
    [(0, 0), (4, 4), (1, 7), (11, 10), (5, 7), (4, 5), (20, 19), (9, 4), (8, 12)],
)
THREE = Signature(
    "a, b, c",
    "flat",
    "`a`, `b` and `c` are integers.",
    lambda rng: tuple(inputs.row(rng, 3, -2, 6)),
    [
        (0, 0, 0),
        (2, 2, 4),
        (-1, 0, -1),
        (5, 1, 6),
        (-1, 0, 0),
        (6, 2, 5),
        (5, 6, 1),
        (0, 0, -1),
        (0, -1, 0),
        (2, 1, 0),
    ],
)
SHARE = Signature(
    "n, d",
    "flat",
    "`n` and `d` are positive integers.",
    lambda rng: (rng.randint(1, 30), rng.randint(2, 7)),
    [(4, 2), (8, 3), (3, 5), (7, 2), (25, 3), (5, 2), (6, 2), (5, 5)],
)
LIST = Signature(
    "xs",
    "flat",
    "`xs` is a list of at least 3 integers, each 0 or more.",
    lambda rng: (_list(rng),),
    [([3, 3, 3],), ([9, 5, 2, 0],), ([0, 4, 8],), ([3, 4, 0, 7, 2],), ([9, 1, 6],)],
)
LIST_AND_VALUE = Signature(
    "xs, v",
    "flat",
    "`xs` is a list of at least 3 integers, and `v` is an integer.",
    lambda rng: (_list(rng), rng.randint(1, 8)),
    [
        ([3, 3, 3], 3),
        ([9, 5, 2, 0], 9),
        ([1, 4, 8], 1),
        ([2, 8, 5], 4),
        ([3, 3, 9, 5, 6, 3], 4),
        ([7, 7, 5], 6),
        ([8, 2, 2], 2),
    ],
)
LIST_AND_POSITION = Signature(
    "xs, i",
    "flat",
    f"`xs` is a list of integers, and `i` is a position in it. {_PLACE}",
    lambda rng: inputs.with_position(rng, _list(rng)),
    [([2, 2, 2], 2), ([7, 1, 4], 0), ([5], 0), ([0, 2, 1], 1), ([8, 2, 1], 2)],
)
TWO_LISTS = Signature(
    "xs, ys",
    "flat",
    "`xs` and `ys` are lists of at least 3 integers.",
    lambda rng: (_list(rng), _list(rng)),
    [
        ([3, 3, 3], [3, 1, 3]),
        ([1, 2, 6], [6, 5, 4, 1]),
        ([6, 7, 7, 0], [5, 0, 5]),
        ([5, 0, 8], [4, 9, 9]),
    ],
)
WORD = Signature(
    "word",
    "strings",
    "`word` is a string of at least 3 letters.",
    lambda rng: (_word(rng),),
    [("aaa",), ("moon",), ("level",), ("planet",), ("dac",)],
)
WORD_AND_POSITION = Signature(
    "word, i",
    "strings",
    f"`word` is a string, and `i` is a position in it. {_PLACE}",
    lambda rng: inputs.with_position(rng, _word(rng)),
    [("aaaa", 2), ("orbit", 0), ("comet", 4), ("gravity", 3), ("bab", 1)],
)
TWO_WORDS = Signature(
    "s, t",
    "strings",
    "`s` and `t` are strings of at least 3 letters.",
    lambda rng: (_word(rng), _word(rng)),
    [("abc", "cba"), ("star", "river"), ("banana", "bark"), ("babd", "aaa")],
)
