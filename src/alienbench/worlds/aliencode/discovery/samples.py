"""The arguments on which a stated rule is compared with the true one.

They tell apart the effects and the guards of a slot, and vary in sign, size, length and kind, so
that a near miss shows too. Operands also come reversed, for the effects that swap them.
"""

from itertools import permutations, product
from typing import Any

from alienbench.worlds.aliencode.language.machine import Function
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.rules.trees import Alteration

Sample = tuple[Any, ...]

_EVERY_SO_MANY = 5


def _each(*values: Any) -> list[Sample]:
    return [(value,) for value in values]


def _both_ways(samples: list[Sample]) -> list[Sample]:
    return [*samples, *(sample[::-1] for sample in samples)]


_INTEGERS = _each(*range(-21, 41), -1000, -101, -64, 47, 59, 63, 64, 99, 100, 127, 255, 256, 12345)
_WORDS = (
    "",
    "q",
    "ab",
    "Zoo",
    "Sky",
    "Planet",
    "banana",
    "Hello, World 42!",
    "xyz ABC",
    "level up ",
)
_NUMBERS = list(product((-12, -7, -1, 0, 1, 2, 3, 4, 5, 7, 12, 25, 103), (0, 1, 2, 3, 4, 7, 10)))
_NEGATIVE_SECOND = list(product((-12, -7, -2, 0, 2, 7, 12), (-7, -3, -2, -1)))
_FLOATS = [(2.5, 2), (7, 0.5), (-1.5, 4), (6.25, 2.5)]
_COMPARED = [
    *product((-7, -1, 0, 1, 3, 4, 7, 100), repeat=2),
    *_both_ways([(2.5, 2), (2.25, 2.5), (2.0, 2), ("ab", "ba"), ("ab", "ab"), ("b", "ab")]),
    *_both_ways([([1, 2], [1, 3]), ([1, 2], [1, 2])]),
]
_TRUTHS = list(product((False, True), repeat=2))
_VALUES = list(product((0, 1, 5, "", "ab", [], True, False), repeat=2))

_LISTS: tuple[list[object], ...] = (
    [],
    [7],
    [8, 3],
    [3, 8],
    [5, 5],
    [4, 9, 2],
    [30, 10, 50, 20],
    [6, -2, 6, 0, 11],
    [-4, -9, -1, -6],
    [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 9],
    ["pear", "fig", "apple"],
)
_SEQUENCES = _each(*_LISTS, (2, 7, 1, 8), (9, 4, 4), "cabbed", "zebra", "owl", "ox", "")
_ARGUMENTS = [*map(tuple, _LISTS), ("Ab", "cD", "ef", "GH"), (1, "two", 3.5, True, [4, 5], (6, 7))]
_LONG = ([10, 80, 30, 70, 50, 20, 60], [4, 9, 2], "abcdefghijkl", (5, 3, 8, 1))
_FOUR = [6, 1, 8, 2]
_POSITIONS = [(s, i) for s in (*_LONG, _FOUR) for i in range(-len(s) - 2, len(s) + 3)]
_EXTREMES = [
    *_SEQUENCES,
    *permutations((40, 10, 90, 70)),
    *permutations((-3, 8, 2)),
    (2.5, 1.5),
    (1, 1, 6, 6),
]
_FLAGS = [
    *(list(flags) for count in range(5) for flags in product((False, True), repeat=count)),
    *(
        [0, 3, 0],
        [2, 5, 7],
        [0, 0],
        [4, 0, 1, 1, 6],
        [0, 0, 2, 0, 9],
        ["", "a"],
        (1, 1, 1, 0, 0, 0),
    ),
]
_TESTS = (
    Function("is_even", 1, lambda x: x % 2 == 0),
    Function("is_large", 1, lambda x: x > 4),
    Function("remainder", 1, lambda x: x % 3),
)

_BY_SLOT: dict[str, list[Any]] = {
    "integer": _INTEGERS,
    "function_integer": _INTEGERS,
    "float": _each(0.0, 0.5, 1.0, 2.5, 6.25, 0.1, 3.14159, 17.75, 1000.125, -0.25, -1.5, -12.0),
    "string": _each(*_WORDS),
    "boolean": _each(False, True),
    "assignment": [sample for sample in _ARGUMENTS if len(sample) > 1],
    "SWEEP": [sample for sample in _SEQUENCES if not isinstance(sample[0], tuple)],
    "DELIVER": [*_INTEGERS, *_each(*_LISTS, *_WORDS)],
    **dict.fromkeys(("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL"), _NUMBERS + _NEGATIVE_SECOND),
    **dict.fromkeys(("RESIDUE", "HALVE"), _NUMBERS),
    **dict.fromkeys(("AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH"), _COMPARED),
    **dict.fromkeys(("BOND", "RIFT"), _TRUTHS),
    "NEGATE": _each(False, True, 0, 1, 5, -3, "", "ab", [], [0, 1]),
    **dict.fromkeys(("STRAND", "KNOT", "FUSE", "EMIT"), _ARGUMENTS),
    "PLUCK": _both_ways(_POSITIONS),
    "CARVE": [
        (s, lo, hi)
        for s in (*_LONG[:3], _FOUR)
        for lo, hi in product((-4, -1, 0, 1, 2, 3, 5, 9), repeat=2)
    ],
    "ANNEX": _both_ways(list(product(_LISTS[:8], (12, "xy", [1, 2])))),
    "EXPEL": _each(*_LISTS),
    "IMPRINT": [(s, *rest) for s, i in _POSITIONS for rest in ((i, 99), (99, i), (i, 1))],
    **dict.fromkeys(("GAUGE", "ORDER", "GATHER", "INDEX"), _SEQUENCES),
    **dict.fromkeys(("NADIR", "APEX"), _EXTREMES),
    **dict.fromkeys(("SOME_OF", "EVERY_OF"), _each(*_FLAGS)),
    "EXTENT": [*_each(-2, 0, 1, 4, 9), *product((-3, 0, 1, 2, 5), (-1, 0, 2, 5, 6, 12))],
    "PAIR": list(product(([], [7], [4, 9, 2], "xyz", (8, 3), [6, -2, 5, 0, 11]), repeat=2)),
    "STRAIN": _both_ways(list(product(_TESTS, (*_LISTS[:-1], (2, 7, 1, 8))))),
}

# The manual defines these formulas on further operands, so a rule that is one of them is held to
# that. What another effect does there is an accident of how its formula happens to be written.
_BY_FORMULA: dict[str, list[Any]] = {
    "a + b": [*_FLOATS, ("ab", "cd"), ([1, 2], [3, 4])],
    "a * b": [*_FLOATS, ("ab", 3), ([1, 2], 2)],
    **dict.fromkeys(("a - b", "a / b", "a ** b"), _FLOATS),
    **dict.fromkeys(("a % b", "a // b"), _NEGATIVE_SECOND),
    **dict.fromkeys(("a and b", "a or b"), _VALUES),
}


def samples_for(slot: str, true: Alteration | None) -> list[Sample]:
    """List the samples, with some on both sides of each bound in the rule. Do not mutate them."""
    samples = [*_BY_SLOT[slot], *_BY_FORMULA.get(true.formula if true else SLOTS[slot].manual, [])]
    names, at_edges = SLOTS[slot].names, []
    for guard in true.layout if true else ():
        for edge, sample in product(guard.edges, samples[::_EVERY_SO_MANY]):
            if len(sample) == len(names):
                pairs = zip(names, sample, strict=True)
                at_edges.append(tuple(edge if name in guard.reads else v for name, v in pairs))
    return samples + at_edges
