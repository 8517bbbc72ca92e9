"""From a model's whole reply to a verdict."""

import re

from alienbench.core.typography import plain
from alienbench.core.wording import clipped
from alienbench.core.world import Grade, Outcome
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.lexer import count_tokens
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.tasks.answers import filling_in, function_in, output_in
from alienbench.worlds.aliencode.tasks.prompts import HOLE
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask, GapTask


def grade(
    task: CodeTask, reply: str, dialect: Dialect, limits: Limits, max_steps: int = MAX_STEPS
) -> Grade:
    """Grade a reply by what happens in `dialect`, which need not be that of the task's world."""
    if isinstance(task, FunctionTask):
        if (answer := function_in(reply, task.function)) is None:
            return Grade(Outcome.NO_ANSWER, f"the reply does not define {task.function}")
        fault = _function_fault(task, answer, dialect, limits, max_steps)
    elif isinstance(task, GapTask):
        if (answer := filling_in(reply, task.program)) is None:
            return Grade(Outcome.NO_ANSWER, "the reply gives no literal")
        fault = _gap_fault(task, answer, dialect, max_steps)
    else:
        if (answer := output_in(reply, dialect.lexicon)) is None:
            return Grade(Outcome.NO_ANSWER, "the reply gives no output")
        fault = difference(answer, run(task.program, dialect, max_steps).text)
    return Grade(Outcome.WRONG, fault) if fault else Grade(Outcome.CORRECT, "correct")


def difference(answer: str, output: str) -> str | None:
    """Return how `answer` differs from `output`, or None. Spaces around lines do not count."""
    given, printed = ([line.strip() for line in t.strip().split("\n")] for t in (answer, output))
    for number, (line, right) in enumerate(zip(given, printed, strict=False), 1):
        if right not in (line, plain(line)):
            return f"line {number} is {right!r}, not {clipped(line, 80)!r}"
    if len(given) != len(printed):
        return f"the number of lines is {len(printed)}, not {len(given)}"
    return None


def _function_fault(
    task: FunctionTask, source: str, dialect: Dialect, limits: Limits, max_steps: int
) -> str | None:
    try:
        if limits.answer_tokens and (size := count_tokens(source)) > limits.answer_tokens:
            return f"the answer has {size:,} tokens, and may have {limits.answer_tokens}"
        tree = parse(source, dialect.lexicon)
    except ProgramError as error:
        return str(error)
    if limits.isolates_answers:
        # A call there would show the rule of DELIVER to the answer itself.
        tree = [s for s in tree if isinstance(s, ast.Craft) or not _calls_a_function(s)]
    machine = Machine(max_steps, limits.answer_operations)
    trials = task.trials(compile_program(tree), dialect, machine, limits.isolates_answers)
    return next((trial.fault for trial in trials if trial.fault), None)


def _calls_a_function(statement: ast.Statement) -> bool:
    return any(isinstance(node, ast.Call) for node in ast.walk([statement]))


def _gap_fault(task: GapTask, filling: str, dialect: Dialect, max_steps: int) -> str | None:
    if not re.fullmatch("[-+]?[0-9]+", filling):
        return f"{clipped(filling)!r} is not one integer literal"
    literal = filling.removeprefix("+")
    shown = run(task.program.replace(HOLE, literal), dialect, max_steps).text
    if shown != task.output:
        return f"with {clipped(literal)} it prints {clipped(shown, 80)!r}, not {task.output!r}"
    return None
