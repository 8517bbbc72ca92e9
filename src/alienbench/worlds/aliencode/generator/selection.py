"""Choosing a world's tasks.

Functions come from the bank. Making one means running it many times, so a template is first
judged by the helpers that its solution will need. Predictions and gaps are written to order: each
aims at the cases that the fewest tasks have met so far.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.generator.functions import function_task
from alienbench.worlds.aliencode.generator.pieces import IN_GAPS
from alienbench.worlds.aliencode.generator.programs import Programs
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.pools import functions_of
from alienbench.worlds.aliencode.rules.lowering import Lowering, delivery
from alienbench.worlds.aliencode.rules.routes import meanings_in
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate
from alienbench.worlds.aliencode.tasks.programs import CaseId, altered_cases, cases_met
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask
from alienbench.worlds.aliencode.validation.task_checks import (
    SHARE_OF_THE_CAP,
    Secrecy,
    UnfitTaskError,
    measure,
)

_TOKENS_OF_A_NODE = 2.0  # a little under the usual, so that the estimate drops no fit template
_TRIES_FOR_A_PROGRAM = 60
_TRIES_FOR_AN_AIM = 6


class Selection:
    def __init__(self, lower: Lowering, config: LevelConfig, secrecy: Secrecy, seed: str) -> None:
        self.lower, self.config, self.secrecy, self.seed = lower, config, secrecy, seed
        self.dialect = lower.dialect
        self.rng = stream(seed, "programs")
        self.programs = Programs(self.dialect, config, self.rng)
        cases = altered_cases(self.dialect)
        # For each case, the tasks that have met it. Misses count too, so that none is aimed at forever.
        self.attention: dict[CaseId, float] = dict.fromkeys(self.rng.sample(cases, len(cases)), 0)
        self.needed_by: Counter[str] = Counter()
        self.chosen: dict[str, CodeTask] = {}

    def tasks(self) -> list[CodeTask] | None:
        """Return the tasks, or None if this dialect does not allow enough of them."""
        config = self.config
        stages = (
            (config.functions, self._functions()),
            (config.gaps, self._written(self._gap)),
            (config.predictions, self._written(self._prediction)),
        )
        is_full = all(sum(1 for _ in islice(tasks, count)) == count for count, tasks in stages)
        return list(self.chosen.values()) if is_full else None

    def _functions(self) -> Iterator[CodeTask]:
        pool = functions_of(self.config.manual, self.config.grammar.split)
        templates = stream(self.seed, "functions").sample(pool, len(pool))
        likely = [(t, slots) for t in templates if (slots := self._likely_rules(t))]
        # Those that need more than the keystones come first.
        likely.sort(key=lambda each: (each[1].isdisjoint(self.config.focus), each[1] <= {*self.config.keystones}))
        for template, _ in likely if len(likely) >= self.config.functions else ():
            rng = stream(self.seed, "function", template.name)
            if task := self._kept(function_task(template, self.lower, self.config.answer_tokens, rng)):
                yield task

    def _likely_rules(self, template: FunctionTemplate) -> set[str]:
        """Return the rules that its reference would go through, or none if it would be unfit."""
        meanings, nodes = _outline(template.a_solution)
        meanings = meanings | {delivery(template.result)} - {""}
        routes = self.lower.routes(template.sequences)
        helpers, room = routes.nodes_for(meanings), SHARE_OF_THE_CAP * self.config.answer_tokens
        if helpers is None or _TOKENS_OF_A_NODE * (nodes + helpers) > room:
            return set()
        slots = routes.slots_for(meanings)
        return slots if self.secrecy.is_met_by(slots, True, template.result is int) else set()

    def _written(self, write: Callable[[], CodeTask | None]) -> Iterator[CodeTask]:
        while task := next(filter(None, (write() for _ in range(_TRIES_FOR_A_PROGRAM))), None):
            yield task

    def _gap(self) -> CodeTask | None:
        aims = self._neglected(aim for aim in self.attention if aim[0] in IN_GAPS)[:1]
        return self._aimed_at(aims, self.programs.gap(*aims)) if aims else None

    def _prediction(self) -> CodeTask | None:
        first, *others = self._neglected(self.attention)
        aims = [first, *others[:1]]
        # Where literals follow the manual, only DELIVER keeps the output from being guessed.
        if "integer" not in self.dialect and "DELIVER" in self.dialect:
            aims[1:] = [("DELIVER", 0)]
        if self.config.focus and not any(slot in self.config.focus for slot, _ in aims):
            aims.append((self.rng.choice(self.config.focus), 0))
        return self._aimed_at(aims, self.programs.prediction(aims))

    def _neglected(self, cases: Iterable[CaseId]) -> list[CaseId]:
        return sorted(cases, key=lambda case: (int(self.attention[case]), self.needed_by[case[0]] > 0))

    def _aimed_at(self, aims: Sequence[CaseId], task: CodeTask | None) -> CodeTask | None:
        for aim in aims:
            self.attention[aim] += 1 / _TRIES_FOR_AN_AIM
        if task := self._kept(task):
            assert not isinstance(task, FunctionTask)
            for case in cases_met(task, self.dialect) & self.attention.keys():
                self.attention[case] += 2
        return task

    def _kept(self, task: CodeTask | None) -> CodeTask | None:
        if task is None or task.prompt in self.chosen:
            return None
        try:
            slots = measure(task, self.dialect, self.secrecy)
        except UnfitTaskError:
            return None
        self.needed_by.update(slots)
        rules = tuple(map(self.dialect.lexicon.name, slots))
        return self.chosen.setdefault(task.prompt, task.model_copy(update={"rules": rules}))


@cache
def _outline(solution: str) -> tuple[frozenset[str], int]:
    """Return the meanings that a solution relies on, and its size in nodes."""
    tree = parse(solution)
    return meanings_in(tree), sum(1 for _ in ast.walk(tree))
