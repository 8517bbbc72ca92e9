"""What is particular to a stateful class."""

import json
import sys
from textwrap import dedent, indent

import pytest
from support.common import summary_of
from support.own_agents import EXPLORED, remembered, run_tiny, write_diarist

import alienbench

pytestmark = pytest.mark.usefixtures("quick_runs", "own_imports")


def run_class(body, folder, *options, **sizes):
    source = """
        import collections, json, threading, alienbench
        SEEN = []
        class Base:
            stateful = True
            def probe(self, briefing, evidence): return "EMIT(1)"
            def answer(self, briefing, evidence, task): return "0"
        class Agent(Base):
        """
    text = dedent(source) + indent(dedent(body), "    ")
    (folder / "mine.py").write_text(text, encoding="utf-8")
    return run_tiny("mine:Agent", folder, *options, env={"MY_KEY": "k" * 20}, **sizes)


def test_one_instance_explores_each_trajectory_and_none_of_them_sees_a_task(tmp_path):
    body = """
        def probe(self, briefing, evidence):
            SEEN.append(("probe", self))
            return "EMIT(1)"
        def answer(self, briefing, evidence, task):
            SEEN.append(("answer", self))
        """
    assert run_class(body, tmp_path, trajectories=3).returncode == 0
    seen = sys.modules["mine"].SEEN
    probing, answering = ({id(x) for at, x in seen if at == each} for each in ("probe", "answer"))
    assert (len(probing), len(answering), probing & answering) == (3, 3 * 3 * 2, set())


@pytest.mark.parametrize(
    "notes",
    [
        "notes = []\ndef add(self, x): self.notes.append(x)",
        "def __init__(self):\n    self.notes = []\n    self.add = lambda x: self.notes.append(x)",
        "def __init__(self):\n    self.by = collections.defaultdict(lambda: [])\n"
        "    self.notes, self.add = self.by[0], self.by[0].append",
        "class Book:\n    def __init__(self): self.pages = []\nbook = Book()\n"
        "notes = property(lambda self: self.book.pages)\ndef add(self, x): self.notes.append(x)",
        "def __init__(self, notes=[]):\n    self.notes, self.add = notes, notes.append",
    ],
    ids=["in the body", "in a closure", "in a bound method", "in an object", "in a default"],
)
def test_notes_are_not_shared_however_they_are_kept(notes, tmp_path):
    body = """
        def probe(self, briefing, evidence):
            self.add("probe")
            return "EMIT(1)"
        def answer(self, briefing, evidence, task):
            self.add("answer")
            return json.dumps(self.notes)
        """
    assert run_class(notes + dedent(body), tmp_path, trajectories=2).returncode == 0
    assert remembered(tmp_path / "run") == {
        ("autonomous", n): [["probe"] * 2 * n + ["answer"]] for n in range(3)
    }


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("def __init__(self, model): ...", "missing a required argument: 'model'"),
        ("stateful = False\ndef __init__(self): 1 / 0", "__init__ raised ZeroDivisionError"),
        ("def __init__(self): self.lock = threading.Lock()", "self.lock cannot be pickled"),
        ("def __init__(self): self.big = bytes(17_000_000)", "more than 16,000,000 bytes"),
        ("def __init__(self): self.key = 'k' * 20", "holds MY_KEY"),
        ("locks = [threading.Lock()]", "cannot have a copy of Agent.locks"),
        ("def __getstate__(self): return 1", "cannot be restored"),
        ("stateful = False\ndef __init__(self): self.stateful = True", "in the body of the class"),
        ("def answer(self, task): ...", "must take (self, briefing, evidence, task)"),
        ("def reflect(self): ...", "reflect must take"),
    ],
)
def test_a_class_that_cannot_work_is_found_before_the_run(body, told, tmp_path):
    done = run_class(body, tmp_path)
    assert (done.returncode, done.stderr.count("\n"), told in done.stderr) == (2, 1, True)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("place", "setup", "keeping"),
    [
        ("SEEN", "", "SEEN.append({'content': f'Task: {task}'}); len(SEEN)"),
        ("notes", "stateful = False; notes = [0]", "self.notes.append(task); len(self.notes)"),
        ("notes", "notes = {}", "Agent.notes[task] = len(Agent.notes)"),
        ("kept", "def keep(self, x, kept=set()): kept.add(x); return kept", "self.keep(task)"),
        ("last", "last = ''", "Agent.last = Agent.last[:0] + task"),
    ],
)
def test_a_task_that_is_kept_where_probing_can_read_it_stops_the_run(
    place, setup, keeping, tmp_path
):
    body = f"{setup}\ndef answer(self, briefing, evidence, task):\n    {keeping}"
    done = run_class(body, tmp_path, trajectories=3)
    assert (done.returncode, f"keeps an exam's task in `{place}`" in done.stderr) == (1, True)
    assert remembered(tmp_path / "run") == {}


