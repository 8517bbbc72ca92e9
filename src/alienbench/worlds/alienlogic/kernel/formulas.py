"""Formulas and sequents, and how they are read. Nothing here recurses."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

from alienbench.core.errors import InputError

MAX_FORMULA_DEPTH = 100
MAX_FORMULA_LENGTH = 4_000

ATOM = "atom"
BINARY = ("AND", "OR", "IMPL")

_TOKEN = re.compile(r"\w+\s*\(|\w+|\S")
_OPENERS = {f"{op}(": op for op in ("NOT", *BINARY)} | {"IMP(": "IMPL", "IMPLIES(": "IMPL"}
_NO_PREMISES = ("", "-", "none", "(none)", "∅")
_SYNTAX = "write atoms, BOT, NOT(a), AND(a, b), OR(a, b) and IMPL(a, b)"


class Formula(str):
    """An immutable formula. It is its canonical text, so comparing and hashing never recurse.

    Only `atom` and `compound` make one, so its parts always agree with its text.
    A negation has only `left`. An atom and BOT have no parts.
    """

    __slots__ = ("left", "op", "right")
    op: str
    left: "Formula"
    right: "Formula"

    def __new__(cls, *_: object) -> Self:
        raise TypeError("make a formula with atom, compound or FormulaReader")

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("a formula cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return (compound, (self.op, *self.parts)) if self.parts else (atom, (str(self),))

    @property
    def parts(self) -> tuple["Formula", ...]:
        if self.op in BINARY:
            return self.left, self.right
        return (self.left,) if self.op == "NOT" else ()


_spelled = str.__new__
_set_op, _set_left, _set_right = (vars(Formula)[name].__set__ for name in ("op", "left", "right"))


def atom(name: str) -> Formula:
    formula = _spelled(Formula, name)
    _set_op(formula, "BOT" if name == "BOT" else ATOM)
    return formula


def compound(op: str, *parts: Formula) -> Formula:
    formula = _spelled(Formula, f"{op}({', '.join(parts)})")
    _set_op(formula, op)
    _set_left(formula, parts[0])
    if op != "NOT":
        _set_right(formula, parts[1])
    return formula


def negation(formula: Formula) -> Formula:
    return compound("NOT", formula)


BOT = atom("BOT")


def is_excluded_middle(formula: Formula) -> bool:
    return formula.op == "OR" and formula.right.op == "NOT" and formula.right.left == formula.left


def subformulas(formulas: Iterable[Formula]) -> list[Formula]:
    """Return each subformula once, after its parts."""
    found: dict[Formula, None] = {}
    pending = list(formulas)[::-1]
    while pending:
        formula = pending[-1]
        op = formula.op
        if op != ATOM and op != "BOT" and formula.left not in found:
            pending.append(formula.left)
        elif op in BINARY and formula.right not in found:
            pending.append(formula.right)
        else:
            found[pending.pop()] = None
    return list(found)


class Sequent(NamedTuple):
    premises: tuple[Formula, ...]
    goal: Formula

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (*self.premises, self.goal)

    @lru_cache(maxsize=16)  # noqa: B019 (the builder asks about a few sequents many times over)
    def subformulas(self) -> tuple[Formula, ...]:
        return tuple(subformulas(self.formulas))


def is_among(theorem: Sequent, others: Iterable[Sequent]) -> bool:
    """Return whether `theorem` is one of `others`, ignoring the order of premises."""
    return any(
        theorem.goal == other.goal and set(theorem.premises) == set(other.premises)
        for other in others
    )


def quoted(text: str) -> str:
    """Return an agent's text, shortened and quoted for an error message."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


class FormulaReader:
    """Reads the formulas of one text. Equal formulas become one object, and are read once."""

    def __init__(self) -> None:
        self._seen: dict[str, Formula] = {}

    def one(self, text: str) -> Formula:
        if known := self._seen.get(text.strip()):
            return known
        formulas = self._read(text)
        if len(formulas) != 1:
            raise InputError(f"{quoted(text)} is not one formula")
        return formulas[0]

    def premises(self, text: str) -> tuple[Formula, ...]:
        return () if text.strip().lower() in _NO_PREMISES else tuple(self._read(text))

    def _read(self, text: str) -> list[Formula]:
        """Parse a comma-separated list of formulas."""
        seen = self._seen
        unclosed: list[tuple[str, list[Formula]]] = []
        parts: list[Formula] = []
        complete = False  # whether a whole formula has just ended
        for token in _TOKEN.findall(text):
            if complete:
                if token == ",":
                    complete = False
                    continue
                if token != ")" or not unclosed:
                    raise _unreadable(text, f"{quoted(token)} is out of place")
                op, outer = unclosed.pop()
                if len(parts) != (1 if op == "NOT" else 2):
                    raise _unreadable(text, f"{op} has the wrong number of parts")
                formula, parts = _short(compound(op, *parts)), outer
                parts.append(seen.setdefault(formula, formula))
            elif token[-1] == "(":
                opener = _OPENERS.get(token) or _OPENERS.get(token[:-1].rstrip().upper() + "(")
                if opener is None:
                    raise _unreadable(text, f"{quoted(token)} does not open a formula")
                if len(unclosed) == MAX_FORMULA_DEPTH:
                    raise InputError(f"a formula nests at most {MAX_FORMULA_DEPTH} deep")
                unclosed.append((opener, parts))
                parts = []
            else:
                parts.append(seen.get(token) or seen.setdefault(token, _leaf(token, text)))
                complete = True
        if unclosed or not complete:
            raise _unreadable(text, "it is incomplete")
        return parts


def read_sequent(premises: Iterable[str], goal: str) -> Sequent:
    reader = FormulaReader()
    return Sequent(tuple(map(reader.one, premises)), reader.one(goal))


def parse_sequent(text: str) -> Sequent:
    """Read `premises |- goal`."""
    sides = re.split(r"\|-|⊢", text)
    if len(sides) != 2:
        raise InputError(f"{quoted(text)} is not a sequent: write it as 'IMPL(p, q), p |- q'")
    reader = FormulaReader()
    return Sequent(reader.premises(sides[0]), reader.one(sides[1]))


def _leaf(token: str, text: str) -> Formula:
    name = token.upper()
    if name in ("BOT", "⊥"):
        return BOT
    if not token.isidentifier() or name == "NOT" or name in BINARY:
        raise _unreadable(text, f"{quoted(token)} is out of place")
    return _short(atom(token))


def _short(formula: Formula) -> Formula:
    if len(formula) > MAX_FORMULA_LENGTH:
        raise InputError(f"a formula has at most {MAX_FORMULA_LENGTH:,} characters")
    return formula


def _unreadable(text: str, cause: str) -> InputError:
    return InputError(f"cannot read {quoted(text)}: {cause}; {_SYNTAX}")
