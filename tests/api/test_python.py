"""`alienbench.run` and `alienbench.report`: from a script, a running event loop and a thread."""

import asyncio
import importlib
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import typer
from support.common import CASES, alienbench
from support.loopback import ChatServer, Reply, is_exam
from support.scripted_model import WORLD, knows_half

import alienbench as ab
from alienbench.api.options import StudyOptions
from alienbench.cli import app

pytestmark = pytest.mark.usefixtures("quick_runs")

BUDGET = {"rounds": 1, "probes": 2, "tasks": 4, "answers": 1, "trajectories": 1, "jobs": 1}
STUDY = BUDGET | {"worlds": [WORLD]}
URL = "http://127.0.0.1:1/v1"  # never called


@pytest.fixture(autouse=True)
def in_a_new_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def stored(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def test_both_return_the_content_of_the_summary_and_print_nothing(tmp_path, capsys):
    summary = ab.run(STUDY | {"arms": ["autonomous", "direct"]}, out=tmp_path / "run")
    assert summary == stored(tmp_path / "run") == ab.report("run")
    assert (summary["format"], summary["complete"]) == ("alienbench-summary", True)
    assert {row["agent"] for row in summary["trajectories"]} == {"scientist", "trusting"}
    ab.run(STUDY | {"worlds": CASES / "stored/alienlogic-demo.json", "out": "other"})
    both = ab.report("run", tmp_path / "other", out="both")
    assert both == stored(tmp_path / "both")
    assert [row["run"] for row in both["trajectories"]] == ["run"] * 4 + ["other"] * 2
    assert capsys.readouterr().out == ""


def test_the_command_line_resumes_the_same_study_in_the_same_default_folder(tmp_path):
    with ChatServer(knows_half) as server:
        model = {"model": "m", "base_url": server.url, "temperature": 1, "price": (1, 2)}
        summary = ab.run(STUDY | {"models": [model], "milestones": [1], "rule_reports": False})
        calls = len(server.requests)
        options = [word for key, value in BUDGET.items() for word in (f"--{key}", value)]
        options += ["--world", WORLD, "--model", "m", "--base-url", server.url]
        options += ["--temperature", 1, "--price", "1,2", "--milestones", 1, "--no-rule-reports"]
        assert "reusing stored results" in alienbench("run", *options).stderr
        assert len(server.requests) == calls
    (folder,) = (tmp_path / "runs").iterdir()
    assert stored(folder) == summary


def test_every_option_of_run_is_a_key():
    options = {param.opts[0] for param in typer.main.get_command(app).commands["run"].params}
    keys = {field.alias or name for name, field in StudyOptions.model_fields.items()}
    plurals = ("worlds", "agents", "agent_settings", "models", "arms")
    singular = {key[:-1] if key in plurals else key for key in keys}
    only_one_way = {"--dry-run", "--generators"}
    assert {f"--{key.replace('_', '-')}" for key in singular} == options ^ only_one_way


def test_each_model_has_its_own_server_key_label_and_settings(monkeypatch):
    monkeypatch.setenv("FIRST_KEY", "key-for-the-first-server")
    with ChatServer(knows_half) as first, ChatServer(lambda body: Reply("No.")) as second:
        models = [
            {"model": "m", "base_url": first.url, "label": "ours", "api_key_env": "FIRST_KEY"},
            {"model": "m", "base_url": second.url, "label": "theirs", "max_tokens": 300},
        ]
        study = STUDY | {"models": models, "arms": "direct", "max_tokens": 500, "tasks": None}
        ours, theirs = ab.run(study, out="run")["trajectories"]
    assert [(row["agent"], row["milestones"]) for row in (ours, theirs)] == [
        ("ours", [50]),
        ("theirs", [0]),
    ]
    assert (ours["agent_settings"]["model"], ours["agent_settings"]["server"]) == ("m", first.url)
    sent = [
        {(r.headers.get("authorization"), r.body["max_tokens"]) for r in server.requests}
        for server in (first, second)
    ]
    assert sent == [{("Bearer key-for-the-first-server", 500)}, {(None, 300)}]
    with pytest.raises(ab.InputError, match="model was m, and is now other"):
        ab.run(study | {"models": [models[0] | {"model": "other"}]}, out="run")


def test_they_work_inside_a_running_event_loop_and_in_a_thread():
    async def cell(out):
        with ChatServer(knows_half) as server:
            return ab.run(STUDY | {"models": "m", "base_url": server.url}, out), ab.report(out)

    with ThreadPoolExecutor(1) as thread:
        for ran, reported in (
            asyncio.run(cell("a")),
            thread.submit(asyncio.run, cell("b")).result(),
        ):
            assert ran == reported
            assert ran["complete"]
            assert ran["groups"][0]["baselines"]["ceiling"] is not None


def test_a_script_needs_no_main_guard_though_it_starts_workers(tmp_path):
    study = BUDGET | {"worlds": "alienlogic-tiny:0-1", "agents": "declining", "jobs": 2}
    script = f"print('top')\nimport alienbench\nprint(alienbench.run({study})['complete'])"
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, encoding="utf-8")
    assert done.stdout == "top\nTrue\n", done.stderr


