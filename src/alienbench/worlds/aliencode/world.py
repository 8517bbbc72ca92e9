"""An AlienCode world."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator

from alienbench.core.discovery import CatalogWorld, Finding, RuleReport
from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.core.world import Grade, Observation, Task, Tool
from alienbench.worlds.aliencode import probing
from alienbench.worlds.aliencode.discovery import fixed, report
from alienbench.worlds.aliencode.discovery.findings import Analyst
from alienbench.worlds.aliencode.discovery.wording import report_prompt
from alienbench.worlds.aliencode.language import interpreter
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.parser import KEYWORDS
from alienbench.worlds.aliencode.language.slots import OPERATIONS
from alienbench.worlds.aliencode.levels import drawing
from alienbench.worlds.aliencode.levels.config import GENERATOR, LevelConfig, config_of
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.records import CodeRule, dialect_of, rules_of
from alienbench.worlds.aliencode.tasks import grading
from alienbench.worlds.aliencode.tasks.records import CodeTask
from alienbench.worlds.aliencode.validation import guarantees, series
from alienbench.worlds.aliencode.validation.blind_solvers import BlindSolvers

MAX_TWINS = 1000


class CodeWorld(CatalogWorld):
    kind: ClassVar[str] = "aliencode"

    rules: tuple[CodeRule, ...]
    tasks: tuple[Annotated[CodeTask, Field(discriminator="form")], ...]
    names: tuple[tuple[str, str], ...] = ()  # (usual, drawn) for each operation, in a hard world
    limits: Limits
    report_prompt: str

    @field_validator("names")
    @classmethod
    def _can_be_told_apart(cls, names: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        words = Lexicon(names).operations.keys() - KEYWORDS
        if sum(bool(re.fullmatch("[A-Z_]+", word)) for word in words) < len(OPERATIONS):
            raise ValueError("each operation needs a name of its own, in capitals")
        return names

    @property
    def tool(self) -> Tool:  # type: ignore[override]
        return probing.tool(self.limits, self.dialect.lexicon)

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.rules, Lexicon(self.names))

    def run(self, text: str, max_steps: int = MAX_STEPS) -> interpreter.CodeResult:
        return interpreter.run(text, self.dialect, max_steps)

    def probe(self, text: str) -> Observation:
        return probing.probe(text, self.dialect, self.limits)

    def grade(self, task: Task, reply: str) -> Grade:
        return grading.grade(_own(task), reply, self.dialect, self.limits)

    def twins(self, count: int) -> list[Self]:
        """Draw worlds with this briefing and other rules. They have no tasks, but grade these."""
        if self.generator != GENERATOR:
            raise InputError(f"{self.name} is from another generator, whose twins cannot be drawn")
        if type(count) is not int or not 0 <= count <= MAX_TWINS:
            raise InputError(f"the number of twins is a whole number from 0 to {MAX_TWINS:,}")
        shown = drawing.shown_slots(self.examples, self.dialect.lexicon)
        dialects = drawing.twin_dialects(self.name, self._config, self.dialect, shown, count)
        return [self._twin(n, dialect) for n, dialect in enumerate(dialects, 1)]

    def _twin(self, number: int, dialect: Dialect) -> Self:
        name = f"{self.name}+twin{number}"
        rules = rules_of(dialect, drawing.draw_decoys(self._config, dialect, stream(name)))
        prompt = report_prompt([rule.slot for rule in rules], dialect.lexicon)
        return self.model_copy(
            update={"name": name, "rules": rules, "tasks": (), "report_prompt": prompt}
        )

    def verify(self) -> list[str]:
        return list(self._problems)

    @cached_property
    def _problems(self) -> list[str]:
        config, dialect, examples, tasks = self._config, self.dialect, self.examples, self.tasks
        problems = [
            *guarantees.briefing_problems(self.manual, examples, self.rules, tasks, dialect)
        ]
        # What another generator promised of its levels is not known here.
        if self.generator != GENERATOR or problems:
            return [*problems, *guarantees.task_problems(tasks, dialect, None)]
        secrecy = series.secrecy_of(self.name, config, dialect, examples)
        return [
            *series.limit_problems(config, self.limits),
            *guarantees.task_problems(tasks, dialect, secrecy),
            *series.rule_problems(config, self.rules, dialect),
            *series.example_problems(config, examples, dialect),
            *series.exam_problems(config, tasks, dialect),
            *series.wording_problems(config, self.manual, examples, self.rules, tasks, dialect),
        ]

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        return self._blind_solvers.scores([_own(task) for task in tasks])

    def fixed_probes(self, count: int) -> Sequence[str]:
        slots = self._config.manual.slots
        return fixed.fixed_probes(self.name, count, slots, self.limits, self.dialect.lexicon)

    def rule_report(self) -> RuleReport:
        return self._rule_report

    def rules_covered(self, reply: str) -> frozenset[str]:
        return report.covered(self.dialect.lexicon, reply) & {rule.id for rule in self.rules}

    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        return self._analyst.findings(probes)

    @cached_property
    def _config(self) -> LevelConfig:
        return config_of(WorldName.of(self.name))

    @cached_property
    def _blind_solvers(self) -> BlindSolvers:
        return BlindSolvers(
            self.manual, self.examples, self.dialect, self.limits, self._config.grammar.split
        )

    @cached_property
    def _rule_report(self) -> RuleReport:
        targets = [rule.slot for rule in self.rules]
        return report.rule_report(self.report_prompt, targets, self.dialect, self._config.grammar)

    @cached_property
    def _analyst(self) -> Analyst:
        statements = {rule.slot: rule.statement for rule in self.rules}
        examples = [example.probe for example in self.examples]
        return Analyst(statements, self.dialect, examples, self._config.grammar, self.limits)


def _own(task: Task) -> CodeTask:
    if not isinstance(task, CodeTask):
        raise TypeError(f"{task.id} is not an AlienCode task")
    return task
