"""From a derivation to numbered lines that meet the conditions on form and context.

First each step is given a box. Then the boxes are written out, and each step tries a few ways of
copying and citing its lines until no condition refuses it.
"""

from collections import Counter

from alienbench.worlds.alienlogic.conditions import Habit, Rulebook, Trail
from alienbench.worlds.alienlogic.derivations import Node
from alienbench.worlds.alienlogic.proofs import Line

# The steps of one box in order, each with the boxes that it cites.
Frame = dict[Node, list["Frame"]]

# Which cited lines to repeat just before a step, by the number of lines that it cites.
_COPIES: dict[int, list[tuple[int, ...]]] = {
    0: [()],
    1: [(), (0,)],
    2: [(), (0,), (1,), (0, 1), (1, 0)],
}


def lay_out(premises: list[Node], goal: Node, rulebook: Rulebook) -> Trail:
    """A step that no way of writing gets accepted is written plainly."""
    return _Writer(goal, rulebook).write(premises)


def _count_uses(goal: Node) -> Counter[Node]:
    uses: Counter[Node] = Counter()
    pending = [goal]
    while pending:
        node = pending.pop()
        uses[node] += 1
        if uses[node] == 1:
            pending += [*node.cites, *(end for _, end in node.boxes)]
    return uses


class _Writer:
    def __init__(self, goal: Node, rulebook: Rulebook) -> None:
        self._goal = goal
        self._rulebook = rulebook
        self._uses = _count_uses(goal)
        self._trail = Trail()
        self._numbers: dict[Node, int] = {}

    def write(self, premises: list[Node]) -> Trail:
        for premise in premises:
            self._numbers[premise] = self._trail.add(0, premise.formula, "premise")
        for premise in premises:
            self._copy_if_reused(premise, 0, Habit.COPY_PREMISES)
        top: Frame = {}
        self._place(self._goal, [top])
        self._write_frame(top, 0)
        if self._numbers[self._goal] != len(self._trail.lines):
            self._trail.copy(0, self._numbers[self._goal])
        return self._trail

    def _place(self, node: Node, frames: list[Frame]) -> None:
        """A step goes where it is needed, unless it is shared or must stand further out."""
        if node.rule in ("premise", "assume") or any(node in frame for frame in frames):
            return
        allowed_here = self._rulebook.allows_depth(node.rule, len(frames) - 1, node.principal)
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
            for index in self._box_order(inner):
                ranges[index] = self._write_box(node, index, inner[index], depth + 1)
            cited = tuple(ranges[index] for index in sorted(ranges))
            self._numbers[node] = self._write_step(node, depth, cited)

    def _box_order(self, boxes: list[Frame]) -> list[int]:
        order = list(range(len(boxes)))
        if self._rulebook.calls_for("OR_E", Habit.LEFT_BOX_FIRST):
            return order
        if self._rulebook.calls_for("OR_E", Habit.RIGHT_BOX_FIRST):
            return order[::-1]
        return sorted(order, key=lambda index: len(boxes[index]))  # the easy case first

    def _write_box(self, node: Node, index: int, frame: Frame, depth: int) -> tuple[int, int]:
        assumption, end = node.boxes[index]
        trail, calls_for = self._trail, self._rulebook.calls_for
        first = self._numbers[assumption] = trail.add(depth, assumption.formula, "assume")
        self._copy_if_reused(assumption, depth, Habit.COPY_ASSUMPTIONS)
        if not self._uses[assumption] and calls_for(node.rule, Habit.CITE_ASSUMPTION):
            trail.copy(depth, first)
        self._write_frame(frame, depth)
        last = self._numbers[end]
        if last < first or (last == first and calls_for(node.rule, Habit.LENGTHEN_BOX)):
            last = trail.copy(depth, last)
        return first, last

    def _copy_if_reused(self, node: Node, depth: int, habit: Habit) -> None:
        if self._uses[node] > 1 and self._rulebook.calls_for("reit", habit):
            self._numbers[node] = self._trail.copy(depth, self._numbers[node])

    def _write_step(self, node: Node, depth: int, ranges: tuple[tuple[int, int], ...]) -> int:
        trail = self._trail
        sources = [self._numbers[cite] for cite in node.cites]
        for copies in _COPIES[len(sources)]:
            cites = sources.copy()
            for index in copies:
                cites[index] = trail.copy(depth, sources[index])
            orders = [cites]
            if node.rule in ("IMPL_E", "NOT_E"):
                orders = [sorted(cites), sorted(cites, reverse=True)]
            for order in orders:
                number = len(trail.lines) + 1
                line = Line(number, depth, node.formula, node.rule, tuple(order), ranges)
                if not self._rulebook.refusing(line, trail):
                    trail.push(line)
                    return number
            for _ in copies:
                trail.pop()
        return trail.add(depth, node.formula, node.rule, tuple(sources), ranges)
