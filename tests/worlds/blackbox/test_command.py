import subprocess
import time

import pytest
from support.blackbox import script

from alienbench import InputError
from alienbench.worlds.blackbox.command import Behaviour, Command


def did(words, text="x", folder=".", timeout=60):
    return Command(tuple(words), str(folder), timeout, 1000).on(text)


def is_gone(pid):
    for _ in range(500):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
        if state.stdout.strip()[:1] in (b"", b"Z"):
            return True
        time.sleep(0.01)
    return False


def test_a_probe_is_only_standard_input(tmp_path):
    text = "$(touch made); `touch made` é"
    assert did(["cat"], text, tmp_path) == Behaviour(text)
    assert did(["echo", "$HOME", "*"]).output == "$HOME *"
    assert not list(tmp_path.iterdir())


def test_input_ends_with_one_newline():
    assert did(["wc", "-c"], "ab").output.strip() == did(["wc", "-c"], "ab\n").output.strip() == "3"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("yes", "printing more than 1,000 bytes"),
        ("yes >&2", "printing more than 1,000 bytes"),
        ("kill -TERM $$", "crashed with signal SIGTERM"),
        ("exit 3", "exit status 3 and no message"),
        ("no-such-program", "crashed with exit status 127"),
        ("echo 'Traceback (most recent call last):' >&2; exit 1", "stack trace"),
        (r"printf '\377'", "not UTF-8"),
    ],
)
def test_a_fault_has_its_cause(text, fault):
    assert fault in did(script(text)).fault


def test_a_rejection_is_an_output_and_a_log_is_not():
    rejection = did(script("echo so far; echo bad key >&2; exit 2"))
    assert rejection == Behaviour("so far\nbad key\n[exit status 2]", rejected=True)
    assert did(script(r"printf 'a\r\nb\r\n'; echo log >&2")) == Behaviour("a\nb")


@pytest.mark.parametrize("before", ["", "exec >&- 2>&-;"])
def test_a_hang_is_stopped_with_its_children(tmp_path, before):
    hang = script(f"{before} sleep 600 & echo $! > pid; wait")
    assert did(hang, folder=tmp_path, timeout=1).fault == "was stopped after running for 1 s"
    assert is_gone((tmp_path / "pid").read_text(encoding="utf-8").strip())


def test_a_child_that_keeps_the_pipe_open_is_not_waited_for():
    ended = did(script("sleep 600 & echo $!"))
    assert not ended.fault
    assert is_gone(ended.output)


def test_long_input_may_be_read_or_not():
    assert did(["echo", "done"], "x" * 10**6) == Behaviour("done")
    assert did(["wc", "-c"], "x" * 10**6).output.strip() == "1000001"


def test_no_secret_is_inherited(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANY_NAME_AT_ALL"):
        monkeypatch.setenv(name, "hunter2")
    shown = Command(("env",), ".", 60, 10**6).on("").output
    assert "PATH=" in shown
    assert "hunter2" not in shown


def test_a_missing_program_is_named():
    with pytest.raises(InputError, match="cannot run 'no-such-program'"):
        did(["no-such-program"])
