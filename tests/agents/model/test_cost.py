"""A run's cost is all that was billed, and a cap is never blind."""

import json
from dataclasses import replace
from itertools import count

import pytest
from support.common import alienbench, summary_of
from support.loopback import ChatServer, Raw, Reply
from support.loopback.providers import OpenRouterServer
from support.models import explorer
from support.providers import serving
from support.scripted_model import SMALL, SMALL_CALLS, WORLD, command, knows_half

pytestmark = pytest.mark.usefixtures("quick_runs")

A_DOLLAR_A_REPLY = ["--price", "0,100000"]


def tally(folder):
    return summary_of(folder)[0]["tally"]


def test_a_reply_that_is_tried_again_counts_toward_the_cost_and_the_cap(tmp_path):
    calls = count()

    def every_tenth_aborts(body):
        return knows_half(body) if next(calls) % 10 else Reply("So", finish="abort")

    with ChatServer(every_tenth_aborts) as server:
        options = command(server, tmp_path, *SMALL, *A_DOLLAR_A_REPLY, "--concurrency", 1)
        assert (alienbench(*options, "--max-cost", 12).returncode, server.calls) == (1, 12)
        assert alienbench(*options).returncode == 0

    assert tally(tmp_path)["cost"] == tally(tmp_path)["calls"] == server.calls > SMALL_CALLS


def test_earlier_calls_are_priced_from_their_tokens_once_a_price_is_given(tmp_path):
    with ChatServer(knows_half) as server:
        options = command(server, tmp_path, *SMALL[:-1])
        alienbench(*options, 1)
        assert tally(tmp_path)["cost"] is None
        capped = [*options, 2, *A_DOLLAR_A_REPLY, "--concurrency", 1, "--max-cost", SMALL_CALLS + 3]
        for _ in range(2):
            assert (alienbench(*capped).returncode, server.calls) == (1, SMALL_CALLS + 3)

    assert [row["tally"]["cost"] for row in summary_of(tmp_path)] == [SMALL_CALLS, 3]


def test_a_cap_is_refused_beside_calls_that_cannot_be_priced(tmp_path):
    with ChatServer(knows_half) as server:
        alienbench(*command(server, tmp_path, *SMALL))
        other = [each if each != "m" else "other" for each in command(server, tmp_path, *SMALL)]
        done = alienbench(*other, *A_DOLLAR_A_REPLY, "--max-cost", 1000)

    assert (done.returncode, server.calls) == (2, SMALL_CALLS)
    assert "run m with --price" in done.stderr
    assert len([*(tmp_path / "journals").iterdir()]) == 1  # the refusal came before any change


def test_a_cap_is_refused_beside_calls_with_no_count_of_tokens(tmp_path):
    uncounted = Raw({"choices": [{"message": {"content": "No."}, "finish_reason": "stop"}]})
    with ChatServer(lambda body: uncounted) as server:
        alienbench(*command(server, tmp_path, *SMALL))
        done = alienbench(*command(server, tmp_path, *SMALL, *A_DOLLAR_A_REPLY, "--max-cost", 9))

    assert done.returncode == 2 and "no count of tokens" in done.stderr


def test_openrouters_stated_cost_keeps_a_cap_for_a_model_with_no_listed_price(tmp_path):
    with serving(explorer, "openrouter", "openrouter:new/model") as (server, options):
        cap = ["--max-cost", 4.5 * OpenRouterServer.COST, "--concurrency", 1]
        done = alienbench("run", "--world", WORLD, "--model", options.name, *cap, "--out", tmp_path)

    assert (done.returncode, server.calls) == (1, 5) and "--max-cost" in done.stderr


@pytest.mark.parametrize(
    ("provider", "field"), [("responses", "prompt_cache_key"), ("openrouter", "session_id")]
)
def test_each_trajectory_has_its_own_cache_key_also_after_a_resume(provider, field, tmp_path):
    def wordless(body):
        return replace(explorer(body), reasoning=None)

    with serving(wordless, provider) as (server, options):
        run = ["run", "--world", WORLD, "--model", options.name, "--out", tmp_path, "--rounds", 1]
        run += ["--probes", 1, "--tasks", 1, "--answers", 1, *A_DOLLAR_A_REPLY, "--concurrency", 1]
        assert alienbench(*run, "--max-cost", 8).returncode == 1
        assert alienbench(*run).returncode == 0

    keys = [json.loads(request.raw)[field] for request in server.requests]
    assert sorted(map(keys.count, set(keys))) == [6, 6, 6]
