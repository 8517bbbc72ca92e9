"""What a world promises by its level and its split."""

import re
from collections.abc import Iterator, Sequence

from alienbench.core.world import Example
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language.lexicon import USUAL_NAME
from alienbench.worlds.aliencode.language.parser import KEYWORDS
from alienbench.worlds.aliencode.language.slots import OPERATIONS
from alienbench.worlds.aliencode.rules import CodeRule
from alienbench.worlds.aliencode.shapes import Shape
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def series_problems(
    shape: Shape,
    manual: str,
    rules: Sequence[CodeRule],
    tasks: Sequence[CodeTask],
    examples: Sequence[Example],
    dialect: Dialect,
) -> Iterator[str]:
    yield from _foreign_parts(shape, dialect, tasks, examples)
    if sum(rule.variant.conditional for rule in dialect) < shape.conditional:
        yield f"fewer than {shape.conditional} rules depend on their operands"
    programs = [example.probe for example in examples]
    for task in tasks:
        programs += (
            [task.naive, task.reference] if isinstance(task, FunctionTask) else [task.program]
        )
    code = _STRING.sub("", "\n".join(programs))
    used = _words(code) & {*KEYWORDS, *dialect.lexicon.operations}
    for word in sorted(used - _words(manual)):
        yield f"a task or a worked example needs {word}, which is not in the manual"
    if shape.is_hard:
        texts = [manual, code, *(f"{rule.id} {rule.statement}" for rule in rules)]
        if not OPERATIONS.keys().isdisjoint(dialect.lexicon.operations):
            yield "an operation has a usual name"
        elif usual := USUAL_NAME.search("\n".join([*texts, *(task.prompt for task in tasks)])):
            yield f"the usual name {usual[0]} is shown"
    elif dialect.lexicon.renamed:
        yield "only a hard world may rename operations"


def _foreign_parts(
    shape: Shape, dialect: Dialect, tasks: Sequence[CodeTask], examples: Sequence[Example]
) -> Iterator[str]:
    stock, foreign = shape.stock, "is not of this level and split"
    for rule in dialect:
        if rule.variant not in stock.variants.get(rule.slot, ()):
            yield f"the variant {rule.slot}.{rule.variant.name} {foreign}"
    templates = {each.name for each in stock.functions} | {each.name for each in stock.programs}
    for task in tasks:
        if task.template not in templates:
            yield f"{task.id}: the template {task.template} {foreign}"
    for number, example in enumerate(examples, 1):
        if not any(each.could_give(example.probe, dialect.lexicon) for each in stock.programs):
            yield f"the template of worked example {number} {foreign}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
