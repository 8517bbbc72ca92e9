"""Runs, sessions and exports of version 0.1.0 report, regrade, export and resume."""

import asyncio
import json

import datasets
import pytest
from mcp import Client
from mcp.server.mcpserver import MCPServer
from support.common import alienbench, summary_of

from alienbench import load_world

pytestmark = pytest.mark.usefixtures("quick_runs")

BUDGET = "--rounds 2 --probes 3 --tasks 6 --answers 1 --trajectories 1 --jobs 1"
AGENTS = "--agent scientist --agent trusting"
STUDIES = {
    "aliencode": f"--world aliencode-tiny:1 --world aliencode-easy:1 --arm all {AGENTS}",
    "alienlogic": f"--world alienlogic-tiny:1 --arm all {AGENTS}",
    "recipe": f"--world off_by_one.toml --arm autonomous --arm open-book {AGENTS}",
    "blackbox": "--world tool/tool.toml --arm all --agent trusting",
}
RUNS = [*STUDIES, "play-aliencode", "play-alienlogic"]
SCORES = ("fingerprint", "complete", "milestones", "families", "rules_stated", "tally")


def scores(folder, agent=None):
    rows = [row for row in summary_of(folder) if agent in (None, row["agent"])]
    for row in rows:  # a later version knows further outcomes, of which these runs have none
        row["tally"]["outcomes"] = {name: n for name, n in row["tally"]["outcomes"].items() if n}
    return {
        (row["world"], row["agent"], row["arm"]): {key: row[key] for key in SCORES} for row in rows
    }


def rows_of(folder):
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def files_of(folder, pattern):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def assert_only_added_to(run, original):
    assert files_of(run, "worlds/*") == files_of(original, "worlds/*")
    journals = files_of(run, "journals/*")
    for name, data in files_of(original, "journals/*").items():
        assert journals[name].startswith(data[: data.rindex(b"\n")])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_reports_the_same_scores(name, released, copy_of, tmp_path):
    done = alienbench("report", copy_of(f"runs/{name}"), "--out", tmp_path / "report")
    assert done.returncode == 0, done.stderr
    assert scores(tmp_path / "report") == scores(released / "runs" / name)


@pytest.mark.parametrize("name", RUNS)
def test_a_regrade_changes_nothing(name, released, tmp_path):
    done = alienbench("regrade", released / "runs" / name, "--out", tmp_path / "again")
    assert (done.returncode, done.stdout.count(": 0 changed")) == (0, 2), done.stdout


@pytest.mark.parametrize("name", RUNS)
def test_a_run_exports_the_same_rows(name, released, tmp_path):
    assert alienbench("export", released / "runs" / name, "-o", tmp_path / "data").returncode == 0
    for now, before in zip(
        rows_of(tmp_path / "data"), rows_of(released / "exports" / name), strict=True
    ):
        assert now == before


@pytest.mark.parametrize("name", STUDIES)
def test_an_unfinished_run_resumes_to_its_end(name, released, copy_of):
    run = copy_of(f"unfinished/{name}")
    done = alienbench("run", *f"{STUDIES[name]} {BUDGET}".split(), "--out", run, cwd=released)
    assert done.returncode == 0, done.stderr
    assert all(row["complete"] for row in summary_of(run))
    assert_only_added_to(run, released / "unfinished" / name)
    # A later scientist may reason in another way, but what `trusting` answers is in the world file.
    now, before = scores(run, "trusting"), scores(released / "runs" / name, "trusting")
    assert {key: row["milestones"] for key, row in now.items()} == {
        key: row["milestones"] for key, row in before.items()
    }


@pytest.mark.parametrize("file", ["tool.toml", "spec.md"])
def test_a_stored_blackbox_does_not_stand_in_for_another(file, copy_of):
    run, tool = copy_of("unfinished/blackbox"), copy_of("tool")
    text = (tool / file).read_text(encoding="utf-8")
    (tool / file).write_text(text.replace("ODD", "EVEN") + "# More.", encoding="utf-8")
    options = f"--arm all --agent trusting {BUDGET}".split()
    done = alienbench("run", "--world", tool / "tool.toml", *options, "--out", run)
    assert (done.returncode, "a different world named" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "worlds"), [("aliencode", "aliencode-tiny:1"), ("recipe", "off_by_one.toml")]
)
def test_a_control_arm_draws_on_a_stored_run(name, worlds, released, tmp_path):
    earlier = released / "runs" / name
    study = f"--world {worlds} --agent trusting --arm replay {BUDGET}".split()
    done = alienbench("run", *study, "--from", earlier, "--out", tmp_path, cwd=released)
    assert done.returncode == 0, done.stderr
    (row,) = summary_of(tmp_path)
    source = scores(earlier)[row["world"], "trusting", "autonomous"]
    assert (row["fingerprint"], row["milestones"]) == (source["fingerprint"], source["milestones"])


@pytest.mark.parametrize("kind", ["aliencode", "alienlogic"])
def test_a_game_resumes_to_the_same_score(kind, released, copy_of):
    run = copy_of(f"unfinished/play-{kind}")
    world = load_world(next(run.glob("worlds/*")))
    typed = f"/end\ny\n```\n{world.tasks[0].reference}\n```\n\n/finish\ny\n"
    done = alienbench("play", world.name, "--rounds", 1, "--out", run, stdin=typed)
    assert done.returncode == 0, done.stderr
    assert scores(run) == scores(released / "runs" / f"play-{kind}")


def test_a_served_session_resumes_with_its_answer(released, copy_of, monkeypatch):
    async def finish(server):
        async with Client(server) as client:
            replies.append(await client.call_tool("finish", {"leave_unanswered": True}))

    run, replies = copy_of("unfinished/serve"), []
    monkeypatch.setattr(MCPServer, "run", lambda server, _: asyncio.run(finish(server)))
    done = alienbench("serve", "aliencode-tiny:2", "--rounds", 1, "--out", run)
    assert done.returncode == 0, done.stderr
    assert "Finished: 1 of " in replies[0].content[0].text
    assert_only_added_to(run, released / "unfinished" / "serve")


@pytest.mark.parametrize("name", ["worlds", "aliencode"])
def test_an_export_still_loads(name, released, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    folder = released / "exports" / name
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path))["unsplit"]
    assert list(loaded["fingerprint"]) == [row["fingerprint"] for row in rows_of(folder)]


@pytest.mark.parametrize("name", ["runs/aliencode", "runs/blackbox", "unfinished/serve"])
def test_a_stored_run_passes_an_audit(name, released):
    audited = alienbench("audit", released / name, "--jobs", 1)
    assert (audited.returncode, "Passed, but for what was left out" in audited.stdout) == (0, True)
