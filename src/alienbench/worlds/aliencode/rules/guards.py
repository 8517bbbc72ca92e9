"""Guards: the tests on the operands, or on the place, that select a case of a rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from alienbench.worlds.aliencode.language.behaviours import OPERAND_FAULTS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.notation.evaluation import Code, compile_term
from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.notation.terms import Term
from alienbench.worlds.aliencode.language.slots import Place


@dataclass(frozen=True, eq=False)
class CaseGuard:
    name: str
    term: Term
    words: str
    test: str = ""  # the same in AlienCode, which has no test of a type or a place
    edges: tuple[int, ...] = ()  # values on both sides of its bound

    @cached_property
    def is_of_place(self) -> bool:
        return self.term.kind == "name" and self.term.label in Place._fields

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset(term.label for term in self.term.walk() if term.kind == "name")

    def holds(self, operands: dict[str, Any], place: Place) -> bool:
        if self.is_of_place:
            return bool(getattr(place, self.term.label))
        try:
            return bool(self._code(Machine(), operands))
        except OPERAND_FAULTS:
            return False

    @cached_property
    def _code(self) -> Code:
        return compile_term(self.term, ())[0]


def _guard(
    name: str, text: str, words: str, test: str = "", edges: tuple[int, ...] = ()
) -> CaseGuard:
    return CaseGuard(name, formula(text), words, test, edges)


def _of_number(n: str, *wanted: str | int, among_others: bool = False) -> list[CaseGuard]:
    """Return the guards on the number `n` that are `wanted`: by name, or "above" an integer."""
    known = {
        "odd": (f"{n} % 2", "odd", f"RESIDUE({n}, 2)"),
        "even": (f"{n} % 2 == 0", "even", f"NEGATE(RESIDUE({n}, 2))"),
        "negative": (f"{n} < 0", "negative", f"UNDER({n}, 0)"),
        "positive": (f"{n} > 0", "positive", f"OVER({n}, 0)"),
    }
    guards = []
    edges: tuple[int, ...]
    for each in wanted:
        if isinstance(each, int):
            name, edges = f"above_{each}", (each - 1, each, each + 1, each + 2)
            text, words, test = f"{n} > {each}", f"above {each}", f"OVER({n}, {each})"
        else:
            name, edges, (text, words, test) = each, (), known[each]
        if among_others:
            text, words = f"type({n}) == int and {text}", f"an integer that is {words}"
        guards.append(_guard(f"{n}_{name}", text, f"{n} is {words}", test, edges))
    return guards


def _of_length(s: str, length: str = "") -> list[CaseGuard]:
    length, gauge = length or f"the length of {s}", f"GAUGE({s})"
    return [
        _guard("odd_length", f"len({s}) % 2", f"{length} is odd", f"RESIDUE({gauge}, 2)"),
        _guard(
            "even_length", f"len({s}) % 2 == 0", f"{length} is even", f"NEGATE(RESIDUE({gauge}, 2))"
        ),
        _guard("long", f"len({s}) > 3", f"{length} is above 3", f"OVER({gauge}, 3)"),
    ]


def _of_type(operand: str, name: str) -> CaseGuard:
    noun = {"int": "an integer", "list": "a list", "str": "a string"}[name]
    return _guard(name, f"type({operand}) == {name}", f"{operand} is {noun}")


_IN_LOOP = _guard("in_loop", "in_loop", "it is written in the block of a loop")
_PLACES = [_guard("in_function", "in_function", "it is written inside a function"), _IN_LOOP]
_ARITHMETIC = [
    *_of_number("a", "odd", "even", "negative", 5, 10),
    *_of_number("b", "odd", 5),
    _guard("larger", "a > b", "a is greater than b", "OVER(a, b)"),
    _guard("smaller", "a < b", "a is less than b", "UNDER(a, b)"),
    *_PLACES,
]
_COMPARISON = [
    *_of_number("a", "odd", "even", "negative", 5, 10, among_others=True),
    *_of_number("b", "odd", among_others=True),
    _of_type("a", "str"),
    *_PLACES,
]
_LIST = [*_of_length("s"), *_PLACES]
_SEQUENCE = [*_LIST, _of_type("s", "str")]
_POSITION = _of_number("i", "odd", "negative", "positive")
_ARGUMENTS = [*_of_length("args", "the number of arguments"), *_PLACES]
_ITEMS = [
    *_of_length("items", "the number of items"),
    _guard("many", "len(items) > 2", "there are more than 2 items", "OVER(GAUGE(items), 2)"),
    _guard("two", "len(items) == 2", "there are 2 items", "AKIN(GAUGE(items), 2)"),
    *_PLACES,
]
_INTEGER = [*_of_number("n", "odd", "even", "negative", "positive", 5, 10), _IN_LOOP]

GUARDS: dict[str, Sequence[CaseGuard]] = {
    "integer": _INTEGER,
    "function_integer": _INTEGER,
    "float": [
        _guard("large", "abs(x) > 1", "it is further than 1 from 0"),
        *_of_number("x", "negative"),
        *_PLACES,
    ],
    "string": _LIST,
    "assignment": [*_of_length("args", "the number of values"), *_PLACES],
    "SWEEP": [*_of_length("s"), _of_type("s", "str")],
    "DELIVER": [_of_type("v", name) for name in ("int", "list", "str")],
    **dict.fromkeys(
        ("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE"), _ARITHMETIC
    ),
    **dict.fromkeys(("AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH"), _COMPARISON),
    **dict.fromkeys(("boolean", "BOND", "RIFT", "NEGATE"), _PLACES),
    **dict.fromkeys(("STRAND", "KNOT", "FUSE", "EMIT"), _ARGUMENTS),
    "PLUCK": [*_SEQUENCE, *_POSITION],
    "CARVE": [*_SEQUENCE, *_of_number("lo", "odd"), *_of_number("hi", "odd")],
    "IMPRINT": [*_LIST, *_POSITION],
    **dict.fromkeys(("ANNEX", "EXPEL", "SOME_OF", "EVERY_OF", "STRAIN"), _LIST),
    **dict.fromkeys(("GAUGE", "ORDER", "GATHER", "INDEX"), _SEQUENCE),
    **dict.fromkeys(("NADIR", "APEX"), _ITEMS),
    "EXTENT": [*_of_number("start", "odd"), *_of_number("stop", "odd", 5), *_PLACES],
    "PAIR": [*_of_length("a"), _of_type("a", "str"), *_PLACES],
}


def guard_named(slot: str, name: str) -> CaseGuard | None:
    return next((guard for guard in GUARDS[slot] if guard.name == name), None)
