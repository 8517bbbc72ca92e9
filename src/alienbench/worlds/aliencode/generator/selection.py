"""Choosing a world's tasks.

Functions come from the bank. Making one means running it many times, so a template is first judged
by the helpers that its solution will need. Predictions and gaps are generated: each aims at the
cases that the fewest tasks have met so far.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.generator.functions import function_task
from alienbench.worlds.aliencode.generator.programs import Programs
from alienbench.worlds.aliencode.generator.snippets import IN_GAPS
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.pools import functions_of
from alienbench.worlds.aliencode.rules.grammar import WIDE
from alienbench.worlds.aliencode.rules.lowering import Lowering, delivery
from alienbench.worlds.aliencode.rules.routes import meanings_in
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate
from alienbench.worlds.aliencode.tasks.programs import CaseId, altered_cases, cases_met
from alienbench.worlds.aliencode.tasks.records import CodeTask, GapTask, PredictionTask
from alienbench.worlds.aliencode.validation.task_checks import (
    SHARE_OF_THE_CAP,
    Secrecy,
    UnfitTaskError,
    measure,
)

# Takes a case to aim at, and others that it may also use, and returns an unchecked task.
_Writer = Callable[[CaseId, Sequence[CaseId]], CodeTask | None]

_TOKENS_OF_A_NODE = 2.0  # a little under the usual, so that the estimate drops no fit template
_WEIGHT_OF_INTEGERS = 4
_MISSES_TO_WAIT, _MISSES_TO_GIVE_UP = 4, 24


class Selection:
    def __init__(self, lower: Lowering, config: LevelConfig, secrecy: Secrecy, seed: str) -> None:
        self.lower, self.config, self.secrecy, self.seed = lower, config, secrecy, seed
        self.dialect = lower.dialect
        self.rng = stream(seed, "programs")
        self.programs = Programs(self.dialect, config, self.rng)
        self.met: Counter[CaseId] = Counter()
        self.chosen: dict[str, CodeTask] = {}

    def tasks(self) -> list[CodeTask] | None:
        """Return the tasks, or None if this dialect does not allow enough of them."""
        config, cases = self.config, altered_cases(self.dialect)
        functions = self._likely_functions()
        if len(functions) < config.functions:
            return None
        in_gaps = [case for case in cases if case[0] in IN_GAPS and self._is_enough(case)]
        stages = (
            (config.functions, filter(None, map(self._function, functions))),
            (config.gaps, self._written(in_gaps, lambda aim, _: self.programs.gap(aim))),
            (config.predictions, self._written(cases, self._prediction)),
        )
        is_full = all(sum(1 for _ in islice(tasks, count)) == count for count, tasks in stages)
        return list(self.chosen.values()) if is_full else None

    def _likely_functions(self) -> list[FunctionTemplate]:
        """Return the likely templates, shuffled to favour short solutions and integer results.

        Those that can avoid every altered operation come last.
        """
        config, rng = self.config, stream(self.seed, "functions")
        # What can be written with the manual's own operations, and no rule but those of literals.
        plain = [slot for slot in config.manual.slots if slot not in self.dialect or slot in WIDE]
        around = Lowering(self.dialect, plain).routes(list)
        places = {}
        for template in functions_of(config.manual, config.grammar.split):
            if slots := self._likely_rules(template):
                weight = _WEIGHT_OF_INTEGERS if template.result is int else 1
                wait = (rng.random() + rng.random()) * _outline(template.a_solution)[1] / weight
                is_plain = around.nodes_for(_outline(template.a_solution)[0]) is not None
                places[template.name] = (slots.isdisjoint(config.focus), is_plain, wait, template)
        return [place[-1] for place in sorted(places.values(), key=lambda place: place[:-1])]

    def _likely_rules(self, template: FunctionTemplate) -> set[str]:
        """Return the rules that its reference would go through, or none if it would be unfit."""
        meanings, nodes = _outline(template.a_solution)
        meanings = meanings | {delivery(template.result)} - {""}
        routes = self.lower.routes(template.sequences)
        helpers, room = routes.nodes_for(meanings), SHARE_OF_THE_CAP * self.config.answer_tokens
        if helpers is None or _TOKENS_OF_A_NODE * (nodes + helpers) > room:
            return set()
        slots = routes.slots_for(meanings)
        return slots if self.secrecy.is_met_by(slots, "function", template.result is int) else set()

    def _function(self, template: FunctionTemplate) -> CodeTask | None:
        rng = stream(self.seed, "function", template.name)
        task = function_task(template, self.lower, self.config.limits, rng)
        # A function all but never passes in a twin, so that costly check waits for `verify`.
        return self._kept(task, replace(self.secrecy, twins=tuple))

    def _written(self, cases: Sequence[CaseId], write: _Writer) -> Iterator[CodeTask]:
        """Yield tasks for the least met cases. A case that often fails is delayed, then dropped."""
        misses: Counter[CaseId] = Counter()
        while left := [case for case in cases if misses[case] < _MISSES_TO_GIVE_UP]:
            self.rng.shuffle(left)
            needed = {slot for slot, _ in self.met}
            turn = {c: self.met[c] + misses[c] // _MISSES_TO_WAIT / 3 for c in left}
            aim, *others = sorted(left, key=lambda case: (case[0] in needed, turn[case]))
            if misses[aim] >= _MISSES_TO_WAIT:  # the case beside it may be to blame
                self.rng.shuffle(others)
            task = self._kept(write(aim, others), self.secrecy)
            misses[aim] += 1
            if isinstance(task, PredictionTask | GapTask):
                for case in cases_met(task, self.dialect):
                    self.met[case] += 1
                    misses[case] = 0
                yield task

    def _prediction(self, aim: CaseId, others: Sequence[CaseId]) -> CodeTask | None:
        beside = others if self._is_enough(aim) else filter(self._is_enough, others)
        aims = [aim, *islice(beside, 1)]
        # Where literals follow the manual, only DELIVER keeps the output from being guessed.
        if "integer" not in self.dialect and "DELIVER" in self.dialect:
            aims[1:] = [("DELIVER", 0)]
        if (focus := self.config.focus) and all(slot not in focus for slot, _ in aims):
            aims.append((self.rng.choice(focus), 0))
        return self.programs.prediction(aims)

    def _is_enough(self, aim: CaseId) -> bool:
        """Return whether a program that needs this case and the keystones could be kept."""
        return self.secrecy.is_met_by({aim[0], *WIDE}, "prediction")

    def _kept(self, task: CodeTask | None, secrecy: Secrecy) -> CodeTask | None:
        if task is None or task.prompt in self.chosen:
            return None
        try:
            rules = tuple(map(self.dialect.lexicon.name, measure(task, self.dialect, secrecy)))
        except UnfitTaskError:
            return None
        return self.chosen.setdefault(task.prompt, task.model_copy(update={"rules": rules}))


@cache
def _outline(solution: str) -> tuple[frozenset[str], int]:
    """Return the meanings that a solution relies on, and its size in nodes."""
    tree = parse(solution)
    return meanings_in(tree), sum(1 for _ in ast.walk(tree))
