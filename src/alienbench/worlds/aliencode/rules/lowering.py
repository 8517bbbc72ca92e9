"""Lowering: rewriting a function for the manual so that it does the same in a dialect.

A literal becomes the literal that the world reads as the one meant. An altered operation becomes
a call of a helper function that holds its inverse, so arguments are still evaluated once.
BOND and RIFT are rewritten in place, because a function call would not be lazy.

An inverse holds for everyday operands, not for all. So the caller must test the result.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import (
    BOUNDS,
    ITEMS,
    LAZY,
    SLOTS,
    TOP,
    Place,
    literal_slot,
)
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.identities import EXTRA_MEANINGS
from alienbench.worlds.aliencode.rules.inverses import (
    IN_A_HELPER,
    MEANINGS,
    body_of,
    expression_of,
    is_raw,
    slot_of,
)
from alienbench.worlds.aliencode.rules.routes import Route, Routes
from alienbench.worlds.aliencode.rules.spelling import padded
from alienbench.worlds.aliencode.rules.writing import WRITTEN, writing_for


class InexpressibleError(Exception):
    """The program needs a meaning that the dialect cannot express."""


class Lowering:
    """Lowers functions for one dialect, through the slots in `usable` alone."""

    def __init__(self, dialect: Dialect, usable: Collection[str] = SLOTS) -> None:
        self.dialect = dialect
        self._usable = usable
        self._routes: dict[type, Routes] = {}

    def routes(self, sequences: type) -> Routes:
        if sequences not in self._routes:
            self._routes[sequences] = Routes(self.dialect, self._usable, sequences)
        return self._routes[sequences]

    def __call__(
        self, program: ast.Block, function: str, result: type, sequences: type
    ) -> ast.Block:
        """Rewrite a program whose `function` delivers a `result`, mostly from `sequences`."""
        rewriter = _Rewriter(self.dialect, self.routes(sequences))
        body: list[ast.Statement] = []
        for statement in program:
            is_main = isinstance(statement, ast.Craft) and statement.name == function
            body += rewriter.statement(statement, _Scope(delivers=delivery(result) * is_main))
        return [*rewriter.helpers.values(), *body]


def delivery(result: type) -> str:
    """Return the meaning of delivering this type to the top level, or "" if no rule alters it."""
    meaning = f"DELIVER_{result.__name__}"
    return meaning if meaning in MEANINGS else ""


@dataclass(frozen=True)
class _Scope:
    place: Place = TOP
    route: Route | None = None  # inside an inverse or an identity
    operands: Mapping[str, ast.Expression] = field(default_factory=dict)  # already lowered
    delivers: str = ""  # in the function that the grader calls: the meaning of its DELIVER


class _Rewriter:
    def __init__(self, dialect: Dialect, routes: Routes) -> None:
        self.dialect = dialect
        self.routes = routes
        self.helpers: dict[str, ast.Craft] = {}
        self.loops = 0

    def route(self, meaning: str, place: Place) -> Route | None:
        rule = self.dialect.in_force(slot_of(meaning))
        if rule and all(case.effect.is_manual for case in rule.cases_at(place)):
            return None
        if meaning not in self.routes:
            raise InexpressibleError(meaning)
        return self.routes[meaning]

    def block(self, statements: ast.Block, scope: _Scope) -> list[ast.Statement]:
        return [line for statement in statements for line in self.statement(statement, scope)]

    def statement(self, node: ast.Statement, scope: _Scope) -> ast.Block:
        looping = replace(scope, place=scope.place._replace(in_loop=True))
        match node:
            case ast.Assign(targets, values):
                if len(targets) > 1:
                    targets = self.dialect.behaviour("assignment", scope.place)(Machine(), *targets)
                return [ast.Assign(targets, [self.expression(value, scope) for value in values])]
            case ast.Upon(branches):
                return [ast.Upon([self.branch(branch, scope) for branch in branches])]
            case ast.Sweep():
                return self.sweep(node, scope, self.block(node.body, looping))
            case ast.While(condition, body):
                return [ast.While(self.expression(condition, scope), self.block(body, looping))]
            case ast.Craft(name, names, body):
                delivers = "" if scope.place.in_function else scope.delivers
                inside = replace(scope, place=IN_A_HELPER, delivers=delivers)
                return [ast.Craft(name, names, self.block(body, inside))]
            case ast.Deliver(value) if value:
                result = self.expression(value, scope)
                if scope.delivers and (route := self.route(scope.delivers, TOP)):
                    result = self.helper(route, [result])
                return [ast.Deliver(result)]
            case ast.Operation() | ast.Call():
                call = self.expression(node, scope)
                assert isinstance(call, ast.Operation | ast.Call)
                return [call]
        return [node]

    def branch(self, branch: ast.Branch, scope: _Scope) -> ast.Branch:
        condition = branch.condition and self.expression(branch.condition, scope)
        return ast.Branch(condition, self.block(branch.body, scope))

    def sweep(self, node: ast.Sweep, scope: _Scope, body: ast.Block) -> ast.Block:
        if scope.route and scope.route.through == "SWEEP":
            assert is_raw(node.sequence) and isinstance(node.sequence, ast.Call)
            return [ast.Sweep(node.targets, node.sequence.arguments[0], body)]
        sequence = self.expression(node.sequence, scope)
        route = self.route("SWEEP", scope.place)
        if route is None or route.through:
            swept = self.helper(route, [sequence]) if route else sequence
            return [ast.Sweep(node.targets, swept, body)]
        self.loops += 1
        names = {"s": f"_s{self.loops}", "i": f"_i{self.loops}"}

        def renamed(part: Any) -> Any:
            if isinstance(part, ast.Assign) and part.targets[0].name == "item":
                return ast.Assign(node.targets, part.values)
            return ast.Name(names.get(part.name, part.name)) if isinstance(part, ast.Name) else part

        start, loop = self.block(ast.rewritten(route.body, renamed), replace(scope, operands={}))
        assert isinstance(loop, ast.While)
        holding = ast.Assign([ast.Name(names["s"])], [sequence])
        return [holding, start, ast.While(loop.condition, [*loop.body[:-1], *body])]

    def expression(self, node: ast.Expression, scope: _Scope) -> ast.Expression:
        if isinstance(node, ast.Literal):
            return self.literal(node.value, scope)
        if isinstance(node, ast.Name):
            return scope.operands.get(node.name, node)
        arguments = [self.expression(argument, scope) for argument in node.arguments]
        if isinstance(node, ast.Operation):
            return self.operation(node.name, arguments, scope)
        match node.function:
            case ast.Name("raw") if scope.route and scope.route.through:
                return ast.Operation(scope.route.through, arguments)
            case ast.Name(name) if scope.route and name in EXTRA_MEANINGS:
                return self.meaning(name, arguments, scope)
        return ast.Call(self.expression(node.function, scope), arguments)

    def literal(self, value: ast.Scalar, scope: _Scope) -> ast.Expression:
        return self.written(literal_slot(value, scope.place.in_function), value, scope)

    def written(self, slot: str, wanted: Any, scope: _Scope) -> ast.Expression:
        self.route(slot, scope.place)
        if not (writing := writing_for(self.dialect.in_force(slot), wanted, scope.place)):
            raise InexpressibleError(slot)
        node: ast.Expression = ast.Literal(writing.value)
        if isinstance(wanted, list):
            node = ast.Operation(slot, padded(writing.value))
        if writing.fixup == "r":
            return node
        return self.in_place(
            Route(slot, body_of(writing.fixup), slot, frozenset(), 0), {"r": node}, scope
        )

    def operation(
        self, name: str, arguments: list[ast.Expression], scope: _Scope
    ) -> ast.Expression:
        if name in WRITTEN:
            return self.written(name, arguments, scope)
        is_pairwise = SLOTS[name].operands == ITEMS and len(arguments) > 1
        meaning = f"{name}_OF_TWO" if is_pairwise else name
        if self.route(meaning, scope.place) is None:
            return ast.Operation(name, arguments)
        if is_pairwise:
            return reduce(lambda a, b: self.meaning(meaning, [a, b], scope), arguments)
        if SLOTS[name].operands == BOUNDS and len(arguments) == 1:
            arguments = [self.literal(0, scope), *arguments]
        return self.meaning(name, arguments, scope)

    def meaning(
        self, name: str, arguments: Sequence[ast.Expression], scope: _Scope
    ) -> ast.Expression:
        route = self.route(name, scope.place)
        assert route
        if name in LAZY:
            return self.in_place(route, dict(zip(SLOTS[name].names, arguments, strict=True)), scope)
        return self.helper(route, arguments)

    def in_place(
        self, route: Route, operands: Mapping[str, ast.Expression], scope: _Scope
    ) -> ast.Expression:
        if (expression := expression_of(route.body)) is None:
            raise InexpressibleError(route.meaning)
        return self.expression(expression, _Scope(scope.place, route, operands))

    def helper(self, route: Route, arguments: Sequence[ast.Expression]) -> ast.Call:
        slot = slot_of(route.meaning)
        name = f"_{route.meaning.replace(slot, self.dialect.lexicon.name(slot))}".lower()
        if name not in self.helpers:
            operands = [ast.Name(operand) for operand in MEANINGS[route.meaning].split(", ")]
            body = self.block(route.body, _Scope(IN_A_HELPER, route))
            self.helpers[name] = ast.Craft(name, operands, body)
        return ast.Call(ast.Name(name), arguments)
