"""The paper's figures, from the metric code. `paper_table.csv` is Table 1 of ExplorationBench
(Zhang et al., arXiv:2609.30199v1), as its authors report it."""

import csv

import pytest
from support.common import CASES

from alienbench.analysis.scoring.curves import shape_of, spread_of
from alienbench.analysis.scoring.statistics import difference, estimate, ranks, spearman


def table(world):
    path = CASES / "paper_table.csv"
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    return {row["system"]: row for row in rows if row["world"] == world}


def end_points(row):
    """The three trajectories: the middle one follows from the mean."""
    best, mean, worst = (float(row[name]) for name in ("best3", "mean3", "worst3"))
    return [[3 * mean - best - worst, best, worst]]


CODE, LOGIC = table("aliencode"), table("alienlogic")


def bests(rows):
    return {system: spread_of(end_points(row)).best for system, row in rows.items()}


def test_the_largest_range():
    ranges = [spread_of(end_points(row)).range for row in [*CODE.values(), *LOGIC.values()]]
    assert max(ranges) == pytest.approx(72.8)


def test_qwen_is_sixth_by_best_and_third_by_mean():
    place = list(CODE).index("Qwen3.8-Max")
    assert ranks(list(bests(CODE).values()))[place] == 6
    assert ranks([estimate(end_points(row)).mean for row in CODE.values()])[place] == 3


def test_the_best_is_above_open_book_for_seven_of_ten():
    gaps = [difference([[b]], [[float(CODE[s]["open_book_m0"])]]) for s, b in bests(CODE).items()]
    assert (sum(gap.mean > 0 for gap in gaps), len(gaps)) == (7, 10)


def test_the_rank_correlation_between_the_worlds():
    code, logic = list(bests(CODE).values()), [bests(LOGIC)[system] for system in CODE]
    assert round(spearman(code, logic), 3) == 0.365
    in_table_order = [best - place / 1000 for place, best in enumerate(code)]
    assert round(spearman(in_table_order, logic), 3) == 0.345


@pytest.mark.parametrize("curve", [[1.4, 12.9, 15.2, 6.7, 4.8], [2.4, 12.4, 79.5, 81.4, 77.6]])
def test_both_kimi_curves_regress(curve):
    assert shape_of(curve).regressed
