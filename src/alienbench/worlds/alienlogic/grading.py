"""Grading a reply. Its one answer is picked without a look at the task, so no hedge can pay."""

import re

from alienbench.core.answers import split
from alienbench.core.world import Grade, Outcome
from alienbench.worlds.alienlogic.checker import Checker
from alienbench.worlds.alienlogic.reader import find_proofs
from alienbench.worlds.alienlogic.records import LogicTask
from alienbench.worlds.alienlogic.wording import DECLINE

_EMPHASIS = str.maketrans("", "", "*_`")
# A line of its own, or the last sentence of one.
_DECLINES = re.compile(
    r"(?:^[\s#>-]*+|[.!] )(?:final )?answer\s*+:\s*+unprovable[\s.!]*+$", re.IGNORECASE
)


def last_answer(reply: str) -> str | None:
    """The proof or the line `DECLINE` that begins last."""
    for part in reversed(split(reply)):
        rows = part.text.splitlines()
        proofs = find_proofs(rows)
        later = rows[proofs[-1].start :] if proofs else rows
        if any(_DECLINES.search(row.translate(_EMPHASIS)) for row in later):
            return DECLINE
        if proofs:
            return "\n".join(["PROOF", *rows[proofs[-1].start : proofs[-1].stop]])
    return None


def grade(checker: Checker, task: LogicTask, reply: str) -> Grade:
    answer = last_answer(reply)
    if answer is None:
        return Grade(Outcome.NO_ANSWER, f"the reply has neither a proof nor the line {DECLINE}")
    if answer != DECLINE:
        verdict = checker.check(answer, task.theorem)
        return Grade(Outcome.CORRECT if verdict.ok else Outcome.WRONG, verdict.text)
    if task.provable:
        return Grade(Outcome.WRONG, "the theorem has a proof")
    return Grade(Outcome.CORRECT, "the theorem has no proof")
