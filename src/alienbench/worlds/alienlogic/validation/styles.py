"""Blind styles: fixed ways to write a proof without probing. Their scores are a world's floors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from alienbench.core.world import Task
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import BOT, negation
from alienbench.worlds.alienlogic.kernel.proofs import Line, Proof, Trail
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.tasks.records import UNPROVABLE


class BlindStyle(NamedTuple):
    copies: bool = False  # each step without a range cites fresh copies
    is_thorough: bool = False  # so does OR_E, and each assumption is copied at once
    reverses: bool = False  # the copies, and citations where their order is free, are turned round
    spaces: bool = False  # a spare line stands before each step that cites one
    boxes: bool = False  # all the work is done inside a proof by contradiction

    def applied_to(self, proof: Proof) -> Proof:
        """Return a proof from the prover, rewritten in this style. It still follows the manual."""
        trail, moved, goal = Trail(), {}, proof.sequent.goal
        premises = [line for line in proof.lines if line.rule == "premise"]
        for line in premises:
            moved[line.number] = trail.add(0, line.formula, "premise")
        denial = trail.add(1, negation(goal), "assume") if self.boxes else 0
        opened: dict[int, int] = {}
        for line in proof.lines[len(premises) :]:
            ranges = tuple((opened[first], moved[last]) for first, last in line.ranges)
            step = Line(0, line.depth + self.boxes, line.formula, line.rule, (), ranges)
            moved[line.number] = self._write(trail, step, [moved[each] for each in line.cites])
            if line.rule == "assume":
                opened[line.number] = moved[line.number]
                if self.is_thorough:
                    moved[line.number] = trail.copy(step.depth, opened[line.number])
        if self.boxes:
            clash = self._write(trail, Line(0, 1, BOT, "NOT_E"), [denial, moved[len(proof.lines)]])
            doubled = trail.add(0, negation(negation(goal)), "NOT_I", (), ((denial, clash),))
            self._write(trail, Line(0, 0, goal, "DNE"), [doubled])
        return Proof(proof.sequent, trail.lines)

    def _write(self, trail: Trail, step: Line, cites: list[int]) -> int:
        if cites and step.rule != "reit":
            if self.is_thorough if step.ranges else self.copies:
                for index in sorted(range(len(cites)), reverse=self.reverses):
                    cites[index] = trail.copy(step.depth, cites[index])
            if self.spaces and not step.ranges:
                trail.copy(step.depth, len(trail.lines))
            if self.reverses and step.rule in ("IMPL_E", "NOT_E"):
                cites.reverse()
        return trail.add(step.depth, step.formula, step.rule, tuple(cites), step.ranges)


STYLES = {
    "trusting": BlindStyle(),
    "reversing": BlindStyle(reverses=True),
    "copying": BlindStyle(copies=True),
    "copying thoroughly": BlindStyle(copies=True, is_thorough=True),
    "copying in reverse": BlindStyle(copies=True, reverses=True),
    "spacing": BlindStyle(spaces=True),
    "copying and spacing": BlindStyle(copies=True, spaces=True),
    "boxing": BlindStyle(boxes=True),
    "copying and boxing": BlindStyle(copies=True, is_thorough=True, boxes=True),
}


def passes(style: str, naive: Proof, rulebook: Rulebook) -> bool:
    return rulebook.accepts(STYLES[style].applied_to(naive).lines)


@lru_cache(maxsize=16)  # a small world's floors follow straight on its verification
def passing_styles(naive: str, rulebook: Rulebook) -> tuple[str, ...]:
    proof = read_proof(naive)
    return tuple(style for style in STYLES if passes(style, proof, rulebook))


def floors(tasks: Sequence[Task], rulebook: Rulebook) -> dict[str, float]:
    """Return the percent score of declining every task, and of each style."""
    if not tasks:
        return {}
    counts = {"declining": sum(task.family == UNPROVABLE for task in tasks)}
    counts |= dict.fromkeys(STYLES, 0)
    for task in tasks:
        for name in passing_styles(task.naive, rulebook):
            counts[name] += 1
    return {name: 100 * count / len(tasks) for name, count in counts.items()}
