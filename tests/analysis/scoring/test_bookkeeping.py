"""What is counted once, what is missed, and which files a command may replace."""

import errno
import json
import shutil
from pathlib import Path

import pytest
from support.common import alienbench, summary_of
from support.forked import Forked

pytestmark = pytest.mark.usefixtures("quick_runs")

STUDY = ["run", "--world", "aliencode-tiny:1", "--agent", "trusting", "--jobs", 1]
STUDY += ["--rounds", 1, "--tasks", 2, "--answers", 1, "--no-rule-reports"]


@pytest.fixture(scope="module")
def original(tmp_path_factory, quick_runs):
    out = tmp_path_factory.mktemp("original")
    assert alienbench(*STUDY, "--trajectories", 2, "--out", out).returncode == 0
    return out


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def journal(run, index):
    return run / "journals" / f"aliencode-tiny-1.trusting.autonomous.{index}.jsonl"


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def reported(*runs):
    """Return the exit status of `report`, its summary, and the number of exported answers."""
    out = runs[0].parent / "report"
    status = alienbench("report", *runs, "--out", out).returncode
    summary = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    alienbench("export", *runs, "--type", "answer", "--out", data := runs[0].parent / "data")
    exported = len((data / "unsplit.jsonl").read_bytes().splitlines())
    shutil.rmtree(data)
    summary["warnings"] = " ".join(summary["warnings"])
    return status, summary, exported


@pytest.mark.parametrize("index", [0, 2], ids=["as it is", "renumbered"])
def test_a_copied_journal_is_named_and_not_counted(index, run):
    text = journal(run, 0).read_text(encoding="utf-8")
    journal(run, 2).write_text(text.replace('"index": 0', f'"index": {index}', 1), "utf-8")
    status, summary, exported = reported(run)
    assert (status, summary["groups"][0]["spread"]["n"], exported) == (0, 2, 8)
    assert journal(run, 2).name in summary["warnings"]
    regraded = alienbench("regrade", run).stdout
    assert "8 answers: 0 changed" in regraded
    assert journal(run, 2).name in regraded
    assert journal(run, 2).name in alienbench("export", run, "--out", run.parent / "rows").stderr
    extended = alienbench(*STUDY, "--trajectories", 3, "--out", run)
    assert (extended.returncode, "is a copy" in extended.stderr) == (2, True)


@pytest.mark.parametrize("loss", ["deleted", "overwritten"])
def test_a_lost_journal_is_named_and_leaves_the_run_incomplete(loss, run):
    journal(run, 1).unlink()
    if loss == "overwritten":
        shutil.copy(journal(run, 0), journal(run, 1))
    alienbench("regrade", run, "--out", run.parent / "regraded")
    for folder in (run, run.parent / "regraded"):
        status, summary, exported = reported(folder)
        [group] = summary["groups"]
        assert (status, group["planned"], group["scored"], exported) == (1, 2, 1, 4)
        assert f"missing: {journal(run, 1).name}" in summary["warnings"]
    journal(run, 1).unlink(missing_ok=True)
    resumed = alienbench(*STUDY, "--trajectories", 2, "--out", run)
    assert (resumed.returncode, journal(run, 1).name in resumed.stderr) == (0, True)


def test_the_regraded_copy_of_a_private_run_is_private(run):
    run.chmod(0o700)
    alienbench("regrade", run)
    modes = {path.name: path.stat().st_mode & 0o777 for path in run.parent.iterdir()}
    assert modes == {"run": 0o700, "run-regraded": 0o700}


def test_the_first_answer_stands(run):
    lines = journal(run, 0).read_bytes().splitlines(keepends=True)
    again = b"".join(lines[1:]).replace(b'"outcome":"wrong"', b'"outcome":"correct"')
    assert b'"outcome":"correct"' in again
    journal(run, 0).write_bytes(b"".join(lines) + again)
    status, summary, exported = reported(run)
    assert (status, exported) == (0, 8)
    assert [row["milestones"] for row in summary["trajectories"]] == [[0, 0]] * 2
    assert f"{journal(run, 0).name}, line {len(lines) + 1}, " in summary["warnings"]
    assert len((run.parent / "report" / "answers.csv").read_bytes().split(b"\r\n")) == 1 + 8 + 1
    assert alienbench(*STUDY, "--trajectories", 2, "--out", run).returncode == 0


