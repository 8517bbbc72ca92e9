"""The tables of a report, as text cells that the terminal and the page both lay out."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from alienbench.analysis.report.phrases import (
    NONE,
    basis,
    bounds,
    caps,
    dollars,
    established,
    mean_of,
    number,
    ratio,
    signed,
    total_cost,
)
from alienbench.analysis.scoring.comparisons import Comparison, Correlation, Ranking
from alienbench.analysis.scoring.gaps import Gap
from alienbench.analysis.scoring.groups import grouped, one_line
from alienbench.analysis.scoring.marks import MEANING, footnote, starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Entry
from alienbench.analysis.scoring.rows import Row
from alienbench.analysis.scoring.stages import Losses
from alienbench.core.world import Outcome
from alienbench.runs.storage.journal import STANDARD

MOST_CURVES = 30  # beyond so many trajectories, a table sums them up
_LEAST_RANKED = 5  # agents. Four agree in full by chance once in twelve times
LOSSES_NOTE = (
    "A wrong answer is put down to the earliest stage that failed for a rule that it needs: "
    "evidence (neither pinned nor stated), inference (pinned, and not stated), or else use. "
    "Unknown: the rule report could not be read. Unanswered: there was no answer to judge."
)
MARK_NOTE = f"{MEANING}: the warnings give the cause and the remedy."


@dataclass(frozen=True)
class Table:
    """A row's first cell is its name. A row of one cell is a heading for those below."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def noted(note: str, marked: Iterable[object]) -> str:
    """Return a table's note, and what the star means if any of its rows has one."""
    return f"{note} {MARK_NOTE if any(marked) else ''}".strip()


def _by_group(
    title: str,
    groups: Sequence[Metrics],
    cells: dict[str, Callable[[Metrics], str]],
    note: str = "",
    is_marked: Callable[[Metrics], object] = lambda group: group.marked,
) -> Table:
    one_arm = len({group.arm_name for group in groups}) == 1
    rows = []
    for label, own in grouped(groups, lambda group: group.label).items():
        rows += [] if one_arm else [[label]]
        for group in own:
            name = starred(label if one_arm else group.arm_name, is_marked(group))
            rows.append([name, *(cell(group) for cell in cells.values())])
    note = noted(note, map(is_marked, groups))
    return Table(title, [groups[0].arm_name if one_arm else "", *cells], rows, note)


def curves(entry: Entry) -> Table:
    metrics, each = entry.metrics, [member.row for member in entry.group.members]
    if len(each) <= MOST_CURVES:
        rows = list(map(_curve, each))
        note = "In brackets: the answers given, of those due." * (metrics.scored < metrics.planned)
    else:
        rows, note = _many_curves(each)
    if metrics.scored > 1:
        rows.append([f"mean of {metrics.scored}", *map(mean_of, metrics.curve)])
    starred_rows = (row for row in each if row.marked and len(each) <= MOST_CURVES)
    marks = [*metrics.marks, *(mark for row in starred_rows for mark in row.marks)]
    note = f"{note} {footnote(marks)}".strip()
    marked = {mark.milestone for mark in metrics.marks}
    columns = [starred(f"M{n}", n in marked) for n in metrics.milestone_numbers]
    return Table(metrics.marked_name, ["", *columns], rows, note)


def _remarks(row: Row) -> list[str]:
    flags = [*row.flags, *(["regressed"] if row.shape and row.shape.regressed else [])]
    return [flag.replace("_", " ") for flag in flags + ([] if row.complete else ["incomplete"])]


def _curve(row: Row) -> list[str]:
    scores = [
        f"({given}/{row.answers_due})" if score is None else number(score)
        for score, given in zip(row.milestones, row.answers_given, strict=True)
    ]
    remarks = f" ({', '.join(_remarks(row))})" if _remarks(row) else ""
    return [starred(f"{one_line(row.world)} #{row.index}", row.marked) + remarks, *scores]


