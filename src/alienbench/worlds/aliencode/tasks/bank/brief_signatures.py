"""The arguments that brief templates share.

Hidden rules can depend on sign, parity, size, order and length, so the draws vary in all of them.
"""

from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.signatures import Signature
from alienbench.worlds.aliencode.tasks.bank.template import Arguments

_LOW, _HIGH = -12, 20


def _integer(rng: Random) -> int:
    return rng.randint(_LOW, _HIGH)


def _number(rng: Random) -> int:
    return rng.randint(-25, 45)


def _couple(rng: Random) -> Arguments:
    a = _integer(rng)
    return a, a if rng.random() < 0.3 else _integer(rng)


def _trio(rng: Random) -> Arguments:
    a, b = _couple(rng)
    return a, b, rng.choice((a, b)) if rng.random() < 0.15 else _integer(rng)


def _ratio(rng: Random) -> Arguments:
    d = rng.choice((2, 2, 3, 3, 4, 5, 6, 7, 11, 12))
    return d * rng.randint(-3, 7) if rng.random() < 0.3 else _number(rng), d


def _span(rng: Random) -> Arguments:
    low = _integer(rng)
    return low, low + rng.randint(2, 7)


def _items(rng: Random) -> list[int]:
    return inputs.integers(rng, _LOW, _HIGH, shortest=2, longest=7)


def _items_and_value(rng: Random) -> Arguments:
    xs = _items(rng)
    return xs, inputs.near(rng, rng.choice((min(xs), max(xs), xs[0])))


def _readings(rng: Random) -> Arguments:
    return ([_integer(rng) if is_on else 0 for is_on in _flags(rng)],)


def _flags(rng: Random) -> list[bool]:
    """Return booleans. All YES, all NO and mixed are about equally common."""
    chance = rng.choice((0.0, 0.5, 1.0))
    return [rng.random() < chance for _ in range(rng.randint(2, 7))]


def _text(rng: Random) -> str:
    return inputs.text(rng, "".join(rng.sample("abcde", 3)), shortest=2, longest=7)


def _texts(rng: Random) -> Arguments:
    s, t = _text(rng), _text(rng)
    return s, s[0] + t[1:] if rng.random() < 0.3 else t


NUMBER = Signature(
    "n",
    "flat",
    "`n` is an integer.",
    lambda rng: (_number(rng),),
    [(0,), (8,), (7,), (5,), (9,), (6,), (10,), (13,), (14,), (11,)],
)
COUPLE = Signature(
    "a, b",
    "flat",
    "`a` and `b` are integers.",
    _couple,
    [(0, 0), (5, 5), (-3, 12), (14, -5), (15, 14), (-1, 0)],
)
OFTEN_ZERO = Signature(
    "a, b",
    "flat",
    "`a` and `b` are integers.",
    lambda rng: (0 if rng.random() < 0.4 else _integer(rng), _integer(rng)),
    [(0, 0), (0, 13), (-3, 0), (12, -5), (6, 7)],
)
TRIO = Signature(
    "a, b, c",
    "flat",
    "`a`, `b` and `c` are integers.",
    _trio,
    [(4, 4, 11), (-3, 6, 6), (13, -2, 5), (1, 6, 0), (3, 5, 4), (5, 4, 9), (1, 5, 1), (2, 3, 9)],
)
RATIO = Signature(
    "n, d",
    "flat",
    "`n` is an integer, and `d` is a positive integer.",
    _ratio,
    [(-7, 2), (13, 4), (4, 2), (5, 2), (4, 3), (7, 2), (3, 2), (8, 2), (6, 2), (4, 5)],
)
POWER = Signature(
    "x, e",
    "flat",
    "`x` is an integer, and `e` is a positive integer.",
    lambda rng: (rng.randint(-12, 13), rng.randint(1, 4)),
    [(0, 2), (-3, 3), (11, 1), (4, 1)],
)
CHOICE = Signature(
    "a, b, c, i",
    "flat",
    "`a`, `b` and `c` are integers, and `i` is 0, 1 or 2.",
    lambda rng: (*inputs.row(rng, 3, _LOW, _HIGH), rng.randrange(3)),
    [(7, -2, 12, 0), (-5, 14, 3, 1), (11, 6, -1, 2)],
)
SPAN = Signature(
    "low, high",
    "flat",
    "`low` and `high` are integers, and `high` is at least 2 more than `low`.",
    _span,
    [(0, 2), (-3, 4)],
)
ITEMS = Signature(
    "xs",
    "flat",
    "`xs` is a list of at least 2 integers.",
    lambda rng: (_items(rng),),
    [([4, 4],), ([13, -2],), ([-5, 12, 0, 7, 3],)],
)
ITEMS_AND_VALUE = Signature(
    "xs, v",
    "flat",
    "`xs` is a list of at least 2 integers, and `v` is an integer.",
    _items_and_value,
    [([4, 4], 4), ([13, -2], 7), ([-5, 12, 1, 7, 3], -8), ([-3, -2, -4], -3), ([3, 4], 6)],
)
ITEMS_AND_POSITION = Signature(
    "xs, i",
    "flat",
    "`xs` is a list of at least 2 integers, and `i` is a position in it. Positions count from 0.",
    lambda rng: inputs.with_position(rng, _items(rng)),
    [([13, -2], 0), ([6, 6], 1), ([-5, 12, 1, 7, 18], 4), ([18, 0], 1)],
)
ROWS = Signature(
    "xs, ys",
    "flat",
    "`xs` and `ys` are lists of at least 2 integers.",
    lambda rng: (_items(rng), _items(rng)),
    [([13, -2], [5, 8, -7, 1]), ([-5, 12, 0, 7, 3], [4, -1, 11])],
)
RECORD = Signature(
    "record",
    "flat",
    "`record` is a tuple of at least 2 integers.",
    lambda rng: (tuple(_items(rng)),),
    [((13, -2),), ((-5, 12, 0, 7, 3),)],
)
READINGS = Signature(
    "xs",
    "flat",
    "`xs` is a list of at least 2 integers.",
    _readings,
    [([0, 0],), ([0, 0, -3],), ([12, -5, 7],), ([6, 1, 0, 11],)],
)
SWITCHES = Signature(
    "flags, n",
    "flat",
    "`flags` is a list of at least 2 booleans, and `n` is an integer.",
    lambda rng: (_flags(rng), _number(rng)),
    [
        ([False, False], 13),
        ([True, True], -7),
        ([False, False, True], 6),
        ([True, False], -12),
        ([False, False], 2),
    ],
)
TEXT = Signature(
    "text",
    "strings",
    "`text` is a string of at least 2 lower-case letters.",
    lambda rng: (_text(rng),),
    [("ox",), ("gravity",)],
)
TEXT_AND_NUMBER = Signature(
    "text, n",
    "strings",
    "`text` is a string of at least 2 lower-case letters, and `n` is an integer.",
    lambda rng: (_text(rng), _number(rng)),
    [("ox", -7), ("level", 13), ("ca", 9), ("ca", 0)],
)
TEXTS = Signature(
    "s, t",
    "strings",
    "`s` and `t` are strings of at least 2 lower-case letters.",
    _texts,
    [("ox", "ox"), ("star", "sun"), ("elm", "banana"), ("da", "ee")],
)
