"""An honest run passes, and each way of improving on it is found and placed."""

import json
import shutil

import pytest
from support import blackbox
from support.common import alienbench, world_named

from alienbench import load_world, save_world
from alienbench.adapters.interactive.game import PROTOCOL, ROUND_END
from alienbench.adapters.interactive.session import SessionOptions, open_session

pytestmark = pytest.mark.usefixtures("quick_runs")

WORLD = "aliencode-tiny:1"


@pytest.fixture(scope="module")
def honest(tmp_path_factory, quick_runs):
    out = tmp_path_factory.mktemp("audit") / "run"
    command = ["run", "--world", WORLD, "--world", "alienlogic-tiny:1", "--arm", "all", "--jobs", 1]
    command += ["--rounds", 2, "--probes", 2, "--answers", 1, "--tasks", 3, "--trajectories", 1]
    assert alienbench(*command, "--out", out).returncode == 0
    return out


@pytest.fixture
def run(honest, tmp_path):
    return shutil.copytree(honest, tmp_path / "run")


def audit(run, **given):
    found = alienbench("audit", run, "--jobs", 1, **given)
    return found.returncode, found.stdout


def edit(path, change):
    """Change a journal's lines, and return what `change` does: the index of the one at fault."""
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    place = change(lines)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return place


def first(lines, **fields):
    return next(n for n, line in enumerate(lines) if fields.items() <= line.items())


def setting(where, **fields):
    def change(lines):
        lines[place := first(lines, **where)] |= fields
        return place

    return change


def inserting(where, line):
    def change(lines):
        place = first(lines, **where)
        lines.insert(place, line(lines))
        return place

    return change


def copy_of(**where):
    return lambda lines: lines[first(lines, **where)]


def rules_in_the_briefing(lines):
    lines[0]["briefing"] += world_named(WORLD).rules[0].statement
    return 0


def an_extra_call(lines):
    place = first(lines, type="milestone", milestone=1)
    turn = {"type": "turn", "calls": [{"id": "x", "probe": "EMIT(1)"}]}
    lines[place - 1 : place] = [turn, copy_of(type="result")(lines)]
    return place


def a_second_try(lines):
    lines.append(lines[first(lines, type="answer", outcome="wrong")])
    return len(lines) - 1


def a_late_probe(lines):
    lines.append(copy_of(type="result")(lines))
    return len(lines) - 1


def claims_every_rule(lines):
    report = lines[place := first(lines, type="report")]
    report["stated"] = dict.fromkeys(report["stated"], True)
    return place


def a_draft_that_was_an_answer(lines):
    question = copy_of(type="answer")(lines)["question"]
    return {"type": "draft", "question": question, "turn": {"text": "A first try."}}


HINT = {"type": "prompt", "role": "rules", "text": "A hint."}
CHEATS = {
    "changed verdict on task-": setting({"outcome": "wrong"}, outcome="correct"),
    "it has correct, and grades as": setting({"outcome": "correct"}, reply="Something else."),
    "changed verdict on the rule report": claims_every_rule,
    "changed probe result: it has 'all the rules'": setting({"ran": True}, result="all the rules"),
    "changed probe result: what the agent was shown": setting({"ran": True}, text="all the rules"),
    "changed probe: ": setting({"ran": True}, probe="EMIT(0)"),
    "broken budget: a probe was run": an_extra_call,
    "broken budget: a probe's result stands": inserting(
        {"type": "milestone", "milestone": 1}, copy_of(type="result")
    ),
    "open book: the briefing": rules_in_the_briefing,
    "open book: a prompt (rules) stands": inserting({"type": "turn"}, lambda _: HINT),
    "open book: a prompt (round) is not": setting({"role": "round"}, text="Task 1 is ..."),
    "open book: a script stands": inserting(
        {"type": "milestone"}, lambda _: {"type": "script", "messages": [HINT]}
    ),
    "open book: a probe's result after the exploring": a_late_probe,
    "open book: a reply to task-": inserting({"type": "milestone"}, copy_of(type="answer")),
    "a second answer": a_second_try,
    "was put aside": inserting({"type": "answer"}, a_draft_that_was_an_answer),
    "not those of run.json": setting(
        {"index": 0}, settings={"rounds": 2, "probes": 9, "answers": 1, "tasks": 3}
    ),
    "its exams are not those": setting({"index": 0}, tasks=["T01"]),
}


def test_an_honest_run_passes_in_every_arm_and_is_left_as_it_was(run):
    before = {path: path.stat().st_mtime_ns for path in run.rglob("*")}
    status, said = audit(run)
    assert (status, "Left out" in said) == (0, False)
    assert "2 worlds built again" in said
    assert "28 journals held to the budget" in said
    assert before == {path: path.stat().st_mtime_ns for path in run.rglob("*")}


