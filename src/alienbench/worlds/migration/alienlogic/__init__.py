"""AlienLogic worlds of format 1, which generator 1 built.

Such a file names each condition, and leaves its limits and the quiz to the code. The modules here
derive the quiz that its agents were asked, so their behaviour must never change.
"""

from typing import Any

from alienbench.worlds.alienlogic.discovery.wording import write_prompts
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.migration.alienlogic.catalog import CATALOG
from alienbench.worlds.migration.alienlogic.quiz import draw_quiz

_LIMITS = {"lines": 5_000, "shows_codes": True}


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Return the content in format 2. Raise ValueError, LookupError or TypeError if damaged."""
    for rule in content["rules"]:
        if rule["id"] not in CATALOG:
            raise ValueError(f"unknown side condition {rule['id']!r}")
    conditions = [CATALOG[rule["id"]] for rule in content["rules"]]
    if len(set(conditions)) < len(conditions):
        raise ValueError("it has a side condition twice")
    quiz = draw_quiz(content["name"], Rulebook(conditions))
    return content | {
        "rules": [
            rule | {"steps": each.rules, "guards": each.guards}
            for rule, each in zip(content["rules"], conditions, strict=True)
        ],
        "limits": _LIMITS,
        "quiz": quiz,
        "report_prompts": write_prompts([item.proof for item in quiz]),
    }
