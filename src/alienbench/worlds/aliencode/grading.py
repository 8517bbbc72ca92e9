"""From a model's whole reply to a verdict."""

import re

from alienbench.core.answers import Part, last_of, split
from alienbench.core.world import Grade, Outcome
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.parser import STATEMENT_WORDS
from alienbench.worlds.aliencode.prompts import OUTPUT_MARK
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask

_MARK = re.compile(rf"^[ \t#*`]*{OUTPUT_MARK}[*`]*", re.MULTILINE)
_MARK_IN_ANY_CASE = re.compile(_MARK.pattern, re.MULTILINE | re.IGNORECASE)
_CODE_LINE = re.compile(rf"[\s#)]|(?:{'|'.join(sorted(STATEMENT_WORDS))})\b|\w+\(.*[(),]\s*(#|$)|$")
_PROGRAM_LINE = r"(?m)^[ \t]*(?:EMIT\(|(?:SET|CRAFT|SWEEP) )"


def grade(task: CodeTask, reply: str, dialect: Dialect) -> Grade:
    if isinstance(task, FunctionTask):
        answer = _program_in(reply, task.function)
        if answer is None:
            return Grade(Outcome.NO_ANSWER, f"the reply does not define {task.function}")
        fault = task.fault(answer, dialect)
    else:
        answer = _output_in(reply, dialect.lexicon)
        if answer is None:
            return Grade(Outcome.NO_ANSWER, "the reply gives no output")
        fault = task.fault(answer)
    return Grade(Outcome.WRONG, fault) if fault else Grade(Outcome.CORRECT, "correct")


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
