"""A report runs each experiment once, and no cache can change what it says."""

import json
import shutil
import time
from collections import Counter

import pytest
from support.common import world_named
from support.scripted_agents import knowing, run

from alienbench.agents.builtin import BUILT_IN, agent_named
from alienbench.analysis.report import figures, head_start
from alienbench.analysis.report.finish import finish_run
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.execution.progress import Progress
from alienbench.runs.executors import Processes, WorkerError
from alienbench.runs.storage.folder import RunFolder

NAME = "alienlogic-tiny:1"
WORLD_TYPE = type(world_named(NAME))
SETTINGS = Settings(rounds=1, probes=2, answers=1, tasks=4)


def made(path, settings=SETTINGS, name=NAME):
    """The scientist's autonomous arm is absent, so the ceiling takes an experiment."""
    run(path, [name], knowing("m", {name: 5}), trajectories=1, settings=settings)
    study = {"trajectories": 1, "settings": settings, "arms": [Arm.FIXED]}
    return run(path, [name], agent_named("scientist"), **study)


@pytest.fixture
def folder(tmp_path):
    return made(tmp_path / "run")


@pytest.fixture
def experiments(folder, monkeypatch):
    """Count the calls that a cache is to save."""
    calls = Counter()

    def counting(name, function):
        return lambda *arguments: calls.update([name]) or function(*arguments)

    for name in ("findings", "floors", "rule_report"):
        monkeypatch.setattr(WORLD_TYPE, name, counting(name, getattr(WORLD_TYPE, name)))
    for name, agent in BUILT_IN.items():
        monkeypatch.setitem(BUILT_IN, name, counting(name, agent))
    return calls


def summary(*folders, jobs=1):
    return analyse(read_runs(folders), jobs=jobs).summary.as_json()


def test_a_head_start_leaves_the_report_no_experiment(folder, experiments, monkeypatch):
    monkeypatch.setattr(head_start, "_LEAST_SECONDS", 0)
    with head_start.head_start(folder, Progress(questions=10, answered=7)):
        deadline = time.monotonic() + 120
        while not (folder.path / "cache.json").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
    finish_run(folder)
    assert not experiments


@pytest.fixture
def two_worlds(folder, tmp_path):
    return folder, made(tmp_path / "second", name="aliencode-tiny:1")


@pytest.fixture
def worth_workers(monkeypatch):
    monkeypatch.setattr("alienbench.analysis.scoring.experiments._LEAST_SIZE_FOR_WORKERS", 0)


def test_workers_give_the_same_summary_and_fill_the_caches(
    two_worlds, experiments, worth_workers, monkeypatch
):
    shared = summary(*two_worlds, jobs=2)
    monkeypatch.delattr(Processes, "submit")
    assert summary(*two_worlds, jobs=2) == shared
    assert experiments.keys() <= {"trusting"}  # that one is quick, and done here
    for folder in two_worlds:
        (folder.path / "cache.json").unlink()
    assert summary(*two_worlds) == shared


def test_a_small_report_starts_no_worker(two_worlds, experiments, monkeypatch):
    monkeypatch.delattr(Processes, "submit")
    summary(*two_worlds, jobs=2)
    assert experiments["findings"] == 2


def test_a_report_does_the_work_of_a_worker_that_died(
    two_worlds, experiments, worth_workers, monkeypatch
):
    def die(*_):
        raise WorkerError

    monkeypatch.setattr(Processes, "submit", die)
    assert json.loads(summary(*two_worlds, jobs=2))["groups"][0]["baselines"]["ceiling"] is not None
    assert experiments["findings"] == 2


def test_a_run_ends_with_each_experiment_once_and_a_later_report_with_none(folder, experiments):
    finish_run(folder)
    assert [experiments[name] for name in ("floors", "scientist", "findings")] == [1, 1, 2]
    experiments.clear()
    assert summary(folder) == (folder.path / "summary.json").read_text(encoding="utf-8")
    assert not experiments


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: text.replace('"bits":', '"bits":1'),
        lambda text: text.replace('"entries":', '"entries":7,"other":'),
        lambda text: text.replace('"version":1', '"version":2'),
    ],
)
def test_a_damaged_cache_is_made_again(damage, folder, experiments):
    first, path = summary(folder), folder.path / "cache.json"
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert [summary(folder), summary(folder)] == [first] * 2
    assert experiments["floors"] == 2


def test_a_cache_that_cannot_be_read_or_written_only_costs_time(folder, experiments):
    (folder.path / "cache.json").mkdir()
    assert summary(folder) == summary(folder)
    assert experiments["floors"] == 2


@pytest.mark.parametrize("key", ["alienbench", "source"])
def test_the_cache_of_other_code_is_not_used(key, folder, experiments):
    summary(folder)
    document = json.loads((path := folder.path / "cache.json").read_text(encoding="utf-8"))
    path.write_text(json.dumps(document | {key: "0"}), encoding="utf-8")
    summary(folder)
    assert (experiments["floors"], experiments["findings"]) == (2, 4)


@pytest.mark.parametrize(
    "other",
    [
        {"settings": SETTINGS.model_copy(update={"probes": 12})},
        {"settings": SETTINGS.model_copy(update={"tasks": None})},
        {"name": "alienlogic-tiny:2"},
    ],
)
def test_another_runs_cache_changes_nothing(other, folder, tmp_path):
    second = made(tmp_path / "second", **other)
    summary(folder)
    alone = summary(second)
    shutil.copy(folder.path / "cache.json", second.path)
    assert summary(second) == alone


def test_runs_that_are_reported_together_each_get_a_cache(folder, experiments, tmp_path):
    second = RunFolder(shutil.copytree(folder.path, tmp_path / "second"))
    second.save_manifest(second.manifest().model_copy(update={"id": "not a copy"}))
    summary(folder, second)
    summary(folder)
    summary(second)
    assert (experiments["floors"], experiments["findings"]) == (1, 2)


def test_an_interruption_loses_neither_the_scores_nor_the_findings(
    folder, experiments, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(WORLD_TYPE, "floors", interrupt)
        assert "Floor: not computed" in finish_run(folder).text
    assert json.loads((folder.path / "summary.json").read_text(encoding="utf-8"))["complete"]
    summary(folder)
    assert experiments["findings"] == 2


def test_the_text_lists_every_floor_and_a_figure_draws_the_best(folder, monkeypatch):
    floors = {"trusting": 0.0, "likeliest": 1.0, "calibrating": 3.0, "fourth": 2.0, "fifth": 0.0}
    monkeypatch.setattr(WORLD_TYPE, "floors", lambda *_: floors)
    results = analyse(read_runs([folder]))
    listed = "trusting 0.0, likeliest 1.0, calibrating 3.0 (best), fourth 2.0, fifth 0.0."
    assert listed in " ".join(as_text(results, full=False).split())
    drawn = next(figures.panels(results)).render("svg").decode("utf-8")
    assert [name for name in floors if name in drawn] == ["calibrating"]
