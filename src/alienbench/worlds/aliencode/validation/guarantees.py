"""The guarantees of every world, whichever generator built it."""

from collections.abc import Iterator, Sequence

from alienbench.core.world import Example
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.records import CodeRule
from alienbench.worlds.aliencode.tasks.records import CodeTask
from alienbench.worlds.aliencode.validation.task_checks import Secrecy, UnfitTaskError, measure


def task_problems(
    tasks: Sequence[CodeTask], dialect: Dialect, secrecy: Secrecy | None
) -> Iterator[str]:
    name = dialect.lexicon.name
    if len({task.id for task in tasks}) < len(tasks) or len({t.prompt for t in tasks}) < len(tasks):
        yield "two tasks have one id or one prompt"
    for task in tasks:
        try:
            if (needed := tuple(map(name, measure(task, dialect, secrecy)))) != task.rules:
                yield f"{task.id}: it lists the rules {task.rules}, but needs {needed}"
        except UnfitTaskError as error:
            yield f"{task.id}: {error}"
    listed = {rule for task in tasks for rule in task.rules}
    for rule in dialect:
        if name(rule.slot) not in listed:
            yield f"no task needs the rule {name(rule.slot)}"


def briefing_problems(
    manual: str,
    examples: Sequence[Example],
    rules: Sequence[CodeRule],
    tasks: Sequence[CodeTask],
    dialect: Dialect,
) -> Iterator[str]:
    prompts = [task.prompt for task in tasks]
    for number, example in enumerate(examples, 1):
        if run(example.probe, dialect).text != example.result:
            yield f"worked example {number} does not print its stored output"
        if any(example.probe in prompt for prompt in prompts):
            yield f"worked example {number} is a task"
    shown = "\n".join([manual, *prompts, *(f"{each.probe}\n{each.result}" for each in examples)])
    for rule in rules:
        words = rule.statement.rpartition(": `")[0] or rule.statement
        if rule.altered and words in shown:
            yield f"the rule {rule.id} is stated in the manual, a prompt or an example"
