"""Reading the notation: recursive descent, with limits on length and nesting."""

import re
from collections.abc import Collection
from functools import cache

from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.lexer import number_value, string_value
from alienbench.worlds.aliencode.language.notation import terms
from alienbench.worlds.aliencode.language.notation.terms import Term, constant

MAX_TOKENS = 400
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
_SPELLINGS |= {"≠": "!=", "\u2212": "-", "\u00d7": "*", "÷": "/", "⊕": "^", "is": "=="}
_CONSTANTS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
_KEYWORDS = ("and", "or", "not", "if", "else", "for", "in", "lambda", "return")


class NotationError(Exception):
    """The text is not in the notation."""


_NONE = constant(None)


@cache
def formula(text: str) -> Term:
    """Read an expression that the package itself holds."""
    return _Reader(_tokens(text)).expression()


def read(text: str, known: Collection[str]) -> Term:
    """Parse untrusted text. A name that is neither `known` nor bound in it is a NotationError."""
    reader = _Reader(_tokens(text))
    steps = [reader.step()]
    while reader.accept(";") and reader.next:
        steps.append(reader.step())
    if reader.next or not reader.used <= reader.bound.union(known):
        raise NotationError
    return Term("steps", tuple(steps))


def _tokens(text: str) -> list[str]:
    tokens = [token for token in _TOKEN.findall(text.strip()) if not token.startswith("#")]
    if len(tokens) > MAX_TOKENS:
        raise NotationError
    return [t if t[0] in "'\"" else _SPELLINGS.get(t.lower(), t.lower()) for t in tokens]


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
        term = self.operation(terms.OR)
        if not self.accept("if"):
            return term
        test = self.operation(terms.OR)
        self.expect("else")
        return Term("if", (test, term, self.expression()))

    def operation(self, loosest: int) -> Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise NotationError
        if loosest <= terms.NOT and self.accept("not"):
            term = Term("operator", (self.operation(terms.NOT),), "Not")
        elif self.next in terms.SIGNS:
            sign = terms.SIGNS[self.take()]
            operand = self.operation(terms.SIGN)
            is_negative = sign == "USub" and operand.is_number
            term = constant(-operand.label) if is_negative else Term("operator", (operand,), sign)
        else:
            term = self.suffixed()
        while True:
            strength, name = terms.BINARY.get(self.next, (0, ""))
            if strength >= loosest:
                self.take()
                parts = (term, self.operation(terms.SIGN if name == "Pow" else strength + 1))
                term = Term("connective" if strength <= terms.AND else "operator", parts, name)
            elif loosest <= terms.RELATION and (self.next in terms.RELATIONS or self.next == "not"):
                term = self.comparison(term)
            else:
                self.depth -= 1
                return term

    def comparison(self, first: Term) -> Term:
        operands, relations = [first], []
        while self.next in terms.RELATIONS or self.next == "not":
            if self.accept("not"):
                self.expect("in")
                relations.append("NotIn")
            else:
                relation = terms.RELATIONS[self.take()]
                # `is` has been read as `==`.
                relations.append("NotEq" if relation == "Eq" and self.accept("not") else relation)
            operands.append(self.operation(terms.RELATION + 1))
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
            return constant(_CONSTANTS[self.take()])
        if self.next in ("math", "dict") and self.tokens[-2] == ".":
            del self.tokens[-2:]
        if self.next.isidentifier():
            return self.use(self.name())
        return constant(_literal(self.take()))

    def listed(self, closing: str, keep_comma: bool = False) -> list[Term]:
        """Parse items up to `closing`.

        With `keep_comma`, a last comma leaves `_NONE` behind, which tells `(x,)` from `(x)`.
        """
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
                tests.append(self.operation(terms.OR))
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
        return names, self.operation(terms.OR)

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
