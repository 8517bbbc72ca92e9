"""Whether one task is fit for a world, and which rules it needs. Both are found by running it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import attempt, run
from alienbench.worlds.aliencode.language.lexer import count_tokens
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import WIDE
from alienbench.worlds.aliencode.tasks.answers import filling_in
from alienbench.worlds.aliencode.tasks.grading import difference
from alienbench.worlds.aliencode.tasks.prompts import HOLE, prediction_answer
from alienbench.worlds.aliencode.tasks.records import (
    CodeTask,
    FunctionTask,
    GapTask,
    PredictionTask,
    same,
)
from alienbench.worlds.aliencode.tasks.solving import STEPS_OF_A_PROGRAM, outputs_with

FEWEST_HIDDEN_INPUTS = 12
TWINS = 20
# A reference leaves room for an answer that is written less tightly, in tokens and in operations.
SHARE_OF_THE_CAP = 0.7

# Under a wrong rule many programs never end. One is given up after this many times the steps that
# it takes, on its costliest input, under the right rules.
_PATIENCE = 5
_LEAST_STEPS = 1000
# A reference leaves a clumsier answer 200 times its own steps.
_MOST_STEPS_OF_A_REFERENCE = MAX_STEPS // 200

_compiled_solution = lru_cache(maxsize=512)(compile_program)

# A task's reference as a program, and whether that passes in a dialect.
_Reference = tuple[Program, Callable[[Dialect], bool]]


class UnfitTaskError(Exception):
    """The task breaks a guarantee."""


@dataclass(frozen=True)
class Secrecy:
    """The requirements that keep a task from being solved without a probe."""

    twins: Callable[[], Sequence[Dialect]]  # they are costly, and many draws never need them
    known: frozenset[str]  # slots that the briefing or the paper gives away
    least_hidden: int
    least_hidden_in_a_gap: int
    needs_a_wide_rule: bool
    limits: Limits

    def is_met_by(self, rules: set[str], form: str, delivers_integers: bool = False) -> bool:
        """Return whether these rules are too many, or too widely drawn, to be guessed."""
        hidden = len(rules - self.known - set(WIDE))
        is_function = form == "function"
        # A function can do without literals, and a sequence is delivered in only a few ways.
        is_wide = "DELIVER" in rules and delivers_integers if is_function else rules & set(WIDE)
        if self.needs_a_wide_rule and not is_wide:
            return is_function and hidden >= self.least_hidden + 2
        return hidden >= max(self.least_hidden, self.least_hidden_in_a_gap if form == "gap" else 0)


def measure(task: CodeTask, dialect: Dialect, secrecy: Secrecy | None) -> tuple[str, ...]:
    """Return the rules that a task needs: those without which its reference fails.

    Raise UnfitTaskError if the task breaks a guarantee.
    """
    try:
        if isinstance(task, FunctionTask):
            program, passes = _function(task, dialect, secrecy.limits if secrecy else None)
        elif isinstance(task, GapTask):
            program, passes = _gap(task, dialect)
        else:
            program, passes = _prediction(task, dialect)
    except ProgramError as error:
        raise UnfitTaskError(f"a program of it cannot be read: {error}") from None
    slots = program.slots | ({"DELIVER"} if isinstance(task, FunctionTask) else set())
    used = (rule.slot for rule in dialect if rule.slot in slots)
    rules = tuple(slot for slot in used if not passes(dialect.without(slot)))
    # Such a task would look as if it took no discovery.
    _require(bool(rules), "the reference needs no rule")
    if secrecy:
        _check_secrecy(task, set(rules), passes, secrecy)
    return rules


def _check_secrecy(
    task: CodeTask, rules: set[str], passes: Callable[[Dialect], bool], secrecy: Secrecy
) -> None:
    integers = False
    if isinstance(task, FunctionTask):
        integers = all(type(case.expected) is int for case in task.cases)
    is_met = secrecy.is_met_by(rules, task.form, integers)
    _require(is_met, "the rules that it needs could be guessed")
    passed = [passes(twin) for twin in secrecy.twins()]
    is_rare = all(10 * sum(passed[:count]) <= count for count in (TWINS // 2, TWINS))
    _require(is_rare, "the reference passes in over a tenth of the twins")


def _function(task: FunctionTask, dialect: Dialect, limits: Limits | None) -> _Reference:
    _check_cases(task)
    lexicon = dialect.lexicon
    words = re.findall(r"\w+", task.prompt)
    _require(lexicon.operations.keys().isdisjoint(words), "the prompt names an operation")

    tokens, operations = (
        (limits.answer_tokens, limits.answer_operations) if limits else (None, None)
    )
    is_small = not tokens or count_tokens(task.reference) <= SHARE_OF_THE_CAP * tokens
    _require(is_small, "the reference is too near the size cap")
    machine = Machine(_MOST_STEPS_OF_A_REFERENCE, operations and int(SHARE_OF_THE_CAP * operations))
    reference, most_steps = compile_program(task.reference, lexicon), 0
    for trial in task.trials(reference, dialect, machine):
        _require(not trial.fault, f"the reference fails in the world: {trial.fault}")
        most_steps = max(most_steps, trial.steps)

    naive = _compiled_solution(task.naive, lexicon)
    trials = list(task.trials(naive, dialect.by_the_manual, Machine()))
    _require(not any(t.fault for t in trials), "the naive answer fails under the manual")
    patience = _LEAST_STEPS + _PATIENCE * max(trial.steps for trial in trials)
    # Being given up proves nothing here: it must give a wrong result, or end in an error.
    fails = any(
        t.fault and not t.out_of_steps for t in task.trials(naive, dialect, Machine(patience))
    )
    _require(fails, "the naive answer does not fail in the world")

    steps = _LEAST_STEPS + _PATIENCE * most_steps
    return (
        reference,
        lambda other: not any(t.fault for t in task.trials(reference, other, Machine(steps))),
    )


def _check_cases(task: FunctionTask) -> None:
    inputs = [case.fresh_arguments() for case in task.cases]
    results = [case.result for case in task.cases]
    enough = len(set(map(repr, inputs))) >= FEWEST_HIDDEN_INPUTS
    _require(enough, f"there are fewer than {FEWEST_HIDDEN_INPUTS} hidden inputs")
    _require(not all(same(result, results[0]) for result in results), "a constant function passes")
    for argument in zip(*inputs, strict=False):
        _require(not all(map(same, argument, results)), "returning an argument passes")


def _prediction(task: PredictionTask, dialect: Dialect) -> _Reference:
    reference = program, passes = _printing(task.program, task, dialect)
    _require(task.reference == prediction_answer(task.output), "the reference is not the output")
    by_manual = run(program, dialect.by_the_manual).text
    _require(task.naive == prediction_answer(by_manual), "the naive answer fails under the manual")
    _require(not passes(dialect.by_the_manual), "the naive answer does not fail in the world")
    return reference


def _gap(task: GapTask, dialect: Dialect) -> _Reference:
    right, naive = (
        filling_in(answer, task.program) or "" for answer in (task.reference, task.naive)
    )
    _require(
        all(re.fullmatch("-?[0-9]{1,9}", each) for each in (right, naive)), "it lacks a filling"
    )
    reference = _printing(task.program.replace(HOLE, right), task, dialect)

    def any_passes(other: Dialect, *literals: int) -> bool:
        return task.output in outputs_with(task.program, other, literals)

    _require(
        any_passes(dialect.by_the_manual, int(naive)), "the naive answer fails under the manual"
    )
    _require(not any_passes(dialect, int(naive)), "the naive answer does not fail in the world")
    at_hand = map(int, re.findall(r"(?<![\w.])-?[0-9]+", f"{task.program} {task.output}"))
    guesses = (0, 1, -1, int(right) - 3, int(right) + 3, *at_hand)
    _require(not any_passes(dialect, *guesses), "an obvious literal, or a wide range, fills it")
    return reference


def _printing(source: str, task: PredictionTask | GapTask, dialect: Dialect) -> _Reference:
    program = compile_program(source, dialect.lexicon)
    result = attempt(program, dialect, STEPS_OF_A_PROGRAM)
    holds = not result.error and result.output == task.output and task.program in task.prompt
    _require(holds, "the program does not print the stored output")
    return program, lambda other: not difference(task.output, run(program, other).text)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise UnfitTaskError(problem)
