"""A second, faster compilation for one world, for programs that run long.

Where an operation follows the manual and Python's own does the same in constant time, that is
written in its place. The code is speculative: it assumes that no integer grows large, and that the
program meets no error. If either fails, the run is dropped and the plain code decides, so output,
steps and messages are the same both ways. Answers are always graded with the plain code.
"""

import operator
from collections.abc import Sequence
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import Program, Writer
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.language.slots import literal_slot

# Adding a literal under _SMALL, once a step, cannot take an integer from _LARGE to a metered size.
_LARGE, _SMALL = 2**61, 2**20

# Python raises for all that AlienCode refuses here, and the cost does not depend on the operands.
_ALWAYS = {
    "FRACTURE": "({} / {})",
    "HALVE": "({} // {})",
    "RESIDUE": "(+{} % {})",  # the plus keeps a string from being formatted
    "BOND": "({} and {})",
    "RIFT": "({} or {})",
    "NEGATE": "(not {})",
    "PLUCK": "{}[{}]",
    "GAUGE": "len({})",
    "ANNEX": "append({}, {})",
    "IMPRINT": "setitem({}, {}, {})",
}
_COMPARISONS = {
    "AKIN": "==",
    "APART": "!=",
    "OVER": ">",
    "UNDER": "<",
    "ATOP": ">=",
    "BENEATH": "<=",
}
_EXTREMES = {"NADIR": "<=", "APEX": ">="}
_GROWING = {"SHATTER": "+", "WEAVE": "-", "PARE": "*"}


class SpeculationError(Exception):
    """An integer grew too large for the inlined code."""


def inlined(program: Program, semantics: Semantics) -> Program:
    return _InliningWriter(semantics).program(program.tree, _RUNTIME)


class _InliningWriter(Writer):
    def __init__(self, semantics: Semantics) -> None:
        super().__init__()
        self.semantics = semantics
        self.temporaries = 0

    def spread(self, value: str, count: int) -> str:
        return value

    def arranged(self, values: str, count: int) -> str:
        return super().arranged(values, count) if "assignment" in self.semantics else values

    def swept(self, sequence: ast.Expression) -> str:
        if "SWEEP" in self.semantics:
            return super().swept(sequence)
        return f"swept({self.expression(sequence)})"

    def delivered(self, call: str) -> str:
        return f"bounded({super().delivered(call)})" if "DELIVER" in self.semantics else call

    def literal(self, node: ast.Literal) -> str:
        _bounded(self.value_of(node))
        return super().literal(node)

    def operation(self, node: ast.Operation, arguments: Sequence[str]) -> str:
        name = node.name
        if name not in self.semantics:
            if name in _ALWAYS:
                return _ALWAYS[name].format(*arguments)
            if name in _COMPARISONS or name in _GROWING:
                return self.binary(node, arguments)
            if name in _EXTREMES and len(arguments) in (2, 3):
                return self.extreme(name, arguments)
        return f"bounded({super().operation(node, arguments)})"

    def binary(self, node: ast.Operation, arguments: Sequence[str]) -> str:
        sign = (_COMPARISONS | _GROWING)[node.name]
        if sign != "*" and any(map(self.is_small_literal, node.arguments)):
            return f"({arguments[0]} {sign} {arguments[1]})"
        (first, a), (second, b) = map(self.held, arguments)
        integers = f"type({first}) is type({second}) is int"
        plain = f"{self.use(node.name)}(m, {a}, {b})"
        if node.name in _COMPARISONS:
            return f"({a} {sign} {b} if {integers} else {plain})"
        fits = f"(t := {a} {sign} {b}).bit_length() < {_LARGE.bit_length()}"
        return f"(t if {integers} and {fits} else bounded({plain}))"

    def extreme(self, name: str, arguments: Sequence[str]) -> str:
        codes, names = zip(*map(self.held, arguments), strict=True)
        # Not "and", which would leave arguments unevaluated.
        integers = " & ".join(f"(type({code}) is int)" for code in codes)
        best = names[0]
        for other in names[1:]:
            best = f"(t if (t := {best}) {_EXTREMES[name]} {other} else {other})"
        paid = f"not m.spend({len(names)})"
        plain = f"{self.use(name)}(m, {', '.join(names)})"
        return f"({best} if {integers} and {paid} else bounded({plain}))"

    def held(self, code: str) -> tuple[str, str]:
        """Return code that computes and stores a value, and code that reads it again."""
        if code.isidentifier():
            return code, code
        self.temporaries += 1
        return f"t{self.temporaries} := {code}", f"t{self.temporaries}"

    def is_small_literal(self, node: ast.Expression) -> bool:
        value = self.value_of(node) if isinstance(node, ast.Literal) else None
        return isinstance(value, int | float) and abs(value) < _SMALL

    def value_of(self, node: ast.Literal) -> Any:
        slot = literal_slot(node.value, self.place.in_function)
        return self.semantics.behaviour(slot, self.place)(Machine(), node.value)


def _bounded(value: Any) -> Any:
    if type(value) is int and not -_LARGE < value < _LARGE:
        raise SpeculationError
    return value


_RUNTIME = {
    "append": list.append,
    "bounded": _bounded,
    "int": int,
    "len": len,
    "setitem": operator.setitem,
    "type": type,
}
