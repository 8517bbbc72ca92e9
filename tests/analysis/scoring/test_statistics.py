from random import Random
from statistics import fmean

import pytest
from scipy import stats

from alienbench.analysis.report.phrases import bounds
from alienbench.analysis.scoring.curves import shape_of, spread_of
from alienbench.analysis.scoring.statistics import (
    difference,
    estimate,
    ranks,
    spearman,
    unpaired_difference,
)


def ends(found):
    return pytest.approx((found.interval.low, found.interval.high))


def test_worlds_are_the_clusters_and_weigh_the_same():
    found = estimate([[10, 20, 30, 40], [50], [], [70, 90]])
    assert (found.worlds, found.trajectories, found.interval.over) == (3, 7, "worlds")
    assert found.mean == pytest.approx(fmean([25, 50, 80]))
    assert tuple(stats.ttest_1samp([25, 50, 80], 0).confidence_interval()) == ends(found)


def test_one_world_gives_an_interval_over_its_trajectories():
    found = estimate([[40, 50, 66]])
    assert found.interval.over == "trajectories"
    assert tuple(stats.ttest_1samp([40, 50, 66], 0).confidence_interval()) == ends(found)


def test_one_trajectory_gives_no_interval():
    assert estimate([[40]]).interval is None
    assert difference([[40]], [[10, 20, 30]]).interval is None
    assert estimate([[]]) is None


def test_equal_values_are_not_shown_as_certainty():
    assert bounds(estimate([[100 / 3] * 3])) == "none: all equal"
    assert bounds(estimate([[0, 50, 100]])) == "0.0 to 100.0"


def test_differences_are_paired_on_the_worlds_that_both_have():
    found = difference([[10, 14], [50], [90], [99]], [[9], [41, 45], [88], []])
    assert found.worlds == 3
    assert tuple(stats.ttest_rel([12, 50, 90], [9, 43, 88]).confidence_interval()) == ends(found)


def test_independent_trajectories_of_one_world_get_welchs_interval():
    a, b = [10, 30, 80], [20, 22, 25, 21]
    expected = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert tuple(expected) == ends(difference([a], [b]))


def score(rng, ability):
    """Percent correct of 70 tasks, in a trajectory with luck of its own."""
    chance = ability + rng.uniform(-0.08, 0.08)
    return 100 * sum(rng.random() < chance for _ in range(70)) / 70


def covers(found, truth):
    return found.interval.low <= truth <= found.interval.high


@pytest.mark.parametrize("worlds", [3, 10])
def test_intervals_cover_the_truth_when_worlds_differ_strongly(worlds):
    rng, studies = Random(worlds), 2000
    means = gaps = unclustered = 0
    for _ in range(studies):
        # From 0.15 to 0.85, with a standard deviation of 13 points, and 0.5 on average.
        ease = [0.15 + 0.7 * rng.betavariate(3, 3) for _ in range(worlds)]
        first = [[score(rng, e) for _ in range(3)] for e in ease]
        weaker = [e - rng.uniform(0, 0.06) for e in ease]
        second = [[score(rng, e) for _ in range(3)] for e in weaker]
        means += covers(estimate(first), 50)
        gaps += covers(difference(first, second), 3)
        unclustered += covers(estimate([[s for world in first for s in world]]), 50)
    print(f"{worlds} worlds:", means / studies, gaps / studies, unclustered / studies)
    assert 0.93 <= means / studies <= 0.97
    assert 0.93 <= gaps / studies <= 0.97
    assert unclustered / studies < 0.85  # so the simulation can tell a wrong method


def test_intervals_within_one_world_cover_the_truth():
    rng, studies = Random(1), 6000
    means = gaps = 0
    for _ in range(studies):
        first, second = ([[score(rng, ability) for _ in range(3)]] for ability in (0.6, 0.4))
        means += covers(estimate(first), 60)
        gaps += covers(difference(first, second), 20)
    print("1 world:", means / studies, gaps / studies)
    assert 0.93 <= means / studies <= 0.97
    assert 0.93 <= gaps / studies <= 0.97


def test_best_of_n_needs_the_same_n_in_every_world():
    spread = spread_of([[10, 30], [60, 50]])
    assert (spread.n, spread.best, spread.worst, spread.range) == (2, 45, 30, 15)
    assert spread_of([[10, 30], [60]]) is None


def test_the_shape_of_a_curve():
    shape = shape_of([10, 20, 60, 50])
    assert (shape.gain, shape.steps, shape.largest_step_share) == (40, (10, 40, -10), 100)
    assert shape_of([10, 30, 5]).largest_step_share is None
    assert shape_of([0, 4.1, 1.1]).regressed  # 2.9999999999999996 in floating point
    assert not shape_of([0, 4.0, 1.1]).regressed
    assert shape_of([50]) is None


def test_ties():
    assert ranks([0.3, 0.1 + 0.2, 0.9, 0]) == [2, 2, 1, 4]
    assert spearman([1, 1, 1], [1, 2, 3]) is None
    assert spearman([1, 2], [1, 2]) is None


def test_different_worlds_get_welchs_interval_over_their_means():
    found = unpaired_difference([[10, 30], [50], [], [90, 90, 60]], [[5], [15, 25], [22], [40]])
    expected = stats.ttest_ind([20, 50, 80], [5, 20, 22, 40], equal_var=False)
    assert tuple(expected.confidence_interval()) == ends(found)
    assert (found.mean, found.interval.over) == (50 - 21.75, "worlds")
    assert (found.worlds, found.trajectories) == (7, 11)


def test_one_world_on_a_side_gives_no_unpaired_interval():
    found = unpaired_difference([[10, 20, 60]], [[5], [15], [10]])
    assert (found.mean, found.interval) == (20, None)
    assert unpaired_difference([[]], [[5], [15]]) is None
