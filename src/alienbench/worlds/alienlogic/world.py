"""A world of AlienLogic."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from alienbench.core.errors import InputError
from alienbench.core.world import Grade, Observation, Task, Tool, World
from alienbench.worlds.alienlogic import grading
from alienbench.worlds.alienlogic.checker import Checker, Verdict
from alienbench.worlds.alienlogic.explanation import explain, prove
from alienbench.worlds.alienlogic.formulas import parse_sequent, read_sequent
from alienbench.worlds.alienlogic.guarantees import broken_guarantees
from alienbench.worlds.alienlogic.records import (
    UNPROVABLE,
    LogicRule,
    LogicTask,
    Sizes,
    checker_for,
)
from alienbench.worlds.alienlogic.wording import TOOL


class LogicWorld(World):
    kind: ClassVar[str] = "alienlogic"
    tool: ClassVar[Tool] = TOOL

    rules: tuple[LogicRule, ...]
    tasks: tuple[LogicTask, ...]
    sizes: Sizes

    @property
    def checker(self) -> Checker:
        return checker_for(self.rules)

    def run(self, text: str) -> Verdict:
        return self.checker.check(text)

    def probe(self, text: str) -> Observation:
        verdict = self.run(text)
        return Observation(verdict.text, ran=verdict.readable, units=1)

    def grade(self, task: Task, reply: str) -> Grade:
        if not isinstance(task, LogicTask):
            raise InputError(f"task {task.id} is not a theorem")
        return grading.grade(self.checker, task, reply)

    def verify(self) -> list[str]:
        return broken_guarantees(self.sizes, self.rules, self.tasks, self.examples, self.manual)

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        unprovable = sum(task.family == UNPROVABLE for task in tasks)
        return {"declining": 100 * unprovable / len(tasks)} if tasks else {}

    def prove(self, premises: Iterable[str], goal: str) -> str | None:
        """A proof that this world accepts. None does not show that there is none."""
        if isinstance(premises, str):
            raise InputError("give the premises as a list of formulas")
        return prove(read_sequent(premises, goal), self.checker)

    def explain(self, sequent: str) -> str:
        """For `premises |- goal`: a proof, a certificate in words, a countermodel, or neither."""
        return explain(parse_sequent(sequent), self.checker)
