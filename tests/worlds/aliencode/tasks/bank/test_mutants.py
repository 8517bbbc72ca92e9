"""A solution with one slip in it does not pass its template's hidden inputs.

A task has few drawn inputs, so the edges must catch the slips that draws seldom show. Solutions
are translated to Python here, by the manual and without the engine. One translation holds all
the mutants of a solution, and a global picks the live one: compiling each would take too long.
"""

import marshal
import operator
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS, SHORT_FUNCTIONS

MOST_EDGES = 10
MOST_TURNS = 1000
MOST_SIZE = 2000
DRAWS_IF_SHORT, DRAWS_IF_LONG = 300, 30

NEIGHBOURS = [
    ("SHATTER", "WEAVE"),
    ("SHATTER", "PARE"),
    ("PARE", "COIL"),
    ("PARE", "HALVE"),
    ("HALVE", "RESIDUE"),
    ("HALVE", "FRACTURE"),
    ("AKIN", "APART"),
    ("AKIN", "ATOP"),
    ("AKIN", "BENEATH"),
    ("APART", "OVER"),
    ("APART", "UNDER"),
    ("OVER", "ATOP"),
    ("UNDER", "BENEATH"),
    ("OVER", "UNDER"),
    ("ATOP", "BENEATH"),
    ("NADIR", "APEX"),
    ("SOME_OF", "EVERY_OF"),
]
LAZY = {"BOND": ("and", "or"), "RIFT": ("or", "and")}
WORDS = {"CEASE": "break", "BYPASS": "continue", "IDLE": "pass"}


def bounded(value):
    size = value.bit_length() if type(value) is int else operator.length_hint(value)
    if size > MOST_SIZE:
        raise OverflowError
    return value


def times(a, b):
    for sequence, count in ((a, b), (b, a)):
        if isinstance(sequence, str | list | tuple):
            bounded(range(count))
    return bounded(a * b)


def power(a, b):
    if b > MOST_SIZE:
        raise OverflowError
    return bounded(a**b)


def swapped(function, i, j):
    def call(*arguments):
        given = list(arguments)
        given[i], given[j] = given[j], given[i]
        return function(*given)

    return call


def nudged(value, by):
    """Only integers can be off by one. For other values the mutant dies at once."""
    if by and type(value) is not int:
        raise TypeError
    return value + by if by else value


OPERATIONS = {
    "SHATTER": lambda a, b: bounded(a + b),
    "WEAVE": operator.sub,
    "PARE": times,
    "FRACTURE": operator.truediv,
    "COIL": power,
    "RESIDUE": operator.mod,
    "HALVE": operator.floordiv,
    "AKIN": operator.eq,
    "APART": operator.ne,
    "OVER": operator.gt,
    "UNDER": operator.lt,
    "ATOP": operator.ge,
    "BENEATH": operator.le,
    "NEGATE": operator.not_,
    "STRAND": lambda *items: list(items),
    "KNOT": lambda *items: items,
    "PLUCK": operator.getitem,
    "CARVE": lambda s, low, high: s[low:high],
    "ANNEX": list.append,
    "EXPEL": list.pop,
    "IMPRINT": list.__setitem__,
    "GAUGE": len,
    "NADIR": min,
    "APEX": max,
    "SOME_OF": any,
    "EVERY_OF": all,
    "ORDER": sorted,
    "GATHER": list,
    "FUSE": lambda *items: bounded("".join(map(str, items))),
    "EXTENT": lambda *ends: list(bounded(range(*ends))),
    "INDEX": lambda s: list(enumerate(s)),
    "PAIR": lambda a, b: list(zip(a, b, strict=False)),
    "STRAIN": lambda keeps, s: [item for item in s if keeps(item)],
}
SYMMETRIC = {"AKIN", "APART", "NADIR", "APEX"}