def _many_curves(each: Sequence[Row]) -> tuple[list[list[str]], str]:
    exams = list(zip(*(row.curve for row in each if row.curve), strict=True))
    picks: dict[str, Callable[[Sequence[float]], float]]
    picks = {"highest": max, "median": median, "lowest": min} if exams else {}
    rows = [[name, *(number(pick(exam)) for exam in exams)] for name, pick in picks.items()]
    remarks = Counter(remark for row in each for remark in _remarks(row))
    counts = ", ".join(f"{remark}: {count:,}" for remark, count in sorted(remarks.items()))
    brackets = f" ({counts})" if counts else ""
    return rows, f"{len(each):,} trajectories{brackets}. summary.json has each curve."


def end_points(groups: Sequence[Metrics]) -> Table:
    def n_of(group: Metrics) -> str:
        return str(group.spread.n) if group.spread else "varies" if group.scored else "0"

    cells: dict[str, Callable[[Metrics], str]] = {
        "n": n_of,
        "Mean@n": lambda g: mean_of(g.mean),
        "95% interval": lambda g: bounds(g.mean),
        "Best@n": lambda g: number(g.spread.best if g.spread else None),
        "worst": lambda g: number(g.spread.worst if g.spread else None),
        "range": lambda g: number(g.spread.range if g.spread else None),
    }
    if len({group.fingerprints for group in groups}) > 1:
        cells["worlds"] = lambda g: str(len(g.fingerprints))
    if any(group.scored < group.planned for group in groups):
        cells["scored"] = lambda g: f"{g.scored} of {g.planned}"
    note = (
        "The end point is the last exam. n: trajectories in each world. Mean@n, Best@n, worst and "
        "range are taken within each world, then averaged. These intervals do not show who leads: "
        f"the paired ones do. {basis([group.mean for group in groups])}"
    )
    if len({group.fingerprints for group in groups if group.scored}) > 1:
        note += " These rows are not all of the same worlds: compare them by paired differences."
    return _by_group("End points, % correct", groups, cells, note)


def families(groups: Sequence[Metrics]) -> Table:
    def cell(family: str) -> Callable[[Metrics], str]:
        return lambda group: mean_of(group.families.get(family))

    names = sorted({family for group in groups for family in group.families})
    cells = {one_line(family): cell(family) for family in names}
    return _by_group("End points by task family, % correct", groups, cells)


def progress(groups: Sequence[Metrics]) -> Table:
    cells: dict[str, Callable[[Metrics], str]] = {
        "gain": lambda g: mean_of(g.gain, signed),
        "95% interval": lambda g: bounds(g.gain, is_difference=True),
        "steps": lambda g: " ".join(mean_of(step, signed) for step in g.steps) or NONE,
        "largest step, %": lambda g: mean_of(g.largest_step_share),
        "regressed": lambda g: NONE if g.regressions is None else f"{g.regressions} of {g.scored}",
        "noise": lambda g: number(g.noise),
    }
    note = (
        "Gain: from the first exam to the last. Largest step: its share of the gain, in "
        "trajectories that gained. Regressed: ended 3 points or more below an earlier milestone. "
        "Noise: the standard deviation between answer passes at the end point."
    )
    return _by_group(
        "Progress from exam to exam, in points", groups, cells, note, lambda g: g.marks
    )


def _difference(c: Comparison) -> list[str]:
    name = starred(f"{c.first} minus {c.second}", c.marked)
    if c.not_paired_because:
        name += f" (not paired: {c.not_paired_because})"
    paired = c.difference.worlds if c.difference else 0
    worlds = f"{paired} of {paired + c.worlds_left_out}" if c.worlds_left_out else str(paired)
    found = mean_of(c.difference, signed), bounds(c.difference, is_difference=True)
    return [name, *found, established(c.difference), signed(c.best_difference), worlds]


