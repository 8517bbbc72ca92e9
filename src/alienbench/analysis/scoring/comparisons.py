"""Paired differences between runs, agents and arms, and rankings of comparable agents."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from statistics import fmean
from typing import Literal

from alienbench.analysis.scoring.curves import spread_of
from alienbench.analysis.scoring.groups import Group, grouped
from alienbench.analysis.scoring.metrics import Metrics, end_point
from alienbench.analysis.scoring.rows import Row
from alienbench.analysis.scoring.statistics import (
    Estimate,
    difference,
    estimate,
    ranks,
    spearman,
    spearman_p,
)
from alienbench.core.names import Level, Split
from alienbench.core.world import Frozen
from alienbench.protocol.settings import Arm

Between = Literal["runs", "agents", "arms"]
Pairing = Literal["by world", "by trajectory", "against the best"]


class Comparison(Frozen):
    """The difference of two end points, first minus second, on the worlds both have finished."""

    kind: str
    between: Between
    first: str
    first_arm: str
    second: str
    second_arm: str
    pairing: Pairing
    difference: Estimate | None  # None where nothing could be paired
    first_mean: float | None  # the two scores in what was paired, which may not be all
    second_mean: float | None
    best_difference: float | None  # of Best@n, only at equal n
    worlds_left_out: int
    not_paired_because: str | None
    marked: bool  # whether either end point is starred (see `marks`)

    def reversed(self) -> "Comparison":
        """Return the same comparison as second minus first."""
        swapped = {
            f"{side}{field}": getattr(self, f"{other}{field}")
            for side, other in permutations(("first", "second"))
            for field in ("", "_arm", "_mean")
        }
        best = self.best_difference and -self.best_difference
        found = self.difference and self.difference.negated()
        return self.model_copy(update=swapped | {"difference": found, "best_difference": best})


def compare(groups: Sequence[Group]) -> list[Comparison]:
    return [
        _comparison(*pair)
        for alike in grouped(groups, lambda group: group.key.kind).values()
        for pair in _pairs(alike)
    ]


def _pairs(groups: Sequence[Group]) -> Iterator[tuple[Between, Group, Group]]:
    """Yield the pairs to compare: each arm with its agent's first, and all agents in an arm."""
    for own in grouped(groups, lambda group: group.key.system).values():
        leading = [group for group in own if group.key.arm is own[0].key.arm]
        for other in own[len(leading) :]:
            same_run = [group for group in leading if group.runs & other.runs]
            for lead in same_run or leading:
                yield "arms", other, lead
    for rivals in grouped(groups, lambda group: group.arm_name).values():
        for first, second in combinations(rivals, 2):
            yield "runs" if first.key.system == second.key.system else "agents", first, second


def _comparison(between: Between, first: Group, second: Group) -> Comparison:
    ours, theirs = first.scored, second.scored
    same_protocol = first.key.protocol == second.key.protocol
    shared = [world for world in ours if world in theirs and same_protocol]
    same_tasks = [w for w in shared if _tasks(first, w) == _tasks(second, w)]
    pairs = [(ours[world], theirs[world]) for world in same_tasks]
    firsts = [list(map(end_point, rows)) for rows, _ in pairs]
    seconds = [list(map(end_point, rows)) for _, rows in pairs]
    pairing: Pairing = "by world"
    paired_firsts = firsts
    follows = between == "arms" and second.key.arm is Arm.AUTONOMOUS
    if follows and first.key.replays_best:
        pairing, found = "against the best", _against_best(firsts, seconds)
    elif follows and pairs and all(row.source for rows, _ in pairs for row in rows):
        pairing, found = "by trajectory", estimate([_by_index(*pair) for pair in pairs])
        paired_firsts = [[end_point(row) for row in _with_source(*pair)] for pair in pairs]
    else:
        found = difference(firsts, seconds)
    own = estimate(paired_firsts)
    a, b = spread_of(firsts), spread_of(seconds)
    reason = "their tasks differ" if shared and not pairs else "they share no finished world"
    if not same_protocol:
        reason = "their protocols differ"
    return Comparison(
        kind=first.key.kind,
        between=between,
        first=first.label,
        first_arm=first.arm_name,
        second=second.label,
        second_arm=second.arm_name,
        pairing=pairing,
        difference=found,
        first_mean=own.mean if own else None,
        second_mean=own.mean - found.mean if own and found else None,
        best_difference=a.best - b.best if a and b and a.n == b.n else None,
        worlds_left_out=len({*first.worlds, *second.worlds}) - (found.worlds if found else 0),
        not_paired_because=None if found else reason,
        marked=first.marked or second.marked,
    )


