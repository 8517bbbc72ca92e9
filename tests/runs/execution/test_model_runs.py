"""Whole runs of the command line against a scripted model."""

import threading
from random import Random

import pytest
from support.common import alienbench, summary_of, world_named
from support.loopback import ChatServer, Drop, HttpError, Raw, is_exam, last_text
from support.loopback.chat import text_of
from support.scripted_model import SMALL, SMALL_CALLS, WORLD, command, events_in, knows_half, small

from alienbench.protocol.events import Answer, Fault
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import Settings

pytestmark = pytest.mark.usefixtures("quick_runs")

SUBSET = final_exam(world_named(WORLD), Settings(tasks=8))
SUBSET_SCORE = 12.5 * sum(world_named(WORLD).tasks.index(task) % 2 == 0 for task in SUBSET)


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr("alienbench.agents.chat.retries.FIRST_WAIT", 0.02)


def test_a_model_that_knows_half_the_tasks_scores_exactly_50_and_sees_one_at_a_time(tmp_path):
    name = "aliencode:1"
    with ChatServer(lambda body: knows_half(body, name)) as server:
        done = alienbench(*command(server, tmp_path, "--trajectories", 1, world=name))
    assert done.returncode == 0, done.stderr
    (row,) = summary_of(tmp_path)
    assert (row["world"], row["agent"], row["arm"]) == (name, "m", "autonomous")
    assert (row["complete"], row["milestones"]) == (True, [50.0] * 5)
    headings = [task.prompt.rpartition("\n\n")[0] for task in world_named(name).tasks]
    seen = []
    for body in (request.body for request in server.requests):
        text = "\n".join(map(text_of, body["messages"]))
        seen.append((body.get("tool_choice") == "none", sum(h in text for h in headings)))
    exploring, answers, reports = (False, 0), (True, 1), (True, 0)
    assert [seen.count(kind) for kind in (exploring, answers, reports)] == [4 * 13, 5 * 70 * 3, 5]
    assert len(seen) == 1107


def test_the_same_command_again_makes_no_call_and_more_trajectories_extend_the_run(tmp_path):
    with ChatServer(knows_half) as server:
        for count, calls in [(1, 1), (1, 1), (2, 2), (1, 2)]:
            assert (
                alienbench(*command(server, tmp_path, *small(trajectories=count))).returncode == 0
            )
            assert (server.calls, len(summary_of(tmp_path))) == (calls * SMALL_CALLS, calls)


@pytest.mark.usefixtures("short_waits")
def test_random_faults_do_not_change_the_scores(tmp_path):
    rng = Random(1)
    faults = [
        *(HttpError(status) for status in (408, 500, 502, 503)),
        HttpError(429, headers={"retry-after": "0.1"}),
        Drop(),
        Raw(b"<html>Bad gateway</html>"),
        Raw({"error": {"message": "the upstream provider failed", "code": 502}}),
    ]

    def flaky(body):
        return rng.choice(faults) if rng.random() < 0.15 else knows_half(body)

    with ChatServer(flaky) as server:
        done = alienbench(*command(server, tmp_path, *small(trajectories=3)))
    assert done.returncode == 0, done.stderr
    assert [row["milestones"] for row in summary_of(tmp_path)] == [[SUBSET_SCORE] * 3] * 3
    assert len(events_in(tmp_path, Fault)) == server.calls - 3 * SMALL_CALLS > 10
    assert "retrying" in done.stderr


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.usefixtures("short_waits")
def test_a_providers_fault_is_missing_not_wrong_and_a_resume_fills_the_hole(status, tmp_path):
    def failing(body):
        at_last = "Round 2" in str(body) and SUBSET[0].prompt in last_text(body)
        return HttpError(status) if at_last else knows_half(body)

    with ChatServer(failing) as server:
        done = alienbench(*command(server, tmp_path, *SMALL, "--retries", 2))
    (row,) = summary_of(tmp_path)
    assert (done.returncode, row["complete"]) == (1, False)
    assert row["milestones"] == [SUBSET_SCORE, SUBSET_SCORE, None]
    assert "incomplete" in done.stderr
    with ChatServer(knows_half) as server:
        assert alienbench(*command(server, tmp_path, *SMALL, "--same-model")).returncode == 0
    assert (server.calls, summary_of(tmp_path)[0]["milestones"]) == (2, [SUBSET_SCORE] * 3)


