"""The operators and functions of a rule report: those of rules, and Python's ways to say the same.

All are metered. A method is the function of the same name: `s.pop(0)` is `pop(s, 0)`.
"""

import math
import operator
from typing import Any

from alienbench.worlds.aliencode.language import primitives
from alienbench.worlds.aliencode.language.machine import SEQUENCES, Function, Machine
from alienbench.worlds.aliencode.language.notation.evaluation import Primitive, Vocabulary
from alienbench.worlds.aliencode.language.values import size

_DO = primitives.SYNTAX | primitives.FUNCTIONS
_MOST_PLACES = 20  # Python's round() works out 10 ** places


def items_of(m: Machine, s: Any) -> list[Any]:
    if not isinstance(s, SEQUENCES):
        raise TypeError
    m.spend(len(s) + 1)
    return list(s)


def call(f: Any, *arguments: Any) -> Any:
    if not isinstance(f, Function):
        raise TypeError
    return f.body(*arguments)


def _linear(apply: Primitive) -> Primitive:
    def primitive(m: Machine, *operands: Any) -> Any:
        m.spend(sum(map(size, operands)))
        return apply(*operands)

    return primitive


def _matches(m: Machine, s: Any, value: Any) -> list[bool]:
    return [_DO["Eq"](m, item, value) for item in items_of(m, s)]


def _contains(m: Machine, value: Any, s: Any) -> bool:
    if isinstance(s, str):
        m.spend(len(s) * len(value))
        return value in s
    return any(_matches(m, s, value))


def _sorted(m: Machine, s: Any, key: Any = None, reverse: Any = False) -> list[Any]:
    items = items_of(m, s)
    keys = items if key is None else [call(key, item) for item in items]
    sign = -1 if reverse else 1  # equal items keep their order either way
    ranked = _DO["sorted"](m, [(each, sign * place) for place, each in enumerate(keys)])
    return [items[sign * place] for _, place in ranked[::sign]]


def _extreme(largest: bool) -> Primitive:
    def primitive(m: Machine, *given: Any, key: Any = None, default: Any = ...) -> Any:
        ranked = _sorted(m, given[0] if len(given) == 1 else given, key, largest)
        return ranked[0] if ranked or default is ... else default

    return primitive


def _range(m: Machine, first: Any, stop: Any = None, step: Any = 1) -> list[int]:
    numbers = range(first) if stop is None else range(first, stop, step)
    m.spend(len(numbers) * (1 + size(numbers.start) + size(numbers.stop)))
    return list(numbers)


def _enumerate(m: Machine, s: Any, start: Any = 0) -> Any:
    return _DO["zip"](m, _range(m, start, start + len(s)), s)


def _sum(m: Machine, s: Any, start: Any = 0) -> Any:
    for item in items_of(m, s):
        start = _DO["Add"](m, start, item)
    return start


def _join(m: Machine, values: Any, separator: Any = "") -> Any:
    m.spend(len(values) * len(separator))
    return _DO["join"](m, values, separator)


def _print(m: Machine, *values: Any, sep: Any = " ") -> None:
    _DO["print"](m, _join(m, values, sep))


def _round(m: Machine, x: Any, places: Any = None) -> Any:
    if places is not None and abs(places) > _MOST_PLACES:
        raise ValueError
    m.spend(size(x))
    return round(x, places)


def _count(m: Machine, s: Any, *value: Any) -> Any:
    return sum(_matches(m, s, *value)) if value else _DO["count"](m, s)


def _filter(m: Machine, f: Any, s: Any) -> list[Any]:
    return [item for item in items_of(m, s) if (item if f is None else call(f, item))]


def _is_instance(m: Machine, value: Any, types: Any) -> bool:
    named = items_of(m, types) if isinstance(types, tuple) else [types]
    return any(str(each) in named for each in type(value).__mro__)


OPERATORS: dict[str, Primitive] = primitives.SYNTAX | {
    "Call": lambda m, f, *arguments: call(f, *arguments),
    "UAdd": _linear(operator.pos),
    "Invert": lambda m, a: _DO["Sub"](m, -1, operator.index(a)),
    "BitOr": _linear(operator.or_),
    "BitAnd": _linear(operator.and_),
    "LShift": lambda m, a, b: _DO["Mult"](m, operator.index(a), _DO["Pow"](m, 2, b)),
    "RShift": _linear(operator.rshift),
    "In": _contains,
    "NotIn": lambda m, value, s: not _contains(m, value, s),
}

FUNCTIONS: dict[str, Primitive] = primitives.FUNCTIONS | {
    "ceil": _linear(math.ceil),
    "chr": _linear(chr),
    "copy": lambda m, s: _DO["Slice"](m, s, None, None, None),
    "count": _count,
    "enumerate": _enumerate,
    "extend": lambda m, s, more: _DO["append"](m, s, *items_of(m, more)),
    "filter": _filter,
    "float": _linear(float),
    "floor": _linear(math.floor),
    "fromkeys": _DO["distinct"],
    "index": lambda m, s, value: _matches(m, s, value).index(True),
    "isinstance": _is_instance,
    "isalpha": _linear(str.isalpha),
    "islower": _linear(str.islower),
    "isupper": _linear(str.isupper),
    "join": _join,
    "lower": _linear(str.lower),
    "map": lambda m, f, s: [call(f, item) for item in items_of(m, s)],
    "max": _extreme(largest=True),
    "min": _extreme(largest=False),
    "ord": _linear(ord),
    "pop": lambda m, s, i=-1: _DO["pop"](m, s, i),
    "pow": _DO["Pow"],
    "print": _print,
    "range": _range,
    "reversed": lambda m, s: items_of(m, s)[::-1],
    "round": _round,
    "set": _DO["distinct"],
    "sorted": _sorted,
    "sum": _sum,
    "trunc": _linear(math.trunc),
    "upper": _linear(str.upper),
}

# Python's `reversed` gives no sequence at all, so a writer may mean a list or the operand's kind.
READINGS = (
    Vocabulary(OPERATORS, FUNCTIONS, untrusted=True),
    Vocabulary(
        OPERATORS,
        FUNCTIONS | {"reversed": lambda m, s: _DO["Slice"](m, s, None, None, -1)},
        untrusted=True,
    ),
)
