"""A world's rule report."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from alienbench.core.discovery import RuleReport
from alienbench.worlds.alienlogic.discovery.replies import predictions_in
from alienbench.worlds.alienlogic.discovery.wording import write_predictions
from alienbench.worlds.alienlogic.tasks.records import QuizItem


def rule_report(
    conditions: Sequence[str], quiz: Sequence[QuizItem], prompts: tuple[str, ...]
) -> RuleReport:
    return RuleReport(
        prompts=prompts,
        grade=partial(_grade, conditions, quiz),
        reference=write_predictions(item.accepted for item in quiz),
        naive=write_predictions(True for _ in quiz),
        # A guess is the toss of a fair coin for each proof.
        guessing=sum(0.5**count for count in Counter(item.condition for item in quiz).values()),
    )


def covered(quiz: Sequence[QuizItem], reply: str) -> frozenset[str]:
    predictions = predictions_in(reply)
    return frozenset(item.condition for n, item in enumerate(quiz, 1) if n in predictions)


def _grade(conditions: Sequence[str], quiz: Sequence[QuizItem], reply: str) -> dict[str, bool]:
    predictions = predictions_in(reply)
    missed = {
        item.condition for n, item in enumerate(quiz, 1) if predictions.get(n) != item.accepted
    }
    return {name: name not in missed for name in conditions}
