"""Levels and splits stay apart. The worlds are one world renamed, so that scores are known."""

import csv
import re

import pytest
from scipy import stats
from support.common import alienbench, summary_of, world_named
from support.scripted_agents import answering, knowing, run

from alienbench import save_world
from alienbench.agents.agent import ProviderError
from alienbench.analysis.report.page import as_page
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.protocol.messages import Turn
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.folder import RunFolder

pytestmark = pytest.mark.usefixtures("remembered_worlds")

ONE_EXAM = Settings(rounds=0, answers=1, rule_reports=False)
TASKS = 10


def played(path, names, *agents, generator=None, **study):
    for name in names:
        world = world_named(f"{re.split('[-:]', name)[0]}:demo")
        changes = {"name": name, "tasks": world.tasks[:TASKS]}
        changes["generator"] = generator or world.generator
        save_world(world.model_copy(update=changes), RunFolder(path).world_path(name))
    return run(path, names, *agents, **{"trajectories": 1, "settings": ONE_EXAM} | study)


def known(series, *scores):
    return {f"{series}:{seed}": score * TASKS // 100 for seed, score in enumerate(scores)}


def results_of(*folders):
    return analyse(read_runs(folders), scores_only=True)


def test_every_output_keeps_levels_and_splits_apart(tmp_path):
    series = {
        "aliencode-tiny": [10],
        "aliencode-tiny-train": [90, 60, 100],
        "aliencode-tiny-test": [20, 50],
        "aliencode-easy-test": [40],
        "aliencode-train": [30],
        "aliencode-hard": [0],
    }
    solved = {k: v for name in sorted(series) for k, v in known(name, *series[name]).items()}
    folder = played(tmp_path / "run", [*solved], knowing("m", solved))
    summary = results_of(folder).summary
    assert [(g.kind, g.mean.mean) for g in summary.groups] == [
        (name, pytest.approx(sum(scores) / len(scores))) for name, scores in series.items()
    ]
    assert not summary.comparisons
    (gap,) = summary.split_gaps
    expected = stats.ttest_ind([90, 60, 100], [20, 50], equal_var=False).confidence_interval()
    assert (gap.kind, gap.test.mean, gap.train.worlds) == ("aliencode-tiny", 35, 3)
    assert (gap.difference.interval.low, gap.difference.interval.high) == pytest.approx(expected)

    text = alienbench("report", folder.path, "--out", tmp_path / "out").stdout
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for shown in (text, re.sub("<[^>]+>", " ", page)):
        assert f"m* 83.3 35.0 +48.3 {expected.low:+.1f} to +100.0 3, 2" in " ".join(shown.split())
        assert "may be harder by itself" in " ".join(shown.split())
    with (tmp_path / "out/answers.csv").open(encoding="utf-8", newline="") as file:
        answers = list(csv.DictReader(file))
    for rows in (summary_of(tmp_path / "out"), answers):
        places = {row["world"]: (row["level"], row["split"] or None) for row in rows}
        assert places["aliencode-tiny-test:1"] == ("tiny", "test")
        assert places["aliencode-train:0"] == ("full", "train")
        assert places["aliencode-hard:0"] == ("hard", None)


def test_a_top_level_has_a_gap_of_its_own(tmp_path):
    solved = known("aliencode-hard2-train", 50) | known("aliencode-hard2-test", 20)
    solved |= known("aliencode-hard-test", 0) | known("aliencode-hard3-test", 0)
    summary = results_of(played(tmp_path, [*solved], knowing("m", solved))).summary
    assert [group.level for group in summary.groups] == ["hard", "hard2", "hard2", "hard3"]
    (gap,) = summary.split_gaps
    assert (gap.kind, gap.level, gap.difference.mean) == ("aliencode-hard2", "hard2", 30)


def test_two_generators_are_never_pooled(tmp_path):
    solved = known("aliencode", 90, 10)
    folders = [
        played(tmp_path / str(n), [name], knowing("m", solved), generator=n)
        for n, name in enumerate(solved, 1)
    ]
    summary = results_of(*folders).summary
    assert [(g.kind, g.mean.mean) for g in summary.groups] == [
        ("aliencode [generator=1]", 90),
        ("aliencode [generator=2]", 10),
    ]
    assert not summary.comparisons


@pytest.mark.parametrize(
    ("series", "other"),
    [
        ("aliencode-tiny-test", {}),
        ("aliencode-tiny-test", {"generator": 99}),
        ("aliencode-tiny-test", {"arms": [Arm.DIRECT]}),
        ("aliencode-tiny-test", {"settings": ONE_EXAM.model_copy(update={"tasks": 2})}),
        ("aliencode-tiny-test", {"effort": "high"}),
        ("aliencode-test", None),
        ("aliencode-tiny", None),
        ("alienlogic-tiny-test", None),
    ],
)
def test_a_gap_needs_all_else_equal(tmp_path, series, other):
    train, test, study = known("aliencode-tiny-train", 50), known(series, 20), dict(other or {})
    own = {"effort": study.pop("effort")} if "effort" in study else {}
    first = played(tmp_path / "a", [*train], knowing("m", train))
    second = played(tmp_path / "b", [*test], knowing("m", test, **own), **study)
    gaps = results_of(first, second).summary.split_gaps
    assert [(g.difference.mean, g.difference.interval) for g in gaps] == [(30, None)] * (
        other == {}
    )


def test_a_half_without_a_score_gives_no_gap(tmp_path):
    def reply(world, *_):
        if "test" in world.name:
            raise ProviderError("down")
        return Turn()

    names = ["aliencode-train:0", "aliencode-test:0"]
    results = results_of(played(tmp_path, names, answering("m", reply)))
    (gap,) = results.summary.split_gaps
    assert (gap.train.mean, gap.test, gap.difference, gap.complete) == (0, None, None, False)
    assert "m* (incomplete) 0.0 n/a n/a n/a 1, 0" in " ".join(as_text(results, full=False).split())


def test_runs_that_repeat_each_other_each_get_their_own_gap(tmp_path):
    folders = []
    for name, score in [("before", 20), ("after", 90)]:
        solved = known("aliencode-train", score) | known("aliencode-test", 20)
        folders.append(played(tmp_path / name, [*solved], knowing("m", solved)))
    gaps = results_of(*folders).summary.split_gaps
    assert [(gap.test_label, gap.difference.mean) for gap in gaps] == [
        ("m [run after]", 70),
        ("m [run before]", 0),
    ]


def test_ranks_are_correlated_between_kinds_at_one_level_and_split(tmp_path):
    series = ["aliencode-tiny-train", "aliencode-tiny-test", "aliencode", "alienlogic-tiny-test"]
    names = [f"{each}:0" for each in series]
    agents = [knowing(f"m{n}", dict.fromkeys(names, n)) for n in range(3)]
    summary = results_of(played(tmp_path, names, *agents)).summary
    assert len(summary.rankings) == 4
    assert [c.kinds for c in summary.rank_correlations] == [(series[1], series[3])]


def test_many_worlds_are_summed_up(tmp_path):
    solved = known("aliencode-tiny", *[50] * 20, 100, *[40] * 19, 0)
    results = results_of(played(tmp_path, [*solved], knowing("m", solved)))
    text, page = " ".join(as_text(results, full=True).split()), as_page(results)
    assert "highest 100.0 median 50.0 lowest 0.0 mean of 41 45.4 41 trajectories" in text
    assert not re.search(r"aliencode-tiny:\d", text)
    told = re.findall(r"<summary>aliencode-tiny:(\d+)</summary>", page)
    assert (len({*told}), told[0], told[-1]) == (20, "40", "20")
    assert "20 of 41 trajectories" in page
