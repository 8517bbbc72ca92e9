"""Everyday arguments for each slot, on which rules are compared, tested and examined."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase
from typing import Any

from alienbench.worlds.aliencode.language.machine import Function
from alienbench.worlds.aliencode.language.slots import ARGS, SLOTS

Arguments = tuple[Any, ...]

# What STRAIN is given: a function that needs no operation and no literal.
ITSELF = Function("itself", 1, lambda x: x)


def integer(rng: Random) -> int:
    return rng.choice(
        (rng.randint(-12, -1), rng.randint(0, 5), rng.randint(4, 12), rng.randint(9, 30))
    )


def _integers(rng: Random, shortest: int = 2) -> list[int]:
    items = rng.sample(range(1, 30), rng.randint(shortest, 6))
    if len(items) > 2 and rng.random() < 0.3:
        items[-1] = rng.choice(items[:-1])
    return items


def word(rng: Random, length: int | None = None) -> str:
    letters = rng.sample(ascii_lowercase, length or rng.randint(2, 6))
    return "".join(letter.upper() if rng.random() < 0.25 else letter for letter in letters)


def _sequence(rng: Random) -> list[int] | str:
    return word(rng) if rng.random() < 0.4 else _integers(rng)


def _with_position(rng: Random, s: Any) -> Arguments:
    return s, rng.randrange(len(s)) if rng.random() < 0.7 else -rng.randint(1, len(s))


def _with_bounds(rng: Random) -> Arguments:
    s = _sequence(rng)
    return s, *sorted(rng.sample(range(len(s) + 1), 2))


def _compared(rng: Random) -> Arguments:
    draw: Callable[[Random], Any] = word if rng.random() < 0.2 else integer
    first = draw(rng)
    return first, first if rng.random() < 0.35 else draw(rng)


def _truth(rng: Random) -> bool:
    return rng.random() < 0.5


def _flags(rng: Random) -> list[int]:
    share = rng.choice((0, 0.3, 0.5, 0.7, 1))
    return [rng.randint(1, 9) * (rng.random() < share) for _ in range(rng.randint(2, 5))]


def _bounds(rng: Random) -> Arguments:
    start = rng.randint(-2, 6)
    return (rng.randint(2, 7),) if rng.random() < 0.3 else (start, start + rng.randint(2, 6))


def _items(rng: Random) -> Arguments:
    items = [integer(rng) for _ in range(rng.choice((2, 2, 3, 4, 5)))]
    return (items,) if rng.random() < 0.3 else tuple(items)


_Draw = Callable[[Random], Arguments]


def _each(slots: str, draw: _Draw) -> dict[str, _Draw]:
    return dict.fromkeys(slots.split(), draw)


_DRAWS: dict[str, _Draw] = {
    **_each(
        "integer function_integer", lambda rng: (rng.choice((integer(rng), rng.randint(-40, 80))),)
    ),
    "float": lambda rng: (
        rng.choice((-1, 1)) * rng.choice((0.25, 0.5, 0.75, 1.5, 2.25, 6.5, 9.75)),
    ),
    "string": lambda rng: (word(rng),),
    **_each("boolean NEGATE", lambda rng: (_truth(rng),)),
    **{
        slot.id: lambda rng: tuple(_integers(rng))
        for slot in SLOTS.values()
        if slot.operands == ARGS
    },
    "FUSE": lambda rng: tuple(word(rng, 2) for _ in range(rng.randint(2, 5))),
    "DELIVER": lambda rng: (integer(rng) if rng.random() < 0.4 else _sequence(rng),),
    **_each("SHATTER WEAVE PARE", lambda rng: (integer(rng), integer(rng))),
    **_each("RESIDUE HALVE", lambda rng: (integer(rng), rng.randint(2, 9))),
    "FRACTURE": lambda rng: (integer(rng), rng.choice((2, 4, 5, 8, 10))),
    "COIL": lambda rng: (rng.randint(-4, 12), rng.randint(1, 3)),
    **_each("AKIN APART OVER UNDER ATOP BENEATH", _compared),
    **_each("BOND RIFT", lambda rng: (_truth(rng), _truth(rng))),
    "PLUCK": lambda rng: _with_position(rng, _sequence(rng)),
    "CARVE": _with_bounds,
    "ANNEX": lambda rng: (_integers(rng), rng.randint(30, 50)),
    "EXPEL": lambda rng: (_integers(rng),),
    "IMPRINT": lambda rng: (*_with_position(rng, _integers(rng)), rng.choice((0, 1, 40, 45))),
    **_each("SWEEP GAUGE ORDER GATHER INDEX", lambda rng: (_sequence(rng),)),
    **_each("NADIR APEX", _items),
    **_each("SOME_OF EVERY_OF", lambda rng: (_flags(rng),)),
    "EXTENT": _bounds,
    "PAIR": lambda rng: (_sequence(rng), word(rng)),
    "STRAIN": lambda rng: (ITSELF, _flags(rng)),
}


def draw_arguments(slot: str, rng: Random) -> Arguments:
    return _DRAWS[slot](rng)


def fresh(arguments: Arguments) -> list[Any]:
    """Copy the lists among some arguments, since an operation may change them."""
    return [list(value) if isinstance(value, list) else value for value in arguments]
