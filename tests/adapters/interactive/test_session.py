"""The one exam, and what a restart or a failure leaves of it."""

import pytest
from support.common import world_named

from alienbench.adapters.interactive.session import Refusal, SessionOptions, open_session
from alienbench.core.errors import InputError
from alienbench.protocol.events import Answer
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import Journal
from alienbench.worlds.loading import save_world

pytestmark = pytest.mark.usefixtures("quick_runs")

WORLD = "aliencode:demo"
REFERENCES = {task.prompt: task.reference for task in world_named(WORLD).tasks}


@pytest.fixture
def sit(tmp_path):
    save_world(world_named(WORLD), tmp_path / "world.json")

    def opened(protocol="mcp", **changes):
        given = {"name": "me", "out": tmp_path / "run", "rounds": 2, "probes": 2, "tasks": 3}
        options = SessionOptions(str(tmp_path / "world.json"), **given | changes)
        return open_session(options, protocol, "you say so")

    return opened


def reach_exam(session):
    while session.exploring:
        session.end_round(session.round)


def outcomes(session):
    (journal,) = session.folder.journals()
    return [event.outcome for event in journal.events() if isinstance(event, Answer)]


def test_the_briefing_says_how_a_round_ends_here(sit):
    with sit() as session:
        assert "A round ends when you say so, and" in session.briefing


def test_the_folder_is_private_also_if_it_was_not(sit, tmp_path):
    for _ in range(2):
        with sit():
            assert (tmp_path / "run").stat().st_mode & 0o777 == 0o700
        (tmp_path / "run").chmod(0o755)


def test_the_budget_and_the_results_outlast_a_restart(sit):
    with sit() as session:
        seen = session.probe("EMIT(1)")
    with sit() as session:
        assert seen == world_named(WORLD).probe("EMIT(1)").text == session.results()[0][0].result
        session.probe("not a program")
        with pytest.raises(Refusal, match="no probes left"):
            session.probe("EMIT(2)")
        assert session.round == 1
        session.end_round(1)
        with pytest.raises(Refusal, match="not the current round"):
            session.end_round(1)
        assert (session.round, session.probes_left) == (2, 2)


def test_tasks_and_probes_are_never_open_together(sit):
    with sit() as session:
        for early in (lambda: session.task(1), lambda: session.answer(1, "x"), session.finish):
            with pytest.raises(Refusal, match="The exam begins when"):
                early()
        reach_exam(session)
        first = session.task(1)
    with sit() as session:
        with pytest.raises(Refusal, match="closed for good"):
            session.probe("EMIT(1)")
        assert session.task(1) == first


def test_the_last_answer_counts_and_nothing_is_graded_before_the_end(sit):
    with sit() as session:
        reach_exam(session)
        right = {n: REFERENCES[session.task(n)] for n in (1, 2, 3)}
        for number, reply in [(1, "no idea"), *right.items(), (2, "no idea"), (3, "")]:
            session.answer(number, reply)
    with sit() as session:
        with pytest.raises(Refusal, match="1 task would have no answer"):
            session.finish()
        assert outcomes(session) == []
        assert session.finish(leave_unanswered=True) == session.finish() == 1
    with sit() as session:
        with pytest.raises(Refusal, match="handed in"):
            session.answer(3, right[3])
        assert [outcome == "correct" for outcome in outcomes(session)] == [True, False, False]
        assert outcomes(session)[2] == "no_answer"


def test_a_crash_while_grading_does_not_open_the_exam_again(sit):
    with sit() as session:
        reach_exam(session)
        session.answer(3, REFERENCES[session.task(3)])
        session.finish(leave_unanswered=True)
    path = session.folder.journals()[0].path
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-2]) + lines[-2][:20])
    with sit() as session:
        assert session.finished
        assert outcomes(session) == ["no_answer", "no_answer", "correct"]


def fail(*_):
    raise OSError("it broke")


def test_a_milestone_that_was_not_written_shows_no_task(sit, monkeypatch):
    with sit(rounds=1) as session:
        monkeypatch.setattr(Journal, "append", fail)
        with pytest.raises(OSError, match="it broke"):
            session.end_round(1)
        with pytest.raises(Refusal, match="The exam begins when"):
            session.task(1)


def test_a_probe_on_which_the_world_fails_is_not_spent(sit, monkeypatch):
    with sit() as session:
        monkeypatch.setattr(type(world_named(WORLD)), "probe", fail)
        with pytest.raises(OSError, match="it broke"):
            session.probe("EMIT(1)")
        assert session.probes_left == 2
    with sit() as session:
        assert session.probes_left == 2


def test_a_further_trajectory_starts_afresh_and_plans_no_other(sit, tmp_path):
    with sit() as session:
        reach_exam(session)
    with sit(index=2) as session:
        assert session.exploring
    assert [journal.header.index for journal in RunFolder(tmp_path / "run").journals()] == [0, 2]


@pytest.mark.parametrize("change", [{"probes": 9}, {"rounds": 3}, {"protocol": "terminal"}])
def test_a_resume_cannot_change_the_terms(sit, change):
    with sit():
        pass
    with pytest.raises(InputError, match="other settings"), sit(**change):
        pass
