"""What counts as a command's output, and as a fault."""

import os
import shutil
import sys

import pytest
from support.blackbox import assert_ends, recipe, script, wrapped

from alienbench import InputError, load_world

PYTHON = [sys.executable, "-Sc"]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """A world whose input is a script."""
    return wrapped(tmp_path_factory.mktemp("shell"), ["sh"], max_output=1000, stderr=True)


@pytest.fixture
def shown(tmp_path):
    return lambda command, text="x", **keys: wrapped(tmp_path, command, **keys).probe(text).text


def test_no_shell_sees_a_word_or_the_input(shown):
    text = "$(echo made); `echo made` é"
    assert shown(["cat"], text) == text
    assert shown(["echo", "$HOME", "*"]) == "$HOME *"


def test_input_ends_with_one_newline(shown):
    assert shown(["wc", "-c"], "ab").strip() == shown(["wc", "-c"], "ab\n").strip() == "3"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("yes", "printing more than 1,000 bytes"),
        ("yes >&2", "printing more than 1,000 bytes"),
        ("kill -TERM $$", "crashed with signal SIGTERM"),
        ("sh -c 'kill -SEGV $$'; exit", "crashed with signal SIGSEGV"),
        (r"printf '\377'", "not UTF-8"),
    ],
)
def test_a_fault_has_its_cause(shell, text, fault):
    seen = shell.probe(text)
    assert (fault in seen.text, seen.ran) == (True, False)


@pytest.mark.parametrize(
    "command",
    [
        [*PYTHON, "1 / 0  # secret"],
        [*PYTHON, "raise ExceptionGroup('secret', [ValueError()])"],
        [*PYTHON, "import threading; threading.Thread(target=lambda: secret).start()"],
        ["node", "-e", "throw new Error('secret')"],
    ],
)
def test_a_real_trace_is_a_fault_and_is_not_shown(command, shown):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    assert shown(command).startswith("[no result: the program crashed with a stack trace")
    assert "secret" not in shown(command)


@pytest.mark.parametrize(
    "message", ["Traceback (most recent call last):", "goroutine 1 [running]:"]
)
def test_a_trace_that_is_quoted_from_the_input_is_output(message, shown):
    assert shown(script("cat >&2; exit 1"), message) == f"{message}\n[exit status 1]"


def test_a_place_in_a_message_is_no_trace(shell):
    said = shell.probe(r"printf 'bad\n  at token (%s:1:5)' input >&2; exit 1").text
    assert said == "bad\n  at token (input:1:5)\n[exit status 1]"


@pytest.mark.parametrize("status", [1, 2, 126, 127, 128, 139, 255])
def test_every_exit_status_is_behaviour(shell, status):
    assert shell.probe(f"exit {status}").text == f"[exit status {status}]"
    seen = shell.probe(f"echo bad key >&2; echo so far; exit {status}")
    assert (seen.text, seen.ran) == (f"so far\nbad key\n[exit status {status}]", True)


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        (r"a\r\nb\r\n", "a\nb"),
        (r"\033[1;31mred\033[0m\033[K \033[38:5:9mtoo\033(B\033[m", "red too"),
        (r"\033]8;;http://x/\033\\link\033]8;;\033\\ \033]8;id=1;u\007too\033]8;;\007", "link too"),
        (r"\033]0;title\007\033[?25l\007text", "text"),
        (r"b\bbo\bo_\bl_\bd", "bold"),
        (r"10 of 100\r         \rdone\nnext", "done\nnext"),
        (r"working\r\033[Kok\nworking\033[2K\033[Gok", "ok\nok"),
        (r"a\000b\tc", "a\\x00b\tc"),
        (r"\033[0m\n \n", "[no output]"),
    ],
)
def test_output_is_shown_as_a_person_reads_it(shell, printed, read):
    assert shell.probe(f"printf '{printed}'").text == read
    assert shell.run(f"printf '{printed}' >&2").text == read


WARNS = script('read x; echo "is $x"; [ "$x" != 3 ] || echo careful >&2')
LOGS = script('read x; echo "is $x"; echo started as $$ >&2')


@pytest.mark.parametrize(
    ("command", "keys", "output", "dropped"),
    [
        (WARNS, {}, "is 3\ncareful", 0),
        (WARNS, {"stderr": False}, "is 3", 1),
        (LOGS, {}, "is 3", 4),
        (script('read x; echo "is $x"; echo log >&2'), {"stderr": True}, "is 3\nlog", 0),
        (script("cat >&2"), {}, "3", 0),
    ],
)
def test_standard_error_is_output_unless_it_is_a_log(tmp_path, command, keys, output, dropped):
    world = load_world(recipe(tmp_path, "1234", command=command, **keys))
    assert {task.input: task.output for task in world.tasks}["3"] == output
    assert wrapped(tmp_path, command, "1234", **keys).probe("3").text == output
    said = [remark for remark in world.remarks() if "`stderr = true`" in remark]
    assert [remark.split()[1] for remark in said] == [str(dropped)] * bool(dropped)


def test_an_unsteady_warning_is_refused_with_the_key_that_drops_it(tmp_path):
    command = script('read x; echo "is $x"; [ "$x" != 3 ] || echo $$ >&2')
    with pytest.raises(InputError, match="set `stderr = false`"):
        load_world(recipe(tmp_path, "1234", command=command))


@pytest.mark.parametrize("before", ["", "exec >&- 2>&-;"])
def test_a_hang_is_stopped_with_its_children(tmp_path, before):
    world = wrapped(tmp_path, ["sh"], timeout=1)
    seen = world.probe(f"{before} sleep 600 & echo $! > {tmp_path}/pid; wait")
    assert "was stopped after running for 1 s" in seen.text
    assert_ends((tmp_path / "pid").read_text(encoding="utf-8").strip())


def test_a_child_that_keeps_the_pipe_open_is_not_waited_for(shell):
    seen = shell.probe("sleep 600 & echo $!")
    assert seen.ran
    assert_ends(seen.text)


def test_long_input_may_be_read_or_not(shown):
    assert shown(["echo", "done"], "x" * 10**6) == "done"
    assert shown(["wc", "-c"], "x" * 10**6).strip() == "1000001"


def test_no_secret_is_inherited(monkeypatch, shown):
    for name in ("OPENAI_API_KEY", "ANY_NAME_AT_ALL"):
        monkeypatch.setenv(name, "hunter2")
    environment = shown(["env"], max_output=10**6)
    assert f"PATH={os.environ['PATH']}" in environment
    assert "hunter2" not in environment


def test_a_missing_program_is_named(shown):
    with pytest.raises(InputError, match="cannot run 'no-such-program'"):
        shown(["no-such-program"])
