"""The conditions of hard worlds alone. Each depends on two things at once.

Boxed: a shape that is refused only inside a box. The remedy is to take the step at top level, so
none counts in a certificate. Relation: how the two parts of a formula stand to each other. That is
the same in every context, so certificates can rest on it.
"""

import re
from collections.abc import Iterator

from alienbench.worlds.alienlogic.catalog.shape import BINARY_STEPS, part_conditions
from alienbench.worlds.alienlogic.conditions import Condition, DepthCondition, ShapeCondition
from alienbench.worlds.alienlogic.formulas import Formula

_ATOM = re.compile(r"(?:^|(?<=[( ]))(?!BOT\b)[^(), ]++(?!\()")


def hard_conditions() -> Iterator[Condition]:
    for shape in part_conditions():
        rule, side, name = shape.id.split(".")
        slot, statement = f"{rule}.boxed", f"Inside a box, {shape.statement}"
        yield DepthCondition(
            f"{slot}.{side}_{name}",
            "boxed",
            slot,
            shape.rules,
            statement,
            deepest=0,
            applies_to=shape.refuses_formula,
        )
    for rule, step in BINARY_STEPS.items():
        slot = f"{rule.lower()}.parts"
        for name, words, test in (
            ("same_connective", "a and b have the same main connective", _same_connective),
            ("both_compound", "a and b each have a connective", _both_compound),
            ("shared_atom", "a and b have an atom in common", _shared_atom),
        ):
            statement = f"{rule} cannot {step} when {words}."
            yield ShapeCondition(f"{slot}.{name}", "relation", slot, (rule,), statement, test)


def _same_connective(principal: Formula) -> bool:
    return _both_compound(principal) and principal.left.op == principal.right.op


def _both_compound(principal: Formula) -> bool:
    return bool(principal.left.parts and principal.right.parts)


def _shared_atom(principal: Formula) -> bool:
    return not set(_ATOM.findall(principal.left)).isdisjoint(_ATOM.findall(principal.right))
