"""Shape: which formulas a rule works on. The remedy is another route, if there is one."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from alienbench.worlds.alienlogic.conditions import Condition, ShapeCondition
from alienbench.worlds.alienlogic.formulas import ATOM, BINARY, Formula

_NOUNS = {
    ATOM: "an atom",
    "NOT": "a negation",
    "AND": "a conjunction",
    "OR": "a disjunction",
    "IMPL": "an implication",
}
_COMPOUND = ("NOT", *BINARY)
BINARY_STEPS = {
    "AND_I": "build AND(a, b)",
    "AND_E1": "take a from AND(a, b)",
    "AND_E2": "take b from AND(a, b)",
    "OR_I1": "build OR(a, b) from a",
    "OR_I2": "build OR(a, b) from b",
    "OR_E": "take cases on OR(a, b)",
    "IMPL_I": "build IMPL(a, b)",
    "IMPL_E": "take b from IMPL(a, b) and a",
}
_SWITCHED = ("AND_E1", "AND_E2", "OR_I1", "OR_I2", "BOT_E", "DNE", "LEM")


def part_conditions() -> Iterator[ShapeCondition]:
    """Those on one part of a conjunction, a disjunction or an implication."""
    for rule, step in BINARY_STEPS.items():
        for side, letter in (("left", "a"), ("right", "b")):
            yield from _refused_parts(rule, side, f"{step} when {letter}", f"{side}.op", _COMPOUND)


def shape_conditions() -> Iterator[Condition]:
    yield from part_conditions()
    yield from _refused_parts("NOT_I", "body", "build NOT(a) when a", "left.op", BINARY)
    yield from _refused_parts("DNE", "result", "give a formula that", "left.left.op", tuple(_NOUNS))
    yield from _refused_parts("BOT_E", "result", "give a formula that", "op", tuple(_NOUNS))
    statement = "LEM gives OR(a, NOT(a)) only when a is an atom."
    yield _shape("LEM", "body", "atoms_only", statement, _left_is_not_an_atom)
    for rule in _SWITCHED:
        yield _shape(rule, "switch", "off", f"{rule} is switched off.", _anything)


def is_switch(condition: Condition) -> bool:
    return isinstance(condition, ShapeCondition) and condition.refuses_formula is _anything


def _refused_parts(
    rule: str, slot: str, step: str, path: str, ops: tuple[str, ...]
) -> Iterator[ShapeCondition]:
    """`path` leads from the principal formula to the main connective of one part."""
    for op in ops:
        test = partial(_has, attrgetter(path), op)
        yield _shape(rule, slot, f"no_{op.lower()}", f"{rule} cannot {step} is {_NOUNS[op]}.", test)


def _shape(
    rule: str, slot: str, name: str, statement: str, test: Callable[[Formula], bool]
) -> ShapeCondition:
    slot = f"{rule.lower()}.{slot}"
    return ShapeCondition(f"{slot}.{name}", "shape", slot, (rule,), statement, test)


def _has(connective_of: Callable[[Formula], str], op: str, principal: Formula) -> bool:
    return connective_of(principal) == op


def _left_is_not_an_atom(principal: Formula) -> bool:
    return principal.left.op != ATOM


def _anything(principal: Formula) -> bool:
    return True
