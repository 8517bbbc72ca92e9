"""Behind the servers that people use, `run` and `check` measure the model."""

import re
from dataclasses import replace

import pytest
from support import server_cases as servers
from support.common import alienbench, summary_of
from support.loopback import ChatServer, HttpError, Reply, is_exam
from support.loopback.providers import AnthropicServer
from support.scripted_model import command, events_in
from support.server_cases import CASES, HARMLESS, WORLD

from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer, Draft, Fault
from alienbench.protocol.messages import ToolResult, Turn
from alienbench.protocol.prompts import OVER_BUDGET

pytestmark = pytest.mark.usefixtures("quick_runs")

SMALL = ["--rounds", 2, "--probes", 2, "--tasks", 2, "--answers", 1, "--trajectories", 1]


def run(server, folder, *options):
    return alienbench(*command(server, folder, *SMALL, "--no-rule-reports", *options, world=WORLD))


def check(server):
    return alienbench("check", "--model", "m", "--base-url", server.url)


def scores(folder):
    return summary_of(folder)[0]["milestones"]


def probes_ran(folder):
    return [result.ran for result in events_in(folder, ToolResult) if result.text != OVER_BUDGET]


@pytest.mark.parametrize("case", HARMLESS)
def test_a_model_that_knows_every_answer_scores_100(case, tmp_path):
    with ChatServer(HARMLESS[case]()) as server:
        done, checked = run(server, tmp_path), check(server)

    assert (done.returncode, scores(tmp_path)) == (0, [100] * 3), done.stderr
    assert probes_ran(tmp_path) == [True] * 4
    assert len(events_in(tmp_path, Draft)) == (6 if case.startswith("exam_call") else 0)
    assert not events_in(tmp_path, Fault) and "--tools" not in done.stderr + checked.stdout
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("wording", servers.OVERFLOWS)
def test_the_cap_shrinks_to_fit_and_is_recorded(wording, tmp_path):
    needs = 8000 if wording == "no numbers" else 15_000
    with ChatServer(servers.with_a_window(wording=wording, needs=needs)) as server:
        run(server, tmp_path)

    assert scores(tmp_path) == [100] * 3
    for usage in (answer.usage for answer in events_in(tmp_path, Answer)):
        assert needs <= usage.max_tokens <= 20_480 - usage.input_tokens
    if wording != "no numbers":  # the window is learned once
        assert server.calls < 2 * (6 + 6)


def test_the_users_own_cap_shrinks_too(tmp_path):
    with ChatServer(servers.with_a_window()) as server:
        run(server, tmp_path, "--max-tokens", 20_000)

    assert scores(tmp_path) == [100] * 3


@pytest.mark.parametrize("wording", ["vLLM, a lower bound", "the file's", "no numbers"])
@pytest.mark.parametrize(("window", "needs"), [(512, 1), (8192, 8000)])
def test_what_no_cap_can_fit_is_an_overflow(wording, window, needs, tmp_path):
    with ChatServer(servers.with_a_window(window, wording, needs)) as server:
        assert run(server, tmp_path, "--arm", "direct").returncode == 0

    outcome = Outcome.CUT_OFF if wording == "no numbers" and needs > 1 else Outcome.CONTEXT_OVERFLOW
    assert [answer.outcome for answer in events_in(tmp_path, Answer)] == [outcome] * 2


@pytest.mark.parametrize(
    ("message", "limit"),
    [
        ("max_tokens is too large: {}. This model supports at most 16384 completion tokens", 16384),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192),
        ("maxOutputTokens value of {} but the range is from 1 to 8193 (exclusive)", 8192),
        ("The maximum tokens you requested exceeds the model limit of 10,000", 10_000),
        ("max_tokens is too large", 32_768),
    ],
)
def test_the_default_cap_is_what_the_model_allows(message, limit, tmp_path):
    def limited(body):
        is_over = body["max_tokens"] > limit
        return (
            HttpError(400, message.format(body["max_tokens"]))
            if is_over
            else servers.knows_all(body)
        )

    with ChatServer(limited) as server:
        run(server, tmp_path / "default", "--concurrency", 1)
        assert server.calls <= 12 + 2
        given = run(server, tmp_path / "given", "--max-tokens", 60_000)

    assert {a.usage.max_tokens for a in events_in(tmp_path / "default", Answer)} == {limit}
    assert given.returncode == 1 and "refused a setting" in given.stderr


@pytest.mark.parametrize(
    ("window", "words"), [(4096, 1000), (5000, 1000), (2048, 480), (2048, 440)]
)
def test_nothing_is_scored_on_a_conversation_that_the_server_cut(window, words, tmp_path):
    with ChatServer(servers.dropping_old_messages(window, words)) as server:
        done, checked = run(server, tmp_path), check(server)

    assert done.returncode == 1 and "OLLAMA_CONTEXT_LENGTH" in done.stderr
    assert all(answer.outcome is Outcome.CORRECT for answer in events_in(tmp_path, Answer))
    assert all(turn.text != "CUT" for turn in events_in(tmp_path, Turn))
    assert scores(tmp_path)[-1] is None
    assert checked.returncode == 1 and "Not ready" in checked.stdout
    assert "cuts a conversation" in checked.stdout


