"""The task of predicting an output: its wording, and the verdict on a reply."""

import re
from functools import partial
from textwrap import dedent

from alienbench.core.answers import Part, last_answer
from alienbench.core.answers.forms import Candidate, Form, Piece, after_label, labels, rank_of
from alienbench.core.wording import clipped, fenced
from alienbench.core.world import Grade, Outcome, Task
from alienbench.worlds.blackbox.delivery import Delivery
from alienbench.worlds.blackbox.screen import as_read, unix_lines

MARK = "OUTPUT:"
NO_OUTPUT = "[no output]"
_ONE_BLOCK = re.compile(r"\s*(`{3,})\w*\n(.*)\n\1\s*", re.DOTALL)
_WORD = MARK.removesuffix(":")
# Which inputs are tasks is part of a world's fingerprint, so this list must not grow.
_RESERVED = re.compile(
    r"</?(?:think|thinking|thought|reasoning|scratchpad|answer|final_answer|final)>|\[/?think\]"
    r"|`{8}",
    re.IGNORECASE,
)


class Prediction(Task):
    """A task whose `reference` and `naive` start with `MARK`. `naive` needs `documented`."""

    input: str
    rejected: bool = False

    @property
    def output(self) -> str:
        return self.reference.removeprefix(f"{MARK}\n")


def what_is_output(stderr: bool) -> str:
    printed = "standard output, then standard error" if stderr else "standard output"
    failed = "the line" if stderr else "standard error and then the line"
    return (
        f"The output is the program's {printed}, without colours. If the exit status is not 0, it "
        f"ends with {failed} `[exit status N]`. Otherwise an empty one is written `{NO_OUTPUT}`."
    )


def prompt_for(text: str, delivery: Delivery, stderr: bool) -> str:
    given = "" if delivery is Delivery.STDIN else f", which it gets {delivery.phrase}"
    block = fenced(text.removesuffix("\n"))  # every input ends so, or else none does
    return (
        f"What is the real program's output for this input{given}?\n\n{block}\n\n"
        f"{what_is_output(stderr)} Give one fenced block: first the line `{MARK}`, then exactly "
        "the output. If the output holds backticks, use a longer fence. If you give several "
        "blocks, the last one counts."
    )


def shown(output: str) -> str:
    return output if output.strip() else NO_OUTPUT


def answer_for(output: str) -> str:
    return f"{MARK}\n{output}"


def same_output(first: str, second: str) -> bool:
    return comparable(first) == comparable(second)


def can_be_answered(output: str) -> bool:
    """Return whether an output is free of what models put around reasoning and answers."""
    return not _RESERVED.search(output)


def grade(output: str, reply: str) -> Grade:
    # A program may print what reads as a remark or as markup. Given alone, that is the answer.
    alone = block[2] if (block := _ONE_BLOCK.fullmatch(unix_lines(reply))) else reply
    real = comparable(output)
    if reply.strip() and real in map(comparable, (reply, alone, alone.removeprefix(MARK))):
        return Grade(Outcome.CORRECT, "correct")
    find = partial(_predictions, output=output)
    data = output if real else "~~"  # what is struck out does not predict silence
    form = Form("output|prediction", f"(?i:{_WORD})[*]*[:\uff1a]", find, str, data=data)
    if (predicted := last_answer(reply, form)) is None:
        return Grade(Outcome.NO_ANSWER, "the reply gives no output")
    # The reader takes a block's common indentation for the reply's own.
    if (given := comparable(predicted)) in (real, comparable(dedent(output))):
        return Grade(Outcome.CORRECT, "correct")
    return Grade(
        Outcome.WRONG, f"the output is {clipped(real, 200)!r}, not {clipped(given, 200)!r}"
    )


def comparable(text: str) -> str:
    """Return text as it is compared. Lines of spaces become empty, as they do in a reply."""
    text = re.sub(r"(?m)^[ \t]+$", "", as_read(unix_lines(text))).strip()
    first, _, rest = text.partition("\n")
    return rest.strip() if first == NO_OUTPUT else text


def _predictions(part: Part, output: str) -> list[Piece]:
    """Find a part's one prediction. It runs to the end, because any text can be output.

    In a block the first label counts. In prose the last does, but for those that the program
    itself prints. `Output:` is a label only where there is no `OUTPUT:`.
    """
    found = labels(_WORD, part.text)
    if part.fenced:
        found = [each for each in found if _opens_a_block(each, output)][:1]
    elif exact := [each for each in found if each["exact"]]:
        printed = sum(bool(each["exact"]) for each in labels(_WORD, output))
        found = exact[: max(1, len(exact) - printed)]
    else:
        found = [each for each in found if each[0] not in output]
    if not found:
        return [part.text]
    label = found[-1]
    return [part.text[: label.start()], Candidate(after_label(label), rank_of(label, part))]


def _opens_a_block(label: re.Match[str], output: str) -> bool:
    """Return whether a label opens its block, and is not a line of output that looks like one."""
    if label[0] == MARK:
        return label.string[label.start() - 1 : label.start()] in ("", "\n")
    return label.start() == 0 and label[0] not in output
