"""Turns a formula, such as `s[i - k]`, into the metered operation that a program calls.

Formulas come from the slots and the catalog only, never from a program or a file. Each operator
and function in one becomes a call of a primitive, so a new variant is metered without any work.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from alienbench.core.wording import clipped, counted
from alienbench.worlds.aliencode.language.errors import RefusalError
from alienbench.worlds.aliencode.language.machine import Machine, kind_of
from alienbench.worlds.aliencode.language.primitives import FUNCTIONS, SYNTAX
from alienbench.worlds.aliencode.language.slots import ARGS, BOUNDS, ITEMS, SLOTS
from alienbench.worlds.aliencode.language.values import size

Behaviour = Callable[..., Any]  # takes the machine, then the arguments

OPERAND_FAULTS = (TypeError, ValueError, IndexError, ArithmeticError)

_DEFINITION = """
def define(k):
    def behaviour(m, {signature}):
        {gather}
        {pay}
        try:
            return {body}
        except OPERAND_FAULTS as fault:
            raise refusal({name!r}, fault, {given}) from None
    return behaviour
"""
_GATHER = {
    ARGS: "args = list(given)",
    ITEMS: "items = given[0] if len(given) == 1 else list(given)",
    BOUNDS: "start, stop = given if len(given) == 2 else (0, *given)",
}


def behaviour(slot_id: str, formula: str, k: int | str | None = None) -> Behaviour:
    return _definition(slot_id, formula)(k)


def evaluate(slot_id: str, formula: str, k: int | str | None, *arguments: Any) -> Any:
    return behaviour(slot_id, formula, k)(Machine(), *arguments)


@cache
def _definition(slot_id: str, formula: str) -> Callable[[int | str | None], Behaviour]:
    operands = SLOTS[slot_id].operands
    metering = _Metering()
    body = ast.unparse(metering.visit(ast.parse(formula, mode="eval")))
    # The caller has paid for one primitive.
    extra = metering.primitives - 1
    source = _DEFINITION.format(
        name=slot_id,
        signature="*given" if operands in _GATHER else operands,
        gather=_GATHER.get(operands, ""),
        pay=f"m.left -= {extra}" if extra > 0 else "",
        body=body,
        given="given" if operands in _GATHER else f"({operands},)",
    )
    namespace: dict[str, Any] = {f"do_{name}": do for name, do in (SYNTAX | FUNCTIONS).items()}
    namespace |= {"refusal": _refusal, "OPERAND_FAULTS": OPERAND_FAULTS}
    exec(source, namespace)
    define: Callable[[int | str | None], Behaviour] = namespace["define"]
    return define


class _Metering(ast.NodeTransformer):
    def __init__(self) -> None:
        self.primitives = 0

    def primitive(self, name: str, *operands: ast.expr | None) -> ast.Call:
        self.primitives += 1
        arguments = [self.visit(operand or ast.Constant(None)) for operand in operands]
        return ast.Call(ast.Name(f"do_{name}"), [ast.Name("m"), *arguments], [])

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return self.primitive(type(node.op).__name__, node.left, node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not) or isinstance(node.operand, ast.Constant):
            return self.generic_visit(node)
        return self.primitive(type(node.op).__name__, node.operand)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        (relation,), (right,) = node.ops, node.comparators
        return self.primitive(type(relation).__name__, node.left, right)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        part = node.slice
        if not isinstance(part, ast.Slice):
            return self.generic_visit(node)
        return self.primitive("Slice", node.value, part.lower, part.upper, part.step)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = ast.unparse(node.func)
        if name in FUNCTIONS:
            return self.primitive(name, *node.args)
        return self.primitive("Call", node.func, *node.args)

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        (loop,) = node.generators
        before = self.primitives
        node.elt = self.visit(node.elt)
        loop.ifs = [self.visit(test) for test in loop.ifs]
        cost_of_turn = 1 + self.primitives - before
        loop.iter = self.primitive("Each", loop.iter, ast.Constant(cost_of_turn))
        return node


def _refusal(name: str, fault: Exception, arguments: Sequence[Any]) -> RefusalError:
    """Only what the program gave is named: the fault itself would tell what was tried."""
    if isinstance(fault, TypeError):
        return RefusalError(f"{name} cannot take {_listed(arguments, _kind_with_contents)}")
    return RefusalError(f"{name} has no result for {_listed(arguments, _outline)}")


def _listed(values: Sequence[Any], describe: Callable[[Any], str]) -> str:
    words = [describe(value) for value in values[:4]]
    if len(values) > 4:
        words.append(f"{len(values) - 4} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "no arguments"


def _kind_with_contents(value: Any) -> str:
    kinds = list(dict.fromkeys(map(kind_of, value))) if isinstance(value, list | tuple) else []
    mixed = f" (holding {', '.join(kinds)})" if len(kinds) > 1 else ""
    return kind_of(value) + mixed


def _outline(value: Any) -> str:
    if isinstance(value, str | list | tuple):
        unit = "character" if isinstance(value, str) else "item"
        return f"{kind_of(value)} of {counted(len(value), unit)}"
    if isinstance(value, int | float):
        return "a very large integer" if size(value) else clipped(repr(value))
    return kind_of(value)
