import pickle
import sys
from textwrap import dedent

import pytest
from support.common import ROOT, alienbench, summary_of, world_named
from support.forked import Forked
from support.own_agents import forget_imports

from alienbench import InputError
from alienbench.agents.custom.options import AgentOptions
from alienbench.agents.custom.spec import custom_spec

pytestmark = pytest.mark.usefixtures("quick_runs", "own_imports")

SMALL = ["--world", "aliencode:demo", "--rounds", 1, "--answers", 1, "--trajectories", 1]


def run_mine(source, folder, *options):
    (folder / "mine.py").write_text(dedent(source), encoding="utf-8")
    return alienbench("run", "--agent", "mine:Agent", *SMALL, "--out", "run", *options, cwd=folder)


def test_the_example_learns_the_offset_and_solves_the_programs_that_need_no_more(tmp_path):
    agent = "examples.offset_agent:OffsetAgent"
    assert alienbench("run", "--agent", agent, *SMALL, "--out", tmp_path, cwd=ROOT).returncode == 0
    tasks = world_named("aliencode:demo").tasks
    solvable = [t for t in tasks if t.form != "function" and t.rules == ("integer",)]
    assert solvable
    assert summary_of(tmp_path)[0]["milestones"] == [0, 100 * len(solvable) / len(tasks)]


def test_each_call_gets_a_new_instance_and_the_evidence_of_its_milestone(tmp_path):
    source = """
        SEEN = set()
        class Agent:
            used = False
            async def probe(self, briefing, evidence):
                return f"EMIT({len(evidence)})"
            def answer(self, briefing, evidence, task):
                SEEN.add((self.used, "# AlienCode" in briefing, tuple(evidence)))
                self.used = True
                return ""
        """
    assert run_mine(source, tmp_path, "--probes", 2).returncode == 0
    evidence = (("EMIT(0)", "7"), ("EMIT(1)", "8"))
    assert {(False, True, ()), (False, True, evidence)} == sys.modules["mine"].SEEN


def test_an_instance_is_made_in_the_thread_that_calls_it(tmp_path):
    source = """
        import threading
        HERE = threading.local()
        class Agent:
            def __init__(self): HERE.made = self
            def probe(self, *seen): assert HERE.made is self
            def answer(self, *seen): assert HERE.made is self
        """
    done = run_mine(source, tmp_path, "--tasks", 1)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("body", "told"),
    [("1 / 0", "raised ZeroDivisionError: division by zero (mine.py, line 4)"), ("5", "gave int")],
)
def test_a_fault_in_the_agent_stops_the_run_and_is_not_scored(body, told, tmp_path):
    source = f"""
        class Agent:
            def probe(self, *seen): return None
            def answer(self, *seen): return {body}
        """
    done = run_mine(source, tmp_path)
    assert (done.returncode, summary_of(tmp_path / "run")[0]["milestones"]) == (1, [None, None])
    assert f"mine:Agent.answer {told}" in done.stderr


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("class Agents: ...", "did you mean 'Agents'?"),
        ("class Agent:\n def probe(self): ...", "has no method answer"),
        ("import not_there", "cannot import mine: ModuleNotFoundError"),
        ("class", "cannot import mine: SyntaxError"),
    ],
)
def test_an_agent_that_cannot_be_loaded_gets_one_line(source, told, tmp_path):
    done = run_mine(source, tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert told in done.stderr


PARTS = {
    "mine.py": """
        import importlib, json
        from kit.base import Base
        late = importlib.import_module("kit." + "computed")
        class Agent(Base):
            def probe(self, *seen): return None
        """,
    "kit/base.py": """
        class Base:
            def answer(self, *seen):
                from .deep import words
                return words.REPLY
        """,
    "kit/deep/__init__.py": "",
    "kit/deep/words.py": "REPLY = 'a'",
    "kit/computed.py": "",
    "kit/unused.py": "",
}
ONE_TASK = ["run", "--agent", "mine:Agent", *SMALL, "--tasks", 1, "--no-rule-reports"]


@pytest.fixture
def edit(tmp_path):
    """Write an agent of several files. Give a function that changes one."""
    for name, source in PARTS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(dedent(source), encoding="utf-8")
    return lambda name: (tmp_path / name).write_text(dedent(PARTS[name]) + "\nX = 1", "utf-8")


@pytest.mark.parametrize("part", [name for name in PARTS if "unused" not in name])
def test_an_edited_agent_is_another_system(part, edit, tmp_path):
    assert alienbench(*ONE_TASK, cwd=tmp_path).returncode == 0
    (first,) = (tmp_path / "runs").iterdir()
    edit(part)
    forget_imports()
    refused = alienbench(*ONE_TASK, "--out", first, cwd=tmp_path)
    assert (refused.returncode, "before its source changed" in refused.stderr) == (2, True)
    assert "reus" not in alienbench(*ONE_TASK, cwd=tmp_path).stderr
    both = alienbench("report", *(tmp_path / "runs").iterdir()).stdout
    assert "each is its own system" in " ".join(both.split())


def test_an_agent_that_is_not_edited_resumes_and_says_so(edit, tmp_path):
    alienbench(*ONE_TASK, cwd=tmp_path)
    edit("kit/unused.py")
    again = alienbench(*ONE_TASK, cwd=tmp_path)
    assert "reusing stored results" in again.stderr
    assert "2 of 2 answers (2 reused)" in again.stderr


def test_a_worker_runs_no_other_source_than_the_runs(edit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    remake = pickle.loads(pickle.dumps(custom_spec(AgentOptions("mine:Agent", deadline=5)).remake))
    assert remake().settings["deadline"] == 5
    edit("kit/base.py")
    with pytest.raises(InputError, match="not the one with which the run began"):
        remake()
    forget_imports()
    with pytest.raises(InputError, match="not the one with which the run began"):
        remake()


@pytest.mark.parametrize(
    ("method", "hang", "jobs"),
    [
        ("def", "time.sleep(999)", 2),
        ("def", "while True: pass", 1),
        ("async def", "await asyncio.to_thread(time.sleep, 999)", 1),
        ("async def", "time.sleep(999)", 1),
    ],
)
def test_an_agent_that_hangs_is_out_of_time_and_the_run_ends(method, hang, jobs, tmp_path):
    source = f"""
        import asyncio, time
        class Agent:
            def probe(self, *seen): return None
            {method} answer(self, *seen):
                {hang}
        """
    (tmp_path / "mine.py").write_text(dedent(source), encoding="utf-8")
    sys.path.append(str(tmp_path))
    study = ["--world", "aliencode:demo", "--rounds", 0, "--tasks", 1, "--answers", 1]
    options = ["--trajectories", 2, "--deadline", 0.1, "--jobs", jobs, "--out", tmp_path / "run"]
    status, errors = Forked("run", "--agent", "mine:Agent", *study, *options).wait()
    assert (status, "Traceback" in errors) == (0, False), errors
    assert [row["tally"]["outcomes"]["out_of_time"] for row in summary_of(tmp_path / "run")] == [
        1,
        1,
    ]
