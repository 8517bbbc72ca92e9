"""Side conditions, as data. A condition can only refuse a step that the manual accepts.

A condition names some inference rules, and refuses a step by one of them when all its guards hold.
A guard on **shape** sees only the step's principal formula, so a condition with no other guard
refuses in every context. Certificates rest on that. A guard on **context** sees how the step is
written and the lines before it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from alienbench.worlds.alienlogic.kernel.formulas import ATOM, BINARY, Formula
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kernel.proofs import Line, Trail

MAX_GUARDS = 8

_ATOMS = re.compile(r"(?:^|(?<=[( ]))(?!BOT\b)[^(), ]++(?!\()")
_PATHS = {"whole": (), "left": (0,), "right": (1,), "left.left": (0, 0)}


class Guard(NamedTuple):
    """A named test with its arguments. A `negated` guard holds where the test fails."""

    test: str
    args: tuple[str | int, ...] = ()
    negated: bool = False

    @property
    def is_shape(self) -> bool:
        return self.test in _SHAPE_TESTS

    def fits(self, principal: Formula) -> bool:
        """Evaluate a guard on shape."""
        return _SHAPE_TESTS[self.test].holds(principal, *self.args) != self.negated

    def holds(self, line: Line, trail: Trail) -> bool:
        """Evaluate a guard on context."""
        return _CONTEXT_TESTS[self.test].holds(line, trail, *self.args) != self.negated


def _at(formula: Formula, path: str) -> Formula | None:
    for index in _PATHS[path]:
        if formula.op not in BINARY and (index or formula.op != "NOT"):
            return None
        formula = formula.right if index else formula.left
    return formula


def _part_is(formula: Formula, path: str, op: str) -> bool:
    part = _at(formula, path)
    return part is not None and part.op == op


def _part_has(formula: Formula, path: str, op: str) -> bool:
    part = _at(formula, path)
    return part is not None and any(each.op == op for each in part.parts)


def _both_compound(formula: Formula) -> bool:
    return formula.op in BINARY and bool(formula.left.parts and formula.right.parts)


def _same_connective(formula: Formula) -> bool:
    return _both_compound(formula) and formula.left.op == formula.right.op


def _shared_atom(formula: Formula) -> bool:
    if formula.op not in BINARY:
        return False
    return not set(_ATOMS.findall(formula.left)).isdisjoint(_ATOMS.findall(formula.right))


def _larger(formula: Formula, side: str) -> bool:
    if formula.op not in BINARY:
        return False
    left, right = formula.left.count("("), formula.right.count("(")
    return left > right if side == "left" else right > left


def _cites(line: Line, trail: Trail, rule: str) -> bool:
    return any(trail[number].rule == rule for number in line.cites)


def _cites_again(line: Line, trail: Trail, rule: str) -> bool:
    return any(
        trail[number].rule == rule
        and (trail.is_cited_before(number, line) or line.cites.count(number) > 1)
        for number in line.cites
    )


def _cites_beyond(line: Line, trail: Trail, reach: int) -> bool:
    return any(line.number - number > reach for number in line.cites)


def _cites_outside(line: Line, trail: Trail) -> bool:
    # A cited line is in an open box, and there is one open box at each depth.
    return any(trail[number].depth != line.depth for number in line.cites)


def _follows_its_rule(line: Line, trail: Trail) -> bool:
    return line.number > 1 and trail[line.number - 1].rule == line.rule


def _idle_assumption(line: Line, trail: Trail) -> bool:
    return any(
        first != last and not trail.is_cited_before(first, line) for first, last in line.ranges
    )


def _major_is_cited(line: Line, trail: Trail, place: str) -> bool:
    return len(line.cites) == 2 and line.cites[place == "second"] == trail.major(line)


def _stands(line: Line, trail: Trail, where: str) -> bool:
    """Compare the line of the major or left part with the other, or the left box with the right."""
    numbers = [first for first, _ in line.ranges] or list(line.cites)
    if len(numbers) != 2:
        return False
    if line.rule in ("IMPL_E", "NOT_E") and trail.major(line) != numbers[0]:
        numbers.reverse()
    return numbers[0] < numbers[1] if where == "above" else numbers[0] > numbers[1]


class _Test(NamedTuple):
    holds: Callable[..., bool]
    choices: tuple[Any, ...] = ()  # for each argument, the values that it may have


_OPS = (ATOM, "NOT", *BINARY)
_SHAPE_TESTS: Mapping[str, _Test] = {
    "part_is": _Test(_part_is, (_PATHS, _OPS)),
    "part_has": _Test(_part_has, (_PATHS, _OPS)),
    "both_compound": _Test(_both_compound),
    "same_connective": _Test(_same_connective),
    "shared_atom": _Test(_shared_atom),
    "larger": _Test(_larger, (("left", "right"),)),
}
_CONTEXT_TESTS: Mapping[str, _Test] = {
    "deeper_than": _Test(lambda line, _, depth: line.depth > depth, (range(100),)),
    "cites": _Test(_cites, (INFERENCES,)),
    "cites_again": _Test(_cites_again, (INFERENCES,)),
    "cites_beyond": _Test(_cites_beyond, (range(100),)),
    "cites_previous": _Test(lambda line, _: line.number - 1 in line.cites),
    "cites_outside": _Test(_cites_outside),
    "follows_its_rule": _Test(_follows_its_rule),
    "used_before": _Test(lambda line, trail: trail.is_used_before(line)),
    "idle_assumption": _Test(_idle_assumption),
    "one_line_range": _Test(lambda line, _: any(first == last for first, last in line.ranges)),
    "major_is_cited": _Test(_major_is_cited, (("first", "second"),)),
    "stands": _Test(_stands, (("above", "below"),)),
}


@dataclass(frozen=True)
class Condition:
    """A side condition: it refuses a step by one of `rules` when all `guards` hold.

    Invalid rules or guards raise ValueError.
    """

    id: str
    rules: tuple[str, ...]
    guards: tuple[Guard, ...]

    def __post_init__(self) -> None:
        if not self.rules or not set(self.rules) <= INFERENCES.keys():
            raise ValueError("a condition needs inference rules of the manual")
        if len(set(self.rules)) < len(self.rules) or len(self.guards) > MAX_GUARDS:
            raise ValueError(f"a condition has each rule once, and at most {MAX_GUARDS} guards")
        for name, args, _ in self.guards:
            test = _SHAPE_TESTS.get(name) or _CONTEXT_TESTS.get(name)
            if test is None:
                raise ValueError(f"there is no guard {name[:60]!r}")
            if len(args) != len(test.choices) or any(
                arg not in choices for arg, choices in zip(args, test.choices, strict=True)
            ):
                raise ValueError(f"the guard {name} has wrong arguments")

    @cached_property
    def shapes(self) -> tuple[Guard, ...]:
        return tuple(guard for guard in self.guards if guard.is_shape)

    @cached_property
    def contexts(self) -> tuple[Guard, ...]:
        return tuple(guard for guard in self.guards if not guard.is_shape)

    def fits(self, principal: Formula) -> bool:
        for guard in self.shapes:  # noqa: SIM110 (`all` would slow the builder's hottest call)
            if not guard.fits(principal):
                return False
        return True

    def refuses(self, line: Line, trail: Trail) -> bool:
        """Return whether it refuses a step by one of `rules`. `trail` has the earlier lines."""
        for guard in self.contexts:
            if not guard.holds(line, trail):
                return False
        return not self.shapes or self.fits(trail.principal(line))


class Rulebook:
    """Some conditions, in order, indexed by the rule that they restrict."""

    def __init__(self, conditions: Iterable[Condition] = ()) -> None:
        self.conditions = tuple(conditions)
        self.by_rule: dict[str, list[Condition]] = {}
        self._context_free: dict[str, list[Condition]] = {}
        for condition in self.conditions:
            for rule in condition.rules:
                self.by_rule.setdefault(rule, []).append(condition)
                if not condition.contexts:
                    self._context_free.setdefault(rule, []).append(condition)

    def refusing(self, line: Line, trail: Trail) -> list[Condition]:
        return [each for each in self.by_rule.get(line.rule, ()) if each.refuses(line, trail)]

    def refusals(self, lines: Iterable[Line]) -> Iterator[tuple[Line, list[Condition]]]:
        """Yield each refused line with all that refuse it. `lines` must follow the manual."""
        trail = Trail()
        for line in lines:
            if line.rule in self.by_rule and (refusing := self.refusing(line, trail)):
                yield line, refusing
            trail.push(line)

    def accepts(self, lines: Iterable[Line]) -> bool:
        return next(self.refusals(lines), None) is None

    def broken_by(self, lines: Iterable[Line]) -> frozenset[str]:
        """Return the ids of the conditions that refuse any of `lines`."""
        return frozenset(each.id for _, refusing in self.refusals(lines) for each in refusing)

    def always_refusing(self, rule: str, principal: Formula) -> list[Condition]:
        """Return the conditions that refuse `rule` for this formula in every context."""
        if rule not in self._context_free:
            return []
        return [each for each in self._context_free[rule] if each.fits(principal)]


MANUAL_RULES = Rulebook()
