"""Grading a reply. Its one answer is picked without a look at the task, so no hedge can pay."""

import re

from alienbench.core.answers import split
from alienbench.core.world import Grade, Outcome
from alienbench.worlds.alienlogic.kernel.certificates import flaw
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.reader import find_proofs
from alienbench.worlds.alienlogic.tasks.markdown import without_markup
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE
from alienbench.worlds.alienlogic.tasks.records import LogicTask

_DECORATION = re.compile(r"\\(?:boxed|text\w{0,2}|mathrm|mathbf)\{|\\[() ]|[_${}\[\]\"“”]")
# It opens a line or a sentence, and at most a remark follows.
_DECLINES = re.compile(
    r"(?:^[^\w\n]*+|[.!] )"
    r"(?:(?:so|thus|hence|therefore|conclusion|verdict|my|final|answer)[,:]? ++){0,4}"
    r"answer *+[:\n]\s*+unprovable[^\S\n]*+(?:[.!(#\u2013\u2014-]|,? ?(?:because|since)\b|$)",
    re.IGNORECASE | re.MULTILINE,
)


def last_answer(reply: str) -> str | None:
    """The proof or the line `DECLINE` that begins last.

    A commentary can look like a proof, so one with neither a fence nor END is a last resort, as
    is a fenced block of steps with no header.
    """
    last_resort = None
    for part in reversed(split(reply)):
        rows = [without_markup(row) for row in part.text.splitlines()]
        passages = find_proofs(rows)
        proofs = [each for each in passages if part.fenced or each.is_ended]
        later = rows[proofs[-1].start :] if proofs else rows
        if _DECLINES.search(_DECORATION.sub("", "\n".join(later))):
            return DECLINE
        if part.fenced and not passages:
            rows = ["PROOF", *rows]
            passages = [each for each in find_proofs(rows) if each.begins_at_one]
        if passages:
            last = (proofs or passages)[-1]
            text = "\n".join(rows[last.start : last.stop])
            if proofs:
                return text
            last_resort = last_resort or text
    return last_resort


def grade(checker: Checker, task: LogicTask, reply: str) -> Grade:
    """Only the trusted core awards a point: the kernel to a proof, a certificate to a decline."""
    answer = last_answer(reply)
    if answer is None:
        return Grade(Outcome.NO_ANSWER, f"the reply has neither a proof nor the line {DECLINE}")
    if answer != DECLINE:
        verdict = checker.check(answer, task.theorem)
        return Grade(Outcome.CORRECT if verdict.ok else Outcome.WRONG, verdict.text)
    if task.certificate is None:
        return Grade(Outcome.WRONG, "the theorem has a proof")
    if cause := flaw(task.certificate, task.theorem, checker.rulebook):
        return Grade(Outcome.WRONG, f"the theorem's certificate fails in this world: {cause}")
    return Grade(Outcome.CORRECT, "the theorem has no proof")
