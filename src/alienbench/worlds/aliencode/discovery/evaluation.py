"""Working out a term of the notation. Every term costs a step, and depth is counted too."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from alienbench.worlds.aliencode.discovery.notation import Term
from alienbench.worlds.aliencode.discovery.vocabulary import OPERATORS, Primitive, call, items_of
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.machine import Function, Machine

MAX_DEPTH = 60

# All the ways in which a term can have no value.
FAULTS = (
    ProgramError,
    TypeError,
    ValueError,
    LookupError,
    ArithmeticError,
    AttributeError,
    RecursionError,  # Python's own comparison of lists that contain themselves
)

Scope = Mapping[str, Any]


class Evaluation:
    def __init__(self, machine: Machine, functions: Mapping[str, Primitive]) -> None:
        self.machine = machine
        self.functions = functions
        self.depth = 0

    def value(self, term: Term, scope: Scope) -> Any:
        self.machine.spend(1)
        if self.depth == MAX_DEPTH:
            raise ProgramError("the expression is too deep")
        self.depth += 1
        try:
            return self._value(term, scope)
        finally:
            self.depth -= 1

    def _value(self, term: Term, scope: Scope) -> Any:
        m, parts, label = self.machine, term.parts, term.label
        match term.kind:
            case "constant":
                return label
            case "name" if label in scope:
                return scope[label]
            case "name":
                return Function(label, 1, partial(self.functions[label], m))
            case "operator":
                return OPERATORS[label](m, *self._values(parts, scope))
            case "item":
                sequence, position = self._values(parts, scope)
                return sequence[position]
            case "list":
                return self._values(parts, scope)
            case "tuple":
                return tuple(self._values(parts, scope))
            case "connective":
                first = self.value(parts[0], scope)
                return first if bool(first) is (label == "or") else self.value(parts[1], scope)
            case "if":
                return self.value(parts[1] if self.value(parts[0], scope) else parts[2], scope)
            case "comparison":
                return self._comparison(term, scope)
            case "call":
                return self._call(term, scope)
            case "each":
                return self._each(term, scope)
            case "lambda":
                return self._function(term, scope)
            case "steps":
                return self._steps(parts, dict(scope))
        raise TypeError  # a `*x` or `name=x` where no call or list takes it

    def _values(self, terms: Sequence[Term], scope: Scope) -> list[Any]:
        values = []
        for term in terms:
            if term.kind == "spread":
                values += items_of(self.machine, self.value(term.parts[0], scope))
            else:
                values.append(self.value(term, scope))
        return values

    def _comparison(self, term: Term, scope: Scope) -> bool:
        left = self.value(term.parts[0], scope)
        for relation, operand in zip(term.label, term.parts[1:], strict=True):
            right = self.value(operand, scope)
            if not OPERATORS[relation](self.machine, left, right):
                return False
            left = right
        return True

    def _call(self, term: Term, scope: Scope) -> Any:
        function, *given = term.parts
        arguments = self._values([each for each in given if each.kind != "option"], scope)
        options = {o.label: self.value(o.parts[0], scope) for o in given if o.kind == "option"}
        if function.label in scope and not options:
            return call(scope[function.label], *arguments)
        return self.functions[function.label](self.machine, *arguments, **options)

    def _each(self, term: Term, scope: Scope) -> list[Any]:
        result, sequence, *tests = term.parts
        values = []
        for item in items_of(self.machine, self.value(sequence, scope)):
            spread = items_of(self.machine, item) if len(term.label) > 1 else [item]
            inner = {**scope, **dict(zip(term.label, spread, strict=True))}
            if all(self.value(test, inner) for test in tests):
                values += self._values([result], inner)
        return values

    def _function(self, term: Term, scope: Scope) -> Function:
        def body(*arguments: Any) -> Any:
            given = dict(zip(term.label, arguments, strict=True))
            return self.value(term.parts[0], {**scope, **given})

        return Function("lambda", len(term.label), body)

    def _steps(self, steps: Sequence[Term], scope: dict[str, Any]) -> Any:
        result = None
        for step in steps:
            if step.kind != "set":
                result = self.value(step, scope)
                continue
            result, value = None, self.value(step.parts[0], scope)
            if step is steps[-1] and isinstance(scope.get(step.label), list):
                # Ending on `s = [v] + s` can only mean that the list itself is changed.
                scope[step.label][:] = items_of(self.machine, value)
            scope[step.label] = value
        return result
