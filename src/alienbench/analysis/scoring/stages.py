"""From evidence to use: for every rule and milestone, exposed, pinned, stated and applied."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from statistics import fmean

from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.discovery import Contrast, Finding
from alienbench.core.world import Frozen, Outcome, Task

Findings = Sequence[Finding]


class RuleStages(Frozen):
    """One rule's stages at each exam. None: not known, or for `applied`, no task needs it."""

    rule: str
    altered: bool
    tasks: int
    exposed: tuple[bool | None, ...]
    pinned: tuple[bool | None, ...]
    stated: tuple[bool | None, ...]
    applied: tuple[float | None, ...]
    # Probes that ran count from 1, and 0 is the worked examples.
    exposed_by: tuple[int, ...] | None
    pinned_by: int | None  # the one that ruled out its last rival


def mean_percent(entries: Iterable[bool | float | None]) -> float | None:
    """Return the mean of the entries that are not None, with True as 100."""
    known = [100.0 * e if isinstance(e, bool) else e for e in entries if e is not None]
    return fmean(known) if known else None


class ProbeGain(Frozen):
    round: int
    bits: float
    told_apart: Contrast | None


class Losses(Frozen):
    """The points lost at the end point. With the score, they sum to 100."""

    evidence: float  # a rule that the task needs was not stated, and not pinned
    inference: float  # those that were not stated were all pinned
    use: float  # every rule that the task needs was stated
    unanswered: float  # there was no answer to judge: cut off, refused and the like
    unknown: float  # the rule report could not be read, so the first three cannot be told apart


@dataclass(frozen=True)
class _Known:
    exposed: frozenset[str]
    pinned: frozenset[str]


def _known(trajectory: Trajectory, findings: Findings | None, milestone: int) -> _Known | None:
    if findings is None or milestone not in trajectory.reached:
        return None
    # The first finding is that of the worked examples.
    seen = findings[: 1 + sum(probe.round <= milestone for probe in trajectory.evidence)]
    told = trajectory.header.arm.is_told_rules
    return _Known(
        exposed=frozenset().union(*(finding.exposed for finding in seen)),
        pinned=frozenset(rule for rule, left in seen[-1].rivals.items() if told or not left),
    )


def stated_at(trajectory: Trajectory, milestone: int) -> frozenset[str] | None:
    """Return the rules that a rule report got right. None if it is missing or unreadable."""
    return None if milestone in trajectory.unreadable else trajectory.stated.get(milestone)


def rule_stages(trajectory: Trajectory, findings: Findings | None) -> tuple[RuleStages, ...]:
    milestones = trajectory.header.milestones
    known = [_known(trajectory, findings, milestone) for milestone in milestones]
    stated = [stated_at(trajectory, milestone) for milestone in milestones]
    tasks = trajectory.tasks
    numbered = list(enumerate(findings or ()))
    rows = []
    for rule in trajectory.world.rules:
        needing = [task for task in tasks if rule.id in task.rules]
        exposing = tuple(n for n, finding in numbered if rule.id in finding.exposed)
        pinning = (n for n, finding in numbered if finding.rivals.get(rule.id) == 0)
        rows.append(
            RuleStages(
                rule=rule.id,
                altered=rule.altered,
                tasks=sum(task.id in trajectory.outcomes[milestones[-1]] for task in needing),
                exposed=tuple(None if k is None else rule.id in k.exposed for k in known),
                pinned=tuple(None if k is None else rule.id in k.pinned for k in known),
                stated=tuple(None if s is None else rule.id in s for s in stated),
                applied=tuple(trajectory.score(milestone, needing) for milestone in milestones),
                exposed_by=exposing if findings else None,
                pinned_by=next(pinning, None),
            )
        )
    return tuple(rows)


def probe_gains(trajectory: Trajectory, findings: Findings) -> tuple[ProbeGain, ...]:
    return tuple(
        ProbeGain(round=probe.round, bits=finding.bits, told_apart=finding.contrast)
        for probe, finding in zip(trajectory.evidence, findings[1:], strict=True)
    )


def cause_of(outcome: Outcome, task: Task, stated: Set[str] | None, pinned: Set[str]) -> str:
    """Return the field of `Losses` to which a lost answer is put down.

    That is the earliest stage that failed for any rule that the task needs: without the evidence
    for one rule, no inference about the others would have saved it.
    """
    if outcome is not Outcome.WRONG:
        return "unanswered"
    if stated is None and task.rules:
        return "unknown"
    unstated = set(task.rules).difference(stated or ())
    return "evidence" if unstated - pinned else "inference" if unstated else "use"


def losses_of(trajectory: Trajectory, findings: Findings | None) -> Losses | None:
    """Return the points lost at the end point by cause, or None if they cannot be told."""
    end = trajectory.header.milestones[-1]
    known, stated = _known(trajectory, findings, end), stated_at(trajectory, end)
    if known is None or end not in trajectory.stated or trajectory.score(end) is None:
        return None
    causes = Counter(
        cause_of(outcome, task, stated, known.pinned)
        for task in trajectory.tasks
        for outcome in trajectory.outcomes[end].get(task.id, [])
        if outcome and outcome is not Outcome.CORRECT
    )
    due = trajectory.counts(end).total()
    return Losses(**{cause: 100 * causes[cause] / due for cause in Losses.model_fields})