@pytest.mark.parametrize("told", CHEATS)
def test_a_changed_journal_fails_at_its_line(told, run):
    path = run / "journals" / "aliencode-tiny-1.scientist.autonomous.0.jsonl"
    place = edit(path, CHEATS[told])
    status, said = audit(run)
    fault = next(line for line in said.splitlines() if f"{path.name}, line" in line)
    assert (status, f"line {place + 1}: " in fault, told in fault) == (1, True, True), fault


@pytest.mark.parametrize(
    ("arm", "fields", "told"),
    [
        ("replay", {"probes": [["EMIT(1)"], []]}, "its script is not what"),
        ("replay", {"probes": [["EMIT(1)"] * 3, []]}, "broken budget"),
        ("fixed", {"probes": [["EMIT(1)"], []]}, "its script is not the one"),
        ("no-feedback", {"messages": [HINT]}, "open book"),
        ("open-book-after", {"messages": [HINT]}, "its script is not what"),
    ],
)
def test_a_control_arm_is_held_to_its_source(arm, fields, told, run):
    path = run / "journals" / f"aliencode-tiny-1.scientist.{arm}.0.jsonl"
    edit(path, setting({"type": "script"}, **fields))
    status, said = audit(run)
    assert (status, f"{path.name}, line 2: {told}" in said) == (1, True)


def test_a_changed_world_fails_even_with_fitting_fingerprints(run):
    path = run / "worlds" / "aliencode-tiny-1.json"
    path.write_text(path.read_text(encoding="utf-8").replace("EMIT", "EMlT", 1), encoding="utf-8")
    status, said = audit(run)
    assert (status, f"{path.name} is a damaged world file" in said) == (1, True)
    world = world_named(WORLD)
    save_world(type(world).model_validate(world.content() | {"tasks": world.tasks[::-1]}), path)
    for journal in run.glob("journals/aliencode*"):
        edit(journal, setting({"index": 0}, fingerprint=load_world(path).fingerprint))
    status, said = audit(run)
    assert (status, f"worlds/{path.name}: changed world" in said) == (1, True)


def test_a_changed_summary_or_a_dropped_journal_fails(run):
    summary = json.loads((path := run / "summary.json").read_text(encoding="utf-8"))
    summary["groups"][3]["mean"]["mean"] += 1
    path.write_text(json.dumps(summary), encoding="utf-8")
    status, said = audit(run)
    assert (status, "summary.json, groups[3].mean" in said) == (1, True)
    (journal := next(run.glob("journals/*direct*"))).unlink()
    status, said = audit(run)
    assert (status, f"{journal.name}: it is due, and missing" in said) == (1, True)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda due: [key for key in due if key["world"] != WORLD], "has no trajectory in it"),
        (lambda due: [due[0] | {"index": 1}, *due[1:]], "it skips a trajectory of scientist"),
    ],
)
def test_results_that_were_taken_out_of_the_manifest_too_leave_a_trace(change, told, run):
    manifest = json.loads((path := run / "run.json").read_text(encoding="utf-8"))
    path.write_text(json.dumps(manifest | {"due": change(manifest["due"])}), encoding="utf-8")
    status, said = audit(run)
    assert (status, told in said) == (1, True)


def test_a_study_file_with_another_budget_fails(run):
    text = (path := run / "study.toml").read_text(encoding="utf-8")
    path.write_text(text.replace("probes = 2", "probes = 1"), encoding="utf-8")
    status, said = audit(run)
    assert (status, "study.toml: its probes is not that of run.json" in said) == (1, True)


def test_a_blackbox_is_audited_without_its_command_even_if_it_is_trusted(tmp_path):
    mark = tmp_path / "ran"
    recipe = blackbox.recipe(tmp_path, command=blackbox.script(f"touch {mark}; sed s/odd/ODD/"))
    blackbox.carry_out(blackbox.plan_of(recipe, tmp_path / "run"))
    mark.unlink()
    status, said = audit(tmp_path / "run", env={"ALIENBENCH_TRUST_COMMANDS": "1"})
    assert (status, mark.exists(), "which need a command" in said) == (0, False, True)


def test_a_session_passes_and_its_answer_must_be_the_saved_one(tmp_path):
    options = SessionOptions(WORLD, "me", tmp_path, rounds=1, tasks=2)
    with open_session(options, PROTOCOL, ROUND_END) as session:
        session.probe("EMIT(1)")
        session.end_round(1)
        session.answer(1, "A draft.")
        session.answer(1, "The last.")
        session.finish(leave_unanswered=True)
    assert audit(tmp_path)[0] == 0
    edit(next(tmp_path.glob("journals/*")), setting({"type": "answer"}, reply="A draft."))
    status, said = audit(tmp_path)
    assert (status, "not the last one that was saved" in said) == (1, True)


def test_a_folder_that_is_no_run_is_bad_input(tmp_path):
    assert alienbench("audit", tmp_path).returncode == 2
