"""Programs as they are installed, each against what it is known to print."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.blackbox import Prober, carry_out, plan_of, recipe, results_of, wrapped
from support.common import ROOT, alienbench

from alienbench import load_world
from alienbench.agents.agent import AgentSpec
from alienbench.protocol.messages import Turn


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def assert_predicts(folder, command, outputs):
    """The probes show these outputs, they are the tasks, and each is graded right."""
    lines = [*map(json.dumps, outputs)]
    world = load_world(recipe(folder, lines, inputs="in.jsonl", command=command))
    assert {task.input: world.probe(task.input).text for task in world.tasks} == outputs
    for task in world.tasks:
        assert world.grade(task, f"So:\n```\nOUTPUT:\n{outputs[task.input]}\n```").correct
        assert not world.grade(task, "```\nOUTPUT:\nother\n```").correct


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        (["grep", "-i", "ab"], {"xABy": "xABy", "no": "[exit status 1]"}),
        (["grep", "--color=always", "-n", "b", "{file}"], {"a\nabc": "2:abc"}),
        (["awk", "$1 > 1 { print $2 }"], {"2 b": "b", "1 a": "[no output]"}),
        (["sed", "-n", "{input}", "spec.md"], {"s/ .*//p": "It", "2p": "[no output]"}),
        (["expr", "{arguments}"], {"2 * 3": "6", "1 - 1": "0\n[exit status 1]"}),
        (["sort", "-nr", "{file}"], {"9\n10": "10\n9"}),
        (["ls", "--color=always", "--hyperlink=always", "{input}", "spec.md"], {"-1": "spec.md"}),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_what_a_probe_shows_is_the_answer(tmp_path, command, outputs):
    assert_predicts(tmp_path, command, outputs)


@needs("bc")
def test_bc_says_that_it_cannot_divide_by_zero(tmp_path):
    said = subprocess.run(["bc"], input="5 / 0\n", capture_output=True, text=True, check=True)
    assert "zero" in said.stderr
    assert_predicts(tmp_path, ["bc"], {"5 / 0": said.stderr.strip(), "6 / 2": "3"})


@needs("git")
def test_git_is_fatal_and_changes_only_its_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    subprocess.run(["git", "init", "-q", "-b", "main", tmp_path / "repo"], check=True)
    outputs = {
        "check-ref-format --branch a..b": "fatal: 'a..b' is not a valid branch name\n"
        "[exit status 128]",
        "switch -c new": "Switched to a new branch 'new'",
        "config --global user.name x": "[no output]",
        "config --global user.name": "[exit status 1]",
        "branch --show-current": "main",
    }
    assert_predicts(tmp_path, ["git", "-C", "repo", "{arguments}"], outputs)


class Counter(Prober):
    """Probes with its list, and answers as a table of one row does."""

    async def respond(self, conversation):
        if question := conversation.question:
            return Turn(text=f"OUTPUT: {1 + int(question.text.split('+')[1].split()[0])}")
        return await super().respond(conversation)


@needs("sqlite3")
def test_an_agent_that_inserts_changes_nothing_for_one_that_counts(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db", isolation_level=None)) as open_elsewhere:
        open_elsewhere.executescript("pragma journal_mode=wal; create table t as select 1")
        before = {path: path.read_bytes() for path in tmp_path.glob("t.db*")}
        queries = [f"select count(*) + {n} from t;" for n in range(10)]
        path = recipe(tmp_path, queries, command=["sqlite3", "t.db"])
        agents = [
            AgentSpec("inserter", lambda _: Counter(["insert into t values (2);"] * 4)),
            AgentSpec("counter", lambda _: Counter(["select count(*) from t;"] * 4)),
        ]
        carry_out(plan := plan_of(path, tmp_path / "run", agents))
        assert {path: path.read_bytes() for path in before} == before
    rows = results_of(tmp_path / "run").summary.trajectories
    assert [row.milestones for row in rows] == [(100, 100, 100)] * 2
    (counted,) = (each.path for each in plan.trajectories if each.spec.name == "counter")
    events = map(json.loads, counted.read_bytes().splitlines())
    assert [event["result"] for event in events if "result" in event] == ["1"] * 4


@pytest.mark.parametrize(
    ("name", "probe", "shown"),
    [
        ("stock", "peg|brass", "A1 brass hinge small\nA2 Brass hook\nB2 Oak peg"),
        ("ranking", "a,b,20\nc,d,20\ne,d,20\nf,g,110", "c,d,20\na,b,20\nf,g,110"),
    ],
)
def test_an_example_verifies_and_its_spec_is_stale(name, probe, shown):
    path = ROOT / "examples" / name / f"{name}.toml"
    assert alienbench("probe", path, "-", stdin=f"{probe}\n").stdout == f"{shown}\n"
    verified = alienbench("world", "verify", path)
    assert verified.returncode == 0, verified.stdout


def test_a_probe_cannot_read_the_answers(tmp_path):
    (tmp_path / "changes.md").write_text("The secret.", encoding="utf-8")
    world = wrapped(tmp_path, ["grep", "{arguments}"], reveal=["cat", "changes.md"])
    assert world.probe("-r . .").text == "[exit status 1]"
