"""The probes of the fixed arm: what a careful tester would write from the manual alone.

The tester goes through every part of the manual again and again, with new values each time, and
fills each call to its cap. Literals and lists come first, because all other checks are written
with them. A check that may well end in an error closes its probe, where it can hide no other.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from random import Random

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.probing import MAX_UNITS, units

Check = Callable[[Random], str]

_FIRST = ("integer", "function_integer", "string", "boolean", "STRAND")
# Those that need a position or a kind of value to be right, and the one that prints several values.
_CLOSING = ("PLUCK", "ANNEX", "EXPEL", "IMPRINT", "STRAIN", "EMIT")
_TRUE_AND_FALSE = (("YES", "NO"), ("1", "0"), ('"text"', '""'))
_WORDS = ("Planet", "Harbour", "Window", "Mixture", "Crayons", "Jackdaw")
_WORDS_WITH_REPEATS = ("cabbage", "mississippi", "letter", "balloons", "referee", "tomato")


def fixed_probes(name: str, count: int, slots: Sequence[str] = tuple(SLOTS)) -> list[str]:
    """`slots` are those that the manual describes."""
    return list(islice(_probes(stream(name, "fixed probes"), slots), count))


def _probes(rng: Random, slots: Sequence[str]) -> Iterator[str]:
    waiting = [*_FIRST, *_shuffled(rng, [slot for slot in slots if slot not in _FIRST])]
    while True:
        if len(waiting) < 2 * MAX_UNITS:
            waiting += _shuffled(rng, list(slots))
        checks: list[str] = []
        closing: list[str] = []
        room = MAX_UNITS
        for slot in list(waiting):
            check = _CHECKS[slot](rng)
            cost = units(parse(check))
            if cost <= room and not (closing and slot in _CLOSING):
                (closing if slot in _CLOSING else checks).append(check)
                waiting.remove(slot)
                room -= cost
            if not room:
                break
        yield "\n".join(checks + closing)


def _shuffled(rng: Random, items: list[str]) -> list[str]:
    return rng.sample(items, len(items))


def _numbers(rng: Random, count: int) -> str:
    return ", ".join(map(str, rng.sample(range(1, 60), count)))


def _integer(rng: Random) -> int:
    return rng.choice((rng.randint(0, 9), rng.randint(10, 200), rng.randint(-60, -1)))


def _table(slot: str, rng: Random, cases: list[str]) -> str:
    """Several small results in one list, which costs one unit."""
    return f"EMIT(STRAND({', '.join(f'{slot}({case})' for case in _shuffled(rng, cases))}))"


def _arithmetic(slot: str, rng: Random) -> str:
    a, b = rng.randint(7, 15), rng.randint(2, 5)
    a, b = rng.choice(((a, b), (a, b), (b, a), (-a, b), (a * b, b)))
    return f"EMIT({slot}({a}, {b}))"


def _comparison(slot: str, rng: Random) -> str:
    a, b = rng.sample(range(1, 30), 2)
    return _table(slot, rng, [f"{a}, {b}", f"{b}, {a}", f"{a}, {a}"])


def _connective(slot: str, rng: Random) -> str:
    cases = product(rng.choice(_TRUE_AND_FALSE), repeat=2)
    return _table(slot, rng, [", ".join(case) for case in cases])


def _quantifier(slot: str, rng: Random) -> str:
    true, false = rng.choice(_TRUE_AND_FALSE)
    flags = (_shuffled(rng, [true] * count + [false] * (3 - count)) for count in range(4))
    return _table(slot, rng, [f"STRAND({', '.join(each)})" for each in flags])


def _on_numbers(slot: str, rng: Random) -> str:
    return f"EMIT({slot}({_numbers(rng, rng.randint(3, 5))}))"


def _on_a_sequence(slot: str, rng: Random) -> str:
    sequence = rng.choice((f'"{rng.choice(_WORDS_WITH_REPEATS)}"', f"STRAND({_numbers(rng, 5)})"))
    return f"EMIT({slot}({sequence}))"


def _on_a_list(rng: Random, lines: str) -> str:
    return f"SET s AS STRAND({_numbers(rng, 9)})\n{lines}"


def _position(rng: Random) -> int:
    return rng.choice((0, 1, 2, 3, 4, -1, -2, -3))


def _each(check: Callable[[str, Random], str], *slots: str) -> dict[str, Check]:
    return {slot: partial(check, slot) for slot in slots}


_ALPHABET = '"abcdefghijklmnopqrstuvwxyz"'
_CHECKS: dict[str, Check] = {
    "integer": lambda rng: f"EMIT({_integer(rng)})",
    "function_integer": lambda rng: f"CRAFT f():\n    DELIVER {_integer(rng)}\nEMIT(f())",
    "float": lambda rng: f"EMIT({rng.randint(-9, 20) + rng.choice((0.25, 0.5, 0.75))})",
    "string": lambda rng: f'EMIT("{rng.choice(_WORDS)}")',
    "boolean": lambda rng: f"EMIT({rng.choice(('YES', 'NO'))})",
    "assignment": lambda rng: f"SET a, b, c, d AS {_numbers(rng, 4)}\nEMIT(STRAND(a, b, c, d))",
    **_each(_arithmetic, "SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE"),
    **_each(_comparison, "AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH"),
    **_each(_connective, "BOND", "RIFT"),
    "NEGATE": lambda rng: _table("NEGATE", rng, ["YES", "NO", str(rng.randint(0, 9))]),
    **_each(_on_numbers, "STRAND", "KNOT", "NADIR", "APEX"),
    "PLUCK": lambda rng: f"EMIT(PLUCK({_ALPHABET}, {_position(rng)}))",
    "CARVE": lambda rng: f"EMIT(CARVE({_ALPHABET}, {rng.randint(1, 5)}, {rng.randint(7, 14)}))",
    "ANNEX": lambda rng: _on_a_list(rng, f"ANNEX(s, {rng.randint(60, 99)})\nEMIT(s)"),
    "EXPEL": lambda rng: _on_a_list(rng, "EMIT(EXPEL(s))\nEMIT(s)"),
    "IMPRINT": lambda rng: _on_a_list(rng, f"IMPRINT(s, {_position(rng)}, 77)\nEMIT(s)"),
    **_each(_on_a_sequence, "GAUGE", "ORDER", "GATHER", "INDEX"),
    **_each(_quantifier, "SOME_OF", "EVERY_OF"),
    "FUSE": lambda rng: 'EMIT(FUSE("{}", "{}", "{}", "{}"))'.format(*rng.sample(_WORDS, 4)),
    "EXTENT": lambda rng: f"EMIT(EXTENT({rng.choice(('', '1, ', '3, '))}{rng.randint(6, 12)}))",
    "PAIR": lambda rng: f'EMIT(PAIR("{rng.choice(_WORDS)}", STRAND({_numbers(rng, 4)})))',
    "STRAIN": lambda rng: (
        f"CRAFT large(x):\n    DELIVER OVER(x, 30)\nEMIT(STRAIN(large, STRAND({_numbers(rng, 7)})))"
    ),
    "EMIT": lambda rng: f"EMIT({_numbers(rng, rng.randint(3, 4))})",
}