def differences(comparisons: Sequence[Comparison]) -> Table:
    """Return the differences between agents or runs within each arm, the higher one first."""
    turned = [c.reversed() if c.difference and c.difference.mean < 0 else c for c in comparisons]
    rows = []
    for arm, own in grouped(turned, lambda c: c.first_arm).items():
        rows += [[arm], *map(_difference, own)]
    note = (
        "Paired: taken world by world, in the worlds that both finished. Established: the interval "
        f"excludes 0. {basis([c.difference for c in comparisons])} "
        "No interval is corrected for the number of comparisons."
    )
    columns = ["", "Mean@n", "95% interval", "established", "Best@n", "worlds"]
    note = noted(note, (c.marked for c in comparisons))
    return Table("Paired differences at the end point", columns, rows, note)


def _gap(gap: Gap) -> list[str]:
    name = gap.train_label
    name += f" minus {gap.test_label}" if gap.test_label != name else ""
    worlds = ", ".join(str(half.worlds if half else 0) for half in (gap.train, gap.test))
    found = mean_of(gap.difference, signed), bounds(gap.difference, is_difference=True)
    name = starred(name, gap.marked)
    name += "" if gap.complete else " (incomplete)"
    return [name, mean_of(gap.train), mean_of(gap.test), *found, worlds]


def split_gaps(gaps: Sequence[Gap]) -> Table:
    rows = []
    for heading, own in grouped(gaps, lambda gap: f"{gap.kind}, {gap.arm_name}").items():
        rows += [[heading], *map(_gap, own)]
    intervals = [gap.difference.interval for gap in gaps if gap.difference]
    note = (
        "Gap: train minus test, in Mean@n. The worlds differ, so the interval is Welch's, over "
        "worlds. "
        + "It needs two worlds in each split. " * (None in intervals)
        + "Equal values give no interval, which is not certainty. "
        * any(interval and not interval.has_width for interval in intervals)
        + "The splits have different rules and tasks, so one may be harder by itself: read a gap "
        "against that of the same model before training."
    )
    columns = ["", "train", "test", "gap", "95% interval", "worlds"]
    note = noted(note, (gap.marked for gap in gaps))
    return Table("Train and test at the end point, % correct", columns, rows, note)


def stages(groups: Sequence[Metrics]) -> Table:
    cells: dict[str, Callable[[Metrics], str]] = {
        "exposed": lambda g: mean_of(g.stages.exposed),
        "pinned": lambda g: mean_of(g.stages.pinned),
        "stated": lambda g: mean_of(g.stages.stated),
        "applied": lambda g: mean_of(g.stages.applied),
        "bits": lambda g: mean_of(g.probe_bits),
    }
    note = (
        "Exposed: some result would differ if the rule followed the manual. Pinned: the results "
        "rule out every rival, with the other rules held true, which the agent cannot do. Stated: "
        "a readable rule report is right about it. Applied: % correct on the tasks that need it. "
        "Bits: the information in a trajectory's probes. n/a: not available."
    )
    return _by_group("Altered rules at the end point, %", groups, cells, note)


def losses(groups: Sequence[Metrics]) -> Table:
    def cell(cause: str) -> Callable[[Metrics], str]:
        return lambda group: number(getattr(group.losses, cause) if group.losses else None)

    cells = {cause: cell(cause) for cause in Losses.model_fields}
    return _by_group("Points lost at the end point", groups, cells, LOSSES_NOTE)


def rule_reports(groups: Sequence[Metrics]) -> Table:
    def given(group: Metrics) -> int:
        return group.tally.reports_due - group.tally.reports_missing

    cells: dict[str, Callable[[Metrics], str]] = {
        "unreadable": lambda g: f"{g.reports_unreadable:,} of {given(g):,}",
        "stated": lambda g: mean_of(g.rules_stated),
        "95% interval": lambda g: bounds(g.rules_stated),
        "guessing": lambda g: number(g.baselines.stated_by_guessing),
        "as the manual": lambda g: number(g.baselines.stated_as_the_manual),
        "solved, all stated": lambda g: ratio(g.with_rules_stated),
        "solved, the rest": lambda g: ratio(g.with_rules_unstated),
    }
    note = (
        "Unreadable: rule reports at any exam that could not be read; they are in no other column. "
        "Stated: of all targets, decoys too, beside what guessing and trusting the manual would "
        "score. Solved: answers to tasks whose rules were all stated, and to the rest, which "
        "tend to need more rules."
    )
    return _by_group("Rule reports at the end point, %", groups, cells, note)


