"""Lowering: rewriting a program for the manual so that it does the same in a dialect.

A literal becomes the literal that the world reads as the one meant. An altered operation becomes
a call of a helper function that holds its antidote, so arguments are still worked out once.
BOND and RIFT are rewritten in place, because a function call would not be lazy.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from alienbench.worlds.aliencode.catalog.identities import EXTRA_MEANINGS
from alienbench.worlds.aliencode.dialect import Alteration, Dialect
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.formulas import evaluate
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.slots import BOUNDS, ITEMS, LAZY, SLOTS, literal_slot
from alienbench.worlds.aliencode.routes import MEANINGS, Route, body_of, find_routes, slot_of


class InexpressibleError(Exception):
    """The program needs a meaning that the dialect cannot express."""


class Lowering:
    """Lowers programs for one dialect, through the slots in `usable` alone."""

    def __init__(self, dialect: Dialect, usable: Collection[str] = SLOTS) -> None:
        self._routes = find_routes(dialect, usable)
        self._lexicon = dialect.lexicon

    def __call__(self, program: ast.Block) -> ast.Block:
        rewriter = _Rewriter(self._routes, self._lexicon)
        body = rewriter.block(program, _Scope())
        return [*rewriter.helpers.values(), *body]


@dataclass(frozen=True)
class _Scope:
    in_function: bool = False
    through: Alteration | None = None  # inside an antidote: what `raw` and `k` are
    in_antidote: bool = False
    operands: Mapping[str, ast.Expression] = field(default_factory=dict)  # already lowered


class _Rewriter:
    def __init__(self, routes: Mapping[str, Route | None], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.routes = routes
        self.helpers: dict[str, ast.Craft] = {}

    def route(self, meaning: str) -> Route | None:
        if meaning not in self.routes:
            raise InexpressibleError(meaning)
        return self.routes[meaning]

    def block(self, statements: ast.Block, scope: _Scope) -> ast.Block:
        return [self.statement(statement, scope) for statement in statements]

    def statement(self, node: ast.Statement, scope: _Scope) -> ast.Statement:
        match node:
            case ast.Assign(targets, values):
                if len(targets) > 1 and (route := self.route("assignment")):
                    targets = evaluate("assignment", route.antidote.write, None, *targets)
                return ast.Assign(targets, [self.expression(value, scope) for value in values])
            case ast.Upon(branches):
                return ast.Upon([self.branch(branch, scope) for branch in branches])
            case ast.Sweep(targets, sequence, body):
                return ast.Sweep(targets, self.expression(sequence, scope), self.block(body, scope))
            case ast.While(condition, body):
                return ast.While(self.expression(condition, scope), self.block(body, scope))
            case ast.Craft(name, names, body):
                return ast.Craft(name, names, self.block(body, replace(scope, in_function=True)))
            case ast.Deliver(value) if value:
                return ast.Deliver(self.expression(value, scope))
            case ast.Operation() | ast.Call():
                call = self.expression(node, scope)
                assert isinstance(call, ast.Operation | ast.Call)
                return call
        return node

    def branch(self, branch: ast.Branch, scope: _Scope) -> ast.Branch:
        condition = branch.condition and self.expression(branch.condition, scope)
        return ast.Branch(condition, self.block(branch.body, scope))

    def expression(self, node: ast.Expression, scope: _Scope) -> ast.Expression:
        if isinstance(node, ast.Literal):
            return self.literal(node.value, scope)
        if isinstance(node, ast.Name):
            if node.name == "k" and scope.through and scope.through.k is not None:
                return self.literal(scope.through.k, scope)
            return scope.operands.get(node.name, node)
        arguments = [self.expression(argument, scope) for argument in node.arguments]
        if isinstance(node, ast.Operation):
            return self.operation(node.name, arguments, scope)
        match node.function:
            case ast.Name("raw") if scope.through:
                return ast.Operation(scope.through.slot, arguments)
            case ast.Name(name) if scope.in_antidote and name in EXTRA_MEANINGS:
                return self.meaning(name, arguments, scope)
        return ast.Call(self.expression(node.function, scope), arguments)

    def literal(self, value: ast.Scalar, scope: _Scope) -> ast.Expression:
        slot = literal_slot(value, scope.in_function)
        route = self.route(slot)
        if route is None or route.through is None:
            return ast.Literal(value)
        written = evaluate(slot, route.antidote.write, route.through.k, value)
        return self.mended(slot, route, ast.Literal(written))

    def operation(
        self, name: str, arguments: list[ast.Expression], scope: _Scope
    ) -> ast.Expression:
        if name == "EMIT" and len(arguments) < 2:
            return ast.Operation(name, arguments)
        if name == "EMIT" and name not in self.routes:
            spaced = [
                part for argument in arguments for part in (self.literal(" ", scope), argument)
            ]
            return ast.Operation(name, [self.meaning("FUSE", spaced[1:], scope)])
        if self.route(name) is None:
            return ast.Operation(name, arguments)
        if SLOTS[name].operands == BOUNDS and len(arguments) == 1:
            arguments = [self.literal(0, scope), *arguments]
        if SLOTS[name].operands == ITEMS and len(arguments) > 1:
            return reduce(lambda a, b: self.meaning(f"{name}_OF_TWO", [a, b], scope), arguments)
        return self.meaning(name, arguments, scope)

    def meaning(
        self, name: str, arguments: Sequence[ast.Expression], scope: _Scope
    ) -> ast.Expression:
        route = self.route(name)
        if route is None:
            return ast.Operation(name, arguments)
        if route.antidote.write:
            written = evaluate(name, route.antidote.write, None, *arguments)
            padded = [ast.Literal(item) if isinstance(item, int) else item for item in written]
            return self.mended(name, route, ast.Operation(name, padded))
        operands = MEANINGS[name].split(", ")
        if name not in LAZY:
            return self.helper(name, route, operands, arguments)
        (delivery,) = body_of(route.antidote.code)
        assert isinstance(delivery, ast.Deliver) and delivery.value
        given = dict(zip(operands, arguments, strict=True))
        return self.expression(
            delivery.value, _Scope(scope.in_function, route.through, True, given)
        )

    def mended(self, meaning: str, route: Route, result: ast.Expression) -> ast.Expression:
        return (
            result if route.antidote.code == "r" else self.helper(meaning, route, ["r"], [result])
        )

    def helper(
        self, meaning: str, route: Route, operands: list[str], arguments: Sequence[ast.Expression]
    ) -> ast.Call:
        slot = slot_of(meaning)
        name = f"_{meaning.replace(slot, self.lexicon.name(slot))}".lower()
        if name not in self.helpers:
            body = self.block(body_of(route.antidote.code), _Scope(True, route.through, True))
            self.helpers[name] = ast.Craft(name, [ast.Name(operand) for operand in operands], body)
        return ast.Call(ast.Name(name), arguments)
