"""Reading the notation of a rule report: a small part of Python's expressions.

The catalog's formulas are written in it too, but they are ours, and go through Python's parser.
An agent's text comes here instead. Operators carry the names that `primitives.SYNTAX` gives them.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.lexer import number_value, string_value

MAX_TOKENS = 200
MAX_NESTING = 30

_TOKEN = re.compile(
    r"""\s*+(
      [A-Za-z_]\w* | (?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    | "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+'
    | \#.* | \*\* | // | << | >> | && | \|\| | [<>=!+]= | \S
    )""",
    re.VERBOSE | re.ASCII,
)
_SPELLINGS = {"&&": "and", "||": "or", "!": "not", "xor": "^", "mod": "%", "≤": "<=", "≥": ">="}
_SPELLINGS |= {"≠": "!=", "\u2212": "-", "\u00d7": "*", "÷": "/", "⊕": "^"}
_CONSTANTS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_KEYWORDS = ("and", "or", "not", "if", "else", "for", "in", "lambda", "return")
_RELATIONS = {"==": "Eq", "!=": "NotEq", "<": "Lt", "<=": "LtE", ">": "Gt", ">=": "GtE", "in": "In"}

# How tightly each operator binds, as in Python.
_OR, _AND, _NOT, _RELATION, _SIGN = 1, 2, 3, 4, 11
_BINARY = {
    "or": (_OR, "or"),
    "and": (_AND, "and"),
    "|": (5, "BitOr"),
    "^": (6, "BitXor"),
    "&": (7, "BitAnd"),
    "<<": (8, "LShift"),
    ">>": (8, "RShift"),
    "+": (9, "Add"),
    "-": (9, "Sub"),
    "*": (10, "Mult"),
    "/": (10, "Div"),
    "//": (10, "FloorDiv"),
    "%": (10, "Mod"),
    "**": (12, "Pow"),
}
_SIGNS = {"-": "USub", "+": "UAdd", "~": "Invert"}


class NotationError(Exception):
    """The text is not in the notation."""


@dataclass(frozen=True)
class Term:
    """`label` is what is not a term: a constant's value, a name, or several names."""

    kind: str
    parts: tuple["Term", ...] = ()
    label: Any = None

    def uses(self, name: str) -> bool:
        is_it = self.kind == "name" and self.label == name
        return is_it or any(part.uses(name) for part in self.parts)


_NONE = Term("constant")


def read(text: str, known: Collection[str]) -> Term:
    """A name that is neither `known` nor set in the text makes it prose, and so an error."""
    tokens = [token for token in _TOKEN.findall(text.strip()) if not token.startswith("#")]
    if len(tokens) > MAX_TOKENS:
        raise NotationError
    reader = _Reader([t if t[0] in "'\"" else _SPELLINGS.get(t.lower(), t.lower()) for t in tokens])
    steps = [reader.step()]
    while reader.accept(";") and reader.next:
        steps.append(reader.step())
    if reader.next or not reader.used <= reader.bound.union(known):
        raise NotationError
    return Term("steps", tuple(steps))


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", "", *reversed(tokens)]
        self.used: set[str] = set()
        self.bound: set[str] = set()
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        if not self.next:
            raise NotationError
        return self.tokens.pop()

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise NotationError

    def step(self) -> Term:
        if self.accept("for"):
            names, sequence = self.loop()
            self.expect(":")
            return Term("each", (self.expression(), sequence), names)
        self.accept("return")
        term = self.expression()
        if self.accept("+="):
            return Term("call", (Term("name", label="extend"), term, self.expression()))
        if not self.accept("="):
            return term
        if term.kind == "name":
            self.bound.add(term.label)
            return Term("set", (self.expression(),), term.label)
        if term.kind != "item":
            raise NotationError
        return Term("call", (Term("name", label="put"), *term.parts, self.expression()))

    def expression(self) -> Term:
        if self.accept("lambda"):
            names = self.names()
            self.expect(":")
            return Term("lambda", (self.expression(),), names)
        term = self.operation(_OR)
        if not self.accept("if"):
            return term
        test = self.operation(_OR)
        self.expect("else")
        return Term("if", (test, term, self.expression()))

    def operation(self, loosest: int) -> Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise NotationError
        if loosest <= _NOT and self.accept("not"):
            term = Term("operator", (self.operation(_NOT),), "Not")
        elif self.next in _SIGNS:
            sign = _SIGNS[self.take()]
            term = Term("operator", (self.operation(_SIGN),), sign)
        else:
            term = self.suffixed()
        while True:
            strength, name = _BINARY.get(self.next, (0, ""))
            if strength >= loosest:
                self.take()
                parts = (term, self.operation(_SIGN if name == "Pow" else strength + 1))
                term = Term("connective" if strength <= _AND else "operator", parts, name)
            elif loosest <= _RELATION and (self.next in _RELATIONS or self.next == "not"):
                term = self.comparison(term)
            else:
                self.depth -= 1
                return term

    def comparison(self, first: Term) -> Term:
        operands, relations = [first], []
        while self.next in _RELATIONS or self.next == "not":
            if self.accept("not"):
                self.expect("in")
                relations.append("NotIn")
            else:
                relations.append(_RELATIONS[self.take()])
            operands.append(self.operation(_RELATION + 1))
        return Term("comparison", tuple(operands), tuple(relations))

    def suffixed(self) -> Term:
        term = self.atom()
        while True:
            if term.kind == "name" and self.accept("("):
                term = Term("call", (term, *self.listed(")")))
            elif self.accept("["):
                term = self.subscript(term)
            elif self.accept("."):
                method = self.name()
                self.expect("(")
                given = self.listed(")")
                operands = (*given, term) if method == "join" else (term, *given)
                term = Term("call", (self.use(method), *operands))
            else:
                return term

    def subscript(self, sequence: Term) -> Term:
        bounds = [_NONE if self.next == ":" else self.expression()]
        while len(bounds) < 3 and self.accept(":"):
            bounds.append(_NONE if self.next in (":", "]") else self.expression())
        self.expect("]")
        if len(bounds) == 1:
            return Term("item", (sequence, *bounds))
        return Term("operator", (sequence, *bounds, _NONE)[:4], "Slice")

    def atom(self) -> Term:
        if self.accept("["):
            items = self.listed("]")
            is_loop = len(items) == 1 and items[0].kind == "each"
            return Term("list", (Term("spread", (items[0],)),) if is_loop else tuple(items))
        if self.accept("("):
            items = self.listed(")", keep_comma=True)
            if len(items) == 1 and items[0].kind != "spread":
                return items[0]
            return Term("tuple", tuple(item for item in items if item is not _NONE))
        if self.next in _CONSTANTS:
            return Term("constant", label=_CONSTANTS[self.take()])
        if self.next in ("math", "dict") and self.tokens[-2] == ".":
            del self.tokens[-2:]
        if self.next.isidentifier():
            return self.use(self.name())
        return Term("constant", label=_literal(self.take()))

    def listed(self, closing: str, keep_comma: bool = False) -> list[Term]:
        """With `keep_comma`, a last comma leaves `_NONE` behind, which tells `(x,)` from `(x)`."""
        items: list[Term] = []
        while not self.accept(closing):
            items.append(self.listed_item())
            if self.next != closing:
                self.expect(",")
                if keep_comma and self.next == closing:
                    items.append(_NONE)
        return items

    def listed_item(self) -> Term:
        if self.accept("*"):
            return Term("spread", (self.expression(),))
        if self.tokens[-2] == "=":
            name = self.name()
            self.take()
            return Term("option", (self.expression(),), name)
        term = self.expression()
        loops = []
        while self.accept("for"):
            names, sequence = self.loop()
            tests = []
            while self.accept("if"):
                tests.append(self.operation(_OR))
            loops.append((names, sequence, tests))
        for position, (names, sequence, tests) in enumerate(reversed(loops)):
            item = Term("spread", (term,)) if position else term
            term = Term("each", (item, sequence, *tests), names)
        return term

    def loop(self) -> tuple[tuple[str, ...], Term]:
        bracketed = self.accept("(")
        names = self.names()
        if bracketed:
            self.expect(")")
        self.expect("in")
        return names, self.operation(_OR)

    def names(self) -> tuple[str, ...]:
        names = [self.name()]
        while self.accept(","):
            names.append(self.name())
        self.bound.update(names)
        return tuple(names)

    def name(self) -> str:
        if not self.next.isidentifier() or self.next in _KEYWORDS:
            raise NotationError
        return self.take()

    def use(self, name: str) -> Term:
        self.used.add(name)
        return Term("name", label=name)


def _literal(token: str) -> int | float | str:
    try:
        return string_value(token, 0) if token[0] in "'\"" and token[1:] else number_value(token, 0)
    except (ProgramError, ValueError):
        raise NotationError from None
