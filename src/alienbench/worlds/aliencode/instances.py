"""One task or worked example from one template, for one dialect."""

import re
from random import Random
from typing import Any

from alienbench.core.world import Example
from alienbench.worlds.aliencode import prompts
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.fitness import UnfitTaskError, measure
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.lowering import Lowering
from alienbench.worlds.aliencode.shapes import HIDDEN_INPUTS
from alienbench.worlds.aliencode.tasks.bank.template import (
    Arguments,
    FunctionTemplate,
    Parameters,
    ProgramTemplate,
)
from alienbench.worlds.aliencode.tasks.records import (
    Case,
    CodeTask,
    FunctionTask,
    PredictionTask,
    from_json,
    to_json,
)

_DRAWS_FOR_INPUTS = 200
_DRAWS_FOR_A_PROGRAM = 2
_STEPS_OF_A_PROGRAM = 3000
# A prediction tests the rules, not long arithmetic. This also keeps out the platform's pow().
_LONG_NUMBER = re.compile(r"\d{6}")
_MOST_LINES, _MOST_CHARACTERS = 15, 300


def function_task(
    template: FunctionTemplate,
    values: Parameters,
    lower: Lowering,
    dialect: Dialect,
    rng: Random,
) -> CodeTask | None:
    """None if the task would break a guarantee in this dialect."""
    lexicon = dialect.lexicon
    naive = lexicon.spell(template.solution_for(values))
    tree = parse(naive, lexicon)
    (names,) = (
        [parameter.name for parameter in node.parameters]
        for node in tree
        if isinstance(node, ast.Craft) and node.name == template.name
    )
    cases = [_case(template, values, arguments) for arguments in _inputs(template, rng)]
    drawn = cases[len(template.edges) :]
    # A result such as 0, NO or [] would show little of what is wanted.
    sample = next((case for case in drawn if case.result), drawn[0])
    cases = [case for case in cases if case is not sample]
    heading = prompts.function_heading(template.name, names, template.statement_for(values))
    shown = dict(zip(names, sample.fresh_arguments(), strict=True))
    task = FunctionTask(
        id=template.name,
        form="function",
        family=template.family,
        template=template.name,
        function=template.name,
        prompt=prompts.function_prompt(heading, shown, sample.result),
        rules=(),
        reference=source_of(lower(tree), lexicon),
        naive=naive,
        cases=tuple(cases),
    )
    return _measured(task, dialect)


def prediction_task(template: ProgramTemplate, dialect: Dialect, rng: Random) -> CodeTask | None:
    if not (drawn := _readable_run(template, dialect, rng)):
        return None
    values, program, output = drawn
    task = PredictionTask(
        id=template.name,
        form="prediction",
        family=template.family,
        template=template.name,
        prompt=prompts.prediction_prompt(program),
        rules=(),
        reference=prompts.prediction_answer(output),
        naive=prompts.prediction_answer(template.output_for(values)),
        program=program,
        output=output,
    )
    return _measured(task, dialect)


def example(template: ProgramTemplate, dialect: Dialect, rng: Random) -> Example | None:
    if not (drawn := _readable_run(template, dialect, rng)):
        return None
    _, program, output = drawn
    return Example(probe=program, result=output, ok=True)


def _measured(task: CodeTask, dialect: Dialect) -> CodeTask | None:
    try:
        return task.model_copy(update={"rules": measure(task, dialect)})
    except UnfitTaskError:
        return None


def _inputs(template: FunctionTemplate, rng: Random) -> list[Arguments]:
    """The edge cases, then distinct draws, with one to spare for the sample."""
    inputs = {repr(edge): edge for edge in template.edges}
    for _ in range(_DRAWS_FOR_INPUTS):
        arguments = template.draw(rng)
        inputs.setdefault(repr(arguments), arguments)
        if len(inputs) > HIDDEN_INPUTS:
            break
    return list(inputs.values())


def _case(template: FunctionTemplate, values: Parameters, arguments: Arguments) -> Case:
    stored: tuple[Any, ...] = tuple(map(to_json, arguments))
    expected = template.oracle(*map(from_json, stored), **values)
    return Case(arguments=stored, expected=to_json(expected))


def _readable_run(
    template: ProgramTemplate, dialect: Dialect, rng: Random
) -> tuple[Parameters, str, str] | None:
    """Values with which the program ends well, and prints what can be copied out exactly."""
    for _ in range(_DRAWS_FOR_A_PROGRAM):
        values = template.draw(rng)
        program = dialect.lexicon.spell(template.program_for(values))
        result = run(program, dialect, _STEPS_OF_A_PROGRAM)
        lines = result.output.split("\n")
        if (
            result.ok
            and len(lines) <= _MOST_LINES
            and len(result.output) <= _MOST_CHARACTERS
            and all(line and line == " ".join(line.split()) for line in lines)
            and not _LONG_NUMBER.search(result.output)
        ):
            return values, program, result.output
    return None
