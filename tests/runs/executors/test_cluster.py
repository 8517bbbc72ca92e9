"""A real Dask scheduler and its workers, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, chdir
from pathlib import Path
from unittest.mock import patch

import pytest
from distributed import Client
from support.common import alienbench, summary_of
from support.forked import Forked
from support.loopback import ChatServer
from support.own_agents import EXPLORED, NAMES, remembered, run_tiny, write_diarist
from support.scripted_model import SMALL_CALLS, knows_half
from support.workers import (
    IN_FLIGHT,
    STUDY,
    TRAJECTORIES,
    files_in,
    journalled,
    model_run,
    started,
    wait_until,
)

import alienbench as package
from alienbench.runs.executors import WorkerError, open_executor

pytestmark = pytest.mark.usefixtures("quick_runs")

# The command line, but it tries a scheduler's address for 3 s, and not for 10.
IMPATIENT = [
    sys.executable,
    "-c",
    "from alienbench.cli import main; from alienbench.runs.executors import cluster\n"
    "cluster._SECONDS_TO_CONNECT = 3; main()",
]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WORKERS_KEY = "sk-only-the-workers-have-this"


class Cluster:
    """Its processes work in a folder of their own, where no run's relative path leads."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, []
        self.scheduler = self.start("scheduler", "--port", 0, "--scheduler-file", "at.json")
        found = folder / "at.json"
        wait_until(lambda: found.exists() and found.read_bytes().rstrip().endswith(b"}"))
        self.address = json.loads(found.read_bytes())["address"]

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
            cwd=self.folder,
            env=os.environ | {"OPENAI_API_KEY": WORKERS_KEY} | environment,
            stderr=self.stack.enter_context((self.folder / f"{arguments[0]}.log").open("ab")),
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def with_workers(self, count, **environment):
        options = ["--no-nanny", "--nthreads", 1, "--local-directory", self.folder]
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            self.workers.append(self.start("worker", self.address, *options, **environment))
        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count)
        return self

    def kill_a_worker(self):
        self.workers[0].kill()
        self.workers[0].wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(scheduler):
    return scheduler.with_workers(2)


def test_worlds_are_those_of_a_local_build_though_a_worker_is_killed(cluster, tmp_path):
    new = ["world", "new", "aliencode-tiny:1-20", "--out"]
    building = started(*new, "there", "--scheduler", cluster.address, cwd=tmp_path)
    assert building.stdout.readline()
    cluster.kill_a_worker()
    assert len(files_in(tmp_path / "there")) < 20
    errors = building.communicate(timeout=120)[1]
    assert building.returncode == 0, errors
    alienbench(*new, tmp_path / "here", "--jobs", 1)
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")


def test_journals_are_those_of_a_local_run_though_a_worker_is_killed(cluster, tmp_path):
    def begun():
        journals = (tmp_path / "there" / "journals").glob("[!.]*")
        return sum(path.read_bytes().count(b"\n") > 1 for path in journals)

    with chdir(tmp_path):
        run = Forked("run", *STUDY, "--out", "there", "--scheduler", cluster.address)
    wait_until(begun)
    cluster.kill_a_worker()
    assert begun() < 2 * 2 * 7
    status, errors = run.wait()
    assert status == 0, errors
    alienbench("run", *STUDY, "--out", tmp_path / "here", "--jobs", 1)
    assert files_in(tmp_path / "there" / "worlds") == files_in(tmp_path / "here" / "worlds")
    assert journalled(tmp_path / "there") == journalled(tmp_path / "here")


def test_a_killed_worker_loses_no_more_than_its_calls_in_flight(cluster, tmp_path):
    once = threading.Lock()

    def killing(body):
        if server.calls > 40 and once.acquire(blocking=False):
            cluster.kill_a_worker()
        return knows_half(body)

    options = ["--scheduler", cluster.address, "--api-key-env", "OPENAI_API_KEY"]
    with ChatServer(killing) as server:
        mine = {"OPENAI_API_KEY": "sk-never-sent-to-a-worker"}
        done = alienbench(*model_run(server, "there", *options), cwd=tmp_path, env=mine)
    assert (done.returncode, once.locked()) == (0, True), done.stderr
    assert server.calls <= TRAJECTORIES * SMALL_CALLS + IN_FLIGHT // 2
    keys = {request.headers["authorization"] for request in server.requests}
    assert keys == {f"Bearer {WORKERS_KEY}"}
    with ChatServer(knows_half) as server:
        alienbench(*model_run(server, tmp_path / "here"))
    there, here = (summary_of(tmp_path / place) for place in ("there", "here"))
    assert [row["milestones"] for row in there] == [row["milestones"] for row in here]
    assert 0 < here[0]["milestones"][-1] < 100


