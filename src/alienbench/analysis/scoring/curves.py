"""The metrics of one curve, and of the end points of several. All are in percent or points."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from alienbench.analysis.scoring.statistics import ByWorld
from alienbench.core.world import Frozen

REGRESSION = 3.0  # points below an earlier milestone


class Shape(Frozen):
    gain: float  # from the first exam to the last
    steps: tuple[float, ...]  # from each exam to the next
    largest_step_share: float | None  # of a positive gain; above 100 if some was lost again
    regressed: bool


def shape_of(curve: Sequence[float]) -> Shape | None:
    """Return a curve's gain and steps, or None if it has a single exam."""
    if len(curve) < 2:
        return None
    gain = curve[-1] - curve[0]
    steps = tuple(after - before for before, after in pairwise(curve))
    return Shape(
        gain=gain,
        steps=steps,
        largest_step_share=100 * max(steps) / gain if gain > 0 and len(steps) > 1 else None,
        regressed=round(max(curve) - curve[-1], 9) >= REGRESSION,
    )


class Spread(Frozen):
    """Best@n, the worst and their range: taken within each world, then averaged over worlds."""

    n: int
    best: float
    worst: float
    range: float | None  # None where n is 1


def spread_of(end_points: ByWorld) -> Spread | None:
    """Return the spread, or None if n differs between worlds: the best of more is higher."""
    worlds = [values for values in end_points if values]
    if len({len(values) for values in worlds}) != 1:
        return None
    best, worst = fmean(map(max, worlds)), fmean(map(min, worlds))
    return Spread(
        n=len(worlds[0]),
        best=best,
        worst=worst,
        range=best - worst if len(worlds[0]) > 1 else None,
    )
