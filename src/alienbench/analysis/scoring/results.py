"""The whole analysis of some runs, which every table, figure and file is made from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from alienbench.analysis.scoring import baselines
from alienbench.analysis.scoring.baselines import Baselines
from alienbench.analysis.scoring.comparisons import (
    Comparison,
    Correlation,
    Ranking,
    compare,
    correlate,
    rank,
)
from alienbench.analysis.scoring.examining import BaselineTable, examine
from alienbench.analysis.scoring.gaps import Gap, gaps
from alienbench.analysis.scoring.groups import Group, Member, grouped, groups_of, one_line
from alienbench.analysis.scoring.horizon import Horizon, horizons
from alienbench.analysis.scoring.marks import STAR, explanation
from alienbench.analysis.scoring.metrics import Metrics, metrics_of
from alienbench.analysis.scoring.rows import Row, row_of, total
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.formats import Format
from alienbench.core.release import VERSION
from alienbench.core.wording import counted
from alienbench.core.world import Frozen, Outcome
from alienbench.runs.storage.journal import STANDARD

SUMMARY = Format("summary", 1)


class Summary(Frozen):
    alienbench: str = VERSION
    complete: bool
    warnings: tuple[str, ...]
    trajectories: tuple[Row, ...]
    groups: tuple[Metrics, ...]
    comparisons: tuple[Comparison, ...]
    split_gaps: tuple[Gap, ...]
    rankings: tuple[Ranking, ...]
    rank_correlations: tuple[Correlation, ...]
    horizons: tuple[Horizon, ...]

    def as_json(self) -> str:
        return json.dumps(SUMMARY.stamp() | self.model_dump(), indent=1) + "\n"

    def as_dict(self) -> dict[str, Any]:
        """Return what a reader of the file would get: lists and strings, not tuples and enums."""
        return dict(json.loads(self.as_json()))


@dataclass(frozen=True)
class Entry:
    group: Group
    metrics: Metrics


@dataclass(frozen=True)
class Results:
    summary: Summary
    entries: Sequence[Entry]

    @property
    def kinds(self) -> dict[str, list[Entry]]:
        return grouped(self.entries, lambda entry: entry.metrics.kind)


def analyse(
    trajectories: Sequence[Trajectory], *, scores_only: bool = False, jobs: int | None = 1
) -> Results:
    """Return the results. `scores_only` skips the slow parts: findings and baselines.

    Those may take up to `jobs` processes, or with None one for each core.
    """
    if scores_only:
        rows = {trajectory: row_of(trajectory, None) for trajectory in trajectories}
        by_world: BaselineTable = defaultdict(lambda: Baselines(floors={}))
    else:
        rows, by_world = examine(trajectories, jobs)
    groups = groups_of([Member(trajectory, rows[trajectory]) for trajectory in trajectories])
    entries = []
    for group in groups:
        each = [by_world[world, group.key.settings] for world in group.scored or group.worlds]
        entries.append(Entry(group, metrics_of(group, baselines.averaged(each))))
    metrics = tuple(entry.metrics for entry in entries)
    ordered = tuple(rows[trajectory] for trajectory in trajectories)
    rankings = rank(metrics)
    summary = Summary(
        complete=all(row.complete for row in ordered),
        warnings=(*_warnings(ordered, groups), *map(one_line, trajectories[0].omissions)),
        trajectories=ordered,
        groups=metrics,
        comparisons=tuple(compare(groups)),
        split_gaps=tuple(gaps(groups)),
        rankings=tuple(rankings),
        rank_correlations=tuple(correlate(rankings)),
        horizons=tuple(horizons([(entry.group, entry.metrics) for entry in entries])),
    )
    return Results(summary, entries)


def _warnings(rows: Sequence[Row], groups: Sequence[Group]) -> Iterator[str]:
    worlds = ((g.key.kind, member.trajectory.world) for g in groups for member in g.members)
    yield from dict.fromkeys(f"{kind}: {world.caveat}" for kind, world in worlds if world.caveat)
    if unfinished := sum(not row.complete for row in rows):
        tally = total([row.tally for row in rows])
        reports = f" and {tally.reports_missing:,} of {tally.reports_due:,} rule reports"
        yield (
            f"Incomplete: {unfinished:,} of {len(rows):,} trajectories are unfinished, and "
            f"{tally.answers_missing:,} of {tally.answers_due:,} answers"
            f"{reports if tally.reports_due else ''} are missing. A trajectory that lacks an "
            "answer is left out of every statistic, which may bias them: resume the run."
        )
    for name, alike in grouped(rows, lambda row: row.world).items():
        if (count := len({row.fingerprint for row in alike})) > 1:
            yield (
                f"{counted(count, 'world')} with different fingerprints are named {name}. "
                "They count as different worlds, and are not paired."
            )
    for agent, own in grouped(groups, lambda group: group.members[0].row.agent).items():
        if len({group.key.system for group in own}) > 1:
            yield f"{agent} ran with different settings, shown in brackets: each is its own system."
    late = [r for r in rows if "out_of_time" in r.flags or r.tally.outcomes[Outcome.OUT_OF_TIME]]
    for agent, own_rows in grouped(late, lambda row: row.agent).items():
        exploring = sum("out_of_time" in row.flags for row in own_rows)
        yield (
            f"{one_line(agent)} passed its --deadline in {counted(len(own_rows), 'trajectory')}, "
            f"in {exploring:,} while exploring. Late calls may have spent more than is recorded."
        )
    if others := sorted({row.protocol for row in rows} - {STANDARD}):
        yield (
            f"Not the standard protocol: {' and '.join(f'protocol={name}' for name in others)}. "
            "There is one exam, with all tasks in one context and answers that can be replaced; "
            "other tools, time, tokens and cost are not recorded. These results are not pooled, "
            "paired or ranked with those of another protocol."
        )
    if len({row.settings for row in rows}) > 1:
        yield (
            "The runs differ in the protocol's settings, shown in brackets. They are not pooled, "
            "and a difference between them includes the effect of those settings."
        )
    if any(group.key.run for group in groups):
        yield "Runs that repeat an agent and arm in the same world are compared, and not pooled."
    for group in groups:
        if group.marks:
            label = f"{group.label} in {group.key.kind}, {group.arm_name}"
            yield f"{STAR} {label}: {explanation(group.marks)}"
