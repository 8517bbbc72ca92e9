"""An AlienCode world."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import Field, field_validator

from alienbench.core.discovery import Finding, RuleReport
from alienbench.core.names import WorldName
from alienbench.core.world import Grade, Observation, Task, Tool, World
from alienbench.worlds.aliencode import grading, guarantees, probing
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.discovery import fixed, report
from alienbench.worlds.aliencode.discovery.findings import Analyst
from alienbench.worlds.aliencode.language import interpreter
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.parser import KEYWORDS
from alienbench.worlds.aliencode.language.slots import OPERATIONS
from alienbench.worlds.aliencode.rules import CodeRule, dialect_of
from alienbench.worlds.aliencode.shapes import Shape, shape_of
from alienbench.worlds.aliencode.tasks.records import CodeTask


class CodeWorld(World):
    kind: ClassVar[str] = "aliencode"

    rules: tuple[CodeRule, ...]
    tasks: tuple[Annotated[CodeTask, Field(discriminator="form")], ...]
    names: tuple[tuple[str, str], ...] = ()  # (usual, drawn) for each operation, in a hard world

    @field_validator("names")
    @classmethod
    def _can_be_told_apart(cls, names: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        words = Lexicon(names).operations.keys() - KEYWORDS
        if sum(bool(re.fullmatch("[A-Z_]+", word)) for word in words) < len(OPERATIONS):
            raise ValueError("each operation needs a name of its own, in capitals")
        return names

    @property
    def tool(self) -> Tool:  # type: ignore[override]
        return probing.tool(self.dialect.lexicon)

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.rules, Lexicon(self.names))

    def run(self, text: str, max_steps: int = MAX_STEPS) -> interpreter.CodeResult:
        return interpreter.run(text, self.dialect, max_steps)

    def probe(self, text: str) -> Observation:
        return probing.probe(text, self.dialect)

    def grade(self, task: Task, reply: str) -> Grade:
        if not isinstance(task, CodeTask):
            raise TypeError(f"{task.id} is not an AlienCode task")
        return grading.grade(task, reply, self.dialect)

    def verify(self) -> list[str]:
        parts = (self.manual, self.rules, self.tasks, self.examples, self.dialect)
        return list(guarantees.world_problems(self._shape, *parts))

    def fixed_probes(self, count: int) -> Sequence[str]:
        probes = fixed.fixed_probes(self.name, count, self._shape.stock.manual.slots)
        return [self.dialect.lexicon.spell(probe) for probe in probes]

    def rule_report(self) -> RuleReport:
        return self._rule_report

    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        return self._analyst.findings(probes)

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(WorldName.of(self.name))

    @cached_property
    def _rule_report(self) -> RuleReport:
        return report.rule_report(
            [rule.slot for rule in self.rules], self.dialect, self._shape.is_hard
        )

    @cached_property
    def _analyst(self) -> Analyst:
        statements = {rule.slot: rule.statement for rule in self.rules}
        examples = [example.probe for example in self.examples]
        return Analyst(statements, self.dialect, examples, self._shape.is_hard)
