"""A suite's name never changes its meaning."""

import json
import os
import tomllib

import pytest
from support.common import CASES, alienbench, summary_of, world_named
from support.scripted_agents import knowing, run

from alienbench.api.studies.layers import options_from
from alienbench.api.study import study_of
from alienbench.core.names import WorldName
from alienbench.protocol.settings import Settings

pytestmark = pytest.mark.usefixtures("quick_runs")

# Never change these, or a suite's file. Add a suite with the next number.
FINGERPRINTS = json.loads((CASES / "suite_fingerprints.json").read_text(encoding="utf-8"))
LEAN = Settings(answers=1, milestones=(4,))
KINDS, LEVELS = ("aliencode", "alienlogic"), ("-easy", "", "-hard", "-hard2", "-hard3", "-hard4")
DESIGNS = {
    "paper-1": ([f"{kind}:1" for kind in KINDS], ["autonomous"], None, 3, Settings()),
    "core-1": (
        [f"{kind}:{seed}" for seed in range(10) for kind in KINDS],
        ["autonomous", "direct"],
        3,
        1,
        LEAN,
    ),
    "ladder-1": (
        [f"{kind}{level}:{seed}" for seed in range(5) for level in LEVELS for kind in KINDS],
        ["autonomous"],
        None,
        1,
        LEAN,
    ),
}


def study_from(**keys):
    return study_of(options_from(keys), needs_key=False)[0]


@pytest.mark.parametrize("suite", DESIGNS)
def test_a_suite_keeps_its_design_and_fresh_changes_only_the_seeds(suite):
    worlds, *design = DESIGNS[suite]
    for fresh, names in ((False, worlds), (True, [WorldName.of(w).series for w in worlds])):
        study = study_from(suite=suite, fresh=fresh)
        assert study.worlds == names
        assert [study.arms, study.control_worlds, study.trajectories, study.settings] == design
    assert set(worlds) <= FINGERPRINTS.keys()


def test_the_suites_worlds_are_pinned():
    """All 70 take minutes, so by default it builds one seed at every level."""
    everything = os.environ.get("ALIENBENCH_TEST_ALL_SUITES")
    names = [name for name in FINGERPRINTS if everything or name.endswith(":1")]
    assert {n: world_named(n).fingerprint for n in names} == {n: FINGERPRINTS[n] for n in names}


def test_a_changed_suite_says_so_and_control_arms_take_the_first_of_each_series(tmp_path):
    worlds = ["--world", "aliencode-tiny:0-3", "--world", "alienlogic-tiny:1"]
    ran = alienbench("run", "--suite", "core-1", *worlds, "--agent", "declining", "--out", tmp_path)
    assert ran.returncode == 0
    assert "with other worlds, generators, these results are not those of core-1" in ran.stderr
    direct = [row["world"] for row in summary_of(tmp_path) if row["arm"] == "direct"]
    assert direct == [*(f"aliencode-tiny:{seed}" for seed in range(3)), "alienlogic-tiny:1"]


def test_fresh_seeds_are_recorded_and_resumed(tmp_path):
    command = ["run", "--world", "aliencode-tiny:0-1", "--fresh", "--agent", "declining", "--quick"]
    assert alienbench(*command, cwd=tmp_path).returncode == 0
    assert "reusing stored results" in alienbench(*command, cwd=tmp_path).stderr
    (study,) = tmp_path.glob("runs/*/study.toml")
    names = tomllib.loads(study.read_text(encoding="utf-8"))["worlds"]
    assert len({*names}) == 2
    assert all(int(WorldName.of(name).seed) > 10**20 for name in names)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--suite", "core"], "did you mean 'core-1'"),
        (["--suite", "core-1", "--quick"], "--quick cannot shrink the suite core-1"),
        (["--world", "aliencode:demo", "--fresh"], "aliencode:demo has none to replace"),
        (["--control-worlds", "2"], "--control-worlds needs a control --arm"),
    ],
)
def test_what_cannot_apply_is_refused(options, told, tmp_path):
    ran = alienbench("run", *options, cwd=tmp_path)
    assert (ran.returncode, told in ran.stderr, [*tmp_path.iterdir()]) == (2, True, [])


def test_a_ladder_reports_the_horizon_of_an_agent_that_knows_the_lower_levels(tmp_path):
    names = ["aliencode-tiny:1", "aliencode-easy:1", "aliencode:1"]
    known = dict(zip(names, (999, 999, 0), strict=True))
    settings = Settings(rounds=0, answers=1, rule_reports=False, tasks=6)
    run(tmp_path / "run", names, knowing("ours", known), trajectories=1, settings=settings)
    reported = alienbench("report", tmp_path / "run", "--out", tmp_path / "report")
    summary = json.loads((tmp_path / "report" / "summary.json").read_text(encoding="utf-8"))
    (horizon,) = summary["horizons"]
    assert horizon["crossing"] == {"level": "easy", "position": 1.5, "beyond": None}
    assert (horizon["low"], reported.returncode) == (None, 0)
    files = [tmp_path / "report" / "report.html", *(tmp_path / "report" / "publish").iterdir()]
    for shown in (reported.stdout, *(path.read_text(encoding="utf-8") for path in files)):
        assert "easy + 0.5" in shown
