"""The headline table: one row for each kind of world and system."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.analysis.report import phrases
from alienbench.analysis.report.arms import Effect, exploring_added
from alienbench.analysis.report.leads import Lead
from alienbench.analysis.scoring.marks import starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Summary
from alienbench.analysis.scoring.rows import total
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.protocol.settings import Arm

NOTE = (
    "Score: % correct at the last exam, averaged over worlds. Behind: points behind the first row, "
    "paired in the worlds that both finished, with the 95% interval. Exploring added: points over "
    "the direct arm, which has no probe, or else over the exam before any probe. Cost: of all arms."
)


@dataclass(frozen=True)
class HeadlineRow:
    group: Metrics
    is_reference: bool
    behind: Estimate | None  # the kind's first row minus this one, paired
    is_behind_marked: bool
    added: Effect | None
    cost: float | None  # of all the system's arms in this kind

    @property
    def name(self) -> str:
        group = self.group
        remarks = [f"{group.arm_name} arm"] * (group.arm is not Arm.AUTONOMOUS)
        remarks += ["reference"] * self.is_reference
        if group.scored < group.planned:
            remarks.append(f"incomplete: {group.scored:,} of {group.planned:,} trajectories")
        return f"{group.label} ({', '.join(remarks)})" if remarks else group.label

    @property
    def score(self) -> str:
        return starred(phrases.mean_of(self.group.mean), self.group.marked)

    @property
    def margin(self) -> tuple[str, str]:
        """How far it is behind, and the interval. Both are empty if it is not compared."""
        if self.behind is None:
            return "", ""
        points = starred(phrases.number(self.behind.mean), self.is_behind_marked)
        doubt = phrases.bounds(self.behind, is_difference=True)
        if self.behind.worlds == 1:
            return points, "one world only"
        return points, "all equal: no interval" if doubt == phrases.ALL_EQUAL else doubt

    @property
    def gain(self) -> str:
        if self.added is None:
            return phrases.NONE
        return starred(phrases.mean_of(self.added.points), self.added.marked)


def headline_rows(lead: Lead, summary: Summary) -> Sequence[HeadlineRow]:
    def row(group: Metrics, is_reference: bool) -> HeadlineRow:
        arms = (g for g in summary.groups if (g.kind, g.label) == (group.kind, group.label))
        margin = lead.margins.get(group.label)
        return HeadlineRow(
            group=group,
            is_reference=is_reference,
            behind=margin.difference if margin else None,
            is_behind_marked=margin is not None and margin.marked,
            added=exploring_added(group, summary.comparisons),
            cost=total([arm.tally for arm in arms]).cost,
        )

    return [row(g, False) for g in lead.rivals] + [row(g, True) for g in lead.references]
