"""Grading a reply."""

from alienbench.core.world import Grade, Outcome
from alienbench.worlds.alienlogic.kernel.certificates import flaw
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.tasks.answers import answer_in
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE
from alienbench.worlds.alienlogic.tasks.records import LogicTask


def grade(checker: Checker, task: LogicTask, reply: str) -> Grade:
    """Grade a reply. The kernel checks a proof, and the task's certificate for a decline."""
    answer = answer_in(reply)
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
