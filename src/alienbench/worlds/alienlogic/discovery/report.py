"""A world's rule report."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from alienbench.core.discovery import RuleReport
from alienbench.worlds.alienlogic.conditions import Rulebook
from alienbench.worlds.alienlogic.discovery.quiz import Item, draw_quiz
from alienbench.worlds.alienlogic.discovery.replies import calls_in
from alienbench.worlds.alienlogic.discovery.wording import DESCRIBE, write_calls, write_quiz


def rule_report(world_name: str, rulebook: Rulebook) -> RuleReport:
    items = draw_quiz(world_name, rulebook)
    return RuleReport(
        prompts=(DESCRIBE, write_quiz([item.proof for item in items])),
        grade=partial(_grade, [each.id for each in rulebook.conditions], items),
        reference=write_calls(item.accepted for item in items),
        naive=write_calls(True for _ in items),
        # A guess is the toss of a fair coin for each proof.
        guessing=sum(0.5**count for count in Counter(item.condition for item in items).values()),
    )


def _grade(conditions: Sequence[str], items: Sequence[Item], reply: str) -> dict[str, bool]:
    calls = calls_in(reply)
    missed = {item.condition for n, item in enumerate(items, 1) if calls.get(n) != item.accepted}
    return {name: name not in missed for name in conditions}
