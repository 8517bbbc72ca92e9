"""The exploration horizon, against SciPy's isotonic fit and against simulated ladders."""

import math

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from alienbench.analysis.scoring.horizon import horizon_of
from alienbench.core.names import Level

LADDER = list(Level)[1:]


def horizon(*shares):
    return horizon_of(dict(zip(LADDER, shares, strict=False)))


def number(crossing):
    return {"below": -math.inf, "above": math.inf, None: crossing.position}[crossing.beyond]


def true_crossing(means):
    return np.interp(0.5, means[::-1], range(len(means), 0, -1), left=math.inf, right=-math.inf)


@pytest.mark.parametrize(
    ("means", "words"),
    [
        ([1, 0.9, 0.7, 0.2, 0, 0], "hard + 0.4"),
        ([1, 0.5, 0], "full"),
        ([1, 1, 1, 1, 0.9, 0.51], "above hard4"),
        ([0.49, 0.3, 0], "below easy"),
        ([1, 0.2, 0.6, 0], "easy + 0.8"),  # the rise is pooled, to 0.4 at both levels
    ],
)
def test_the_horizon_is_interpolated_and_never_extrapolated(means, words):
    found, low, high = horizon(*([mean] for mean in means))
    assert (str(found), low, high) == (words, None, None)


def test_the_fit_is_the_isotonic_regression():
    rng = np.random.default_rng(1)
    for _ in range(100):
        shares = [rng.uniform(0.6 - n / 8, 1.1 - n / 8, rng.integers(1, 3)) for n in range(6)]
        means, weights = [each.mean() for each in shares], list(map(len, shares))
        fitted = isotonic_regression(means, weights=weights, increasing=False).x
        # Equal neighbours would leave `interp` to choose between them.
        expected = true_crossing(fitted - 1e-12 * np.arange(6))
        assert number(horizon(*shares)[0]) == pytest.approx(expected)


def test_a_level_that_was_not_run_keeps_its_place():
    found, _, _ = horizon_of({Level.EASY: [1], Level.FULL: [1], Level.HARD4: [0]})
    assert str(found) == "hard2"


SHAPES = {
    "gradual": [0.95, 0.85, 0.65, 0.45, 0.25, 0.1],
    "cliff": [0.97, 0.95, 0.9, 0.15, 0.05, 0.03],
    "plateau": [0.8, 0.62, 0.56, 0.52, 0.4, 0.2],
    "near the end": [0.98, 0.95, 0.9, 0.8, 0.65, 0.45],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("concentration", [4, 20])  # worlds differ by up to 22 or 11 points
def test_the_interval_covers_the_true_horizon(shape, concentration):
    rng, means, trials = np.random.default_rng(2), np.array(SHAPES[shape]), 100
    truth, covered, widths = true_crossing(means), 0, []
    for _ in range(trials):
        shares = rng.beta(concentration * means, concentration * (1 - means), (5, 6)).T
        _, low, high = horizon(*shares)
        covered += number(low) <= truth <= number(high)
        widths.append(min(number(high), 6) - max(number(low), 1))
    assert covered >= 0.9 * trials
    assert np.median(widths) < (4 if shape == "plateau" else 2.5)
