"""Python's operations, metered in steps. Every behaviour is built from these alone.

Each takes the machine first and pays for its work before doing it. Operands that do not fit raise
Python's own exceptions, which `behaviours` words in terms of the operation that was called.
"""

import operator
from collections.abc import Callable, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from alienbench.worlds.aliencode.language.machine import SEQUENCES, Function, Machine, callee
from alienbench.worlds.aliencode.language.values import long_arithmetic, size, text, weigh

Binary = Callable[[Machine, Any, Any], Any]
_NUMBERS = (int, float, bool)
TYPES = ("bool", "float", "int", "list", "str", "tuple")
_CALLBACK_DEPTH = 3  # what a call through an operation adds to the depth of calls


def _binary(apply: Callable[[Any, Any], Any], otherwise: Binary | None = None) -> Binary:
    """Meter an operator. Small numbers are free; the rest go to `otherwise`, or pay by size."""

    def primitive(m: Machine, a: Any, b: Any) -> Any:
        if (a.bit_length() < 64 if type(a) is int else type(a) is float) and (
            b.bit_length() < 64 if type(b) is int else type(b) is float
        ):
            return apply(a, b)
        if otherwise:
            return otherwise(m, a, b)
        _require_numbers(a, b)  # Python's % would format a string
        m.spend(long_arithmetic(size(a), size(b)))
        return apply(a, b)

    return primitive


def _linear(apply: Callable[[Any, Any], Any]) -> Binary:
    def by_size(m: Machine, a: Any, b: Any) -> Any:
        m.spend(size(a) + size(b))
        return apply(a, b)

    return _binary(apply, by_size)


def _comparison(apply: Callable[[Any, Any], Any]) -> Binary:
    def by_weight(m: Machine, a: Any, b: Any) -> Any:
        if a is b and isinstance(a, SEQUENCES):
            return apply(0, 0)
        # A comparison ends with the smaller side, so paying for either one is enough.
        weigh(m, a if size(a) <= size(b) else b)
        return apply(a, b)

    return _binary(apply, by_weight)


def _multiply(m: Machine, a: Any, b: Any) -> Any:
    if isinstance(b, SEQUENCES):
        a, b = b, a
    elif not isinstance(a, SEQUENCES):
        m.spend(long_arithmetic(size(a), size(b)))
        return a * b
    count = max(operator.index(b), 0) if a else 0
    m.spend(len(a) * count + 1)
    return a * count


def _power(m: Machine, a: Any, b: Any) -> Any:
    _require_numbers(a, b)
    m.spend(size(a) + 3)
    if isinstance(a, int) and isinstance(b, int) and b > 0:
        m.spend(b.bit_length())
        if abs(a) > 1:
            m.spend(words := a.bit_length() * b >> 6)
            m.spend(long_arithmetic(words, words))
    result = a**b
    if isinstance(result, complex):
        raise ValueError
    return result


def _unary(apply: Callable[[Any], Any]) -> Callable[[Machine, Any], Any]:
    def primitive(m: Machine, a: Any) -> Any:
        m.spend(size(a))
        return apply(a)

    return primitive


def _require_numbers(a: object, b: object) -> None:
    if type(a) not in _NUMBERS or type(b) not in _NUMBERS:
        raise TypeError


def _require_list(s: object) -> list[Any]:
    if type(s) is not list:
        raise TypeError
    return s


def _slice(m: Machine, s: Any, start: Any, stop: Any, step: Any) -> Any:
    part = slice(start, stop, step)
    m.spend(len(range(len(s))[part]) + 2)
    return s[part]


def _append(m: Machine, s: Any, *values: Any) -> None:
    _require_list(s).extend(values)


def _insert(m: Machine, s: Any, i: Any, value: Any) -> None:
    m.spend(len(_require_list(s)) >> 4)
    s.insert(i, value)


def _pop(m: Machine, s: Any, i: Any) -> Any:
    m.spend((len(_require_list(s)) - range(len(s))[i]) >> 4)
    return s.pop(i)


