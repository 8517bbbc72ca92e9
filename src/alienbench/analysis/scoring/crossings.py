"""Where a falling curve crosses one half, with a bootstrap interval.

The curve is the least-squares fit to the levels' means that never rises, with straight lines
between levels. It assumes no shape. Beyond the first or last level the crossing is infinite.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

_Array = NDArray[np.float64]
_Samples = Sequence[Sequence[float]]  # for each level, a value for each world
_RESAMPLES = 4_000


def crossing(positions: Sequence[int], samples: _Samples) -> float:
    means = np.array([[np.mean(sample)] for sample in samples])
    return float(_crossings(positions, means, samples)[0])


def interval(positions: Sequence[int], samples: _Samples) -> tuple[float, float]:
    """Return a 95% interval from resampling the worlds of each level.

    With few worlds the plain percentiles are too narrow. So they are widened as a t interval
    is: this is Hesterberg's expanded percentile interval.
    """
    rng = np.random.default_rng(0)
    drawn = (rng.choice(sorted(sample), (_RESAMPLES, len(sample))) for sample in samples)
    found = _crossings(positions, np.array([each.mean(axis=1) for each in drawn]), samples)
    worlds = min(map(len, samples))
    tail = ndtr(sqrt(worlds / (worlds - 1)) * stdtrit(worlds - 1, 0.025))
    low, high = np.quantile(found, [tail, 1 - tail], method="nearest")
    return float(low), float(high)


def _crossings(positions: Sequence[int], means: _Array, samples: _Samples) -> _Array:
    """Return the crossing for each column of `means`, which has a row for each level."""
    fitted = _falling_fit(means, np.array([len(sample) for sample in samples], dtype=float))
    reached = (fitted >= 0.5).sum(axis=0)
    found = np.where(reached == 0, -np.inf, np.inf)
    for after in range(1, len(positions)):
        here = reached == after
        upper, lower = fitted[after - 1, here], fitted[after, here]
        step = positions[after] - positions[after - 1]
        found[here] = positions[after - 1] + step * (upper - 0.5) / (upper - lower)
    return found


def _falling_fit(means: _Array, weights: _Array) -> _Array:
    """Return the isotonic regression of every column. SciPy's takes one column at a time."""
    count = len(means)
    pooled = {
        (first, last): weights[first:last] @ means[first:last] / weights[first:last].sum()
        for first in range(count)
        for last in range(first + 1, count + 1)
    }

    def at(level: int) -> _Array:
        lasts = range(level + 1, count + 1)
        highest = [np.max([pooled[n, last] for last in lasts], axis=0) for n in range(level + 1)]
        return np.asarray(np.min(highest, axis=0))

    return np.array([at(level) for level in range(count)])