def test_a_run_that_ends_early_is_returned_and_the_same_call_resumes_it():
    with ChatServer(knows_half) as server:
        study = STUDY | {"models": ["m"], "base_url": server.url, "price": "1,1"}
        assert not ab.run(study | {"max_cost": 0})["complete"]
        assert ab.run(study)["complete"]


def test_an_interrupt_is_raised_once_the_run_is_saved_and_unlocked(tmp_path):
    interrupts = [signal.SIGINT]

    def respond(body):
        if is_exam(body) and len(server.requests) > 4 and interrupts:
            os.kill(os.getpid(), interrupts.pop())
        return knows_half(body)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with ChatServer(respond) as server:
            study = STUDY | {"models": "m", "base_url": server.url, "concurrency": 1, "answers": 9}
            with pytest.raises(KeyboardInterrupt):
                ab.run(study, out="run")
            assert not stored(tmp_path / "run")["complete"]
            assert ab.run(study, out="run")["complete"]
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"world": WORLD}, "did you mean 'worlds'"),
        ({"max-cost": 1}, "did you mean 'max_cost'"),
        ({7: 1}, "unknown key '7'"),
        ({"dry_run": True}, "alienbench run --dry-run"),
        ({"worlds": []}, "worlds: .*at least 1"),
        ({"worlds": "aliencod:1"}, "did you mean 'aliencode'"),
        ({"worlds": [7]}, "worlds.0: give a name"),
        ({"agents": []}, "no agent and no model"),
        ({"agents": "__main__:Agent"}, "a module of its own"),
        ({"arms": "open book"}, "did you mean 'open-book'"),
        ({"rounds": "2"}, "rounds: .*integer"),
        ({"rounds": -1}, "rounds: "),
        ({"answers": True}, "answers: .*integer"),
        ({"trajectories": 0}, "trajectories: "),
        ({"trajectories": 10**9}, "trajectories: .*1000"),
        ({"concurrency": 0}, "concurrency: "),
        ({"rounds": np.int64(1), "milestones": range(3)}, "no milestone 2 in a run of 1"),
        ({"milestones": [0, 9]}, "no milestone 9"),
        ({"effort": "high"}, "--effort needs --model"),
        ({"from": "elsewhere"}, "--from needs --arm"),
        ({"out": "a\0b"}, "NUL"),
        ({"out": ""}, "empty"),
        ({"out": "x" * 300}, "too long"),
        ({"models": [{"base_url": URL}]}, "models.0.model: Field required"),
        ({"models": [{"model": "m", "baseurl": URL}]}, "models.0: .*did you mean 'base_url'"),
        ({"models": [{"model": "m", "base_url": URL, "max_tokens": 0}]}, "at least 1"),
        ({"models": [{"model": "m", "base_url": URL, "label": " "}]}, "models.0.label"),
        ({"models": "m", "base_url": URL, "tools": "json"}, "tools: .*'native'"),
        ({"models": "m", "base_url": URL, "max_cost": float("inf")}, "number of dollars"),
        ({"models": ["m", {"model": "m", "effort": "low"}], "base_url": URL}, "each a label"),
        (
            {"models": ["openai:m", {"model": "m", "base_url": URL}], "api_key_env": "KEY"},
            "give each its own api_key_env",
        ),
    ],
)
def test_a_bad_study_raises_and_leaves_nothing(change, cause, tmp_path):
    with pytest.raises(ab.InputError, match=cause):
        ab.run(STUDY | change)
    assert not any(tmp_path.iterdir())


def test_an_agent_is_measured_as_its_files_are_now_and_not_as_it_was_imported(
    tmp_path, monkeypatch
):
    def score():
        study = STUDY | {"worlds": "alienlogic:demo", "agents": "edited:Agent", "tasks": None}
        return ab.run(study | {"arms": "direct"})["trajectories"][0]["milestones"][0]

    helper = tmp_path / "namespace" / "replies.py"
    helper.parent.mkdir()
    helper.write_text("REPLY = ''", encoding="utf-8")
    source = "from namespace import replies\nclass Agent: probe = answer = lambda *_: replies.REPLY"
    (tmp_path / "edited.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("edited")
    helper.write_text("REPLY = 'ANSWER: UNPROVABLE'", encoding="utf-8")
    tasks = ab.load_world("alienlogic:demo").tasks
    assert score() == 100 * sum(not task.provable for task in tasks) / len(tasks) > 0
    imported = sys.modules["edited"]
    assert score() > 0
    assert sys.modules["edited"] is imported
    helper.write_text("REPLY = 'No idea.'", encoding="utf-8")
    assert score() == 0


def test_other_bad_input_raises_and_never_exits(tmp_path, monkeypatch):
    (tmp_path / "quitter.py").write_text("raise SystemExit(0)", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    for call, cause in (
        (lambda: ab.run(STUDY | {"agents": "quitter:Agent"}), "cannot import quitter: SystemExit"),
        (lambda: ab.run([WORLD]), "a mapping of run's options, or a file's path, not list"),
        (lambda: ab.run(STUDY, out=tmp_path), "is not empty"),
        (lambda: ab.report(), "at least one run"),
        (lambda: ab.report(["a", "b"]), "a path is needed, not list"),
        (lambda: ab.report(tmp_path), "not the folder of a run"),
    ):
        with pytest.raises(ab.InputError, match=cause):
            call()
