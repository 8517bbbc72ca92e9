"""What every world promises as a whole. The builder aims at it, and `verify` asks again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from alienbench.core.wording import counted
from alienbench.core.world import Example
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.fitness import UnfitTaskError, measure
from alienbench.worlds.aliencode.grading import grade
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.slots import LITERALS, SLOTS
from alienbench.worlds.aliencode.rules import CodeRule
from alienbench.worlds.aliencode.series import series_problems
from alienbench.worlds.aliencode.shapes import Shape
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask


def balance_problems(tasks: Sequence[CodeTask], dialect: Dialect, shape: Shape) -> Iterator[str]:
    functions = sum(isinstance(task, FunctionTask) for task in tasks)
    if (functions, len(tasks)) != (shape.functions, shape.tasks):
        yield f"there are not {shape.functions} functions and {shape.predictions} predictions"
    if min(len({t.id for t in tasks}), len({t.template for t in tasks})) < len(tasks):
        yield "two tasks have one id or one template"
    needed_by = Counter(chain.from_iterable(task.rules for task in tasks))
    for slot in (alteration.slot for alteration in dialect):
        if not needed_by[slot]:
            yield f"no task needs the rule {slot}"
        if slot not in LITERALS and needed_by[slot] > shape.most_tasks_for_a_rule:
            yield f"{needed_by[slot]} of the {len(tasks)} tasks need the rule {slot}"
    few = shape.rules_of_an_easy_task
    if sum(len(task.rules) <= few for task in tasks) < shape.easy_tasks:
        yield f"fewer than {shape.easy_tasks} tasks need at most {counted(few, 'rule')}"
    if sum(not shape.focus.isdisjoint(task.rules) for task in tasks) < shape.focus_tasks:
        yield f"fewer than {shape.focus_tasks} tasks need {' or '.join(sorted(shape.focus))}"


def world_problems(
    shape: Shape,
    manual: str,
    rules: tuple[CodeRule, ...],
    tasks: Sequence[CodeTask],
    examples: Sequence[Example],
    dialect: Dialect,
) -> Iterator[str]:
    # A stored task lists its rules by the world's names, and is measured by slot.
    slots = {rule.id: rule.slot for rule in rules}
    tasks = [t.model_copy(update={"rules": tuple(slots.get(r, r) for r in t.rules)}) for t in tasks]
    altered = sum(rule.altered for rule in rules)
    if (altered, len({rule.id for rule in rules})) != (shape.altered, shape.altered + shape.decoys):
        yield f"there are not {shape.altered} altered rules and {shape.decoys} decoys"
    for task in tasks:
        try:
            if (needed := measure(task, dialect)) != task.rules:
                yield f"{task.id}: it lists the rules {task.rules}, but needs {needed}"
        except UnfitTaskError as error:
            yield f"{task.id}: {error}"
    yield from balance_problems(tasks, dialect, shape)
    yield from series_problems(shape, manual, rules, tasks, examples, dialect)
    yield from _example_problems(examples, tasks, dialect, shape)
    messages = [grade(task, task.naive, dialect).reason for task in tasks]
    yield from leaks("\n".join([manual, *messages]), tasks, examples, dialect)


def leaks(
    text: str, tasks: Sequence[CodeTask], examples: Sequence[Example], dialect: Dialect
) -> Iterator[str]:
    """Rules that are stated in `text`, a prompt or a worked example."""
    shown = [text, *(task.prompt for task in tasks)]
    shown += chain.from_iterable((example.probe, example.result) for example in examples)
    for rule in dialect:
        tellings = (f"{SLOTS[rule.slot].subject} {rule.words}", f"{rule.slot} {rule.words}")
        if any(
            telling in part for telling in map(dialect.lexicon.spell, tellings) for part in shown
        ):
            yield f"the rule {rule.slot} is stated in a prompt, an example or a message"


def _example_problems(
    examples: Sequence[Example], tasks: Sequence[CodeTask], dialect: Dialect, shape: Shape
) -> Iterator[str]:
    if len({example.probe for example in examples}) != shape.examples:
        yield f"there are not {shape.examples} worked examples"
    for number, example in enumerate(examples, 1):
        if run(example.probe, dialect).text != example.result:
            yield f"worked example {number} does not print its stored output"
        if any(example.probe in task.prompt or example.probe == task.reference for task in tasks):
            yield f"worked example {number} is a task"