@pytest.mark.parametrize("sort", NAMES)
@pytest.mark.usefixtures("own_imports")
def test_an_agents_notes_outlast_its_worker(sort, cluster, tmp_path):
    hook = f"""
        spend(cost=1)
        assert os.environ["OPENAI_API_KEY"] == {WORKERS_KEY!r}
        if diary[-1] == "probe 3" and not os.path.exists(mark := {str(tmp_path / "died")!r}):
            open(mark, "x").close()
            os.kill(os.get{"pid" if sort == "class" else "ppid"}(), 9)
            time.sleep(999)
        """
    name = write_diarist(sort, cluster.folder, hook)
    options = ["--scheduler", cluster.address, "--arm", "autonomous", "--arm", "open-book-after"]
    options += ["--agent-setting", "word=far", "--max-cost", 100]
    done = run_tiny(name, cluster.folder, *options, out=tmp_path / "run")
    assert (done.returncode, (tmp_path / "died").exists()) == (0, True), done.stderr
    found = remembered(tmp_path / "run")
    assert (
        found["autonomous", 2] == found["open-book-after", 2] == [["far", [*EXPLORED, "answer 4"]]]
    )
    assert [row["tally"]["cost"] for row in summary_of(tmp_path / "run")] == [12, 2]


def test_a_worker_that_dials_after_the_run_has_ended_is_not_kept_waiting(cluster):
    def call(connect):
        from alienbench.runs.executors import cluster

        # Longer than the test will wait, so that only word of the ending can free it.
        with patch.object(cluster, "_SECONDS_FOR_A_REPLY", 600), connect() as exchange:
            return exchange(b"hello")

    with Client(cluster.address, set_as_default=False) as client:
        with (
            open_executor(None, cluster.address) as executor,
            executor.channel(bytes.upper) as connect,
        ):
            assert client.submit(call, connect, pure=False).result(120) == b"HELLO"
        with pytest.raises(WorkerError):
            client.submit(call, connect, pure=False).result(120)


def test_an_idle_run_and_a_slow_reply_log_no_error(cluster):
    def call(connect):
        with connect() as exchange:
            return exchange(b"hello")

    def slowly(request):
        time.sleep(0.7)
        return request

    with (
        Client(cluster.address, set_as_default=False) as client,
        open_executor(None, cluster.address) as executor,
        executor.channel(slowly) as connect,
    ):
        time.sleep(0.7)
        assert client.submit(call, connect, pure=False).result(120) == b"hello"
    assert "queue_get" not in (cluster.folder / "scheduler.log").read_text(encoding="utf-8")


def test_a_worker_with_other_code_is_refused_and_a_lost_scheduler_is_named(tmp_path):
    copy = shutil.copytree(Path(package.__file__).parent, tmp_path / "other" / "alienbench")
    with (copy / "worlds" / "aliencode" / "levels" / "manual.md").open(
        "a", encoding="utf-8"
    ) as manual:
        manual.write("One more line.\n")
    with ExitStack() as stack:
        cluster = Cluster(tmp_path, stack).with_workers(1, PYTHONPATH=str(copy.parent))
        new = ["world", "new", "aliencode-tiny:1-2", "--scheduler", cluster.address]
        done = alienbench(*new, "--out", tmp_path / "worlds")
        assert (done.returncode, files_in(tmp_path / "worlds")) == (1, {})
        assert "another version of alienbench" in done.stderr
        assert "restart the workers" in done.stderr

        cluster.kill_a_worker()
        cluster.with_workers(0)
        waiting = started(*new, program=IMPATIENT, cwd=tmp_path)
        assert "no workers yet" in waiting.stderr.readline()
        cluster.scheduler.kill()
        (line,) = waiting.communicate(timeout=120)[1].splitlines()
    assert waiting.returncode == 1
    assert f"scheduler at {cluster.address} was lost" in line


def test_an_unreachable_scheduler_gets_one_clear_line_and_nothing_is_written(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        done = started("run", "--scheduler", address, program=IMPATIENT, cwd=tmp_path)
        (line,) = done.communicate(timeout=120)[1].splitlines()
    assert line.startswith(f"error: cannot reach a Dask scheduler at {address}")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scheduler", ""], "takes an address"),
        (["--scheduler", "scheduler.json"], "takes an address"),
        (["--scheduler", "127.0.0.1:0", "--jobs", 2], "not both"),
    ],
)
def test_a_wrong_choice_of_executor_is_refused(options, cause, tmp_path):
    done = alienbench("world", "new", "aliencode-tiny:1", *options, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True)
