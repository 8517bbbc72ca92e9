"""The scientist: it keeps the variants that fit its evidence, and probes to split them.

An experiment on a slot is lowered through the slots that are already known, so what it prints
depends on that one slot alone. Running it under each surviving variant shows how well it would
split them, and later which of them its result rules out. A probe holds as many experiments, on
different slots, as the caps allow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from alienbench.worlds.aliencode import prompts
from alienbench.worlds.aliencode.bank import FUNCTIONS
from alienbench.worlds.aliencode.catalog import CATALOG
from alienbench.worlds.aliencode.dialect import MANUAL, Alteration, Dialect
from alienbench.worlds.aliencode.experiments import EXPERIMENTS
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.probing import MAX_UNITS, over_cap, units

Hypothesis = Alteration | None  # None: as the manual
Printed = tuple[str, ...] | None  # the lines; None: an error

_FUNCTIONS = {template.name: template for template in FUNCTIONS}


@dataclass(frozen=True)
class _Experiment:
    slot: str
    program: ast.Block
    printed: Sequence[Printed]  # under each surviving hypothesis

    @property
    def expected_survivors(self) -> float:
        return sum(count**2 for count in Counter(self.printed).values()) / len(self.printed)


@dataclass(frozen=True)
class CodeScientist:
    surviving: Mapping[str, Sequence[Hypothesis]]

    @classmethod
    def beginning(cls) -> Self:
        return cls({slot: [None, *alterations_of(slot)] for slot in SLOTS})

    def propose(self) -> str | None:
        return _source(self._plan) or None

    def after(self, probe: str, result: str) -> Self:
        if probe != self.propose():
            return self
        surviving = dict(self.surviving)
        lines = tuple(result.split("\n"))
        for experiment in self._plan:
            fitting = (p for p in experiment.printed if p and p == lines[: len(p)])
            seen = next(fitting, None)
            fit = zip(surviving[experiment.slot], experiment.printed, strict=True)
            # With no hypothesis left, the world is outside the catalog; the manual is the guess.
            surviving[experiment.slot] = [h for h, printed in fit if printed == seen] or [None]
            if seen is None:
                break  # an error stopped the program here
            lines = lines[len(seen) :]
        return type(self)(_without_repeated_integer_rule(surviving))

    def answer(self, prompt: str) -> str:
        if program := prompts.program_in(prompt):
            answer = prompts.prediction_answer(run(program, self._belief).output)
        elif solution := _manual_solution(prompt):
            try:
                answer = source_of(self._lower(parse(solution)))
            except InexpressibleError:
                answer = solution
        else:
            return "This task is not in the bank that I know."
        return f"```\n{answer}\n```"

    @cached_property
    def _belief(self) -> Dialect:
        """The manual wherever it still fits, and elsewhere the first variant that does."""
        return Dialect(first for first, *_ in self.surviving.values() if first)

    @cached_property
    def _lower(self) -> Lowering:
        return Lowering(self._belief)

    @cached_property
    def _plan(self) -> list[_Experiment]:
        plan: list[_Experiment] = []
        for slot, hypotheses in self.surviving.items():
            if len(hypotheses) > 1 and (best := self._best_experiment(slot)):
                # One that may end in an error goes last, where it stops no other.
                longer = sorted([*plan, best], key=lambda experiment: None in experiment.printed)
                source = _source(longer)
                if not over_cap(source, parse(source)):
                    plan = longer
            if sum(units(experiment.program) for experiment in plan) == MAX_UNITS:
                break
        return plan

    def _best_experiment(self, slot: str) -> _Experiment | None:
        splitting = (e for e in self._experiments(slot) if len(set(e.printed)) > 1)
        return min(splitting, key=lambda experiment: experiment.expected_survivors, default=None)

    def _experiments(self, slot: str) -> Iterator[_Experiment]:
        known = {other for other, fitting in self.surviving.items() if len(fitting) == 1}
        if slot == "function_integer" and "integer" not in known:
            return
        rest = self._belief.changed(slot, None)
        # An integer that is under test must be written as it is, not undone for the outer rule.
        lower = Lowering(MANUAL if slot == "function_integer" else rest, usable=known | {slot})
        dialects = [rest.changed(slot, hypothesis) for hypothesis in self.surviving[slot]]
        for source in EXPERIMENTS[slot]:
            try:
                program = compile_program(lower(parse(source)))
            except InexpressibleError:
                continue
            results = [run(program, dialect) for dialect in dialects]
            printed = [tuple(r.output.split("\n")) if r.ok else None for r in results]
            yield _Experiment(slot, program.tree, printed)


def alterations_of(slot: str) -> list[Alteration]:
    return [Alteration(slot, variant, k) for variant in CATALOG[slot] for k in variant.parameters]


def _source(plan: Sequence[_Experiment]) -> str:
    return "\n".join(source_of(experiment.program) for experiment in plan)


def _without_repeated_integer_rule(
    surviving: dict[str, Sequence[Hypothesis]],
) -> dict[str, Sequence[Hypothesis]]:
    """The outer rule again inside functions is the same hypothesis as no rule there."""
    outside, *others = surviving["integer"]
    if others or outside is None:
        return surviving
    inside = [h for h in surviving["function_integer"] if not h or h.formula != outside.formula]
    return surviving | {"function_integer": inside or [None]}


def _manual_solution(prompt: str) -> str | None:
    template = _FUNCTIONS.get(prompts.function_name_in(prompt) or "")
    if template is None:
        return None
    asked = (v for v in template.choices() if f" {template.statement_for(v)}\n" in prompt)
    return next(map(template.solution_for, asked), None)
