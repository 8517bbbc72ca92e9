"""Whatever ends a run, nothing is lost but the calls in flight."""

import signal
import threading
from collections import Counter

import pytest
from support.common import alienbench, summary_of
from support.forked import Forked
from support.loopback import ChatServer
from support.scripted_model import SMALL, SMALL_CALLS, command, events_in, knows_half

from alienbench.protocol.events import Reply

pytestmark = pytest.mark.usefixtures("quick_runs")

IN_FLIGHT = 3
OPTIONS = [*SMALL, "--concurrency", IN_FLIGHT]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    out = tmp_path_factory.mktemp("clean")
    with ChatServer(knows_half) as server:
        assert alienbench(*command(server, out, *OPTIONS)).returncode == 0
    return summary_of(out)


def resuming(server, out):
    """Return the command. Each server of a test has a port of its own."""
    return command(server, out, *OPTIONS, *["--same-model"] * (out / "run.json").exists())


def started(server, out, **options):
    return Forked(*resuming(server, out), **options)


def signalled_after(calls, signal_number, out):
    """Gives the calls that the server took, the exit status and standard error."""
    reached, released = threading.Event(), threading.Event()

    def holding(body):
        if server.calls > calls:
            reached.set()
            released.wait(60)
        return knows_half(body)

    with ChatServer(holding) as server:
        process = started(server, out)
        assert reached.wait(120)
        process.send_signal(signal_number)
        status, errors = process.wait()
        released.set()
    return server.calls, status, errors


def assert_resumes(out, clean, calls_so_far, most_lost):
    with ChatServer(knows_half) as server:
        done = alienbench(*resuming(server, out))
    assert done.returncode == 0, done.stderr
    assert [row["milestones"] for row in summary_of(out)] == [row["milestones"] for row in clean]
    assert set(Counter(reply.question for reply in events_in(out, Reply)).values()) == {1}
    assert SMALL_CALLS <= calls_so_far + server.calls <= SMALL_CALLS + most_lost


@pytest.mark.parametrize(("first", "second"), [(0, 3), (7, 0), (30, 20)])
def test_a_kill_and_a_second_one_during_the_resume(first, second, clean, tmp_path):
    calls = sum(signalled_after(n, signal.SIGKILL, tmp_path)[0] for n in (first, second))
    assert_resumes(tmp_path, clean, calls, 2 * IN_FLIGHT)


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_is_reported_as_incomplete(signal_number, clean, tmp_path):
    calls, status, errors = signalled_after(20, signal_number, tmp_path)
    assert (status, summary_of(tmp_path)[0]["complete"]) == (1, False)
    assert "interrupted" in errors
    assert "Traceback" not in errors
    assert_resumes(tmp_path, clean, calls, IN_FLIGHT)


@pytest.mark.parametrize(("bytes_torn", "lost"), [(1, 0), (40, 1)])
def test_a_torn_last_line(bytes_torn, lost, clean, tmp_path):
    calls = signalled_after(30, signal.SIGKILL, tmp_path)[0]
    (journal,) = tmp_path.glob("journals/*")
    journal.write_bytes(journal.read_bytes()[:-bytes_torn])
    assert_resumes(tmp_path, clean, calls, IN_FLIGHT + lost)


def test_a_full_disk(clean, tmp_path):
    calls = signalled_after(5, signal.SIGKILL, tmp_path)[0]
    (journal,) = tmp_path.glob("journals/*")
    room = journal.stat().st_size + 9000
    with ChatServer(knows_half) as server:
        status, errors = started(server, tmp_path, largest_file=room).wait()
    assert status == 1
    assert "cannot write" in errors
    assert journal.name in errors
    assert "Traceback" not in errors
    assert_resumes(tmp_path, clean, calls + server.calls, 2 * IN_FLIGHT + 1)


def test_a_second_process_on_one_folder_is_refused(tmp_path):
    second = []

    def starting_another(body):
        if lock.acquire(blocking=False):
            second.append(started(server, tmp_path).wait())
        return knows_half(body)

    lock = threading.Lock()
    with ChatServer(starting_another) as server:
        assert alienbench(*command(server, tmp_path, *OPTIONS)).returncode == 0
    [(status, errors)] = second
    assert (status, server.calls) == (2, SMALL_CALLS)
    assert "another process is using" in errors


def test_a_resume_with_changed_settings_names_the_difference_and_changes_nothing(tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.json*")}

    with ChatServer(knows_half) as server:
        alienbench(*command(server, tmp_path, *OPTIONS))
        before = contents()
        for option, told in [
            (["--no-rule-reports"], "rule_reports was True, and is now False"),
            (["--temperature", 0.5], "temperature was not set, and is now 0.5"),
        ]:
            done = alienbench(*command(server, tmp_path, *OPTIONS, *option))
            assert (done.returncode, done.stderr.count("\n")) == (2, 1)
            assert told in done.stderr
    assert (server.calls, contents()) == (SMALL_CALLS, before)


def test_a_damaged_line_in_the_middle_is_named_before_any_call(tmp_path):
    signalled_after(20, signal.SIGKILL, tmp_path)
    (journal,) = tmp_path.glob("journals/*")
    lines = journal.read_bytes().split(b"\n")
    journal.write_bytes(b"\n".join([*lines[:4], b"\xff{", *lines[5:]]))
    with ChatServer(knows_half) as server:
        done = alienbench(*resuming(server, tmp_path))
    assert (done.returncode, server.calls) == (2, 0)
    assert "damaged journal file: line 5" in done.stderr
