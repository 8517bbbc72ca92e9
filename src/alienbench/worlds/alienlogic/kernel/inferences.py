"""Classical natural deduction, as the manual states it.

One pass keeps a tree of boxes. A line may cite a line whose box is still open, and a range of
one box that its own box directly holds. Side conditions live elsewhere, and can only refuse more.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.formulas import BOT, Formula, is_excluded_middle, quoted
from alienbench.worlds.alienlogic.kernel.proofs import Line, Proof


class Inference(NamedTuple):
    """An inference rule: how many lines and ranges it cites, its usage text and its test.

    `holds` takes the new formula, the cited ones, then each range's first and last.
    """

    cites: int
    ranges: int
    usage: str
    holds: Callable[..., bool]


def _is(formula: Formula, op: str, left: Formula, right: Formula) -> bool:
    return formula.op == op and formula.left == left and formula.right == right


def _negates(formula: Formula, other: Formula) -> bool:
    return formula.op == "NOT" and formula.left == other


# fmt: off
INFERENCES = {
    "premise": Inference(0, 0, "[premise] states a premise of the header",
        lambda new: True),
    "assume": Inference(0, 0, "[assume] opens a box with any formula",
        lambda new: True),
    "reit": Inference(1, 0, "[reit m] repeats line m",
        lambda new, m: new == m),
    "AND_I": Inference(2, 0, "[AND_I m, n] gives AND(a, b) from a on line m and b on line n",
        lambda new, m, n: _is(new, "AND", m, n)),
    "AND_E1": Inference(1, 0, "[AND_E1 m] gives a from AND(a, b)",
        lambda new, m: m.op == "AND" and m.left == new),
    "AND_E2": Inference(1, 0, "[AND_E2 m] gives b from AND(a, b)",
        lambda new, m: m.op == "AND" and m.right == new),
    "OR_I1": Inference(1, 0, "[OR_I1 m] gives OR(a, b) from a",
        lambda new, m: new.op == "OR" and new.left == m),
    "OR_I2": Inference(1, 0, "[OR_I2 m] gives OR(a, b) from b",
        lambda new, m: new.op == "OR" and new.right == m),
    "OR_E": Inference(1, 2,
        "[OR_E m, i-j, k-l] gives c from OR(a, b), a box i-j from a to c and a box k-l from b to c",
        lambda new, m, i, j, k, last: _is(m, "OR", i, k) and new == j and new == last),
    "IMPL_I": Inference(0, 1, "[IMPL_I i-j] gives IMPL(a, b) from a box from a to b",
        lambda new, i, j: _is(new, "IMPL", i, j)),
    "IMPL_E": Inference(2, 0, "[IMPL_E m, n] gives b from IMPL(a, b) and a, in either order",
        lambda new, m, n: _is(m, "IMPL", n, new) or _is(n, "IMPL", m, new)),
    "NOT_I": Inference(0, 1, "[NOT_I i-j] gives NOT(a) from a box from a to BOT",
        lambda new, i, j: _negates(new, i) and j == BOT),
    "NOT_E": Inference(2, 0, "[NOT_E m, n] gives BOT from a and NOT(a), in either order",
        lambda new, m, n: new == BOT and (_negates(m, n) or _negates(n, m))),
    "BOT_E": Inference(1, 0, "[BOT_E m] gives any formula from BOT",
        lambda new, m: m == BOT),
    "DNE": Inference(1, 0, "[DNE m] gives a from NOT(NOT(a))",
        lambda new, m: m.op == "NOT" and _negates(m.left, new)),
    "LEM": Inference(0, 0, "[LEM] gives OR(a, NOT(a))",
        is_excluded_middle),
}
# fmt: on


class Mistake(NamedTuple):
    """Why a proof fails. The first `sound_lines` lines follow the manual."""

    line: int
    reason: str
    sound_lines: int


@dataclass(slots=True, eq=False)
class _Box:
    parent: "_Box | None"
    depth: int
    first: int
    is_open: bool = True


class _BadStepError(Exception):
    pass


def first_mistake(proof: Proof) -> Mistake | None:
    """Return the first mistake, or None if the manual accepts `proof` as a proof of its sequent."""
    lines = proof.lines
    unstated = Counter(proof.sequent.premises)
    box = _Box(None, 0, 0)
    boxes: list[_Box] = []  # the box of each line so far
    for line in lines:
        try:
            box = _enter(box, line)
            _check_inference(line, box, lines, boxes)
            if line.rule == "premise":
                _state_premise(line, unstated)
        except _BadStepError as error:
            return Mistake(line.number, str(error), len(boxes))
        boxes.append(box)
    if box.depth:
        return Mistake(len(lines), "the last line must stand outside every box", len(lines))
    if not lines or lines[-1].formula != proof.sequent.goal:
        return Mistake(len(lines), "the last line must be the goal", len(lines))
    return None


def _enter(box: _Box, line: Line) -> _Box:
    """Close the boxes that `line` leaves, and return its box.

    An assumption also closes an open box of its own depth.
    """
    opens = line.rule == "assume"
    depth = line.depth - 1 if opens else line.depth
    if depth < 0:
        raise _BadStepError("an assumption opens a box, so it needs one more '|'")
    if depth > box.depth:
        raise _BadStepError("only an assumption goes deeper, and by one '|' at a time")
    while box.parent and box.depth > depth:
        box.is_open = False
        box = box.parent
    return _Box(box, line.depth, line.number) if opens else box


def _check_inference(line: Line, box: _Box, lines: Sequence[Line], boxes: list[_Box]) -> None:
    inference = INFERENCES.get(line.rule)
    if inference is None:
        raise _BadStepError(f"there is no rule {quoted(line.rule)}")
    if len(line.cites) != inference.cites or len(line.ranges) != inference.ranges:
        raise _BadStepError(f"the citations do not fit the rule: {inference.usage}")
    cited = []
    for number in line.cites:
        if not 1 <= number <= len(boxes):
            raise _BadStepError(f"there is no earlier line {number}")
        if not boxes[number - 1].is_open:
            raise _BadStepError(f"line {number} is in a closed box")
        cited.append(lines[number - 1].formula)
    for first, last in line.ranges:
        if not 1 <= first <= last <= len(boxes) or boxes[last - 1].first != first:
            raise _BadStepError(
                f"{first}-{last} does not run from an assumption to a line of that same box"
            )
        if boxes[last - 1].parent is not box:
            raise _BadStepError(f"the box {first}-{last} can be cited only from just outside it")
        cited += lines[first - 1].formula, lines[last - 1].formula
    if not inference.holds(line.formula, *cited):
        raise _BadStepError(f"it does not follow: {inference.usage}")


def _state_premise(line: Line, unstated: Counter[Formula]) -> None:
    if line.depth:
        raise _BadStepError("a premise must stand outside every box")
    if line.formula not in unstated:
        raise _BadStepError("this is not one of the premises")
    if not unstated[line.formula]:
        raise _BadStepError("this premise is already stated: cite that line")
    unstated[line.formula] -= 1
