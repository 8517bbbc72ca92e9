"""Means with 95% t intervals, in which the world is the cluster; and ranks."""

import warnings
from collections.abc import Sequence
from itertools import permutations
from math import sqrt
from operator import mul
from statistics import fmean, variance
from typing import Literal

from alienbench.core.world import Frozen

# For each world, one value for each of its trajectories.
ByWorld = Sequence[Sequence[float]]
Unit = Literal["worlds", "trajectories"]

_DIGITS = 9  # differences beyond these come from floating point, and are ties
_MOST_PERMUTED = 8  # scores; beyond, the orders are too many to try


class Interval(Frozen):
    """A 95% interval, not clipped to the scale. Over `trajectories`, it holds for one world."""

    low: float
    high: float
    over: Unit

    @property
    def has_width(self) -> bool:
        return round(self.high - self.low, _DIGITS) > 0


class Estimate(Frozen):
    mean: float
    interval: Interval | None  # None from a single trajectory
    worlds: int
    trajectories: int

    @property
    def is_zero(self) -> bool:
        return round(self.mean, _DIGITS) == 0

    @property
    def is_established(self) -> bool:
        """Whether a difference's interval excludes 0. One world, or equal values, never do."""
        if (found := self.interval) is None or found.over != "worlds" or not found.has_width:
            return False
        return found.low > 0 or found.high < 0

    def negated(self) -> "Estimate":
        old = self.interval
        interval = old and Interval(low=-old.high, high=-old.low, over=old.over)
        return self.model_copy(update={"mean": -self.mean, "interval": interval})


def estimate(by_world: ByWorld) -> Estimate | None:
    """Return the mean with its interval, or None with no values. Each world weighs the same."""
    worlds = [values for values in by_world if values]
    if not worlds:
        return None
    sample = [fmean(values) for values in worlds] if len(worlds) > 1 else worlds[0]
    mean, interval = fmean(sample), None
    if len(sample) > 1:
        over: Unit = "worlds" if len(worlds) > 1 else "trajectories"
        interval = _interval(mean, variance(sample) / len(sample), len(sample) - 1, over)
    return Estimate(
        mean=mean, interval=interval, worlds=len(worlds), trajectories=sum(map(len, worlds))
    )


def difference(first: ByWorld, second: ByWorld) -> Estimate | None:
    """Return first minus second, paired by world, in the worlds where both have values.

    Within one world, independent trajectories have no pairs, so the interval is Welch's.
    """
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a and b]
    if (paired := estimate([[fmean(a) - fmean(b)] for a, b in pairs])) is None:
        return None
    interval = paired.interval if len(pairs) > 1 else _welch(paired.mean, pairs[0], "trajectories")
    count = sum(len(a) + len(b) for a, b in pairs)
    return Estimate(mean=paired.mean, interval=interval, worlds=len(pairs), trajectories=count)


def unpaired_difference(first: ByWorld, second: ByWorld) -> Estimate | None:
    """Return first minus second in different worlds, with Welch's interval over world means.

    A side with one world gives none. Its trajectories say nothing of how worlds vary.
    """
    means = [[fmean(values) for values in side if values] for side in (first, second)]
    if not all(means):
        return None
    mean = fmean(means[0]) - fmean(means[1])
    return Estimate(
        mean=mean,
        interval=_welch(mean, means, "worlds"),
        worlds=sum(map(len, means)),
        trajectories=sum(map(len, [*first, *second])),
    )


def _welch(mean: float, samples: Sequence[Sequence[float]], over: Unit) -> Interval | None:
    if min(map(len, samples)) < 2:
        return None
    if not any(round(max(sample) - min(sample), _DIGITS) for sample in samples):
        return Interval(low=mean, high=mean, over=over)  # scipy would divide 0 by 0
    from scipy.stats import ttest_ind

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss")  # where one side has no spread
        found = ttest_ind(samples[0], samples[1], equal_var=False).confidence_interval()
    return Interval(low=float(found.low), high=float(found.high), over=over)


def _interval(mean: float, variance_of_mean: float, freedom: float, over: Unit) -> Interval:
    from scipy.special import stdtrit

    half = float(stdtrit(freedom, 0.975)) * sqrt(variance_of_mean)
    return Interval(low=mean - half, high=mean + half, over=over)


def ranks(scores: Sequence[float]) -> list[int]:
    """Return each score's rank: 1 for the highest. Equal scores share the better rank."""
    from scipy.stats import rankdata

    return [int(rank) for rank in rankdata([-round(s, _DIGITS) for s in scores], method="min")]


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return Spearman's correlation, or None for under three pairs or a side that is all ties."""
    sides = _rounded(first), _rounded(second)
    if len(first) < 3 or any(len(set(side)) == 1 for side in sides):
        return None
    from scipy.stats import spearmanr

    return float(spearmanr(*sides).statistic)


def spearman_p(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return how often a random order gives a correlation at least as far from 0."""
    if spearman(first, second) is None:
        return None
    from scipy.stats import rankdata, spearmanr

    middle = (len(first) + 1) / 2
    ours, theirs = ((rankdata(_rounded(side)) - middle).tolist() for side in (first, second))
    if len(first) > _MOST_PERMUTED:
        return float(spearmanr(ours, theirs).pvalue)
    sums = [abs(sum(map(mul, ours, order))) for order in permutations(theirs)]
    return fmean(each >= sums[0] for each in sums)  # the first order is the given one


def _rounded(scores: Sequence[float]) -> list[float]:
    return [round(score, _DIGITS) for score in scores]
