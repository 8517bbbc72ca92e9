"""Whether one task is fit for a dialect, and which rules it needs. Both are found by running it."""

import re
from functools import lru_cache

from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.prompts import prediction_answer
from alienbench.worlds.aliencode.shapes import FEWEST_HIDDEN_INPUTS
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask, PredictionTask, same

# Under a wrong rule many programs never end. One is given up after this many times the steps that
# it takes, on its costliest input, under the right rules.
_PATIENCE = 5
_LEAST_STEPS = 1000
# A reference leaves a clumsier answer 200 times its own steps.
_MOST_STEPS_OF_A_REFERENCE = MAX_STEPS // 200

_LITERAL_SLOTS = {
    int: {"integer", "function_integer"},
    float: {"float"},
    str: {"string"},
    bool: {"boolean"},
}
_compiled_solution = lru_cache(maxsize=512)(compile_program)


class UnfitTaskError(Exception):
    """The task breaks a guarantee."""


def measure(task: CodeTask, dialect: Dialect) -> tuple[str, ...]:
    """Check the task. Gives the altered rules whose return to the manual breaks its reference."""
    try:
        if isinstance(task, FunctionTask):
            rules = _measure_function(task, dialect)
        else:
            rules = _measure_prediction(task, dialect)
    except ProgramError as error:
        raise UnfitTaskError(f"a program of it cannot be read: {error}") from None
    # Such a task would look as if it took no discovery.
    _require(bool(rules), "the reference needs no rule")
    return rules


def slots_in(tree: ast.Block) -> set[str]:
    """Every slot that can affect a program. An integer may be under either integer rule."""
    slots = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Operation):
            slots.add(node.name)
        elif isinstance(node, ast.Literal):
            slots |= _LITERAL_SLOTS[type(node.value)]
        elif isinstance(node, ast.Assign) and len(node.targets) > 1:
            slots.add("assignment")
    return slots


def _measure_function(task: FunctionTask, dialect: Dialect) -> tuple[str, ...]:
    _check_cases(task)
    lexicon = dialect.lexicon
    words = re.findall(r"\w+", task.prompt)
    _require(lexicon.operations.keys().isdisjoint(words), "the prompt names an operation")

    naive = _compiled_solution(task.naive, lexicon)
    trials = list(task.trials(naive, dialect.by_the_manual))
    _require(not any(t.fault for t in trials), "the naive answer fails under the manual")
    patience = _LEAST_STEPS + _PATIENCE * max(trial.steps for trial in trials)
    # Being given up proves nothing here: it must give a wrong result, or end in an error.
    fails = any(t.fault and not t.out_of_steps for t in task.trials(naive, dialect, patience))
    _require(fails, "the naive answer does not fail in the world")

    reference, most_steps = compile_program(task.reference, lexicon), 0
    for trial in task.trials(reference, dialect, _MOST_STEPS_OF_A_REFERENCE):
        _require(not trial.fault, f"the reference fails in the world: {trial.fault}")
        most_steps = max(most_steps, trial.steps)
    patience = _LEAST_STEPS + _PATIENCE * most_steps
    return tuple(
        slot
        for slot, without in _each_rule_undone(reference.tree, dialect)
        if any(trial.fault for trial in task.trials(reference, without, patience))
    )


def _check_cases(task: FunctionTask) -> None:
    inputs = [case.fresh_arguments() for case in task.cases]
    results = [case.result for case in task.cases]
    enough = len(set(map(repr, inputs))) >= FEWEST_HIDDEN_INPUTS
    _require(enough, f"there are fewer than {FEWEST_HIDDEN_INPUTS} hidden inputs")
    _require(not all(same(result, results[0]) for result in results), "a constant function passes")
    for argument in zip(*inputs, strict=False):
        _require(not all(map(same, argument, results)), "returning an argument passes")


def _measure_prediction(task: PredictionTask, dialect: Dialect) -> tuple[str, ...]:
    program = compile_program(task.program, dialect.lexicon)
    result, by_manual = run(program, dialect), run(program, dialect.by_the_manual)
    holds = result.ok and result.output == task.output and task.program in task.prompt
    _require(holds, "the program does not print the stored output")
    _require(task.reference == prediction_answer(task.output), "the reference is not the output")
    _require(
        task.naive == prediction_answer(by_manual.text), "the naive answer fails under the manual"
    )
    _require(bool(task.fault(by_manual.text)), "the naive answer does not fail in the world")
    return tuple(
        slot
        for slot, without in _each_rule_undone(program.tree, dialect)
        if task.fault(run(program, without).text)
    )


def _each_rule_undone(tree: ast.Block, dialect: Dialect) -> list[tuple[str, Dialect]]:
    slots = slots_in(tree)
    return [(rule.slot, dialect.without(rule.slot)) for rule in dialect if rule.slot in slots]


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise UnfitTaskError(problem)
