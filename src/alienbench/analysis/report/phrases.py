"""Numbers and results in words, the same in the terminal and on the page."""

from collections.abc import Callable, Sequence

from alienbench.analysis.scoring.baselines import Baselines
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Entry
from alienbench.analysis.scoring.rows import Caps
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.analysis.scoring.trajectory import Share
from alienbench.core.wording import counted

NONE = "n/a"
ALL_EQUAL = "none: all equal"


def number(value: float | None) -> str:
    return NONE if value is None else f"{value:z.1f}"


def signed(value: float | None) -> str:
    return NONE if value is None else f"{value:+z.1f}"


def mean_of(found: Estimate | None, shown: Callable[[float | None], str] = number) -> str:
    return shown(found.mean if found else None)


def ratio(share: Share | None) -> str:
    if share is None or not share.answers:
        return NONE
    return f"{number(share.percent)}% of {share.answers:,}"


def caps(sent: Caps | None) -> str:
    return " to ".join(dict.fromkeys([f"{sent.least:,}", f"{sent.most:,}"])) if sent else NONE


def bounds(found: Estimate | None, is_difference: bool = False) -> str:
    """Return an interval in words, clipped to the scale. Equal values give none."""
    if found is None or found.interval is None:
        return "none" if found else NONE
    if not found.interval.has_width:
        return ALL_EQUAL
    shown, least = (signed, -100) if is_difference else (number, 0)
    return f"{shown(max(found.interval.low, least))} to {shown(min(found.interval.high, 100))}"


def doubt(difference: Estimate) -> str:
    """Return why a paired difference is established or not, as a clause."""
    interval, ends = difference.interval, bounds(difference, is_difference=True)
    if difference.worlds == 1:
        own = f" (95% interval over its trajectories: {ends})" * bool(
            interval and interval.has_width
        )
        return f"one world{own} cannot show how it goes in others"
    if interval is None or not interval.has_width:
        return "the difference is the same in each world, and equal values give no interval"
    verb = "excludes" if difference.is_established else "includes"
    return f"the paired 95% interval, {ends}, {verb} 0"


def established(difference: Estimate | None) -> str:
    if difference is None:
        return NONE
    return "yes" if difference.is_established else "no, 1 world" if difference.worlds == 1 else "no"


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def total_cost(groups: Sequence[Metrics]) -> str:
    """Return the cost of all groups. Where some have no price, that is said, and not hidden."""
    known = [group.tally.cost for group in groups if group.tally.cost is not None]
    if len(known) == len(groups):
        return dollars(sum(known))
    return (
        f"at least {dollars(sum(known))}, as some calls have no price" if any(known) else "unknown"
    )


def unreadable(groups: Sequence[Metrics]) -> str:
    """Return how many of their rule reports could not be read. Empty if all could."""
    given = sum(group.tally.reports_due - group.tally.reports_missing for group in groups)
    count = sum(group.reports_unreadable for group in groups)
    return f"{count:,} of {given:,} could not be read" if count else ""


def basis(estimates: Sequence[Estimate | None]) -> str:
    """Return a note that says whether a table's intervals are over worlds or trajectories."""
    intervals = [found.interval for found in estimates if found]
    units = {interval.over for interval in intervals if interval}
    said = []
    if len(units) > 1:
        said.append("Intervals are over worlds; in a row with one world, over its trajectories.")
    elif "worlds" in units:
        said.append("Intervals are over worlds.")
    elif units:
        said.append("Intervals are over the trajectories of one world, and hold for it alone.")
    if None in intervals:
        said.append("One trajectory gives no interval.")
    if any(interval and not interval.has_width for interval in intervals):
        said.append("Equal values give no interval, which is not certainty.")
    return " ".join(said)


def trajectories(count: int) -> str:
    return counted(count, "trajectory")


def scope(entries: Sequence[Entry]) -> str:
    rows = [member.row for entry in entries for member in entry.group.members]
    tasks = " or ".join(map(str, sorted({row.tasks for row in rows})))
    passes = " or ".join(counted(n, "answer") for n in sorted({r.settings.answers for r in rows}))
    worlds = counted(len({row.fingerprint for row in rows}), "world")
    return f"{worlds}, {trajectories(len(rows))}, {tasks} tasks, {passes} a task"


def design(groups: Sequence[Metrics]) -> str:
    """Return how many worlds have a score, and the budget of probes if all share one."""
    scored = len({world for group in groups for world in group.fingerprints})
    planned = max(scored, *(group.planned_worlds for group in groups))
    said = f"{scored:,} of " * (scored < planned) + counted(planned, "world")
    if len(budgets := {(g.settings.rounds, g.settings.probes) for g in groups}) == 1:
        [(rounds, probes)] = budgets
        said += f", {counted(rounds, 'round')} of {counted(probes, 'probe')}" * bool(rounds)
    return said


def baseline_line(baselines: Baselines) -> str:
    best = baselines.best_floor if len(baselines.floors) > 1 else None
    floors = ", ".join(
        f"{name} {number(score)}{' (best)' if name == best else ''}"
        for name, score in baselines.floors.items()
    )
    ceiling = "not available" if baselines.ceiling is None else number(baselines.ceiling)
    label = "Floors" if len(baselines.floors) > 1 else "Floor"
    return f"{label}: {floors or 'not computed'}. The scientist's ceiling: {ceiling}."


def baseline_lines(groups: Sequence[Metrics]) -> list[str]:
    """Return the baselines in words: one line, or several if the groups' baselines differ."""
    lines = grouped(groups, lambda group: baseline_line(group.baselines))
    if len(lines) == 1:
        return list(lines)
    return [f"For {'; '.join(g.name for g in own)}. {line}" for line, own in lines.items()]