class Mutants:
    """The single mutants of a solution, numbered from 1. Number 0 is the solution itself.

    With `nudges`, any integer on the way may also be off by one, as it is when a helper undoes a
    hidden rule with the wrong constant.
    """

    def __init__(self, solution, name, *, nudges=False):
        self.nudges = nudges
        self.changes = [None]
        self.variables = []
        self.scope = {**OPERATIONS, "swapped": swapped, "nudged": nudged}
        exec("\n".join(self.block(parse(solution))), self.scope)
        self.function = self.scope[f"v_{name}"]

    def numbers(self):
        return range(1, len(self.changes))

    def describe(self, number):
        line, node, change = self.changes[number]
        return f"line {line}, {source_of([ast.Deliver(node)]).removeprefix('DELIVER ')}: {change}"

    def fails(self, number, case):
        arguments, expected = case
        self.scope.update(live=number, turn=iter(range(MOST_TURNS)).__next__)
        try:
            return repr(self.function(*marshal.loads(arguments))) != expected
        except Exception:
            return True

    def block(self, statements):
        for statement in statements:
            self.line = statement.line
            match statement:
                case ast.Craft(name, parameters, body):
                    outer = self.variables
                    self.variables = sorted({*outer, *variables_of(statement)})
                    yield from self.under(f"def v_{name}({names(parameters)})", body, "turn()")
                    self.variables = outer
                case ast.Assign(targets, values):
                    yield f"{names(targets)} = {self.listed(values)}"
                case ast.Upon(branches):
                    for position, branch in enumerate(branches):
                        self.line = branch.line
                        test = self.expression(branch.condition) if branch.condition else "True"
                        yield from self.under(f"{'elif' if position else 'if'} {test}", branch.body)
                case ast.Sweep(targets, sequence, body):
                    header = f"for {names(targets)} in {self.expression(sequence)}"
                    yield from self.under(header, body, "turn()")
                case ast.While(condition, body):
                    yield from self.under(f"while {self.expression(condition)}", body, "turn()")
                case ast.Deliver(value):
                    yield f"return {self.expression(value) if value else None}"
                case ast.Word(word):
                    yield WORDS[word]
                case _:
                    yield self.expression(statement)

    def under(self, header, body, *first):
        yield f"{header}:"
        yield from (f" {line}" for line in (*first, *self.block(body)))

    def listed(self, expressions):
        return ", ".join(map(self.expression, expressions))

    def expression(self, node):
        code = self.translated(node)
        if not self.nudges or isinstance(node, ast.Literal):
            return code
        return f"nudged({code}, {self.site(node, 0, {'one less': -1, 'one more': 1})})"

    def translated(self, node):
        match node:
            case ast.Literal(value):
                near = (value - 1, value + 1) if type(value) is int else ()
                return self.site(node, repr(value), {each: each for each in near})
            case ast.Name(name):
                others = self.variables if name in self.variables else ()
                return self.site(node, f"v_{name}", {v: f"v_{v}" for v in others if v != name})
            case ast.Operation(name, arguments) if name in LAZY:
                (a, b), (word, other) = map(self.expression, arguments), LAZY[name]
                changes = {other: f"{a} {other} {b}", "swap": f"{b} {word} {a}"}
                return self.site(node, f"{a} {word} {b}", changes)
            case ast.Operation(name, arguments):
                near = [b if a == name else a for a, b in NEIGHBOURS if name in (a, b)]
                changes = {other: other for other in near}
                if name not in SYMMETRIC:
                    changes |= swaps(name, arguments)
                return f"{self.site(node, name, changes)}({self.listed(arguments)})"
            case ast.Call(ast.Name(name), arguments):
                function = self.site(node, f"v_{name}", swaps(f"v_{name}", arguments))
                return f"{function}({self.listed(arguments)})"
        raise NotImplementedError(node)

    def site(self, node, original, changes):
        """Python for one of `changes` while that mutant is live, and else for `original`."""
        code = original
        for change, changed in changes.items():
            code = f"{changed} if live == {len(self.changes)} else {code}"
            self.changes.append((self.line, node, change))
        return f"({code})"


def names(nodes):
    return ", ".join(f"v_{node.name}" for node in nodes)


def variables_of(craft):
    yield from (parameter.name for parameter in craft.parameters)
    for node in ast.walk([each for each in craft.body if not isinstance(each, ast.Craft)]):
        if isinstance(node, ast.Assign | ast.Sweep):
            yield from (target.name for target in node.targets)


def swaps(function, arguments):
    places = combinations(range(len(arguments)), 2)
    return {f"swap {i} and {j}": f"swapped({function}, {i}, {j})" for i, j in places}


def cases(template, parameters, inputs):
    """Arguments are stored as bytes, since a run may change them."""
    return [(marshal.dumps(each), repr(template.oracle(*each, **parameters))) for each in inputs]


def drawn_inputs(template, draws):
    rng = Random(template.name)
    return [template.draw(rng) for _ in range(draws)]


def is_short(template):
    has_loop = "SWEEP" in template.solution or "WHILE" in template.solution
    return template in SHORT_FUNCTIONS or (template.depth == "step" and not has_loop)


def survivors(template):
    """The mutants that pass the edges, and that some draws show to be wrong, but too few.

    For a short template any number is too few. For a long one, it is fewer than a third.
    """
    short = is_short(template)
    inputs = drawn_inputs(template, DRAWS_IF_SHORT if short else DRAWS_IF_LONG)
    for parameters in template.choices():
        mutants = Mutants(template.solution_for(parameters), template.name, nudges=short)
        edges = cases(template, parameters, template.edges)
        drawn = cases(template, parameters, inputs)
        assert not any(mutants.fails(0, case) for case in (*edges, *drawn[:10]))
        for number in mutants.numbers():
            if not any(mutants.fails(number, case) for case in edges):
                kills = sum(mutants.fails(number, case) for case in drawn)
                if kills and (short or kills < len(drawn) / 3):
                    yield f"{parameters} {mutants.describe(number)}"


@pytest.mark.parametrize("template", FUNCTIONS + SHORT_FUNCTIONS, ids=lambda each: each.name)
def test_the_edges_kill_the_mutants_that_draws_might_miss(template):
    assert len(set(map(repr, template.edges))) == len(template.edges) <= MOST_EDGES
    assert list(survivors(template)) == []


def test_edges_without_a_tie_let_a_loose_comparison_survive():
    (winner,) = (template for template in SHORT_FUNCTIONS if template.name == "winner")
    weak = replace(winner, edges=[(1, 2), (2, 1), (3, 1)])
    assert "{} line 2, OVER(a, b): ATOP" in list(survivors(weak))


def test_a_mutant_that_never_ends_fails():
    solution = "CRAFT f(n):\n    WHILE OVER(n, 0):\n        SET n AS WEAVE(n, 1)\n    DELIVER n"
    mutants = Mutants(solution, "f")
    (stuck,) = (n for n in mutants.numbers() if mutants.describe(n) == "line 3, 1: 0")
    case = marshal.dumps((3,)), "0"
    assert (mutants.fails(0, case), mutants.fails(stuck, case)) == (False, True)
