"""One function task from one template."""

from random import Random
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.tasks import prompts
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate, Parameters
from alienbench.worlds.aliencode.tasks.records import Case, FunctionTask, from_json, to_json
from alienbench.worlds.aliencode.tasks.solving import lowered_solution

HIDDEN_INPUTS = 20
_DRAWS_FOR_INPUTS = 200


def function_task(
    template: FunctionTemplate, lower: Lowering, limits: Limits, rng: Random
) -> FunctionTask | None:
    """Return an unchecked task, or None if its solution cannot be lowered."""
    values = rng.choice(list(template.choices()))
    try:
        reference = lowered_solution(template, values, lower)
    except InexpressibleError:
        return None
    (names,) = (
        [parameter.name for parameter in node.parameters]
        for node in parse(template.a_solution)
        if isinstance(node, ast.Craft) and node.name == template.name
    )
    cases = [_case(template, values, arguments) for arguments in _inputs(template, rng)]
    drawn = cases[len(template.edges) :]
    # A result such as 0, NO or [] would show little of what is wanted.
    sample = next((case for case in drawn if case.result), drawn[0])
    heading = prompts.function_heading(template.name, names, template.statement_for(values))
    shown = dict(zip(names, sample.fresh_arguments(), strict=True))
    return FunctionTask(
        id=template.name,
        form="function",
        family=template.family,
        template=template.name,
        function=template.name,
        prompt=prompts.function_prompt(heading, shown, sample.result, limits),
        rules=(),
        reference=reference,
        naive=lower.dialect.lexicon.spell(template.solution_for(values)),
        cases=tuple(case for case in cases if case is not sample),
    )


def _inputs(template: FunctionTemplate, rng: Random) -> list[Arguments]:
    """List the edge cases, then distinct draws, with one to spare for the sample."""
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
