"""What the worked examples and each probe showed about the conditions.

A probe is checked once in the world and once against the whole catalog, and that settles every
rival at once. So the time is linear in the probes' lines, and no limit loses any evidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import log2

from alienbench.core.discovery import Contrast, Finding
from alienbench.core.world import Example
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.discovery.sightings import Sighting, sighting
from alienbench.worlds.alienlogic.records import LogicRule, checker_for

# For each condition, the ids of its rivals. None is its absence.
_Rivals = Mapping[str, Sequence[str | None]]


class Analyst:
    """Keeps what all the trajectories of a world share: its rivals, and its worked examples."""

    def __init__(self, rules: Sequence[LogicRule], examples: Iterable[Example]) -> None:
        self._checker = checker_for(rules)
        self._codes = {rule.id: rule.code for rule in rules}
        self._examples = [sighting(example.probe, example.result) for example in examples]
        conditions = self._checker.rulebook.conditions
        self._rivals: _Rivals = {c.id: [None, *rivals_of(c, conditions)] for c in conditions}

    def findings(self, probes: Sequence[str]) -> list[Finding]:
        seen = {text: sighting(text, self._checker.check(text).text) for text in set(probes)}
        findings = []
        before = self._rivals
        for evidence in [self._examples, *([seen[probe]] for probe in probes)]:
            after = {name: self._fitting(name, rivals, evidence) for name, rivals in before.items()}
            findings.append(self._finding(evidence, before, after))
            before = after
        return findings

    def _fitting(
        self, name: str, rivals: Sequence[str | None], evidence: Sequence[Sighting]
    ) -> Sequence[str | None]:
        for cleared, code, suspects in evidence:
            rivals = [rival for rival in rivals if rival not in cleared]
            if code == self._codes[name]:
                rivals = [rival for rival in rivals if rival in suspects]
        return rivals

    def _finding(self, evidence: Sequence[Sighting], before: _Rivals, after: _Rivals) -> Finding:
        # Without a condition, a verdict changes exactly when it showed that condition's code.
        shown = {each.code for each in evidence}
        bits = {name: log2((len(before[name]) + 1) / (len(after[name]) + 1)) for name in before}
        contrast = None
        if any(bits.values()):
            name = max(bits, key=bits.__getitem__)
            fallen = next(rival for rival in before[name] if rival not in after[name])
            ruled_out = CATALOG[fallen].statement if fallen else "There is no such condition."
            contrast = Contrast(name, CATALOG[name].statement, ruled_out)
        return Finding(
            exposed=frozenset(name for name, code in self._codes.items() if code in shown),
            rivals={name: len(rivals) for name, rivals in after.items()},
            bits=sum(bits.values()),
            contrast=contrast,
        )
