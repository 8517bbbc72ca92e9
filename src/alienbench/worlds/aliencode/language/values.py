"""Walking a value, to weigh it or to print it. Both pay as they go, so sharing cannot blow up."""

from decimal import Decimal
from typing import Any

from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.limits import MAX_VALUE_NESTING
from alienbench.worlds.aliencode.language.machine import SEQUENCES, Function, Machine


def size(value: object) -> int:
    """Items or characters, or the 64-bit words of an integer beyond its first."""
    if type(value) is int:
        return value.bit_length() >> 6
    return len(value) if isinstance(value, SEQUENCES) else 0


def long_arithmetic(words: int, other_words: int) -> int:
    """The steps for multiplying, dividing or printing integers of these sizes."""
    return words + other_words + words * other_words // 16


def weigh(m: Machine, value: Any, times: int = 1, depth: int = 0) -> None:
    """Pay for looking at all of `value`, `times` times."""
    m.spend(size(value) * times)
    if type(value) is list or type(value) is tuple:
        _check_nesting(depth)
        for item in value:
            if type(item) is not int or item.bit_length() > 63:
                m.left -= 1
                weigh(m, item, times, depth + 1)


def text(m: Machine, value: Any) -> str:
    """What Python's `str` gives."""
    if type(value) is str:
        m.spend(len(value) + 1)
        return value
    return quoted(m, value, set())


def quoted(m: Machine, value: Any, enclosing: set[int]) -> str:
    """What Python's `repr` gives."""
    kind = type(value)
    if kind is list or kind is tuple:
        opening, closing = "[]" if kind is list else "()"
        m.spend(4)
        if id(value) in enclosing:
            return f"{opening}...{closing}"
        _check_nesting(len(enclosing))
        enclosing.add(id(value))
        items = []
        for item in value:  # not a comprehension, which would take a second Python frame
            items.append(quoted(m, item, enclosing))
        enclosing.remove(id(value))
        comma = "," if kind is tuple and len(items) == 1 else ""
        return f"{opening}{', '.join(items)}{comma}{closing}"
    if kind is int and (words := size(value)):
        m.spend(long_arithmetic(words, words) * 4)
        shown = str(Decimal(value))  # str() refuses long integers, by a global setting
    else:
        shown = f"<function {value.name}>" if kind is Function else repr(value)
    m.spend(len(shown) + 2)
    return shown


def _check_nesting(depth: int) -> None:
    if depth >= MAX_VALUE_NESTING:
        raise ProgramError(f"a value contains itself or is nested over {MAX_VALUE_NESTING} deep")