def _put(m: Machine, s: Any, i: Any, value: Any) -> None:
    _require_list(s)[i] = value


def _extreme(pick: Callable[[Any], Any]) -> Callable[[Machine, Any], Any]:
    def primitive(m: Machine, s: Any) -> Any:
        weigh(m, s)
        return pick(s)

    return primitive


def _sorted(m: Machine, s: Any) -> list[Any]:
    weigh(m, s, times=max(2, len(s).bit_length() // 2))
    return sorted(s)


def _distinct(m: Machine, s: Any) -> list[Any]:
    weigh(m, s, times=len(s))
    kept: list[Any] = []
    for item in s:
        if item not in kept:
            kept.append(item)
    return kept


def _range(m: Machine, start: Any, stop: Any) -> list[int]:
    count = max(operator.index(stop) - operator.index(start), 0)
    m.spend((count + 2) * (1 + size(start) + size(stop)))
    return list(range(start, stop))


def _zip(m: Machine, a: Any, b: Any) -> list[Any]:
    m.spend(4 * min(len(a), len(b)) + 1)
    return list(zip(a, b, strict=False))


def _join(m: Machine, values: Sequence[Any], separator: str) -> str:
    m.spend(len(values) * (1 + len(separator) // 8) + 1)
    return separator.join([text(m, value) for value in values])


def _shift(m: Machine, s: str, places: int) -> str:
    m.spend(len(s))
    alphabets = (ascii_lowercase, ascii_uppercase)
    moved = "".join(letters[places:] + letters[:places] for letters in alphabets)
    return s.translate(str.maketrans("".join(alphabets), moved))


def _call(m: Machine, function: Any, argument: Any) -> Any:
    if type(function) is not Function:
        raise TypeError
    m.depth += _CALLBACK_DEPTH
    result = callee(function, 1)(argument)
    m.depth -= _CALLBACK_DEPTH
    return result


def each(m: Machine, s: Any, cost: int) -> list[Any]:
    """List the items of a sequence, paying `cost` for each."""
    m.spend(len(s) * cost)
    return list(s)


# What the notation's operators, slices and calls stand for.
SYNTAX: dict[str, Callable[..., Any]] = {
    "Add": _linear(operator.add),
    "Sub": _linear(operator.sub),
    "BitXor": _linear(operator.xor),
    "Mult": _binary(operator.mul, _multiply),
    "Div": _binary(operator.truediv),
    "FloorDiv": _binary(operator.floordiv),
    "Mod": _binary(operator.mod),
    "Pow": _power,
    "USub": _unary(operator.neg),
    "Eq": _comparison(operator.eq),
    "NotEq": _comparison(operator.ne),
    "Lt": _comparison(operator.lt),
    "LtE": _comparison(operator.le),
    "Gt": _comparison(operator.gt),
    "GtE": _comparison(operator.ge),
    "Slice": _slice,
    "Call": _call,
}

# The notation's functions. Those that Python has mean what they do there, but give lists.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": _unary(abs),
    "all": _unary(all),
    "any": _unary(any),
    "append": _append,
    "bool": lambda m, a: bool(a),
    "count": _unary(lambda s: sum(map(bool, s))),
    "distinct": _distinct,
    "enumerate": lambda m, s: _zip(m, range(len(s)), s),
    "insert": _insert,
    "int": lambda m, a: int(a),
    "join": _join,
    "len": lambda m, s: len(s),
    "list": lambda m, s: each(m, s, 2),
    "max": _extreme(max),
    "min": _extreme(min),
    "pop": _pop,
    "print": lambda m, line: m.lines.append(line if type(line) is str else text(m, line)),
    "put": _put,
    "range": _range,
    "shift": _shift,
    "sorted": _sorted,
    "str": text,
    "swapcase": _unary(str.swapcase),
    "tuple": lambda m, s: tuple(each(m, s, 2)),
    "type": lambda m, a: str(type(a)),
    "zip": _zip,
}
