"""Measuring and printing values. Both pay steps as they go, so shared parts cannot blow up."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.limits import MAX_VALUE_NESTING
from alienbench.worlds.aliencode.language.machine import SEQUENCES, Function, Machine


def size(value: object) -> int:
    """Return the number of items or characters, or of an integer's 64-bit words less one."""
    if type(value) is int:
        return value.bit_length() >> 6
    return len(value) if isinstance(value, SEQUENCES) else 0


def long_arithmetic(words: int, other_words: int) -> int:
    """Return the steps for multiplying, dividing or printing integers of these sizes."""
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
    """Return what Python's `str` gives."""
    if type(value) is str:
        m.spend(len(value) + 1)
        return value
    return quoted(m, value) if type(value) is list or type(value) is tuple else _scalar(m, value)


def quoted(m: Machine, value: Any) -> str:
    """Return what Python's `repr` gives.

    It does not recurse: CPython can map and unmap memory on every call at some depths of its stack.
    """
    pieces: list[str] = []
    enclosing: dict[int, tuple[Iterator[tuple[int, Any]], str]] = {}  # what is left outside each
    items: Iterator[tuple[int, Any]] = enumerate([value])
    while True:
        for index, item in items:
            if index:
                pieces.append(", ")
            if type(item) is not list and type(item) is not tuple:
                pieces.append(_scalar(m, item))
                continue
            opening, closing = "[]" if type(item) is list else "()"
            m.spend(4)
            if id(item) in enclosing:
                pieces.append(f"{opening}...{closing}")
                continue
            _check_nesting(len(enclosing))
            pieces.append(opening)
            enclosing[id(item)] = items, ",)" if closing == ")" and len(item) == 1 else closing
            items = enumerate(item)
            break
        else:
            if not enclosing:
                return "".join(pieces)
            items, closing = enclosing.popitem()[1]
            pieces.append(closing)


def _scalar(m: Machine, value: Any) -> str:
    if type(value) is int and (words := size(value)):
        m.spend(long_arithmetic(words, words) * 4)
        shown = str(Decimal(value))  # str() refuses long integers, by a global setting
    else:
        shown = f"<function {value.name}>" if type(value) is Function else repr(value)
    m.spend(len(shown) + 2)
    return shown


def _check_nesting(depth: int) -> None:
    if depth >= MAX_VALUE_NESTING:
        raise ProgramError(f"a value contains itself or is nested over {MAX_VALUE_NESTING} deep")