def _tasks(group: Group, world: str) -> tuple[str, ...]:
    return group.worlds[world][0].trajectory.header.tasks


def _with_source(controls: Sequence[Row], sources: Sequence[Row]) -> list[Row]:
    return [row for row in controls if any(row.index == source.index for source in sources)]


def _by_index(controls: Sequence[Row], sources: Sequence[Row]) -> list[float]:
    ends = {row.index: end_point(row) for row in sources}
    return [end_point(row) - ends[row.index] for row in _with_source(controls, sources)]


def _against_best(replays: list[list[float]], sources: list[list[float]]) -> Estimate | None:
    """Return the replays' mean minus the sources' Best@n, as the paper does, with no interval."""
    gaps = [fmean(a) - max(b) for a, b in zip(replays, sources, strict=True)]
    if not gaps:
        return None
    count = sum(map(len, replays + sources))
    return Estimate(mean=fmean(gaps), interval=None, worlds=len(gaps), trajectories=count)


class Standing(Frozen):
    label: str
    mean: float
    best: float | None  # None unless the whole ranking has one n
    rank_by_mean: int
    rank_by_best: int | None
    marked: bool


class Ranking(Frozen):
    """A ranking of agents with the same protocol, arm, settings and worlds.

    Built-in agents are left out: first and last everywhere, they would make any two agree.
    """

    kind: str
    level: Level | None
    split: Split | None
    arm_name: str
    standings: tuple[Standing, ...]


class Correlation(Frozen):
    """Spearman's correlation between the rankings in two kinds of world."""

    kinds: tuple[str, str]
    arm_name: str
    agents: int
    by_mean: float | None
    by_best: float | None
    p_by_mean: float | None  # how often a random order gives one as far from 0
    marked: bool  # whether any of the scores is starred


def rank(groups: Sequence[Metrics]) -> list[Ranking]:
    ranked = (group for group in groups if group.mean and not group.built_in)
    comparable = grouped(
        ranked, lambda g: (g.kind, g.protocol, g.arm_name, g.settings, g.fingerprints)
    )
    return [_ranking(alike) for alike in comparable.values() if len(alike) > 1]


def _ranking(groups: Sequence[Metrics]) -> Ranking:
    means = [group.mean.mean for group in groups if group.mean]
    spreads = [group.spread for group in groups if group.spread]
    equal_n = len(spreads) == len(groups) and len({spread.n for spread in spreads}) == 1
    bests = [spread.best for spread in spreads] if equal_n else []
    by_mean, by_best = ranks(means), ranks(bests)
    standings = [
        Standing(
            label=group.label,
            mean=means[place],
            best=bests[place] if bests else None,
            rank_by_mean=by_mean[place],
            rank_by_best=by_best[place] if bests else None,
            marked=group.marked,
        )
        for place, group in enumerate(groups)
    ]
    standings.sort(key=lambda standing: standing.rank_by_mean)
    first = groups[0]
    return Ranking(
        kind=first.kind,
        level=first.level,
        split=first.split,
        arm_name=first.arm_name,
        standings=tuple(standings),
    )


def _differ_in_kind(first: Ranking, second: Ranking) -> bool:
    """Return whether two rankings differ in their kind of world, and not in level or split."""
    if first.level and second.level and (first.level, first.split) != (second.level, second.split):
        return False
    return first.kind != second.kind


def correlate(rankings: Sequence[Ranking]) -> list[Correlation]:
    correlations = []
    for first, second in combinations(rankings, 2):
        theirs = {standing.label: standing for standing in second.standings}
        pairs = [(own, theirs[own.label]) for own in first.standings if own.label in theirs]
        if (
            not _differ_in_kind(first, second)
            or first.arm_name != second.arm_name
            or len(pairs) < 3
        ):
            continue
        bests = [(a.best, b.best) for a, b in pairs if a.best is not None and b.best is not None]
        means = [a.mean for a, _ in pairs], [b.mean for _, b in pairs]
        correlations.append(
            Correlation(
                kinds=(first.kind, second.kind),
                arm_name=first.arm_name,
                agents=len(pairs),
                by_mean=spearman(*means),
                p_by_mean=spearman_p(*means),
                by_best=spearman([a for a, _ in bests], [b for _, b in bests]),
                marked=any(a.marked or b.marked for a, b in pairs),
            )
        )
    return correlations
