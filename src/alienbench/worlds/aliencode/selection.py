"""Choosing a world's tasks from the bank so that they are balanced.

Making a task means running it many times, so candidates are first sorted by the rules that their
lowered solution mentions, which include all that it needs, and are made only when picked.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode import instances
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.fitness import slots_in
from alienbench.worlds.aliencode.guarantees import balance_problems
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import LITERALS
from alienbench.worlds.aliencode.lowering import Lowering
from alienbench.worlds.aliencode.mentions import Mentions
from alienbench.worlds.aliencode.shapes import Shape
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate, ProgramTemplate
from alienbench.worlds.aliencode.tasks.records import CodeTask

_TRIES_FOR_A_RULE = 4
_DRAWS_OF_A_PROGRAM = 6


@dataclass(eq=False)
class _Candidate:
    template: str
    family: str
    mentions: set[str]
    make: Callable[[], CodeTask | None]

    @cached_property
    def task(self) -> CodeTask | None:
        return self.make()


@cache
def _slots_of_program(template: ProgramTemplate) -> set[str]:
    return slots_in(parse(template.program_for(template.draw(stream("any", "values")))))


def select_tasks(dialect: Dialect, shape: Shape, seed: str) -> list[CodeTask] | None:
    """None if the bank cannot give this dialect a balanced set."""
    if not shape.tasks:
        return []
    selection = _Selection(dialect, shape, seed)
    if selection.is_short_of_templates() or selection.is_dominated():
        return None
    selection.add_easy_functions()
    selection.add_a_function_for_each_rule()
    selection.add_predictions()
    if selection.uncovered():
        return None
    selection.add_other_functions()
    tasks = selection.tasks
    return None if any(balance_problems(tasks, dialect, shape)) else tasks


class _Selection:
    def __init__(self, dialect: Dialect, shape: Shape, seed: str) -> None:
        self.dialect, self.shape, self.seed = dialect, shape, seed
        stock = shape.stock
        self.lower = Lowering(dialect, stock.manual.slots)
        self.mentions = Mentions(dialect, self.lower)
        self.altered = [alteration.slot for alteration in dialect]
        functions = stream(seed, "functions").sample(stock.functions, len(stock.functions))
        self.functions = [self.function(template) for template in functions]
        programs = stream(seed, "programs").sample(stock.programs, len(stock.programs))
        self.programs = [c for template in programs for c in self.program(template)]
        self.tasks: list[CodeTask] = []
        self.needed_by: Counter[str] = Counter()

    def function(self, template: FunctionTemplate) -> _Candidate:
        def make() -> CodeTask | None:
            rng = stream(self.seed, "function", template.name)
            values = rng.choice(list(template.choices()))
            return instances.function_task(template, values, self.lower, self.dialect, rng)

        return _Candidate(template.name, template.family, self.mentions(template.a_solution), make)

    def program(self, template: ProgramTemplate) -> list[_Candidate]:
        """Several, because whether a rule shows depends on the values drawn."""
        mentions = _slots_of_program(template).intersection(self.altered)
        if not mentions:
            return []
        rng = stream(self.seed, "program", template.name)
        make = partial(instances.prediction_task, template, self.dialect, rng)
        return [
            _Candidate(template.name, template.family, mentions, make)
            for _ in range(_DRAWS_OF_A_PROGRAM)
        ]

    def is_short_of_templates(self) -> bool:
        return sum(bool(c.mentions) for c in self.functions) < self.shape.functions

    def is_dominated(self) -> bool:
        """Whether nearly all solutions go through one rule, so that going on would be in vain."""
        wanted = 1.5 * (self.shape.tasks - self.shape.most_tasks_for_a_rule)
        return any(
            sum(bool(c.mentions) and slot not in c.mentions for c in self.functions) < wanted
            for slot in self.altered
            if slot not in LITERALS
        )

    def uncovered(self) -> list[str]:
        return [slot for slot in self.altered if not self.needed_by[slot]]

    def add_easy_functions(self) -> None:
        most = self.shape.rules_of_an_easy_task
        easy = [c for c in self.functions if 0 < len(c.mentions) <= most]
        self.add_functions(sorted(easy, key=self.is_off_focus), self.shape.easy_tasks)

    def add_a_function_for_each_rule(self) -> None:
        for slot in self.altered:
            if not self.needed_by[slot]:
                likely = [c for c in self.functions if slot in c.mentions]
                likely.sort(key=lambda c: (self.is_off_focus(c), len(c.mentions)))
                tries = likely[:_TRIES_FOR_A_RULE]
                self.add_functions((c for c in tries if c.task and slot in c.task.rules), 1)

    def add_predictions(self) -> None:
        """First those that need a rule which no task needs yet, the more such rules the better."""
        for _ in range(self.shape.predictions):
            uncovered = set(self.uncovered())
            likely = [c for c in self.programs if c.mentions & uncovered]
            likely.sort(key=lambda c: -len(c.mentions & uncovered))
            useful = (c for c in likely if c.task and uncovered.intersection(c.task.rules))
            others = (c for c in self.programs if not self.is_crowded(c) and c.task)
            if best := next(chain(useful, others), None):
                self.add(best, self.programs)

    def add_other_functions(self) -> None:
        focus = self.shape.focus
        lacking = self.shape.focus_tasks - sum(not focus.isdisjoint(t.rules) for t in self.tasks)
        likely = [c for c in self.scarce_families_first() if not self.is_off_focus(c)]
        self.add_functions((c for c in likely if c.task and focus & set(c.task.rules)), lacking)
        self.add_functions(self.scarce_families_first(), self.shape.functions)

    def scarce_families_first(self) -> list[_Candidate]:
        """An order that keeps the families about equal in size."""
        sizes = Counter(task.family for task in self.tasks)
        places = {}
        for candidate in (c for c in self.functions if c.mentions):
            sizes[candidate.family] += 1
            places[candidate] = sizes[candidate.family]
        return sorted(places, key=places.__getitem__)

    def add_functions(self, candidates: Iterable[_Candidate], count: int) -> None:
        """Up to `count` of them, while there is room and no rule is needed too widely."""
        room = self.shape.functions - sum(task.form == "function" for task in self.tasks)
        usable = (c for c in candidates if not self.is_crowded(c) and c.task)
        for _, candidate in zip(range(min(count, room)), usable, strict=False):
            self.add(candidate, self.functions)

    def add(self, candidate: _Candidate, pool: list[_Candidate]) -> None:
        assert candidate.task
        pool[:] = [other for other in pool if other.template != candidate.template]
        self.tasks.append(candidate.task)
        self.needed_by.update(candidate.task.rules)

    def is_crowded(self, candidate: _Candidate) -> bool:
        most = self.shape.most_tasks_for_a_rule
        return any(self.needed_by[slot] >= most for slot in candidate.mentions - LITERALS.keys())

    def is_off_focus(self, candidate: _Candidate) -> bool:
        return self.shape.focus.isdisjoint(candidate.mentions)
