"""Planning and running studies with the built-in agents."""

import json
import shutil

import pytest
from support.common import CASES, alienbench, alienbench_process, summary_of, world_named
from support.scripted_model import events_in

from alienbench import save_world
from alienbench.protocol.events import Script
from alienbench.protocol.messages import ToolResult
from alienbench.runs.storage.folder import RunFolder, slug

pytestmark = pytest.mark.usefixtures("quick_runs")

SCIENTIST = ["--agent", "scientist", "--answers", 1, "--jobs", 1]
TINY = ["run", "--world", "aliencode-tiny:1", *SCIENTIST]


def test_with_no_arguments_the_scientist_and_trusting_explore_both_worlds(tmp_path):
    done = alienbench_process("run", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (folder,) = (tmp_path / "runs").iterdir()
    rows = summary_of(folder)
    assert len(rows) == 2 * 2 * 3
    ends = {(row["world"], row["agent"]): row["milestones"][4] for row in rows}
    assert ends["aliencode:1", "scientist"] >= 95
    assert ends["aliencode:1", "trusting"] == 0
    assert ends["alienlogic:1", "scientist"] >= 85
    assert ends["alienlogic:1", "trusting"] <= 10
    assert all(word in done.stdout for word in ("Mean@n", "Best@n", "worst", "aliencode:1 #2"))
    assert (folder / "report.html").exists()


def test_declining_scores_the_floor(tmp_path):
    alienbench(
        "run", "--world", "alienlogic:1", "--agent", "declining", "--rounds", 1, "--out", tmp_path
    )
    assert summary_of(tmp_path)[0]["milestones"] == pytest.approx([100 * 25 / 70] * 2)


def test_a_bare_kind_draws_a_seed_that_a_resume_keeps(tmp_path):
    options = ["--agent", "trusting", "--arm", "direct", "--trajectories", 1, "--out", tmp_path]
    options += ["--rounds", 0, "--tasks", 1, "--jobs", 1]
    names = []
    for worlds in (1, 1, 2):
        assert alienbench("run", *["--world", "aliencode"] * worlds, *options).returncode == 0
        names.append({row["world"] for row in summary_of(tmp_path)})
    assert names[0] == names[1] < names[2]
    assert all(int(name.partition(":")[2]) > 2**64 for name in names[2])


def test_a_control_arm_draws_on_this_run_or_a_named_one_and_says_when_there_is_none(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    refused = alienbench(*TINY, "--arm", "replay", "--out", first)
    assert (refused.returncode, first.exists()) == (2, False)
    assert "the replay arm needs autonomous trajectory 0" in refused.stderr
    assert alienbench(*TINY, "--out", first).returncode == 0
    probes = [result.probe for result in events_in(first, ToolResult)]

    other = alienbench(*TINY, "--arm", "replay", "--from", first, "--probes", 5, "--out", second)
    assert other.returncode == 2
    assert "probes was 12, and is now 5" in other.stderr
    assert alienbench(*TINY, "--arm", "replay", "--from", first, "--out", second).returncode == 0
    assert [result.probe for result in events_in(second, ToolResult)] == probes

    assert alienbench(*TINY, "--arm", "no-feedback", "--out", first).returncode == 0
    scripts = events_in(first, Script)
    assert [script.source[-7:] for script in scripts] == ["0.jsonl", "1.jsonl", "2.jsonl"]
    assert {sum(script.turns) for script in scripts} == {len(probes) // 3 + 4}


def test_replaying_the_best_takes_the_highest_and_of_equals_the_first(tmp_path):
    alienbench(*TINY, "--out", tmp_path)
    path = RunFolder(tmp_path).journals()[0].path
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace('"outcome":"correct"', '"outcome":"wrong"'), encoding="utf-8")
    assert (
        alienbench(*TINY, "--arm", "replay", "--replay", "best", "--out", tmp_path).returncode == 0
    )
    assert [script.source[-7:] for script in events_in(tmp_path, Script)] == ["1.jsonl"] * 3
    assert "replay was best" in alienbench(*TINY, "--arm", "replay", "--out", tmp_path).stderr


def test_another_world_of_the_same_name_is_not_pooled(tmp_path):
    save_world(
        world_named("aliencode-tiny:1").model_copy(update={"generator": 9}), tmp_path / "w.json"
    )
    alienbench(*TINY, "--arm", "direct", "--out", tmp_path / "run")
    done = alienbench(
        "run", "--world", tmp_path / "w.json", "--answers", 1, "--out", tmp_path / "run"
    )
    assert done.returncode == 2
    assert "a different world named aliencode-tiny:1" in done.stderr


def test_a_run_of_format_1_still_opens_and_resumes(tmp_path):
    out = shutil.copytree(CASES / "stored" / "run", tmp_path / "run")
    options = ["--rounds", 2, "--tasks", 3, "--trajectories", 1, "--arm", "all"]
    done = alienbench("run", "--world", "aliencode:demo", *SCIENTIST, *options, "--out", out)
    assert done.returncode == 0, done.stderr
    assert [row["complete"] for row in summary_of(out)] == [True] * 7
    for journal in (CASES / "stored" / "run" / "journals").iterdir():
        assert (out / "journals" / journal.name).read_bytes().startswith(journal.read_bytes())


def test_a_run_from_a_newer_version_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(
        json.dumps({"format": "alienbench-run", "version": 3}), encoding="utf-8"
    )
    done = alienbench(*TINY, "--out", tmp_path)
    assert done.returncode == 2
    assert "newer version" in done.stderr


def test_different_names_get_different_safe_file_names():
    names = ["a:b", "a-b", "a/b", "A:b", "../../a/b", "a:b ", "é", "", "x" * 300, "x" * 301]
    slugs = {slug(name).lower() for name in names}
    assert len(slugs) == len(names)
    assert all(len(s) < 100 and s.replace("-", "").replace("_", "").isalnum() for s in slugs)
