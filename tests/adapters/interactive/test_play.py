"""The game, from a pipe and from keys."""

import subprocess

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from support.common import COMMAND, summary_of, world_named

from alienbench.adapters.interactive.game import PROTOCOL, ROUND_END, Game
from alienbench.adapters.interactive.keyboard import Keyboard, Pipe
from alienbench.adapters.interactive.reflow import reflowed
from alienbench.adapters.interactive.session import SessionOptions, open_session

pytestmark = pytest.mark.usefixtures("quick_runs")

LOGIC = "alienlogic:demo"


def played(out, typed, **budget):
    said = []
    with open_session(SessionOptions(LOGIC, "me", out, **budget), PROTOCOL, ROUND_END) as session:
        Game(session, Pipe(typed.splitlines()), said.append).play()
    return session, "\n".join(said)


def test_a_game_from_a_windows_file_is_saved_resumed_and_reported(tmp_path):
    def play(typed):
        command = [*COMMAND, "play", "aliencode:demo", "--out", str(tmp_path), "--rounds", "1"]
        data = typed.replace("\n", "\r\n").encode("utf-16")
        done = subprocess.run(command, input=data, capture_output=True, check=False)
        return done.returncode, done.stdout.decode("utf-8")

    status, shown = play('EMIT("\\x1b[2J")\n\n')
    assert (status, "\n\\x1b[2J\n" in shown, "\x1b" in shown) == (1, True, False)
    reference = world_named("aliencode:demo").tasks[0].reference
    status, shown = play(f"/end\ny\n{reference}\n\n/finish\ny\n")
    assert status == 0
    assert "Round 1, probe 1" in shown
    assert "Finished: 1 of 20 tasks correct" in shown
    (row,) = summary_of(tmp_path)
    assert (row["agent"], row["protocol"], row["milestones"]) == ("player", "terminal", [5.0])


def test_commands_and_empty_lines_spend_no_probe_and_a_fence_holds_both(tmp_path):
    session, said = played(tmp_path, "\n\n/manul\n/manual impl_e\n/task 1\n```\n/end\n\nb\n```\n\n")
    assert [seen.probe for seen in session.results()[0]] == ["/end\n\nb"]
    assert "did you mean '/manual'?" in said


@pytest.mark.parametrize("reply", ["n\n", "\n", ""])
def test_what_cannot_be_undone_needs_a_yes(tmp_path, reply):
    assert played(tmp_path, f"/end\n{reply}", rounds=1)[0].exploring
    session, said = played(tmp_path, f"/end\ny\n/finish\n{reply}", rounds=1)
    assert (session.exploring, session.finished) == (False, False)
    assert "Unanswered: 1-10." in said


def test_an_answer_goes_to_the_task_in_view(tmp_path):
    typed = "a\n\n/next\nc\n\nb\n\n/task 9\n/task x\n/task 1\n/back\nd\n\n"
    session, _ = played(tmp_path, typed, rounds=0, tasks=3)
    assert [session.answer_to(number) for number in (1, 2, 3)] == ["a", "b", "d"]


def entry_after(keys):
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        pipe.send_text(keys)
        return Keyboard(str, "the manual", []).entry("> ")


@pytest.mark.parametrize(
    ("keys", "entry"),
    [
        ("a:\r\tb\r\r", "a:\n    b"),
        ("/end\r", "/end"),
        ("oops\x03a\r\r", "a"),
        ("a\rb\x1b[A\x1b\r", "a\nb"),
        ("\x1b[200~a\n\nb\x1b[201~\r\r", "a\n\nb"),
    ],
)
def test_keys(keys, entry):
    assert entry_after(keys) == entry


@pytest.mark.parametrize(("key", "leaving"), [("\x03", KeyboardInterrupt), ("\x04", EOFError)])
def test_leaving_from_an_empty_prompt(key, leaving):
    with pytest.raises(leaving):
        entry_after(key)


def test_prose_is_fitted_and_code_is_kept():
    long = "word " * 19 + "end"
    kept = f"````\n```\n{long}\n````\n    {long}\nspaced  {long}\n"
    fitted = reflowed(f"{long}\nruns on\n- item\n{kept}", 60)
    assert fitted == f"{'word ' * 11}word\n{'word ' * 7}end runs on\n- item\n{kept}"
