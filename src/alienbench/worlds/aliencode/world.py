"""An AlienCode world."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import Field

from alienbench.core.discovery import Finding, RuleReport
from alienbench.core.names import WorldName
from alienbench.core.world import Grade, Observation, Task, Tool, World
from alienbench.worlds.aliencode import grading, guarantees, probing
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.discovery import fixed, report
from alienbench.worlds.aliencode.discovery.findings import Analyst
from alienbench.worlds.aliencode.language import interpreter
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.rules import CodeRule, dialect_of
from alienbench.worlds.aliencode.shapes import Shape, shape_of
from alienbench.worlds.aliencode.tasks import CodeTask


class CodeWorld(World):
    kind: ClassVar[str] = "aliencode"
    tool: ClassVar[Tool] = probing.TOOL

    rules: tuple[CodeRule, ...]
    tasks: tuple[Annotated[CodeTask, Field(discriminator="form")], ...]

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.rules)

    def run(self, text: str, max_steps: int = MAX_STEPS) -> interpreter.CodeResult:
        return interpreter.run(text, self.dialect, max_steps)

    def probe(self, text: str) -> Observation:
        return probing.probe(text, self.dialect)

    def grade(self, task: Task, reply: str) -> Grade:
        if not isinstance(task, CodeTask):
            raise TypeError(f"{task.id} is not an AlienCode task")
        return grading.grade(task, reply, self.dialect)

    def verify(self) -> list[str]:
        parts = (self.manual, self.rules, self.tasks, self.examples)
        return list(guarantees.world_problems(self._shape, *parts))

    def fixed_probes(self, count: int) -> Sequence[str]:
        return fixed.fixed_probes(self.name, count, self._shape.stock.manual.slots)

    def rule_report(self) -> RuleReport:
        return self._rule_report

    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        return self._analyst.findings(probes)

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(WorldName.of(self.name))

    @cached_property
    def _rule_report(self) -> RuleReport:
        return report.rule_report([rule.id for rule in self.rules], self.dialect)

    @cached_property
    def _analyst(self) -> Analyst:
        statements = {rule.id: rule.statement for rule in self.rules}
        return Analyst(statements, self.dialect, [example.probe for example in self.examples])