def test_a_template_that_drops_old_reasoning_is_no_cut(tmp_path):
    def forgetful(body):
        last_user = max(
            n for n, message in enumerate(body["messages"]) if message["role"] == "user"
        )
        kept = [
            m if n > last_user else m | {"reasoning_content": ""}
            for n, m in enumerate(body["messages"])
        ]
        reply = servers.knows_all(body)
        return replace(reply, reasoning="Hm. " * 1000, input_tokens=servers.tokens_in(kept))

    with ChatServer(forgetful) as server:
        run(server, tmp_path)

    assert scores(tmp_path) == [100] * 3
    (test,) = events_in(tmp_path, Fault)
    assert "a test" in test.cause and test.usage.input_tokens > 8000


@pytest.mark.parametrize("count", [10, 2100, 5000])
def test_a_server_that_gives_one_count_for_every_prompt_is_no_cut(count, tmp_path):
    with ChatServer(lambda body: replace(servers.knows_all(body), input_tokens=count)) as server:
        assert run(server, tmp_path).returncode == check(server).returncode == 0


def test_an_answer_filed_as_reasoning_is_counted_apart(tmp_path):
    with ChatServer(servers.filing_answers_as_reasoning) as server:
        done, checked = run(server, tmp_path), check(server)

    assert {answer.outcome for answer in events_in(tmp_path, Answer)} == {Outcome.ONLY_REASONING}
    assert "reasoning parser" in done.stderr
    assert checked.returncode == 1 and "reasoning parser" in checked.stdout


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize(("times", "ran"), [(1, [False, True, True, True]), (99, [False] * 4)])
def test_a_call_that_the_server_cannot_parse_spends_a_probe(status, times, ran, tmp_path):
    with ChatServer(servers.failing_to_parse(status, times)) as server:
        done = run(server, tmp_path)
    with ChatServer(servers.failing_to_parse(status, times)) as server:
        assert check(server).returncode == (times > 1)

    assert (done.returncode, scores(tmp_path), probes_ran(tmp_path)) == (0, [100] * 3, ran)


def test_reasoning_that_came_in_chunks_goes_back_in_chunks_after_a_resume(tmp_path):
    with servers.ThinksInChunks() as server:
        run(server, tmp_path, "--price", "0,100000", "--max-cost", 3, "--concurrency", 1)
        server.requests.clear()
        assert run(server, tmp_path).returncode == check(server).returncode == 0

    assert scores(tmp_path) == [100] * 3
    sent = [m for request in server.requests for m in servers.assistant_messages(request.body)]
    probing = [message for message in sent if "tool_calls" in message]
    assert probing and all(message["content"] == [server.THOUGHT] for message in probing)


def test_a_reasoning_field_that_the_server_will_not_take_back_is_left_out(tmp_path):
    def strict(body):
        if any("reasoning_content" in message for message in body["messages"]):
            return servers.as_in_the_file("reasoning_field_unknown")
        return replace(servers.knows_all(body), reasoning="Hm.")

    with ChatServer(strict) as server:
        assert run(server, tmp_path).returncode == 0


@pytest.mark.parametrize("status", [413, 429])
def test_a_request_above_the_minutes_limit_stops_at_once_with_a_cap_that_fits(status, tmp_path):
    def limited(body):
        size = servers.tokens_in(body["messages"]) + body["max_tokens"]
        said = CASES["request_above_the_minute"]["body"]["error"]["message"]
        error = HttpError(status, said.replace("21000", str(size)), code="rate_limit_exceeded")
        return error if size > 8000 else servers.knows_all(body)

    with ChatServer(limited) as server:
        done = run(server, tmp_path / "first", "--concurrency", 1, "--arm", "direct")
        assert (done.returncode, server.calls) == (1, 1) and "waiting cannot help" in done.stderr
        cap = re.search(r"--max-tokens (\d+)", done.stderr)[1]
        assert run(server, tmp_path / "next", "--max-tokens", cap).returncode == 0
        assert "--max-tokens" in check(server).stdout


def test_where_no_cap_would_fit_in_the_minute_none_is_advised(tmp_path):
    error = HttpError(413, "Request too large on tokens per minute: Limit 1000, Requested 70000")
    with ChatServer(lambda body: error) as server:
        assert "no --max-tokens would fit" in run(server, tmp_path).stderr


def test_thinking_that_is_bound_to_its_tools_does_not_stop_the_drop_mode(tmp_path):
    with AnthropicServer(servers.binding_thinking_to_tools) as server:
        env = {"ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_API_KEY": "none"}
        for name in ("claude-sonnet-4-6", "claude-opus-5-5"):
            model = ["--model", f"anthropic:{name}", "--tools", "drop"]
            alienbench("run", "--world", WORLD, *model, *SMALL, "--out", tmp_path / name, env=env)
            assert scores(tmp_path / name) == [100] * 3
        assert alienbench("check", *model, env=env).returncode == 0


def test_no_advice_names_the_mode_in_use(tmp_path):
    def fussy(body):
        return HttpError(400, "Bad tool_choice") if is_exam(body) else Reply("Noted.")

    with ChatServer(fussy) as server:
        assert "--tools drop" not in run(server, tmp_path, "--tools", "drop").stderr