def failures(groups: Sequence[Metrics]) -> Table:
    def cell(outcome: Outcome) -> Callable[[Metrics], str]:
        return lambda group: f"{group.tally.outcomes[outcome]:,}"

    always = (Outcome.CORRECT, Outcome.WRONG, Outcome.NO_ANSWER)
    seen = [o for o in Outcome if o in always or any(g.tally.outcomes[o] for g in groups)]
    cells: dict[str, Callable[[Metrics], str]] = {"due": lambda g: f"{g.tally.answers_due:,}"}
    cells |= {outcome.value.replace("_", " "): cell(outcome) for outcome in seen}
    cells["missing"] = lambda g: f"{g.tally.answers_missing:,}"
    cells["faults"] = lambda g: f"{g.tally.faults:,}"
    if any(group.tally.reports_unfinished for group in groups):
        cells["rule reports ended early"] = lambda g: f"{g.tally.reports_unfinished:,}"
    note = "Faults: attempts that the provider failed, retried or not. They are never scored."
    return _by_group("Answers at all milestones", groups, cells, note, lambda group: False)


def costs(groups: Sequence[Metrics]) -> Table:
    def metered(group: Metrics, count: int) -> str:
        return f"{count:,}" if group.protocol == STANDARD else "unknown"

    cells: dict[str, Callable[[Metrics], str]] = {
        "probes run": lambda g: f"{g.tally.probes_ran:,} of {g.tally.probes:,}",
        "units": lambda g: f"{g.tally.units:,}",
        "model calls": lambda g: metered(g, g.tally.calls),
        "tokens in": lambda g: metered(g, g.tally.input_tokens),
        "of them cached": lambda g: metered(g, g.tally.cached_tokens),
        "tokens out": lambda g: metered(g, g.tally.output_tokens),
        "cost": lambda g: dollars(g.tally.cost),
    }
    if any(group.max_tokens for group in groups):
        cells["token cap"] = lambda g: caps(g.max_tokens)
    note = f"Units: the size of the probes, in the world's own measure. Sum: {total_cost(groups)}."
    return _by_group("Cost of all trajectories", groups, cells, note, lambda group: False)


def ranking(ranked: Ranking) -> Table:
    rows = [
        [
            starred(s.label, s.marked),
            number(s.mean),
            str(s.rank_by_mean),
            number(s.best),
            str(s.rank_by_best or NONE),
        ]
        for s in ranked.standings
    ]
    note = "A rank does not show that two agents differ: see the paired differences."
    note = noted(note, (standing.marked for standing in ranked.standings))
    return Table("Ranks", [ranked.arm_name, "Mean@n", "rank", "Best@n", "rank"], rows, note)


def _trust(c: Correlation) -> str:
    if c.agents < _LEAST_RANKED:
        return " (too few agents to tell)"
    return "" if c.p_by_mean is not None and c.p_by_mean < 0.05 else " (not established)"


def correlations(found: Sequence[Correlation]) -> Table:
    def shown(value: float | None) -> str:
        return NONE if value is None else f"{value:.3f}"

    rows = [
        [
            starred(f"{c.arm_name}: {' and '.join(c.kinds)}", c.marked) + _trust(c),
            str(c.agents),
            shown(c.by_mean),
            shown(c.by_best),
            NONE if c.p_by_mean is None else f"{max(c.p_by_mean, 0.001):.1%}",
        ]
        for c in found
    ]
    columns = ["", "agents", "by Mean@n", "by Best@n", "by chance"]
    note = (
        "Spearman's, from -1 (opposite orders) to 1 (the same), without the built-in agents. "
        "By chance: how often a random order gives one as far from 0, by Mean@n. With under "
        f"{_LEAST_RANKED} agents, even 1 is not established."
    )
    note = noted(note, (c.marked for c in found))
    return Table("Rank correlation between kinds of world", columns, rows, note)
