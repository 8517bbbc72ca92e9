"""Local processes change how long work takes, and nothing else."""

import json
import os
import signal
import threading

import psutil
import pytest
from support.common import alienbench, summary_of, world_named
from support.forked import Forked
from support.loopback import ChatServer, HttpError
from support.scripted_model import SMALL_CALLS, events_in, knows_half
from support.workers import (
    IN_FLIGHT,
    STUDY,
    TRAJECTORIES,
    files_in,
    is_gone,
    journalled,
    model_run,
    wait_until,
)

from alienbench import load_world, save_world
from alienbench.protocol.events import Reply

pytestmark = pytest.mark.usefixtures("quick_runs")

ALL_CALLS = TRAJECTORIES * SMALL_CALLS


def test_a_range_of_seeds_is_built_alike_by_one_process_and_by_two(tmp_path):
    for jobs in (1, 2):
        done = alienbench(
            "world", "new", "aliencode-tiny:8-11", "-j", jobs, "-o", tmp_path / str(jobs)
        )
        assert done.returncode == 0, done.stderr
    assert files_in(tmp_path / "1") == files_in(tmp_path / "2")
    listed = [line.split(maxsplit=1) for line in done.stdout.splitlines()]
    for seed, (fingerprint, path) in zip(range(8, 12), listed, strict=True):
        assert fingerprint == world_named(f"aliencode-tiny:{seed}").fingerprint
        assert load_world(path).fingerprint == fingerprint


def test_a_range_resumes_and_builds_only_what_is_missing(tmp_path):
    alienbench("world", "new", "alienlogic-tiny:1-3", "-j", 1, cwd=tmp_path)
    (tmp_path / "alienlogic-tiny-2.json").unlink()
    before = {path: path.stat().st_ino for path in tmp_path.iterdir()}
    done = alienbench("world", "new", "alienlogic-tiny:1..4", "-j", 1, cwd=tmp_path)
    assert "2 built, 2 kept" in done.stderr
    assert sorted(files_in(tmp_path)) == [f"alienlogic-tiny-{n}.json" for n in (1, 2, 3, 4)]
    assert all(path.stat().st_ino == inode for path, inode in before.items())


@pytest.mark.parametrize("change", [{"name": "aliencode-tiny:2"}, {"generator": 0}, None])
def test_a_resume_takes_no_other_file_for_a_world_of_the_range(change, tmp_path):
    path = tmp_path / "aliencode-tiny-1.json"
    if change:
        save_world(world_named("aliencode-tiny:1").model_copy(update=change), path)
    else:
        path.write_text(json.dumps({"my": "notes"}), encoding="utf-8")
    before = files_in(tmp_path)
    done = alienbench("world", "new", "aliencode-tiny:1-2", "-o", tmp_path)
    assert (done.returncode, files_in(tmp_path)) == (2, before)
    assert "holds something else" in done.stderr


def test_a_folder_of_worlds_stands_for_its_range(tmp_path):
    alienbench("world", "new", "aliencode-tiny:9-10", "-j", 1, "-o", "made", cwd=tmp_path)
    (tmp_path / "aliencode-tiny").mkdir()
    study = ["--agent", "trusting", "--rounds", 0, "--trajectories", 1, "-j", 1, "--out", "run"]
    assert alienbench("run", "--world", "made", *study, cwd=tmp_path).returncode == 0
    names = [f"aliencode-tiny:{seed}" for seed in (9, 10, 11)]
    assert [row["world"] for row in summary_of(tmp_path / "run")] == names[:2]
    done = alienbench("run", "--world", "aliencode-tiny", *study, cwd=tmp_path)
    assert (done.returncode, "other trajectories" in done.stderr) == (0, True)
    alienbench("export", "made", "aliencode-tiny:10-11", "-j", 1, "-o", "data", cwd=tmp_path)
    rows = (tmp_path / "data" / "unsplit.jsonl").read_bytes().splitlines()
    assert [json.loads(row)["world"] for row in rows] == names


