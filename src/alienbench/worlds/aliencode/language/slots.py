"""The slots: every place where a world can differ from the manual, and what the manual says.

A meaning is a formula in the `notation`, over the slot's operands.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.notation.terms import Term

# Operands that stand for a whole argument list.
ARGS = "args"  # the arguments, as a list
ITEMS = "items"  # the same, or the items of the only argument
BOUNDS = "start, stop"  # with one argument, start is 0


class Place(NamedTuple):
    """Where something is written in a program."""

    in_function: bool = False
    in_loop: bool = False  # in the block of a loop, within the innermost function


TOP = Place()
PLACES = (TOP, Place(True, False), Place(False, True), Place(True, True))


@dataclass(frozen=True)
class Slot:
    id: str
    operands: str
    manual: str
    shown_as: str = ""

    @cached_property
    def term(self) -> Term:
        return formula(self.manual)

    @cached_property
    def names(self) -> list[str]:
        return self.operands.split(", ")

    @property
    def arity(self) -> tuple[int, int | None]:
        """The fewest and the most arguments that a call may have."""
        variable = {ARGS: (0, None), ITEMS: (1, None), BOUNDS: (1, 2)}
        return variable.get(self.operands, (len(self.names), len(self.names)))

    @property
    def subject(self) -> str:
        return self.shown_as or f"{self.id}({self.operands})"


def _by_id(*slots: Slot) -> dict[str, Slot]:
    return {slot.id: slot for slot in slots}


LITERALS = _by_id(
    Slot("integer", "n", "n", "An integer literal n"),
    # Where this slot is not altered, `integer` holds inside functions too.
    Slot("function_integer", "n", "n", "An integer literal n inside a function body"),
    Slot("float", "x", "x", "A float literal x"),
    Slot("string", "s", "s", "A string literal s"),
    Slot("boolean", "b", "b", "A literal b that is YES or NO"),
)

STATEMENTS = _by_id(
    Slot("assignment", ARGS, "args", "SET with several names and the values args"),
    Slot("SWEEP", "s", "s", "SWEEP over the sequence s"),
    # Calls between functions are never altered, so an answer cannot test this rule as it runs.
    Slot("DELIVER", "v", "v", "DELIVER v, in a function that the top level or the grader calls,"),
)

OPERATIONS = _by_id(
    Slot("SHATTER", "a, b", "a + b"),
    Slot("WEAVE", "a, b", "a - b"),
    Slot("PARE", "a, b", "a * b"),
    Slot("FRACTURE", "a, b", "a / b"),
    Slot("COIL", "a, b", "a ** b"),
    Slot("RESIDUE", "a, b", "a % b"),
    Slot("HALVE", "a, b", "a // b"),
    Slot("AKIN", "a, b", "a == b"),
    Slot("APART", "a, b", "a != b"),
    Slot("OVER", "a, b", "a > b"),
    Slot("UNDER", "a, b", "a < b"),
    Slot("ATOP", "a, b", "a >= b"),
    Slot("BENEATH", "a, b", "a <= b"),
    Slot("BOND", "a, b", "a and b"),
    Slot("RIFT", "a, b", "a or b"),
    Slot("NEGATE", "a", "not a"),
    Slot("STRAND", ARGS, "args"),
    Slot("KNOT", ARGS, "tuple(args)"),
    Slot("PLUCK", "s, i", "s[i]"),
    Slot("CARVE", "s, lo, hi", "s[lo:hi]"),
    Slot("ANNEX", "s, v", "append(s, v)"),
    Slot("EXPEL", "s", "pop(s, -1)"),
    Slot("IMPRINT", "s, i, v", "put(s, i, v)"),
    Slot("GAUGE", "s", "len(s)"),
    Slot("NADIR", ITEMS, "min(items)"),
    Slot("APEX", ITEMS, "max(items)"),
    Slot("SOME_OF", "s", "any(s)"),
    Slot("EVERY_OF", "s", "all(s)"),
    Slot("ORDER", "s", "sorted(s)"),
    Slot("GATHER", "s", "list(s)"),
    Slot("FUSE", ARGS, "join(args, '')"),
    Slot("EXTENT", BOUNDS, "range(start, stop)"),
    Slot("INDEX", "s", "enumerate(s)"),
    Slot("PAIR", "a, b", "zip(a, b)"),
    Slot("STRAIN", "f, s", "[x for x in s if f(x)]"),
    Slot("EMIT", ARGS, "print(join(args, ' '))"),
)

# These work out their second argument only when the first has not settled the result.
LAZY = ("BOND", "RIFT")
# These change the list that they are given.
MUTATING = ("ANNEX", "EXPEL", "IMPRINT")

SLOTS = LITERALS | STATEMENTS | OPERATIONS


def literal_slot(value: object, in_function: bool) -> str:
    if type(value) is int:
        return "function_integer" if in_function else "integer"
    return {float: "float", str: "string", bool: "boolean"}[type(value)]
