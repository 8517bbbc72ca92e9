"""Who leads in each kind of world, by how much, and whether that is established.

Only paired differences decide it, since two systems' own means may be of different worlds. The
leader is the system whose narrowest margin is the widest. Its lead is established only if the
interval against every rival excludes 0, so picking it from among many does not flatter it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from alienbench.analysis.report import phrases
from alienbench.analysis.report.phrases import number
from alienbench.analysis.scoring.comparisons import Comparison
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.marks import MEANING, starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Summary
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.core.errors import listed
from alienbench.core.wording import counted
from alienbench.protocol.settings import Arm


@dataclass(frozen=True)
class Lead:
    """The contest in one kind of world. Each system stands with its first arm."""

    kind: str
    rivals: Sequence[Metrics]  # the leader first, and then by how far each is behind it
    references: Sequence[Metrics]  # the built-in agents, if there is any other
    margins: Mapping[str, Comparison]  # the leader minus each rival in its arm, by label

    @property
    def paired(self) -> dict[str, Estimate]:
        """The margins over the rivals that share a world with the leader, the narrowest first."""
        margins = (self.margins.get(rival.label) for rival in self.rivals)
        return {c.second: c.difference for c in margins if c and c.difference}

    @property
    def is_incomplete(self) -> bool:
        return any(group.scored < group.planned for group in self.rivals)

    @property
    def has_leader(self) -> bool:
        margins = self.paired.values()
        return bool(margins) and all(m.mean > 0 and not m.is_zero for m in margins)


@dataclass(frozen=True)
class Verdict:
    claim: str
    status: str  # whether the claim is established; empty where nothing is compared
    grounds: str
    cautions: Sequence[str]
    lines: Sequence[str] = ()  # one for each system, where the claim needs them

    def __str__(self) -> str:
        status = self.status and f"{self.status}:"
        return " ".join(filter(None, [self.claim, status, self.grounds, *self.cautions]))


def leads(summary: Summary) -> list[Lead]:
    kinds = grouped(summary.groups, lambda group: group.kind)
    return [_lead(kind, groups, summary.comparisons) for kind, groups in kinds.items()]


def first_arms(groups: Sequence[Metrics]) -> list[Metrics]:
    """Return each system's first arm, which is normally `autonomous`, from one kind's groups."""
    return [own[0] for own in grouped(groups, lambda group: group.label).values()]


def _lead(kind: str, groups: Sequence[Metrics], comparisons: Sequence[Comparison]) -> Lead:
    systems = sorted(first_arms(groups), key=lambda g: -g.mean.mean if g.mean else 1)
    rivals = [group for group in systems if not group.built_in] or systems
    arm = min(rivals, key=lambda g: (g.mean is None, list(Arm).index(g.arm))).arm_name
    margins: dict[str, dict[str, Comparison]] = {g.label: {} for g in rivals if g.arm_name == arm}
    for c in comparisons:
        is_here = c.kind == kind and c.first_arm == c.second_arm == arm
        if is_here and c.first in margins and c.second in margins:
            margins[c.first][c.second], margins[c.second][c.first] = c, c.reversed()

    def narrowest(label: str) -> float:
        found = (c.difference.mean for c in margins[label].values() if c.difference)
        return round(min(found, default=-101), 9)

    leader = max(margins, key=narrowest)

    def place(group: Metrics) -> tuple[bool, float]:
        margin = margins[leader].get(group.label)
        return (
            group.label != leader,
            margin.difference.mean if margin and margin.difference else 101,
        )

    references = [group for group in systems if group not in rivals]
    return Lead(kind, sorted(rivals, key=place), references, margins[leader])


def verdict(lead: Lead) -> Verdict:
    """Return a contest in words, with every caveat that must be quoted with it."""
    if not (paired := lead.paired):
        return _without_a_contest(lead)
    names = {group.label: starred(group.label, group.marked) for group in lead.rivals}
    leader = names[lead.rivals[0].label]
    second, margin = next(iter(paired.items()))
    cautions = list(_cautions(lead))
    if margin.mean < 0 and not margin.is_zero:
        grounds = "each is behind another in the worlds that the two finished."
        return Verdict("No system leads.", "Not established", grounds, cautions)
    worlds = "the one world" if margin.worlds == 1 else f"the {margin.worlds:,} worlds"
    ours, theirs = lead.margins[second].first_mean, lead.margins[second].second_mean
    if margin.is_zero:
        tied = [leader, *(names[label] for label, found in paired.items() if found.is_zero)]
        claim = f"{listed(tied[:-1], 3)} and {tied[-1]} tie."
        grounds = (
            f"each scores {number(ours)}% in {worlds} that they finished. "
            "A tie here does not show that they are equal."
        )
        return Verdict(claim, "No lead is established", grounds, cautions)
    size = number(margin.mean) if margin.mean >= 0.05 else "less than 0.1"
    claim = f"{leader} leads {names[second]} by {size} points."
    scores = f"They score {number(ours)}% and {number(theirs)}% in {worlds} that both finished."
    doubted = next((label for label, found in paired.items() if not found.is_established), None)
    if doubted is None:
        rest = " Its lead over each other system is established too." * (len(paired) > 1)
        return Verdict(claim, "Established", f"{phrases.doubt(margin)}. {scores}{rest}", cautions)
    grounds = phrases.doubt(paired[doubted])
    if doubted != second:
        grounds = f"it holds against {names[second]}, but against {names[doubted]} {grounds}"
    return Verdict(claim, "Not established", f"{grounds}. {scores}", cautions)


def _without_a_contest(lead: Lead) -> Verdict:
    group = lead.rivals[0]
    if (found := group.mean) is None:
        names = group.label if len(lead.rivals) == 1 else "The run"
        return Verdict(f"{names} has no score.", "", "No trajectory has finished.", [])
    if len(lead.rivals) > 1:
        return Verdict("No system can be said to lead.", "", "", list(_cautions(lead)))
    sample = f"{phrases.trajectories(found.trajectories)} in {counted(found.worlds, 'world')}"
    if found.interval is None:
        doubt = f"{sample} gives no interval."
    elif not found.interval.has_width:
        doubt = f"{sample} gave equal values, and so no interval, which is not certainty."
    else:
        doubt = f"95% interval over {found.interval.over}: {phrases.bounds(found)}, from {sample}."
    claim = f"{group.label} scores {starred(f'{number(found.mean)}%', group.marked)}."
    grounds = f"{doubt} There is no rival to compare it with."
    return Verdict(claim, "", grounds, list(_cautions(lead)))


def _cautions(lead: Lead) -> Iterator[str]:
    leader = lead.rivals[0]
    if leader.arm is not Arm.AUTONOMOUS:
        yield f"This is the {leader.arm_name} arm."
    compared = [leader, *(group for group in lead.rivals if group.label in lead.paired)]
    if len({group.settings for group in compared}) > 1:
        yield "Their protocol settings differ, which is part of the difference."
    if marked := [group.label for group in compared if group.marked]:
        yield f"{MEANING} for {listed(marked, 3)}. Those score 0, which may decide the result."
    if idle := [g.label for g in compared if "no_probe_ran" in g.flags and not g.built_in]:
        yield f"No probe ran in some trajectories of {listed(idle, 3)}."
    scored, planned = sum(g.scored for g in compared), sum(g.planned for g in compared)
    if scored < planned:
        yield f"Incomplete: only {scored:,} of {counted(planned, 'trajectory')} count."
    yield from _not_compared(lead)


def _not_compared(lead: Lead) -> Iterator[str]:
    def reason(group: Metrics) -> str | None:
        margin = lead.margins.get(group.label)
        return margin.not_paired_because if margin else "their arms differ"

    for because, groups in grouped(lead.rivals[1:], reason).items():
        if because:
            names = listed([group.label for group in groups], 3)
            yield f"{lead.rivals[0].label} is not compared with {names}: {because}."
