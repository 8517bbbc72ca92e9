"""AlienCode worlds of format 1, which generator 1 built.

Such a file names each rule, and leaves its limits and the rule report's prompt to the code.
"""

from importlib.resources import files
from typing import Any

from alienbench.worlds.aliencode.discovery.wording import listed_targets
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.rules.named import rule_named
from alienbench.worlds.aliencode.rules.records import stored_cases

_LIMITS = {
    "lines": 40,
    "operations": None,
    "printing": {"units": 5, "in_a_loop": 3},
    "output_lines": 15,
    "output_characters": 600,
    "answer_tokens": None,
    "answer_operations": None,
    "isolates_answers": False,
}


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Return the content in format 2. Raise ValueError, LookupError or TypeError if damaged."""
    lexicon = Lexicon(tuple((usual, drawn) for usual, drawn in content.get("names", ())))
    targets = listed_targets([_slot_of(rule) for rule in content["rules"]], lexicon)
    prompt = (files(__package__) / "aliencode_report.md").read_text(encoding="utf-8")
    return content | {
        "rules": [_as_a_tree(rule) for rule in content["rules"]],
        "limits": _LIMITS,
        "report_prompt": prompt.strip().format(targets=targets),
    }


def _slot_of(rule: dict[str, Any]) -> str:
    return str(rule.get("usual_id") or rule["id"])


def _as_a_tree(rule: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in rule.items() if key not in ("variant", "k")}
    if rule.get("variant") is None:
        return kept
    return kept | {
        "cases": stored_cases(rule_named(_slot_of(rule), rule["variant"], rule.get("k")))
    }
