"""A world of AlienLogic."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from alienbench.core.discovery import Finding, RuleReport
from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.world import Grade, Observation, Task, Tool, World
from alienbench.worlds.alienlogic import grading
from alienbench.worlds.alienlogic.checker import Checker, Verdict
from alienbench.worlds.alienlogic.discovery import fixed, report
from alienbench.worlds.alienlogic.discovery.findings import Analyst
from alienbench.worlds.alienlogic.explanation import explain, prove
from alienbench.worlds.alienlogic.floors import floors
from alienbench.worlds.alienlogic.formulas import parse_sequent, read_sequent
from alienbench.worlds.alienlogic.guarantees import broken_guarantees
from alienbench.worlds.alienlogic.membership import out_of_series
from alienbench.worlds.alienlogic.records import (
    LogicExample,
    LogicRule,
    LogicTask,
    Sizes,
    checker_for,
)
from alienbench.worlds.alienlogic.wording import TOOL


class LogicWorld(World):
    kind: ClassVar[str] = "alienlogic"
    tool: ClassVar[Tool] = TOOL

    examples: tuple[LogicExample, ...]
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
        parts = (self.sizes, self.rules, self.tasks, self.examples, self.manual)
        return [*broken_guarantees(*parts), *out_of_series(WorldName.of(self.name), *parts)]

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        return floors(tasks, self.checker.rulebook, WorldName.of(self.name).level)

    def fixed_probes(self, count: int) -> Sequence[str]:
        return fixed.fixed_probes(self.name, count)

    def rule_report(self) -> RuleReport | None:
        """None in a world with no condition to ask about."""
        return self._rule_report if self.rules else None

    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        return self._analyst.findings(probes)

    @cached_property
    def _rule_report(self) -> RuleReport:
        return report.rule_report(self.name, self.checker.rulebook)

    @cached_property
    def _analyst(self) -> Analyst:
        return Analyst(self.rules, self.examples)

    def prove(self, premises: Iterable[str], goal: str) -> str | None:
        """A proof that this world accepts. None does not show that there is none."""
        if isinstance(premises, str):
            raise InputError("give the premises as a list of formulas")
        return prove(read_sequent(premises, goal), self.checker)

    def explain(self, sequent: str) -> str:
        """For `premises |- goal`: a proof, a certificate in words, a countermodel, or neither."""
        return explain(parse_sequent(sequent), self.checker)
