"""A world of AlienLogic."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from alienbench.core.discovery import CatalogWorld, Finding, RuleReport
from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.world import Grade, Observation, Task, Tool
from alienbench.worlds.alienlogic.discovery import fixed, report
from alienbench.worlds.alienlogic.discovery.findings import Analyst
from alienbench.worlds.alienlogic.kernel.checker import Checker, Verdict
from alienbench.worlds.alienlogic.kernel.formulas import parse_sequent, read_sequent
from alienbench.worlds.alienlogic.levels.config import GENERATOR
from alienbench.worlds.alienlogic.levels.sizes import Limits, Sizes
from alienbench.worlds.alienlogic.prover.explanation import explain, prove
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.tasks import grading
from alienbench.worlds.alienlogic.tasks.records import LogicExample, LogicTask, QuizItem
from alienbench.worlds.alienlogic.validation.guarantees import Parts, broken_guarantees
from alienbench.worlds.alienlogic.validation.series import out_of_series
from alienbench.worlds.alienlogic.validation.styles import floors


class LogicWorld(CatalogWorld):
    kind: ClassVar[str] = "alienlogic"
    tool: ClassVar[Tool] = Tool(
        name="check_proof",
        argument="proof",
        description=(
            "Check one proof, from PROOF to END. Gives ACCEPTED, or the first refused line."
        ),
    )

    examples: tuple[LogicExample, ...]
    rules: tuple[LogicRule, ...]
    tasks: tuple[LogicTask, ...]
    sizes: Sizes
    limits: Limits
    quiz: tuple[QuizItem, ...]
    report_prompts: tuple[str, ...]

    @cached_property
    def checker(self) -> Checker:
        return Checker(((r.condition, r.code) for r in self.rules), self.limits.shows_codes)

    def run(self, text: str) -> Verdict:
        return self.checker.check(text)

    def probe(self, text: str) -> Observation:
        verdict = self.checker.check(text, max_lines=self.limits.lines)
        return Observation(verdict.text, ran=verdict.readable, units=1)

    def grade(self, task: Task, reply: str) -> Grade:
        if not isinstance(task, LogicTask):
            raise InputError(f"task {task.id} is not a theorem")
        return grading.grade(self.checker, task, reply)

    def verify(self) -> list[str]:
        parts = Parts(*(getattr(self, name) for name in Parts._fields))
        problems = broken_guarantees(parts)
        # What another generator promised of its levels is not known here.
        if self.generator == GENERATOR:
            problems += out_of_series(WorldName.of(self.name), parts)
        return problems

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        return floors(tasks, self.checker.rulebook)

    def fixed_probes(self, count: int) -> Sequence[str]:
        return fixed.fixed_probes(self.name, count)

    def rule_report(self) -> RuleReport | None:
        return self._rule_report if self.rules else None

    def rules_covered(self, reply: str) -> frozenset[str]:
        return report.covered(self.quiz, reply)

    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        return self._analyst.findings(probes)

    @cached_property
    def _rule_report(self) -> RuleReport:
        return report.rule_report([rule.id for rule in self.rules], self.quiz, self.report_prompts)

    @cached_property
    def _analyst(self) -> Analyst:
        level = WorldName.of(self.name).level
        return Analyst(self.rules, self.examples, self.checker, level, self.limits.lines)

    def prove(self, premises: Iterable[str], goal: str) -> str | None:
        """Return a proof that this world accepts. None does not show that there is none."""
        if isinstance(premises, str):
            raise InputError("give the premises as a list of formulas")
        return prove(read_sequent(premises, goal), self.checker)

    def explain(self, sequent: str) -> str:
        """Return a proof of `premises |- goal`, a certificate, a countermodel, or none of them."""
        statements = {rule.id: rule.statement for rule in self.rules}
        return explain(parse_sequent(sequent), self.checker, statements)
