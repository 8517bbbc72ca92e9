"""From a model's whole reply to a verdict."""

import re

from alienbench.core.answers import Part, last_of, split
from alienbench.core.wording import clipped
from alienbench.core.world import Grade, Outcome
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.lexer import count_tokens
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.parser import STATEMENT_WORDS, parse
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.tasks.prompts import FILL_MARK, HOLE, OUTPUT_MARK
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask, GapTask

_MARK = re.compile(rf"^[ \t#*`]*{OUTPUT_MARK}[*`]*", re.MULTILINE)
_MARK_IN_ANY_CASE = re.compile(_MARK.pattern, re.MULTILINE | re.IGNORECASE)
_FILL = re.compile(rf"\b{FILL_MARK[:-1]}[*`]*:[\s*`]*(.*)", re.IGNORECASE)
_INTEGER = re.compile(r"[\s*`]*([-+\u2212]?[0-9]+)[\s*`]*(?:\.[\s*`]*)?(?:#.*)?")
_CODE_LINE = re.compile(rf"[\s#)]|(?:{'|'.join(sorted(STATEMENT_WORDS))})\b|\w+\(.*[(),]\s*(#|$)|$")
_PROGRAM_LINE = r"(?m)^[ \t]*(?:EMIT\(|(?:SET|CRAFT|SWEEP) )"


def grade(
    task: CodeTask, reply: str, dialect: Dialect, limits: Limits, max_steps: int = MAX_STEPS
) -> Grade:
    """Grade a reply by what happens in `dialect`, which need not be that of the task's world."""
    if isinstance(task, FunctionTask):
        if (answer := _program_in(reply, task.function)) is None:
            return Grade(Outcome.NO_ANSWER, f"the reply does not define {task.function}")
        fault = _function_fault(task, answer, dialect, limits, max_steps)
    elif isinstance(task, GapTask):
        if (answer := filling_in(reply, task.program)) is None:
            return Grade(Outcome.NO_ANSWER, "the reply gives no literal")
        fault = _gap_fault(task, answer, dialect, max_steps)
    else:
        if (answer := _output_in(reply, dialect.lexicon)) is None:
            return Grade(Outcome.NO_ANSWER, "the reply gives no output")
        fault = difference(answer, run(task.program, dialect, max_steps).text)
    return Grade(Outcome.WRONG, fault) if fault else Grade(Outcome.CORRECT, "correct")


def difference(answer: str, output: str) -> str | None:
    """Say why `answer` is not `output`, if it is not. Spaces at the ends of lines do not count."""
    given, printed = ([line.strip() for line in t.strip().split("\n")] for t in (answer, output))
    for number, (line, right) in enumerate(zip(given, printed, strict=False), 1):
        if line != right:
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
    if not (integer := _INTEGER.fullmatch(filling)):
        return f"{clipped(filling)!r} is not one integer literal"
    literal = integer[1].replace("\u2212", "-").removeprefix("+")
    shown = run(task.program.replace(HOLE, literal), dialect, max_steps).text
    if shown != task.output:
        return f"with {clipped(literal)} it prints {clipped(shown, 80)!r}, not {task.output!r}"
    return None


def filling_in(reply: str, program: str) -> str | None:
    """Find the last filling: after the mark, as an integer alone, or in a copy of the program."""
    before, _, after = ("".join(side.split()) for side in program.partition(HOLE))
    marked, unmarked = [], []
    for part in split(reply):
        squeezed = "".join(part.text.split())
        if fills := _FILL.findall(part.text):
            # The mark may stand just above the block.
            marked += [Part(fills[-1], part.fenced)] if fills[-1] else []
        elif _INTEGER.fullmatch(part.text):
            unmarked.append(part)
        elif squeezed.startswith(before) and squeezed.endswith(after) and HOLE not in squeezed:
            unmarked.append(Part(squeezed[len(before) : -len(after)], part.fenced))
    answer = last_of(marked) or last_of(unmarked)
    return answer.text if answer else None


def _program_in(reply: str, function: str) -> str | None:
    definition = re.compile(rf"^[ \t]*CRAFT[ \t]+{re.escape(function)}[ \t]*\(", re.MULTILINE)
    part = last_of([part for part in split(reply) if definition.search(part.text)])
    if part is None:
        return None
    return part.text if part.fenced else _without_prose(part.text)


def _without_prose(text: str) -> str:
    """Bare text from its first line of code to its last. The parser judges what lies between."""
    lines = text.split("\n")
    starts = [i for i, line in enumerate(lines) if re.match(r"\s*(CRAFT|SET)\s", line)]
    lines = lines[starts[0] :]
    while len(lines) > 1 and not (lines[-1].strip() and _CODE_LINE.match(lines[-1])):
        lines.pop()
    return "\n".join(lines)


def _output_in(reply: str, lexicon: Lexicon) -> str | None:
    """The last marked block. Failing that: marked prose, the last block, or the bare text."""
    program_line = re.compile(lexicon.spell(_PROGRAM_LINE))
    parts = [part for part in split(reply) if not (part.fenced and program_line.search(part.text))]
    marked = [output for output in _marked_outputs(parts) if output.text.strip()]
    answer = last_of(marked) or last_of(parts)
    return answer.text if answer else None


def _marked_outputs(parts: list[Part]) -> list[Part]:
    outputs = []
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        pieces = (_MARK_IN_ANY_CASE if part.fenced else _MARK).split(part.text)
        if len(pieces) == 1:
            continue
        if pieces[-1].strip() or following is None:
            outputs.append(Part(pieces[-1], part.fenced))
        elif not _MARK_IN_ANY_CASE.search(following.text):
            outputs.append(following)  # the mark stands just above the block
    return outputs
