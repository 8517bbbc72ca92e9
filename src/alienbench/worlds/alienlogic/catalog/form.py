"""Form: how a step is written. The remedy is to rewrite the step."""

from collections.abc import Iterator
from functools import partial

from alienbench.worlds.alienlogic.conditions import Condition, Habit, Trail, line_condition
from alienbench.worlds.alienlogic.proofs import Line

_form = partial(line_condition, "form")

_MAJORS = {"IMPL_E": "implication", "NOT_E": "negation"}
_OPERANDS = {
    "AND_I": ("the left part", "the right part"),
    "IMPL_E": ("the implication", "its antecedent"),
    "NOT_E": ("the negation", "the formula that it negates"),
}


def form_conditions() -> Iterator[Condition]:
    for rule, major in _MAJORS.items():
        for place, word in enumerate(("first", "second")):
            statement = f"{rule} must cite the {major} that it takes apart {word}."
            test = partial(_major_elsewhere, place)
            yield _form(rule, "citation_order", f"{major}_{word}", statement, test)
    for rule, (one, other) in _OPERANDS.items():
        for name, above in (("above", True), ("below", False)):
            statement = f"{rule} needs the cited line of {one} to stand {name} that of {other}."
            yield _form(rule, "line_order", name, statement, partial(_out_of_order, above))
    for side, habit in (("left", Habit.LEFT_BOX_FIRST), ("right", Habit.RIGHT_BOX_FIRST)):
        statement = f"OR_E needs the box for the {side} part to stand above the other box."
        test = partial(_boxes_out_of_order, side == "left")
        yield _form("OR_E", "box_order", f"{side}_first", statement, test, habit)
    for rule in ("IMPL_I", "OR_E"):
        statement = f"{rule} cannot cite a range of a single line."
        yield _form(rule, "range", "two_lines", statement, _one_line_range, Habit.LENGTHEN_BOX)


def _major_elsewhere(place: int, line: Line, trail: Trail) -> bool:
    return line.cites[place] != trail.major(line)


def _out_of_order(above: bool, line: Line, trail: Trail) -> bool:
    one, other = line.cites
    if line.rule in _MAJORS and trail.major(line) != one:
        one, other = other, one
    return one >= other if above else one <= other


def _boxes_out_of_order(left_first: bool, line: Line, trail: Trail) -> bool:
    (left, _), (right, _) = line.ranges
    return left >= right if left_first else left <= right


def _one_line_range(line: Line, trail: Trail) -> bool:
    return any(first == last for first, last in line.ranges)
