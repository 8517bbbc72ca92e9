"""Choosing the next probe: the calls that give the most information for their cost in operations.

A call is asked only once the rules of its operands are settled, so that what it shows depends on
one open slot alone. A probe is all at the top level, or all inside a function.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from typing import Any, NamedTuple

from alienbench.worlds.aliencode.discovery.experiments import (
    IN_FUNCTION,
    Experiment,
    Written,
    probe_of,
    written,
)
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import LITERALS, literal_slot
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules import samples
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.scientist.belief import Belief, Query

# The slots that other experiments are written with, which are therefore settled first.
_FOUNDATIONS = ("integer", "function_integer", "string", "boolean", "EMIT", "STRAND")
_WEIGHT_OF_A_FOUNDATION = 100
_COST_OF_A_VALUE = 0.2  # in operations: room in the output is limited too
_RISKY = 0.08
_QUERIES_FOR_A_SLOT = 8
_MOST_VALUES = 24
_MOST_SKIPPED = 12


class _Step(NamedTuple):
    value: float
    experiment: Experiment
    query: Query


@dataclass(frozen=True)
class ProbePlan:
    source: str
    value: float
    # Each slot and sampled call that it asks, in order, with the last line of its statements.
    asked: Sequence[tuple[str, int, int]]


def best_plan(beliefs: Mapping[str, Belief], dialect: Dialect, limits: Limits) -> ProbePlan | None:
    plans = (_Planner(beliefs, dialect, limits, inside).plan() for inside in (False, True))
    return max(filter(None, plans), key=lambda plan: plan.value, default=None)


class _Planner:
    def __init__(
        self, beliefs: Mapping[str, Belief], dialect: Dialect, limits: Limits, in_function: bool
    ) -> None:
        self.beliefs, self.dialect, self.limits = beliefs, dialect, limits
        self.in_function = in_function
        self.settled = {slot for slot, belief in beliefs.items() if belief.is_settled}
        self.chosen: list[tuple[_Step, Written]] = []

    def plan(self) -> ProbePlan | None:
        slots = (
            s for s in self.beliefs if IN_FUNCTION.get(s, self.in_function) == self.in_function
        )
        skipped = 0
        for step in merge(*map(self._steps, slots), key=lambda step: -step.value):
            text = written(step.experiment, str(len(self.chosen)), self.dialect.in_force)
            self.chosen.append((step, text))
            if not self._fits():
                self.chosen.pop()
                if (skipped := skipped + 1) == _MOST_SKIPPED:
                    break
        if not self.chosen:
            return None
        value = sum(s.query.gain * _weight(s.experiment.slot) for s, _ in self.chosen)
        return ProbePlan(self._source(), value, self._asked())

    def _steps(self, slot: str) -> Iterator[_Step]:
        belief, calls = self.beliefs[slot], samples.calls_of(slot)
        if belief.best_query is None:
            return
        able = tuple(
            n
            for n, (place, arguments) in enumerate(calls)
            if (slot in IN_FUNCTION or place.in_function == self.in_function)
            and (slot in LITERALS or all(map(self._can_write, arguments)))
        )
        for query in islice(belief.queries(able), _QUERIES_FOR_A_SLOT):
            place, arguments = calls[query.call]
            experiment = Experiment(slot, place._replace(in_function=self.in_function), arguments)
            weight = 1 if belief.is_settled else _weight(slot)
            cost = experiment.operations + _COST_OF_A_VALUE
            yield _Step(weight * query.gain / cost, experiment, query)

    def _can_write(self, value: Any) -> bool:
        if isinstance(value, list):
            return "STRAND" in self.settled and all(map(self._can_write, value))
        return (
            not isinstance(value, ast.Scalar)
            or literal_slot(value, self.in_function) in self.settled
        )

    def _groups(self) -> list[list[tuple[_Step, Written]]]:
        """Group the experiments by EMIT: safe ones share one once its rule is known.

        An experiment that may fail goes last, by itself.
        """
        risky = [each for each in self.chosen if each[0].query.risk > _RISKY]
        safe = [each for each in self.chosen if each[0].query.risk <= _RISKY]
        if "EMIT" in self.settled:
            return [safe, *([each] for each in risky)]
        return [[each] for each in (*safe, *risky)]

    def _fits(self) -> bool:
        limits, groups = self.limits, self._groups()
        shown = [sum(len(text.shown) for _, text in group) for group in groups]
        emitted = [
            len(s.experiment.arguments) for s, _ in self.chosen if s.experiment.slot == "EMIT"
        ]
        operations = sum(s.experiment.operations for s, _ in self.chosen) + sum(map(bool, shown))
        return (
            operations <= (limits.operations or operations)
            and sum(shown) + sum(emitted)
            <= (limits.printing.units if limits.printing else _MOST_VALUES)
            and sum(map(bool, shown)) + len(emitted) <= limits.output_lines
            and ("EMIT" in self.settled or max(shown) < 2)
            and sum(step.query.risk > _RISKY for step, _ in self.chosen) < 2
            and self._source().count("\n") < limits.lines
        )

    def _source(self) -> str:
        groups = [[text for _, text in group] for group in self._groups()]
        return source_of(probe_of(groups, self.in_function), self.dialect.lexicon)

    def _asked(self) -> list[tuple[str, int, int]]:
        lines = self._source().count("\n") + 1 - self.in_function
        asked = []
        for group in reversed(self._groups()):
            lines -= any(text.shown for _, text in group)
            for step, text in reversed(group):
                asked.append((step.experiment.slot, step.query.call, lines))
                lines -= len(source_of(text.statements).splitlines())
        return asked[::-1]


def _weight(slot: str) -> float:
    return _WEIGHT_OF_A_FOUNDATION if slot in _FOUNDATIONS else 1
