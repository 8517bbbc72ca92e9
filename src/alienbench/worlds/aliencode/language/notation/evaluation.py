"""Turning a term into nested closures, which call metered primitives and nothing else.

The compiler also counts what one evaluation costs, so that the caller can pay once. A loop pays
for its body at each turn, and a `lambda` at each call.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from alienbench.worlds.aliencode.language import primitives
from alienbench.worlds.aliencode.language.machine import Function, Machine
from alienbench.worlds.aliencode.language.notation.terms import Term, constant

Scope = dict[str, Any]
Code = Callable[[Machine, Scope], Any]
Primitive = Callable[..., Any]

_MAX_LAMBDA_DEPTH = 20


@dataclass(frozen=True)
class Vocabulary:
    operators: Mapping[str, Primitive]
    functions: Mapping[str, Primitive]
    # For an agent's text: functions are values too, and every term costs a step.
    untrusted: bool = False


OF_RULES = Vocabulary(primitives.SYNTAX, primitives.FUNCTIONS)


def compile_term(
    term: Term, operands: Iterable[str], vocabulary: Vocabulary = OF_RULES
) -> tuple[Code, int]:
    """Return the code of a term, and the steps that one evaluation costs."""
    compiler = _Compiler(vocabulary, set(operands))
    return compiler.code(term), compiler.cost


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, bound: set[str]) -> None:
        self.vocabulary = vocabulary
        self.bound = bound
        self.cost = 0

    def code(self, term: Term) -> Code:
        self.cost += self.vocabulary.untrusted
        label, parts = term.label, term.parts
        match term.kind:
            case "constant":
                return lambda m, scope: label
            case "name":
                return self.name(label)
            case "operator" if label == "Not":
                operand = self.code(parts[0])
                return lambda m, scope: not operand(m, scope)
            case "operator":
                return self.applied(self.vocabulary.operators[label], parts)
            case "item":
                sequence, position = map(self.code, parts)
                return lambda m, scope: sequence(m, scope)[position(m, scope)]
            case "list":
                return self.listed(parts)
            case "tuple":
                items = self.listed(parts)
                return lambda m, scope: tuple(items(m, scope))
            case "connective":
                a, b = map(self.code, parts)
                if label == "or":
                    return lambda m, scope: a(m, scope) or b(m, scope)
                return lambda m, scope: a(m, scope) and b(m, scope)
            case "if":
                test, a, b = map(self.code, parts)
                return lambda m, scope: a(m, scope) if test(m, scope) else b(m, scope)
            case "comparison":
                return self.comparison(label, parts)
            case "call":
                return self.call(parts[0].label, parts[1:])
            case "each":
                return self.each(label, *parts)
            case "lambda":
                return self.function(label, parts[0])
            case "steps":
                return self.steps(parts)
        return _refuse  # a `*x` or `name=x` where no call or list takes it

    def name(self, name: str) -> Code:
        if self.is_function(name) and self.vocabulary.untrusted:
            do = self.vocabulary.functions[name]
            return lambda m, scope: Function(name, 1, partial(do, m))
        return lambda m, scope: scope[name]

    def is_function(self, name: str) -> bool:
        return name in self.vocabulary.functions and name not in self.bound

    def applied(self, do: Primitive, operands: Sequence[Term]) -> Code:
        self.cost += not self.vocabulary.untrusted
        match operands:
            # The usual shapes are spelt out, since every operation of a program comes this way.
            case [Term("name", (), x), Term("name", (), y)] if self.bound >= {x, y}:
                return lambda m, scope: do(m, scope[x], scope[y])
            case [Term("name", (), x)] if x in self.bound:
                return lambda m, scope: do(m, scope[x])
            case [first, second] if "spread" not in (first.kind, second.kind):
                a, b = self.code(first), self.code(second)
                return lambda m, scope: do(m, a(m, scope), b(m, scope))
        values = self.listed(operands)
        return lambda m, scope: do(m, *values(m, scope))

    def listed(self, items: Sequence[Term]) -> Code:
        if all(item.kind != "spread" for item in items):
            codes = [self.code(item) for item in items]
            return lambda m, scope: [code(m, scope) for code in codes]
        runs = [self.spread(i.parts[0]) if i.kind == "spread" else self.listed([i]) for i in items]
        if len(runs) == 1:
            return runs[0]
        return lambda m, scope: [value for run in runs for value in run(m, scope)]

    def spread(self, sequence: Term) -> Code:
        code = self.code(sequence)
        if sequence.kind == "each":
            return code
        return lambda m, scope: primitives.each(m, code(m, scope), 1)

    def comparison(self, relations: Sequence[str], operands: Sequence[Term]) -> Code:
        if any(each.kind == "call" and each.parts[0].label == "type" for each in operands):
            operands = [_with_types(each) for each in operands]
        tests = [self.vocabulary.operators[relation] for relation in relations]
        if len(tests) == 1:
            return self.applied(tests[0], operands)
        first, *others = map(self.code, operands)

        def chained(m: Machine, scope: Scope) -> bool:
            left = first(m, scope)
            for test, other in zip(tests, others, strict=True):
                if not test(m, left, left := other(m, scope)):
                    return False
            return True

        return chained

    def call(self, name: str, given: Sequence[Term]) -> Code:
        if not self.is_function(name):
            return self.applied(self.vocabulary.operators["Call"], [Term("name", (), name), *given])
        do = self.vocabulary.functions[name]
        arguments = [each for each in given if each.kind != "option"]
        if name == "isinstance":
            arguments[1:] = map(_with_types, arguments[1:])
        options = {each.label: self.code(each.parts[0]) for each in given if each.kind == "option"}
        if not options:
            return self.applied(do, arguments)
        values = self.listed(arguments)
        return lambda m, scope: do(
            m, *values(m, scope), **{key: code(m, scope) for key, code in options.items()}
        )

    def each(self, names: Sequence[str], item: Term, sequence: Term, *filters: Term) -> Code:
        items = self.code(sequence)
        self.bound.update(names)
        before = self.cost
        made, tests = self.listed([item]), [self.code(test) for test in filters]
        self.cost += 1
        cost_of_turn = self.cost - before

        def loop(m: Machine, scope: Scope) -> list[Any]:
            values: list[Any] = []
            for value in primitives.each(m, items(m, scope), cost_of_turn):
                inner = scope | dict(zip(names, value if len(names) > 1 else [value], strict=True))
                for test in tests:
                    if not test(m, inner):
                        break
                else:
                    values += made(m, inner)
            return values

        return loop

    def function(self, names: Sequence[str], result: Term) -> Code:
        self.bound.update(names)
        before = self.cost
        code = self.code(result)
        cost = self.cost - before

        def body(m: Machine, scope: Scope, *arguments: Any) -> Any:
            m.spend(cost)
            if m.depth == _MAX_LAMBDA_DEPTH:
                raise ValueError
            m.depth += 1
            try:
                return code(m, scope | dict(zip(names, arguments, strict=True)))
            finally:
                m.depth -= 1

        return lambda m, scope: Function("lambda", len(names), partial(body, m, scope))

    def steps(self, steps: Sequence[Term]) -> Code:
        codes = []
        for step in steps:
            name = step.label if step.kind == "set" else None
            codes.append((name, self.code(step.parts[0] if name else step)))
            self.bound.update([name] if name else [])

        def run(m: Machine, scope: Scope) -> Any:
            result, scope = None, dict(scope)
            for number, (name, code) in enumerate(codes, 1):
                result = code(m, scope)
                if name:
                    if number == len(codes) and isinstance(scope.get(name), list):
                        # Ending on `s = [v] + s` can only mean that the list itself is changed.
                        scope[name][:] = primitives.each(m, result, 1)
                    scope[name], result = result, None
            return result

        return run


def _with_types(term: Term) -> Term:
    """Read `int` or `(list, str)` as what `type` gives, and not as functions."""
    if term.kind == "name" and term.label in primitives.TYPES:
        return constant(f"<class '{term.label}'>")
    if term.kind in ("tuple", "list"):
        return Term(term.kind, tuple(map(_with_types, term.parts)))
    return term


def _refuse(m: Machine, scope: Scope) -> Any:
    raise TypeError
