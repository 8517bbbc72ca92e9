"""The headline table: one row for each kind of world and system."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.analysis.report import phrases
from alienbench.analysis.report.arms import Effect, exploring_added
from alienbench.analysis.report.leads import Lead, Verdict
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.horizon import Crossing, Horizon
from alienbench.analysis.scoring.marks import MEANING, starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Summary
from alienbench.analysis.scoring.rows import total
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.core.names import Level
from alienbench.protocol.settings import Arm

TERMS = {
    "Score": "percent correct at the last exam, averaged over worlds.",
    "Behind": (
        "points behind the first row, with the 95% interval. It is paired: taken world by world, "
        "in the worlds that both finished."
    ),
    "Established": "the leader's paired interval against every rival excludes 0.",
    "Exploring added": "points over an exam taken with no probe (the direct arm, or else M0).",
    "Cost": "US dollars, for all the system's arms.",
    "Trajectory": "one attempt of one system at one world.",
}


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
    def is_at_the_floor(self) -> bool:
        """Whether a strategy that takes no probe scores as much."""
        mean, floors = self.group.mean, self.group.baselines.floors.values()
        return mean is not None and any(round(mean.mean - floor, 9) <= 0 for floor in floors)

    @property
    def margin(self) -> tuple[str, str]:
        """How far it is behind, and the interval. Both are empty if it is not compared."""
        if self.behind is None:
            return "", ""
        points = starred(phrases.number(self.behind.mean), self.is_behind_marked)
        doubt = phrases.bounds(self.behind, is_difference=True)
        if self.behind.worlds == 1:
            return points, "one world only"
        return points, "all equal" if doubt == phrases.ALL_EQUAL else doubt

    @property
    def gain(self) -> str:
        if self.added is None:
            return phrases.NONE
        return starred(phrases.mean_of(self.added.points), self.added.marked)


def headline_rows(lead: Lead, summary: Summary) -> Sequence[HeadlineRow]:
    def row(group: Metrics, is_reference: bool) -> HeadlineRow:
        arms = (g for g in summary.groups if (g.kind, g.label) == (group.kind, group.label))
        tally = total([arm.tally for arm in arms])
        margin = lead.margins.get(group.label)
        return HeadlineRow(
            group=group,
            is_reference=is_reference,
            behind=margin.difference if margin else None,
            is_behind_marked=margin is not None and margin.marked,
            added=exploring_added(group, summary.comparisons),
            # A user's own agent may call a model that the run never sees.
            cost=tally.cost if tally.calls or group.built_in else None,
        )

    return [row(g, False) for g in lead.rivals] + [row(g, True) for g in lead.references]


def first_horizons(summary: Summary) -> list[Horizon]:
    """Return the horizon of each system's first arm: by kind, the highest first, built-ins last."""
    own = grouped(summary.horizons, lambda horizon: (horizon.kind, horizon.label)).values()
    firsts = (horizons[0] for horizons in own)
    return sorted(firsts, key=lambda h: (h.kind, h.built_in, -_height(h.crossing)))


def _height(crossing: Crossing) -> float:
    if crossing.position is not None:
        return crossing.position
    return list(Level).index(crossing.level) + (0.01 if crossing.beyond == "above" else -0.01)


def horizon_verdicts(summary: Summary) -> dict[str, Verdict]:
    """Return each ladder in words, by kind."""
    ladders = grouped(first_horizons(summary), lambda horizon: horizon.kind)
    return {kind: _ladder(horizons, summary.complete) for kind, horizons in ladders.items()}


def _ladder(horizons: Sequence[Horizon], is_complete: bool) -> Verdict:
    rivals = [horizon for horizon in horizons if not horizon.built_in] or horizons
    place = str(rivals[0].crossing)
    top = [starred(h.label, h.marked) for h in rivals if str(h.crossing) == place]
    claim, cautions = f"The exploration horizon of {top[0]} is {place}.", []
    if len(rivals) > 1:
        verb = "has" if len(top) == 1 else "share"
        claim = f"{' and '.join(top)} {verb} the highest exploration horizon: {place}."
        cautions.append("That establishes no lead: only the paired difference at a level can.")
    if any(horizon.marked for horizon in horizons):
        cautions.append(f"{MEANING}.")
    if not is_complete:
        cautions.append("The run is incomplete.")
    return Verdict(claim, "", "", cautions, [horizon.in_words for horizon in horizons])