def test_a_bad_key_stops_the_run_within_one_wave_and_is_not_repeated(tmp_path):
    key = "sk-not-a-real-key-123456"
    with ChatServer(lambda _: HttpError(401, f"Incorrect API key: {key}"), latency=0.1) as server:
        done = alienbench(
            *command(server, tmp_path, "--concurrency", 4, "--api-key-env", "MY_KEY"),
            env={"MY_KEY": key},
        )
    assert done.returncode == 2
    assert server.calls <= 4
    assert done.stderr.count("Incorrect API key") == 1
    files = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert key.encode() not in b"".join(files) + (done.stdout + done.stderr).encode()


@pytest.mark.parametrize("fault", [HttpError(400, "unknown field"), HttpError(503)])
def test_a_server_that_fails_every_call_is_given_up_early(fault, tmp_path):
    with ChatServer(lambda _: fault) as server:
        done = alienbench(*command(server, tmp_path, "--retries", 2))
    assert done.returncode == 1
    assert "every call is failing" in done.stderr
    assert server.calls < 100
    assert not events_in(tmp_path, Answer)


def test_max_cost_stops_resumably_and_counts_what_was_spent_before(tmp_path):
    # Each reply has 10 output tokens, and so costs one dollar.
    options = [*SMALL, "--price", "0,100000", "--concurrency", 1, "--max-cost"]
    with ChatServer(knows_half) as server:
        for most, status, calls in [
            (9.5, 1, 10),
            (9.5, 1, 10),
            (19.5, 1, 20),
            (999, 0, SMALL_CALLS),
        ]:
            done = alienbench(*command(server, tmp_path, *options, most))
            assert (done.returncode, server.calls) == (status, calls)
            assert f"${calls}.00 spent" in done.stderr


def test_quick_takes_under_100_calls_even_for_a_model_that_only_calls_tools(tmp_path):
    def only_calls(body):
        return knows_half({"messages": [{"role": "user", "content": "go"}]})

    with ChatServer(only_calls) as server:
        assert (
            alienbench(*command(server, tmp_path, "--quick", world="aliencode:demo")).returncode
            == 0
        )
    assert 70 < server.calls < 100


def test_one_call_warms_the_cache_and_exploring_goes_first(tmp_path):
    lock, order = threading.Lock(), []

    def noting(body):
        with lock:
            order.append((is_exam(body), len(body["messages"])))
            if is_exam(body) and order.count(order[-1]) == 1:
                alone.append(server.in_flight)
        return knows_half(body)

    alone = []
    with ChatServer(noting, latency=0.02) as server:
        alienbench(
            *command(server, tmp_path / "wide", *SMALL, "--milestones", 2, "--concurrency", 8)
        )
    assert alone == [1]
    assert 1 < server.most_in_flight <= 8
    order.clear()
    with ChatServer(noting) as server:
        alienbench(*command(server, tmp_path / "narrow", *SMALL, "--concurrency", 1))
    last_exploring = max(place for place, (exam, _) in enumerate(order) if not exam)
    # Only the first copy of a milestone may come before it, and so exams overlap later rounds.
    assert 6 <= last_exploring < 6 + 2


def test_concurrency_falls_under_throttling(tmp_path):
    def narrow(body):
        return HttpError(429) if server.in_flight > 3 else knows_half(body)

    with ChatServer(narrow, latency=0.05) as server:
        options = small(tasks=10, answers=14, milestones=2, concurrency=32)
        assert alienbench(*command(server, tmp_path, *options)).returncode == 0
    # At a steady 32 in flight, nine calls in ten would be refused.
    assert 0 < len(events_in(tmp_path, Fault)) < 2 * len(events_in(tmp_path, Answer))


def test_a_run_rides_out_an_outage(tmp_path):
    def down_for_a_while(body):
        return HttpError(503) if 10 < server.calls <= 60 else knows_half(body)

    with ChatServer(down_for_a_while) as server:
        assert alienbench(*command(server, tmp_path, *small(trajectories=2))).returncode == 0
    assert server.calls == 2 * SMALL_CALLS + 50
    assert len({fault.question for fault in events_in(tmp_path, Fault)}) < 30
