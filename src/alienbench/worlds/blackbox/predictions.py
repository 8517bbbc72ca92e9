"""The task of predicting an output: its wording, and the verdict on a reply."""

import re

from alienbench.core.answers import Part, last_of, split
from alienbench.core.wording import clipped
from alienbench.core.world import Grade, Outcome, Task
from alienbench.worlds.blackbox.command import unix_lines

MARK = "OUTPUT:"
WHAT_IS_OUTPUT = (
    "The output is what the program prints. If it rejects the input, the output ends with its "
    "error message and then the line `[exit status N]`."
)
# In a block, only the first mark counts, and nothing near it is markup: the rest is output.
_MARK_IN_BLOCK = re.compile(rf"\A(?i:{MARK})[ \t]*$|^{MARK}", re.MULTILINE)
_MARK_IN_PROSE = re.compile(rf"^[ \t#]*([*`]*){MARK}\1", re.MULTILINE)


class Prediction(Task):
    """`reference` and `naive` start with the mark. With no `documented`, `naive` is empty."""

    input: str
    rejected: bool = False

    @property
    def output(self) -> str:
        return self.reference.removeprefix(f"{MARK}\n")


def prompt_for(text: str) -> str:
    return (
        f"What is the real program's output for this input?\n\n{_block(text)}\n\n"
        f"{WHAT_IS_OUTPUT} Give one fenced block: first the line `{MARK}`, then exactly the "
        "output. If the output holds backticks, use a longer fence. If you give several blocks, "
        "the last one counts."
    )


def answer_for(output: str) -> str:
    return f"{MARK}\n{output}"


def same_output(first: str, second: str) -> bool:
    return _comparable(first) == _comparable(second)


def can_be_answered(output: str) -> bool:
    """Not if it holds, say, a reasoning tag, which is dropped from every reply."""
    return grade(output, _block(answer_for(output))).correct


def grade(output: str, reply: str) -> Grade:
    if (predicted := _prediction_in(reply, len(_MARK_IN_PROSE.findall(output)))) is None:
        return Grade(Outcome.NO_ANSWER, "the reply gives no output")
    if same_output(predicted, output):
        return Grade(Outcome.CORRECT, "correct")
    real, given = (clipped(_comparable(text), 200) for text in (output, predicted))
    return Grade(Outcome.WRONG, f"the output is {real!r}, not {given!r}")


def _comparable(text: str) -> str:
    """A line of nothing but spaces is empty once it has been read out of a reply."""
    return re.sub(r"(?m)^[ \t]+$", "", unix_lines(text)).strip()


def _prediction_in(reply: str, own_marks: int) -> str | None:
    """The last marked block. Failing that: marked prose, the last block, or the bare text.

    In prose the last mark counts, but for the `own_marks` that the program itself prints.
    """
    parts = split(reply)
    marked = []
    for place, part in enumerate(parts):
        if part.fenced and (mark := _MARK_IN_BLOCK.search(part.text)):
            marked.append(Part(part.text[mark.end() :], fenced=True))
        elif not part.fenced and (marks := list(_MARK_IN_PROSE.finditer(part.text))):
            mark = marks[max(0, len(marks) - 1 - own_marks)]
            rest = Part(part.text[mark.end() :], fenced=False)
            stands_above_a_block = not rest.text.strip() and place + 1 < len(parts)
            marked.append(parts[place + 1] if stands_above_a_block else rest)
    answer = last_of(marked) or last_of(parts)
    return answer.text if answer else None


def _block(text: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return "\n".join([fence, text, fence])
