"""All that is reported of one trajectory: a row of `trajectories` in `summary.json`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from alienbench.agents.builtin import BUILT_IN
from alienbench.analysis.scoring.curves import Shape, shape_of
from alienbench.analysis.scoring.marks import Mark, marks_of, on_end_point
from alienbench.analysis.scoring.stages import (
    Findings,
    Losses,
    ProbeGain,
    RuleStages,
    losses_of,
    probe_gains,
    rule_stages,
    stated_at,
)
from alienbench.analysis.scoring.trajectory import Share, Trajectory
from alienbench.core.names import Level, Split
from alienbench.core.world import Frozen, Outcome
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.journal import STANDARD, Header
from alienbench.worlds.series import level_and_split


class Counts(Frozen):
    """Counts over all milestones. They add up over trajectories, complete or not."""

    answers_due: int
    answers_missing: int
    outcomes: dict[Outcome, int]
    reports_due: int
    reports_missing: int
    reports_unfinished: int
    faults: int  # failed calls, also those whose retry succeeded
    probes: int
    probes_ran: int
    units: int
    calls: int
    input_tokens: int  # with the cached ones
    cached_tokens: int
    cache_write_tokens: int
    output_tokens: int
    unpriced_calls: int
    cost: float | None  # US dollars; None if any call has no price, and for a session


class Caps(Frozen):
    """The least and the most tokens that a call allowed for its reply."""

    least: int
    most: int


def caps_of(caps: Iterable[int | None]) -> Caps | None:
    known = [cap for cap in caps if cap is not None]
    return Caps(least=min(known), most=max(known)) if known else None


class Row(Frozen):
    world: str
    level: Level | None  # None unless a numbered seed built the world
    split: Split | None
    agent: str
    arm: Arm
    index: int
    complete: bool
    milestones: tuple[float | None, ...]  # percent correct; None where an answer is missing
    milestone_numbers: tuple[int, ...]
    run: str
    fingerprint: str
    agent_settings: dict[str, Any]
    protocol: str  # "standard", or how a session was taken
    settings: Settings
    source: str | None
    tasks: int
    answers_due: int  # at each milestone
    answers_given: tuple[int, ...]
    answers_correct: tuple[int, ...]
    flags: tuple[str, ...]
    marked: bool  # whether its end point is starred (see `marks`)
    marks: tuple[Mark, ...]
    max_tokens: Caps | None
    noise: tuple[float | None, ...]
    shape: Shape | None
    families: dict[str, tuple[float | None, ...]]
    tally: Counts
    rules_stated: tuple[int | None, ...]  # None where the rule report is missing or unreadable
    unreadable_reports: tuple[int, ...]  # their milestones
    with_rules_stated: Share | None  # at the end point, of the tasks that need a rule
    with_rules_unstated: Share | None
    losses: Losses | None
    example_bits: float | None
    probe_gains: tuple[ProbeGain, ...] | None
    rules: tuple[RuleStages, ...]

    @property
    def curve(self) -> list[float]:
        """The score at each exam. Empty if any is missing, so all statistics use the same rows."""
        scores = [score for score in self.milestones if score is not None]
        return scores if len(scores) == len(self.milestones) else []


def row_of(trajectory: Trajectory, findings: Findings | None) -> Row:
    header, tasks = trajectory.header, trajectory.tasks
    numbers = header.milestones
    scores = [trajectory.score(milestone) for milestone in numbers]
    counts = [trajectory.counts(milestone) for milestone in numbers]
    stated = [stated_at(trajectory, milestone) for milestone in numbers]
    tally = _tally_of(trajectory)
    with_stated, with_unstated = _by_statement(trajectory)
    marks = marks_on([trajectory])
    level, split = level_and_split(trajectory.world)
    return Row(
        world=header.world,
        level=level,
        split=split,
        agent=header.agent,
        arm=header.arm,
        index=header.index,
        complete=trajectory.is_complete,
        milestones=tuple(scores),
        milestone_numbers=numbers,
        run=trajectory.run,
        fingerprint=header.fingerprint,
        agent_settings=header.agent_settings,
        protocol=header.protocol,
        settings=header.settings,
        source=trajectory.source,
        tasks=len(header.tasks),
        answers_due=len(header.tasks) * header.settings.answers,
        answers_given=tuple(count.total() - count[None] for count in counts),
        answers_correct=tuple(count[Outcome.CORRECT] for count in counts),
        flags=tuple(sorted(trajectory.flags)),
        marked=bool(on_end_point(marks, numbers[-1])),
        marks=marks,
        max_tokens=caps_of(usage.max_tokens for usage in trajectory.bill.usages),
        noise=tuple(map(trajectory.noise, numbers)),
        shape=None if None in scores else shape_of([s for s in scores if s is not None]),
        families={
            family: tuple(
                trajectory.score(milestone, (task for task in tasks if task.family == family))
                for milestone in numbers
            )
            for family in sorted({task.family for task in tasks})
        },
        tally=tally,
        rules_stated=tuple(None if rules is None else len(rules) for rules in stated),
        unreadable_reports=tuple(sorted(trajectory.unreadable)),
        with_rules_stated=with_stated,
        with_rules_unstated=with_unstated,
        losses=losses_of(trajectory, findings),
        example_bits=findings[0].bits if findings else None,
        probe_gains=probe_gains(trajectory, findings) if findings else None,
        rules=rule_stages(trajectory, findings),
    )


def is_built_in(record: Row | Header) -> bool:
    return record.agent in BUILT_IN and not record.agent_settings


def marks_on(trajectories: Iterable[Trajectory]) -> tuple[Mark, ...]:
    """Return the marks on their scores. A built-in agent gets none: it declines on purpose."""
    return marks_of(
        {
            milestone: {outcome: count for outcome, count in counts.items() if outcome}
            for milestone in trajectory.outcomes
            if not (counts := trajectory.counts(milestone))[None]
        }
        for trajectory in trajectories
        if not is_built_in(trajectory.header)
    )


def _by_statement(trajectory: Trajectory) -> tuple[Share | None, Share | None]:
    """Return the end scores on tasks whose rules were all stated, and on the other tasks.

    A task that needs no rule is in neither: it would count as stated for any agent.
    """
    end = trajectory.header.milestones[-1]
    if (stated := stated_at(trajectory, end)) is None:
        return None, None
    tasks = [task for task in trajectory.tasks if task.rules]
    return (
        trajectory.share(end, (task for task in tasks if stated.issuperset(task.rules))),
        trajectory.share(end, (task for task in tasks if not stated.issuperset(task.rules))),
    )


def _tally_of(trajectory: Trajectory) -> Counts:
    header, usages = trajectory.header, trajectory.bill.usages
    counts = sum(map(trajectory.counts, header.milestones), Counter[Outcome | None]())
    reports = header.milestones if header.has_rule_reports else ()
    prices = [usage.cost for usage in usages if usage.cost is not None]
    is_priced = len(prices) == len(usages) and header.protocol == STANDARD
    return Counts(
        answers_due=counts.total(),
        answers_missing=counts[None],
        outcomes={outcome: counts[outcome] for outcome in Outcome},
        reports_due=len(reports),
        reports_missing=sum(milestone not in trajectory.stated for milestone in reports),
        reports_unfinished=trajectory.unfinished_reports,
        faults=trajectory.faults,
        probes=trajectory.probes,
        probes_ran=trajectory.probes_ran,
        units=trajectory.units,
        calls=len(usages),
        input_tokens=sum(usage.input_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        cache_write_tokens=sum(usage.cache_write_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        unpriced_calls=len(usages) - len(prices),
        cost=sum(prices) if is_priced else None,
    )


def total(tallies: Sequence[Counts]) -> Counts:
    counts = Counts.model_fields.keys() - {"outcomes", "cost"}
    costs = [tally.cost for tally in tallies if tally.cost is not None]
    return Counts(
        outcomes={o: sum(tally.outcomes[o] for tally in tallies) for o in Outcome},
        cost=sum(costs) if len(costs) == len(tallies) else None,
        **{name: sum(getattr(tally, name) for tally in tallies) for name in counts},
    )
