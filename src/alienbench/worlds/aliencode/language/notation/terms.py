"""Expression trees, and how tightly their operators bind."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

# As in Python, from the loosest.
CONDITIONAL, OR, AND, NOT, RELATION, SIGN, ATOM = 0, 1, 2, 3, 4, 11, 13
# Operators carry the names that `primitives.SYNTAX` gives them.
BINARY = {
    "or": (OR, "or"),
    "and": (AND, "and"),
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
SIGNS = {"-": "USub", "+": "UAdd", "~": "Invert"}
RELATIONS = {"==": "Eq", "!=": "NotEq", "<": "Lt", "<=": "LtE", ">": "Gt", ">=": "GtE", "in": "In"}
_OPPOSITE = {"Add": "Sub", "Sub": "Add"}


@dataclass(frozen=True)
class Term:
    """A node. `label` is what is not a term: a constant's value, a name, or several names."""

    kind: str
    parts: tuple["Term", ...] = ()
    label: Any = None

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def uses(self, name: str) -> bool:
        return any(term.kind == "name" and term.label == name for term in self.walk())

    def with_names(self, meanings: Mapping[str, "Term"]) -> "Term":
        """Put terms in the place of names. `n + -3` becomes `n - 3`."""
        if self.kind == "name":
            return meanings.get(self.label, self)
        parts = tuple(part.with_names(meanings) for part in self.parts)
        if self.kind == "operator" and self.label in _OPPOSITE and parts[1].is_negative:
            return Term(self.kind, (parts[0], constant(-parts[1].label)), _OPPOSITE[self.label])
        return Term(self.kind, parts, self.label)

    @property
    def is_number(self) -> bool:
        return self.kind == "constant" and type(self.label) in (int, float)

    @property
    def is_negative(self) -> bool:
        return self.is_number and self.label < 0


def constant(value: object) -> Term:
    return Term("constant", label=value)
