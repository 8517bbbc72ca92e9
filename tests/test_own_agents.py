import sys
from pathlib import Path
from textwrap import dedent

import pytest
from support import alienbench, summary_of, world_named

pytestmark = pytest.mark.usefixtures("quick_runs")

ROOT = Path(__file__).parent.parent
SMALL = ["--world", "aliencode:demo", "--rounds", 1, "--answers", 1, "--trajectories", 1]


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("mine", None)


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
