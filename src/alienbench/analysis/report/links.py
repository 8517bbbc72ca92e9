"""The links between a world's rules, its refusal codes and the probes that showed them.

They are made here, and each only once, since a page has tens of thousands. Anchors are numbers,
because a name may hold anything.
"""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

from alienbench.analysis.scoring.rows import Row
from alienbench.analysis.scoring.stages import RuleStages
from alienbench.core.world import Rule

_PROBES_BESIDE_AN_ANSWER = 3


def statement(text: str) -> Markup:
    """Return a rule's statement, in which backticks mark code."""
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


def _link(anchor: str, text: object) -> str:
    return f'<a href="#{anchor}">{escape(text)}</a>'


class RuleLinks:
    """One world's rules, by their id."""

    def __init__(self, anchor: str, rules: Sequence[Rule]) -> None:
        self._anchors = {rule.id: f"{anchor}r{place}" for place, rule in enumerate(rules)}
        self._links = {name: _link(place, name) for name, place in self._anchors.items()}
        self._statements = {rule.id: statement(rule.statement) for rule in rules}
        # A kind whose refusals name a code gives its rules that attribute.
        self.codes = {code: rule.id for rule in rules if (code := getattr(rule, "code", ""))}
        codes = "|".join(re.escape(escape(code)) for code in self.codes) or "(?!)"
        self._any_code = re.compile(rf"\b(?:{codes})\b")

    def to(self, rules: Sequence[str]) -> Markup:
        return Markup(", ".join(self._links[rule] for rule in rules))

    def listed(self, rules: Sequence[str]) -> Markup:
        """Return a list item for each rule, with its statement."""
        known = (rule for rule in rules if rule in self._links)
        return Markup("".join(f"<li>{self._links[r]}: {self._statements[r]}</li>" for r in known))

    def coded(self, text: str) -> Markup:
        """Return text in which each refusal's code links to its rule."""

        def linked(code: re.Match[str]) -> str:
            return _link(self._anchors[self.codes[code[0]]], code[0])

        safe = escape(text)
        return Markup(self._any_code.sub(linked, str(safe))) if self.codes else safe

    def refusing(self, text: str) -> list[str]:
        """Return the rules whose codes a text names."""
        found = self._any_code.findall(text) if self.codes else []
        return [self.codes[code] for code in dict.fromkeys(found)]


class Evidence:
    """What one trajectory's probes and last rule report had of each rule."""

    def __init__(self, anchor: str, row: Row) -> None:
        self._anchor, self._row = anchor, row
        self._items = {
            stages.rule: f"<li>{_link(f'{anchor}r{place}', stages.rule)}: "
            f"{self.of(stages, _PROBES_BESIDE_AN_ANSWER)}</li>"
            for place, stages in enumerate(row.rules)
        }

    def listed(self, rules: Sequence[str]) -> Markup:
        return Markup("".join(self._items.get(rule, "") for rule in dict.fromkeys(rules)))

    def of(self, stages: RuleStages, most: int | None = None) -> Markup:
        said = ["told"] if self._row.arm.is_told_rules else self._seen(stages, most)
        if self._row.milestone_numbers[-1] in self._row.unreadable_reports:
            said.append("its rule report could not be read")
        elif stages.stated[-1] is not None:
            said.append("stated" if stages.stated[-1] else "not stated")
        return Markup("; ".join(said) or "not traced")

    def _seen(self, stages: RuleStages, most: int | None) -> list[str]:
        if stages.exposed_by is None:
            return []
        if probes := [number for number in stages.exposed_by if number]:
            links = [self._probe(number) for number in probes[:most]]
            rest = f" and {len(probes) - len(links)} more" * (len(probes) > len(links))
            shown = f"shown by probe{'s' * (len(probes) > 1)} {', '.join(links)}{rest}"
        elif stages.exposed_by:
            shown = "shown only by a worked example"
        else:
            shown = "no probe showed it" if stages.altered else "a decoy"
        if (last := stages.pinned_by) is None:
            return [shown, "not pinned"]
        return [shown, f"pinned by probe {self._probe(last)}" if last else "pinned by the examples"]

    def _probe(self, number: int) -> str:
        return f'<a href="#{self._anchor}p{number}">{number}</a>'
