"""The servers of cases/servers.jsonl, and Inspect's own settings."""

import logging

import pytest
from inspect_ai.model import GenerateConfig, get_model
from support import server_cases as servers
from support.inspect_evals import (  # noqa: F401
    AnthropicWithStrings,
    ResponsesWithStrings,
    evaluate,
    metrics,
    only_here,
)
from support.loopback import ChatServer, HttpError, Raw, Reply
from support.loopback.clouds import BedrockServer
from support.models import explorer
from support.server_cases import HARMLESS, WORLD

pytestmark = pytest.mark.usefixtures("quick_runs")

SMALL = {"worlds": WORLD, "rounds": 2, "probes": 2, "answers": 1, "tasks": 1}
ONE_COPY = {"worlds": WORLD, "arm": "direct", "tasks": 1, "answers": 1}


@pytest.mark.parametrize("case", HARMLESS)
def test_a_model_that_knows_every_answer_scores_100(case):
    with ChatServer(HARMLESS[case]()) as server:
        log = evaluate(server, SMALL)

    assert log.status == "success", log.samples[0].error
    assert (metrics(log)["mean"], metrics(log, "outcomes")["no_probe_ran"]) == (100, 0)


@pytest.mark.parametrize("status", [400, 500])
def test_a_call_that_the_server_cannot_parse_spends_a_probe(status):
    with ChatServer(servers.failing_to_parse(status, times=99)) as server:
        log = evaluate(server, SMALL | {"rounds": 1, "probes": 1}, max_retries=None)

    assert (metrics(log)["mean"], metrics(log, "outcomes")["no_probe_ran"]) == (100, 1)


def test_an_answer_filed_as_reasoning_is_counted_apart(monkeypatch):
    warnings = []
    logger = logging.getLogger("alienbench.adapters.inspect.caller")
    monkeypatch.setattr(logger, "warning", lambda text, *parts: warnings.append(text % parts))
    with ChatServer(servers.filing_answers_as_reasoning) as server:
        log = evaluate(server, SMALL)

    assert metrics(log, "outcomes")["only_reasoning"] == 3
    assert len(warnings) == 1 and "reasoning parser" in warnings[0]


def blocked(status):
    error = {"message": "this project is blocked", "type": "invalid_request_error"}
    return lambda body: Raw({"error": error}, status)


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (servers.dropping_old_messages(), "cuts a conversation"),
        (lambda body: servers.as_in_the_file("request_above_the_minute"), "--max-tokens"),
        (lambda body: servers.as_in_the_file("request_above_the_minute", 429), "--max-tokens"),
        (lambda body: HttpError(429, "No more.", code="insufficient_quota"), "quota"),
        (blocked(403), "project is blocked"),
        (blocked(400), "project is blocked"),
    ],
)
def test_a_fault_of_the_account_or_the_server_is_no_score(respond, cause):
    with ChatServer(respond) as server:
        log = evaluate(server, SMALL, max_retries=None)

    assert (log.status, metrics(log)["missing"]) == ("error", 1)
    assert cause in log.samples[0].error.message


def test_thinking_that_is_bound_to_its_tools_does_not_stop_the_drop_mode():
    with AnthropicWithStrings(servers.binding_thinking_to_tools) as server:
        log = evaluate(server, SMALL | {"tools": "drop"}, model="anthropic/claude-sonnet-4-6")

    assert metrics(log)["mean"] == 100, log.samples[0].error


def test_a_model_objects_own_cap_and_an_evals_cache_are_honoured():
    with ChatServer(servers.knows_all) as server:
        evaluate(server, ONE_COPY)
        own = GenerateConfig(max_tokens=777)
        model = get_model("openai-api/mock/m", base_url=server.url, config=own, memoize=False)
        for _ in range(2):
            evaluate(server, ONE_COPY | {"answers": 2}, model=model, cache=True)
        evaluate(server, ONE_COPY, model=model, max_tokens=999)

    assert [request.body["max_tokens"] for request in server.requests] == [65_536, 777, 777, 999]


@pytest.mark.parametrize("tools", ["native", "drop"])
def test_an_exam_on_bedrock_keeps_its_tool_config(tools, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "none")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    with BedrockServer(explorer) as server:  # it refuses earlier calls that come without one
        settings = SMALL | {"rounds": 1, "tools": tools}
        log = evaluate(server, settings, model="bedrock/us.anthropic.claude-sonnet-4-6")

    assert log.status == "success", log.samples[0].error
    assert all("toolConfig" in request.body for request in server.requests)


def test_each_epoch_has_its_own_prompt_cache_key():
    with ResponsesWithStrings(lambda body: Reply("No.")) as server:
        evaluate(server, ONE_COPY | {"answers": 2}, model="openai/gpt-5", epochs=2)

    keys = [r.body["prompt_cache_key"] for r in server.requests if "exam" in str(r.body)]
    assert sorted(map(keys.count, set(keys))) == [2, 2]
