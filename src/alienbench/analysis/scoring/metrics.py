"""All that is reported of one group of trajectories: a row of `groups` in `summary.json`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import sqrt
from statistics import fmean

from alienbench.analysis.scoring.baselines import Baselines
from alienbench.analysis.scoring.curves import Spread, spread_of
from alienbench.analysis.scoring.groups import Group
from alienbench.analysis.scoring.marks import Mark, starred
from alienbench.analysis.scoring.rows import Caps, Counts, Row, caps_of, is_built_in, total
from alienbench.analysis.scoring.stages import Losses, mean_percent
from alienbench.analysis.scoring.statistics import Estimate, estimate
from alienbench.analysis.scoring.trajectory import Share
from alienbench.core.names import Level, Split
from alienbench.core.world import Frozen
from alienbench.protocol.settings import Arm, Settings


class Stages(Frozen):
    """Each stage at the end point, in percent of the altered rules. A decoy cannot be exposed."""

    exposed: Estimate | None
    pinned: Estimate | None
    stated: Estimate | None
    applied: Estimate | None  # accuracy on the tasks that need a rule, averaged over the rules


class Metrics(Frozen):
    """A group's results. Scores cover the `scored` trajectories, and counts all `planned`."""

    kind: str  # with its level and split
    level: Level | None
    split: Split | None
    label: str
    agent: str
    built_in: bool
    protocol: str
    arm: Arm
    arm_name: str
    settings: Settings
    runs: tuple[str, ...]
    fingerprints: tuple[str, ...]  # of the worlds with a scored trajectory
    planned_worlds: int
    planned: int
    scored: int
    complete: bool
    milestone_numbers: tuple[int, ...]
    mean: Estimate | None  # Mean@n at the end point
    marked: bool  # whether the end point is starred (see `marks`)
    marks: tuple[Mark, ...]
    max_tokens: Caps | None
    spread: Spread | None
    baselines: Baselines
    curve: tuple[Estimate | None, ...]
    gain: Estimate | None
    steps: tuple[Estimate | None, ...]
    largest_step_share: Estimate | None  # of the trajectories that gained
    regressions: int | None
    noise: float | None  # at the end point: the root mean square over trajectories
    families: dict[str, Estimate | None]
    stages: Stages
    rules_stated: Estimate | None  # percent of all targets, decoys too
    reports_unreadable: int  # at all exams. They are in no figure of rules stated
    with_rules_stated: Share | None
    with_rules_unstated: Share | None
    losses: Losses | None
    probe_bits: Estimate | None  # for each trajectory, the sum over its probes
    flags: dict[str, int]
    tally: Counts

    @property
    def name(self) -> str:
        return f"{self.label}, {self.arm_name}"

    @property
    def marked_name(self) -> str:
        return starred(self.name, self.marked)


def end_point(row: Row) -> float:
    return row.curve[-1]


def metrics_of(group: Group, baselines: Baselines) -> Metrics:
    rows = [member.row for member in group.members]
    scored = [row for row in rows if row.curve]
    exams = range(len(rows[0].milestones))
    shapes = [row.shape for row in scored if row.shape]
    variances = [row.noise[-1] ** 2 for row in scored if row.noise[-1] is not None]
    caps = [row.max_tokens for row in rows if row.max_tokens]
    flags = [flag for row in rows for flag in row.flags]

    def over(metric: Callable[[Row], float | None]) -> Estimate | None:
        return estimate(group.values(metric))

    return Metrics(
        kind=group.key.kind,
        level=rows[0].level,
        split=rows[0].split,
        label=group.label,
        agent=rows[0].agent,
        built_in=is_built_in(rows[0]),
        protocol=group.key.protocol,
        arm=group.key.arm,
        arm_name=group.arm_name,
        settings=group.key.settings,
        runs=tuple(dict.fromkeys(row.run for row in rows)),
        fingerprints=tuple(sorted(group.scored)),
        planned_worlds=len(group.worlds),
        planned=len(rows),
        scored=len(scored),
        complete=all(row.complete for row in rows),
        milestone_numbers=rows[0].milestone_numbers,
        mean=over(end_point),
        marked=group.marked,
        marks=group.marks,
        max_tokens=caps_of(cap for each in caps for cap in (each.least, each.most)),
        spread=spread_of(group.values(end_point)),
        baselines=baselines,
        curve=tuple(over(partial(_score, exam)) for exam in exams),
        gain=over(lambda row: row.shape.gain if row.shape else None),
        steps=tuple(over(partial(_step, exam)) for exam in exams[:-1]),
        largest_step_share=over(lambda row: row.shape.largest_step_share if row.shape else None),
        regressions=sum(shape.regressed for shape in shapes) if shapes else None,
        noise=sqrt(fmean(variances)) if variances else None,
        families={
            family: over(partial(_family_score, family))
            for family in sorted({family for row in rows for family in row.families})
        },
        stages=Stages(**{name: over(partial(_stage, name)) for name in Stages.model_fields}),
        rules_stated=over(_percent_stated),
        reports_unreadable=sum(len(row.unreadable_reports) for row in rows),
        with_rules_stated=_pooled(row.with_rules_stated for row in scored),
        with_rules_unstated=_pooled(row.with_rules_unstated for row in scored),
        losses=_mean_losses(list(group.scored.values())),
        probe_bits=over(_bits),
        flags={flag: flags.count(flag) for flag in sorted(set(flags))},
        tally=total([row.tally for row in rows]),
    )


def _score(exam: int, row: Row) -> float:
    return row.curve[exam]


def _step(exam: int, row: Row) -> float | None:
    return row.shape.steps[exam] if row.shape else None


def _family_score(family: str, row: Row) -> float | None:
    return row.families[family][-1] if family in row.families else None


def _stage(name: str, row: Row) -> float | None:
    return mean_percent(getattr(rule, name)[-1] for rule in row.rules if rule.altered)


def _percent_stated(row: Row) -> float | None:
    stated = row.rules_stated[-1]
    return 100 * stated / len(row.rules) if stated is not None and row.rules else None


def _bits(row: Row) -> float | None:
    return None if row.probe_gains is None else sum(gain.bits for gain in row.probe_gains)


def _pooled(shares: Iterable[Share | None]) -> Share | None:
    """Return the sum of shares, so that each answer weighs the same, not each trajectory."""
    if not (known := [share for share in shares if share]):
        return None
    return Share(correct=sum(s.correct for s in known), answers=sum(s.answers for s in known))


def _mean_losses(worlds: Sequence[Sequence[Row]]) -> Losses | None:
    """Return the mean losses. None if a trajectory lacks them: with Mean@n they must sum to 100."""
    if not worlds or any(row.losses is None for rows in worlds for row in rows):
        return None
    return Losses(
        **{
            cause: fmean(fmean(getattr(row.losses, cause) for row in rows) for rows in worlds)
            for cause in Losses.model_fields
        }
    )