def test_a_copied_run_counts_once_and_a_repeated_or_regraded_one_by_itself(run):
    copy = shutil.copytree(run, run.parent / "copy")
    _, summary, exported = reported(run, copy)
    assert ([group["runs"] for group in summary["groups"]], exported) == ([["run"]], 8)
    assert "Not counted in copy, as copies of those in run" in summary["warnings"]

    alienbench(*STUDY, "--trajectories", 3, "--out", copy)
    _, summary, exported = reported(run, copy)
    assert ([group["scored"] for group in summary["groups"]], exported) == ([3], 12)

    alienbench(*STUDY, "--trajectories", 2, "--out", run.parent / "repeated")
    alienbench("regrade", run)
    _, summary, _ = reported(run, run.parent / "repeated", run.parent / "run-regraded")
    assert [group["scored"] for group in summary["groups"]] == [2, 2, 2]


@pytest.mark.parametrize("end", [b"\n", b""])
def test_a_deeply_nested_line_is_refused_and_nothing_changes(end, run):
    with journal(run, 0).open("ab") as file:
        file.write(b"[" * 100_000 + end)
    before, new = files_in(run.parent), run.parent / "new" / "folder"
    for command in (
        [*STUDY, "--trajectories", 3, "--out", run],
        ["report", run, "--out", new],
        ["regrade", run, "--out", new],
    ):
        done = alienbench(*command)
        assert (done.returncode, "is nested too deeply" in done.stderr) == (2, True)
    assert files_in(run.parent) == before


def test_a_run_that_is_killed_while_it_is_extended_has_no_old_report(run):
    alienbench("report", run, "--out", run)
    (run.parent / "dying.py").write_text(
        "import os\nclass Agent:\n    def probe(*_): os.kill(os.getpid(), 9)\n    answer = probe\n",
        encoding="utf-8",
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(run.parent)
        assert Forked(*STUDY, "--agent", "dying:Agent", "--out", run).wait()[0] == -9
    left = {path.name for path in run.rglob("*") if path.is_file()}
    assert not {"summary.json", "report.html", "answers.csv"} & left
    assert not any(name.endswith(".svg") for name in left)


def test_a_full_disk_leaves_the_earlier_report_whole(run, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    out = run.parent / "report"
    alienbench("report", run, "--out", out)
    before = files_in(out)
    alienbench(*STUDY, "--trajectories", 3, "--out", run)
    status, errors = Forked("report", run, "--out", out, largest_file=2000).wait()
    assert (status, str(out / "summary.json") in errors) == (1, True)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)  # the figures, which come last
        assert str(out / "figures" / "curves-01") in alienbench("report", run, "--out", out).stderr
        assert alienbench("report", run, "--out", run.parent / "new").returncode == 1
    assert (files_in(out), (run.parent / "new").exists()) == (before, False)
    assert alienbench("report", run, "--out", out, "--figures", "pdf").returncode == 0
    assert len(summary_of(out)) == 3
    assert {path.suffix for path in (out / "figures").iterdir()} == {".pdf"}


@pytest.mark.parametrize("file", ["summary.json", "report.html", "run.json", ".notes"])
def test_a_folder_of_the_users_own_is_left_alone(file, run):
    (mine := run.parent / "mine").mkdir()
    (mine / file).write_text("{}", encoding="utf-8")
    before = files_in(mine)
    for command in (
        STUDY,
        [*STUDY, "--dry-run"],
        ["play", "aliencode-tiny:1"],
        ["report", run],
        ["regrade", run],
    ):
        done = alienbench(*command, "--out", mine)
        assert (done.returncode, str(mine) in done.stderr, files_in(mine)) == (2, True, before)
