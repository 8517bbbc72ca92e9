"""What the worked examples and each probe showed about the conditions.

A probe is checked once in the world and once against all the rivals together. So the time is
linear in the probes' lines, and no limit loses any evidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import log2
from typing import NamedTuple

from alienbench.core.discovery import Contrast, Finding
from alienbench.core.names import Level
from alienbench.core.world import Example
from alienbench.worlds.alienlogic.discovery.evidence import evidence_of
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.rules.statements import statement

# For each condition's id, its rivals. None is its absence.
_Rivals = Mapping[str, Sequence[Condition | None]]


class _ProbeObservation(NamedTuple):
    """What the verdict on one probe shows about the conditions."""

    cleared: set[str]  # the ids of the rivals that would refuse a line that passed
    exposed: str | None  # the condition without which the verdict would differ
    suspects: list[Condition]  # the rivals that would refuse the same line


class Analyst:
    """Computes findings. It caches a world's rivals and what its worked examples show."""

    def __init__(
        self,
        rules: Sequence[LogicRule],
        examples: Iterable[Example],
        checker: Checker,
        level: Level,
        lines: int,
    ) -> None:
        self._statements = {rule.id: rule.statement for rule in rules}
        self._checker = checker
        self._lines = lines
        rulebook = checker.rulebook
        rivals = {each.id: rivals_of(each, rulebook, level, lines) for each in rulebook.conditions}
        self._rivals: _Rivals = {name: [None, *each] for name, each in rivals.items()}
        self._all_rivals = Rulebook(dict.fromkeys(r for each in rivals.values() for r in each))
        self._examples = [self._observe(example.probe) for example in examples]

    def findings(self, probes: Sequence[str]) -> list[Finding]:
        seen = {text: self._observe(text) for text in set(probes)}
        findings = []
        before = self._rivals
        for observations in [self._examples, *([seen[probe]] for probe in probes)]:
            after = {name: _fitting(name, rivals, observations) for name, rivals in before.items()}
            findings.append(self._finding(observations, before, after))
            before = after
        return findings

    def _observe(self, probe: str) -> _ProbeObservation:
        evidence = evidence_of(probe, self._checker.check(probe, max_lines=self._lines).text)
        cleared, suspects = evidence.judge(self._all_rivals)
        _, refusing = evidence.judge(self._checker.rulebook)
        # With no code, a line that two conditions refuse looks the same without either.
        is_told_apart = evidence.code or len(refusing) == 1
        return _ProbeObservation(cleared, refusing[0].id if is_told_apart else None, suspects)

    def _finding(
        self, observations: Sequence[_ProbeObservation], before: _Rivals, after: _Rivals
    ) -> Finding:
        bits = {name: log2((len(before[name]) + 1) / (len(after[name]) + 1)) for name in before}
        contrast = None
        if any(bits.values()):
            name = max(bits, key=bits.__getitem__)
            fallen = next(rival for rival in before[name] if rival not in after[name])
            ruled_out = statement(fallen) if fallen else "There is no such condition."
            contrast = Contrast(name, self._statements[name], ruled_out)
        return Finding(
            exposed=frozenset(each.exposed for each in observations if each.exposed),
            rivals={name: len(rivals) for name, rivals in after.items()},
            bits=sum(bits.values()),
            contrast=contrast,
        )


def _fitting(
    name: str, rivals: Sequence[Condition | None], observations: Sequence[_ProbeObservation]
) -> Sequence[Condition | None]:
    for cleared, exposed, suspects in observations:
        rivals = [rival for rival in rivals if rival is None or rival.id not in cleared]
        if exposed == name:
            rivals = [rival for rival in rivals if rival in suspects]
    return rivals
