"""From a derivation to numbered lines that meet the conditions on form and context.

First each step is given a box. Then the boxes are written out, and each step tries a few ways of
copying, spacing and citing its lines until no condition refuses it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

from alienbench.worlds.alienlogic.kernel.conditions import Guard, Rulebook
from alienbench.worlds.alienlogic.kernel.proofs import Line, Trail
from alienbench.worlds.alienlogic.prover.derivations import Node
from alienbench.worlds.alienlogic.prover.lookahead import lookahead_of
from alienbench.worlds.alienlogic.rules.grammar import (
    IDLE_ASSUMPTION,
    NOT_ABOVE,
    NOT_BELOW,
    ONE_LINE_RANGE,
)

# The steps of one box in order, each with the boxes that it cites.
Frame = dict[Node, list["Frame"]]
# The chance that a step is refused by a condition that is not known.
Risk = Callable[[Line, Trail], float]

# Which cited lines to repeat just before a step, by the number of lines that it cites.
_COPIES: dict[int, list[tuple[int, ...]]] = {
    0: [()],
    1: [(), (0,)],
    2: [(), (0,), (1,), (0, 1), (1, 0)],
}
_ANY_ORDER = ("IMPL_E", "NOT_E")  # of their citations


def lay_out(premises: list[Node], goal: Node, rulebook: Rulebook, risk: Risk | None) -> Trail:
    """Return the lines, each step written in the first accepted way or that of least `risk`.

    A step that no way gets accepted is written plainly.
    """
    return _Writer(goal, rulebook, risk).write(premises)


def _count_uses(goal: Node) -> dict[Node, int]:
    uses: dict[Node, int] = defaultdict(int)
    pending = [goal]
    while pending:
        node = pending.pop()
        uses[node] += 1
        if uses[node] == 1:
            pending += [*node.cites, *(end for _, end in node.boxes)]
    return uses


class _Writer:
    def __init__(self, goal: Node, rulebook: Rulebook, risk: Risk | None) -> None:
        self._goal = goal
        self._rulebook = rulebook
        self._lookahead = lookahead_of(rulebook)
        self._risk = risk
        self._uses = _count_uses(goal)
        self._trail = Trail()
        self._numbers: dict[Node, int] = {}

    def write(self, premises: list[Node]) -> Trail:
        for premise in premises:
            self._numbers[premise] = self._trail.add(0, premise.formula, "premise")
        for premise in premises:
            self._copy_if_reused(premise, 0)
        top: Frame = {}
        self._place(self._goal, [top])
        self._write_frame(top, 0)
        if self._numbers[self._goal] != len(self._trail.lines):
            self._trail.copy(0, self._numbers[self._goal])
        return self._trail

    def _place(self, node: Node, frames: list[Frame]) -> None:
        """Put a step in the box that needs it, or further out if it is shared or refused there."""
        if node.rule in ("premise", "assume") or any(node in frame for frame in frames):
            return
        allowed_here = self._lookahead.allows_depth(node.rule, len(frames) - 1, node.principal)
        if node.boxes or self._uses[node] > 1 or not allowed_here:
            frames = frames[: node.floor + 1]
        for cite in node.cites:
            self._place(cite, frames)
        inner: list[Frame] = [{} for _ in node.boxes]
        for frame, (_, end) in zip(inner, node.boxes, strict=True):
            self._place(end, [*frames, frame])
        frames[-1][node] = inner

    def _write_frame(self, frame: Frame, depth: int) -> None:
        for node, inner in frame.items():
            ranges = {}
            for index in self._box_order(node, inner, depth):
                ranges[index] = self._write_box(node, index, inner[index], depth + 1)
            cited = tuple(ranges[index] for index in sorted(ranges))
            self._numbers[node] = self._write_step(node, depth, cited)

    def _box_order(self, node: Node, boxes: list[Frame], depth: int) -> list[int]:
        order = list(range(len(boxes)))
        if len(boxes) < 2 or self._refuses(node, NOT_ABOVE, depth):
            return order
        if self._refuses(node, NOT_BELOW, depth):
            return order[::-1]
        return sorted(order, key=lambda index: len(boxes[index]))  # the easy case first

    def _write_box(self, node: Node, index: int, frame: Frame, depth: int) -> tuple[int, int]:
        assumption, end = node.boxes[index]
        trail = self._trail
        first = self._numbers[assumption] = trail.add(depth, assumption.formula, "assume")
        self._copy_if_reused(assumption, depth)
        if not self._uses[assumption] and self._refuses(node, IDLE_ASSUMPTION, depth - 1):
            trail.copy(depth, first)
        self._write_frame(frame, depth)
        last = self._numbers[end]
        if last < first or (last == first and self._refuses(node, ONE_LINE_RANGE, depth - 1)):
            last = trail.copy(depth, last)
        return first, last

    def _refuses(self, node: Node, guard: Guard, depth: int) -> bool:
        return self._lookahead.refuses(node.rule, guard, depth, node.principal)

    def _copy_if_reused(self, node: Node, depth: int) -> None:
        if self._uses[node] < 2:
            return
        again = Guard("cites_again", (node.rule,))
        if self._lookahead.refuses("reit", again, depth, node.formula):
            self._numbers[node] = self._trail.copy(depth, self._numbers[node])

    def _write_step(self, node: Node, depth: int, ranges: tuple[tuple[int, int], ...]) -> int:
        trail, start = self._trail, len(self._trail.lines)
        if self._risk is None and node.rule not in self._rulebook.by_rule:  # the first way will do
            numbers = [self._numbers[cite] for cite in node.cites]
            if node.rule in _ANY_ORDER:
                numbers.sort()
            return trail.add(depth, node.formula, node.rule, tuple(numbers), ranges)
        accepted = []
        for lines in self._ways(node, depth, ranges):
            if not any(self._rulebook.refusing(line, trail) for line in lines):
                if self._risk is None:
                    return len(trail.lines)
                accepted.append((sum(self._risk(line, trail) for line in lines), lines))
        trail.cut(start)
        if not accepted:
            cites = tuple(self._numbers[cite] for cite in node.cites)
            return trail.add(depth, node.formula, node.rule, cites, ranges)
        for line in min(accepted, key=lambda way: way[0])[1]:
            trail.push(line)
        return len(trail.lines)

    def _ways(
        self, node: Node, depth: int, ranges: tuple[tuple[int, int], ...]
    ) -> Iterator[list[Line]]:
        """Write the step in each way in turn, shortest first, and yield the lines that it took."""
        trail, start = self._trail, len(self._trail.lines)
        sources = [self._numbers[cite] for cite in node.cites]
        spacings = (False, True) if sources and not ranges else (False,)
        orders = (False, True) if node.rule in _ANY_ORDER else (None,)
        for is_spaced, copies, descending in product(spacings, _COPIES[len(sources)], orders):
            trail.cut(start)
            cites = sources.copy()
            for index in copies:
                cites[index] = trail.copy(depth, sources[index])
            if is_spaced:
                trail.copy(depth, len(trail.lines))
            if descending is not None:
                cites.sort(reverse=descending)
            trail.add(depth, node.formula, node.rule, tuple(cites), ranges)
            yield trail.lines[start:]