def test_built_in_agents_leave_the_same_journals_in_every_arm(tmp_path):
    for jobs in (1, 2):
        done = alienbench("run", *STUDY, "--jobs", jobs, "--out", tmp_path / str(jobs))
        assert done.returncode == 0, done.stderr
    assert len(journalled(tmp_path / "1")) == 2 * 2 * 7
    assert journalled(tmp_path / "1") == journalled(tmp_path / "2")


def test_an_agent_of_ones_own_runs_in_as_many_processes_as_were_asked_for(tmp_path):
    (tmp_path / "telling.py").write_text(
        "import os, pathlib, time\n"
        "class Agent:\n"
        "    def probe(self, *seen):\n"
        "        pathlib.Path(f'{os.getpid()}.pid').touch()\n"
        "        for _ in range(1200):\n"
        "            if len(list(pathlib.Path().glob('*.pid'))) < 2:\n"
        "                time.sleep(0.05)\n"
        "    def answer(self, *seen):\n"
        "        return str(os.getpid())\n",
        encoding="utf-8",
    )
    study = ["--world", "aliencode-tiny:1", "--agent", "telling:Agent", "--rounds", 1]
    done = alienbench("run", *study, "--jobs", 2, "--out", "run", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    processes = {int(event.reply) for event in events_in(tmp_path / "run", Reply)}
    assert len(processes) == 2
    assert os.getpid() not in processes


def test_concurrency_and_max_cost_hold_for_all_processes_together(tmp_path):
    # Each reply costs one dollar.
    priced = ["--jobs", 2, "--price", "0,100000", "--max-cost"]
    with ChatServer(knows_half, latency=0.01) as server:
        done = alienbench(*model_run(server, tmp_path, *priced, 70))
        assert (done.returncode, "--max-cost" in done.stderr) == (1, True)
        assert 70 <= server.calls <= 70 + IN_FLIGHT
        assert server.most_in_flight <= IN_FLIGHT
        assert alienbench(*model_run(server, tmp_path, *priced[2:], 1000)).returncode == 0
    assert server.calls == ALL_CALLS


def test_a_bad_key_stops_every_process_and_is_not_repeated(tmp_path):
    key = "sk-not-a-real-key-123456"
    with ChatServer(lambda _: HttpError(401, f"Incorrect API key: {key}")) as server:
        options = ["--jobs", 2, "--api-key-env", "MY_KEY"]
        done = alienbench(*model_run(server, tmp_path, *options), env={"MY_KEY": key})
    assert (done.returncode, done.stderr.count("Incorrect API key")) == (2, 1)
    assert server.calls <= IN_FLIGHT
    assert key not in done.stderr


@pytest.mark.parametrize("ending", ["the run is killed", "a worker is killed", "Ctrl-C"])
def test_an_ending_leaves_no_process_and_loses_only_the_calls_in_flight(ending, tmp_path):
    reached, released = threading.Event(), threading.Event()

    def holding(body):
        if server.calls > 40:
            reached.set()
            released.wait(60)
        return knows_half(body)

    with ChatServer(holding) as server:
        run = Forked(*model_run(server, tmp_path, "--jobs", 2))
        assert reached.wait(120)
        children = psutil.Process(run.pid).children()
        workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        assert len(workers) == 2
        if ending == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
        else:
            (run if ending == "the run is killed" else workers[0]).kill()
        status, errors = run.wait()
        wait_until(lambda: all(map(is_gone, workers)))
        if ending != "the run is killed":
            assert (status, "Traceback" in errors) == (1, False)
            assert ("interrupted" if ending == "Ctrl-C" else "a worker process died") in errors
        released.set()
        assert alienbench(*model_run(server, tmp_path)).returncode == 0
    assert server.calls <= ALL_CALLS + IN_FLIGHT
    assert all(row["complete"] for row in summary_of(tmp_path))