def test_a_class_that_forgets_to_be_stateful_remembers_nothing(tmp_path):
    body = """
        stateful, notes = False, []
        def answer(self, briefing, evidence, task):
            self.notes.append("asked")
            return json.dumps(self.notes)
        """
    assert run_class(body, tmp_path).returncode == 0
    assert remembered(tmp_path / "run") == {("autonomous", n): [["asked"]] for n in range(3)}


def test_a_log_of_tasks_that_is_never_read_is_allowed(tmp_path):
    body = "def answer(self, briefing, evidence, task): SEEN.append(task)"
    assert (run_class(body, tmp_path).returncode, len(sys.modules["mine"].SEEN)) == (0, 6)


def test_what_cannot_be_pickled_can_be_left_out(tmp_path):
    body = """
        def __init__(self): self.lock, self.count = threading.Lock(), 0
        def __getstate__(self): return {"count": self.count}
        def __setstate__(self, state): self.lock, self.count = threading.Lock(), state["count"]
        def reflect(self, briefing, evidence): self.count += 1
        def answer(self, briefing, evidence, task):
            with self.lock: return str(self.count)
        """
    assert run_class(body, tmp_path).returncode == 0
    assert remembered(tmp_path / "run") == {("autonomous", n): [n] for n in range(3)}


def test_an_arm_in_which_it_can_take_no_notes_says_so(tmp_path):
    assert "has no method reflect" in run_class("pass", tmp_path, "--arm", "fixed").stderr


def test_usage_from_a_thread_of_its_own_is_refused_and_not_lost(tmp_path):
    body = """
        def probe(self, briefing, evidence):
            from concurrent.futures import ThreadPoolExecutor
            with ThreadPoolExecutor() as pool:
                pool.submit(alienbench.record_usage, cost=1)
        """
    assert "cannot tell whose call this is" in run_class(body, tmp_path).stderr


def test_a_stateless_class_takes_settings_and_reports_usage(tmp_path):
    body = """
        stateful = False
        def __init__(self, sizes): self.sizes = sizes
        def reflect(self, other, meaning, too): raise AssertionError
        def answer(self, briefing, evidence, task):
            alienbench.record_usage(cost=self.sizes.pop())
        """
    done = run_class(body, tmp_path, "--agent-setting", "sizes=[1, 2]")
    assert (done.returncode, "reflect is never called" in done.stderr) == (0, True)
    assert summary_of(tmp_path / "run")[0]["tally"]["cost"] == 3 * 2 * 2


@pytest.fixture
def half_run(tmp_path):
    hook = "assert diary[-1] != os.environ.get('FAIL_AT')"
    name = write_diarist("class", tmp_path, hook)
    assert run_tiny(name, tmp_path, env={"FAIL_AT": "probe 3"}).returncode == 1
    return name


def test_another_users_state_is_loaded_only_on_trust(half_run, tmp_path):
    elsewhere = {"XDG_STATE_HOME": str(tmp_path / "other")}
    refused = run_tiny(half_run, tmp_path, env=elsewhere)
    assert (refused.returncode, "saved by another user or machine" in refused.stderr) == (1, True)
    trusting = elsewhere | {"ALIENBENCH_TRUST_COMMANDS": "1"}
    assert run_tiny(half_run, tmp_path, env=trusting).returncode == 0
    assert remembered(tmp_path / "run")["autonomous", 2] == [["plain", [*EXPLORED, "answer 4"]]]


def test_a_changed_state_is_not_loaded(half_run, tmp_path):
    (journal,) = tmp_path.glob("run/journals/*")
    events = [json.loads(line) for line in journal.read_text(encoding="utf-8").splitlines()]
    first, *_, last = [event["native"]["state"] for event in events if "native" in event]
    last["pickle"] = first["pickle"]
    journal.write_text("".join(json.dumps(event) + "\n" for event in events), encoding="utf-8")
    assert "has been changed" in run_tiny(half_run, tmp_path).stderr


def test_with_no_home_to_write_to_a_run_still_works(tmp_path):
    name = write_diarist("class", tmp_path)
    assert run_tiny(name, tmp_path, env={"XDG_STATE_HOME": "/dev/null"}).returncode == 0


def test_an_agent_can_be_tried_outside_a_run():
    assert alienbench.record_usage(input_tokens=1) is None
    with pytest.raises(ValueError, match="input_tokens"):
        alienbench.record_usage(input_tokens=-1)
