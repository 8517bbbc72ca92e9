"""Azure, Bedrock and Vertex, and commands with models of several providers."""

import pytest
from support.common import alienbench
from support.loopback import ChatServer, HttpError, Reply
from support.models import KEY, ask, closed_book, explorer, in_turn, of_type, run_model
from support.providers import CLOUDS, serving

from alienbench.agents.agent import FatalError, TransientError
from alienbench.agents.chat.options import ModelOptions, ToolMode
from alienbench.agents.model.spec import model_spec
from alienbench.core.errors import InputError
from alienbench.protocol.events import Answer, Fault
from alienbench.protocol.messages import Stop, ToolResult

every_cloud = pytest.mark.parametrize("provider", CLOUDS)


@every_cloud
def test_a_whole_run_sends_signed_reasoning_back(provider, tmp_path):
    with serving(explorer, provider, effort="high", temperature=1) as (server, options):
        events, progress = run_model(options, tmp_path)

    assert progress.answered == progress.questions == 4 and not of_type(events, Fault)
    assert [result.ran for result in of_type(events, ToolResult)] == [True, True]
    assert {answer.reasoning for answer in of_type(events, Answer)} == {"Guessing."}
    last_exam = max((request.raw.decode() for request in server.requests), key=len)
    assert last_exam.count("Planning.") == 2 and "run_aliencode" in last_exam
    assert "high" in last_exam.lower() and "temperature" in last_exam
    assert provider == "azure" or all(a.usage.cost > 0 for a in of_type(events, Answer))


@every_cloud
def test_errors_are_classified(provider):
    for status, kind in [(429, TransientError), (503, TransientError), (403, FatalError)]:
        with serving(in_turn(HttpError(status)), provider) as (server, options):
            with pytest.raises(kind):
                ask(options)
            assert server.calls == 1


@pytest.mark.parametrize(
    ("provider", "outcome", "stop"),
    [
        ("azure", HttpError(400, "The response was filtered", code="content_filter"), Stop.REFUSED),
        (
            "bedrock",
            HttpError(400, "Input is too long for requested model."),
            Stop.CONTEXT_OVERFLOW,
        ),
        ("bedrock", Reply("Blocked.", finish="guardrail_intervened"), Stop.REFUSED),
        ("bedrock", Reply("So", finish="max_tokens"), Stop.CUT_OFF),
        ("vertex", Reply(finish="MODEL_ARMOR"), Stop.REFUSED),
    ],
)
def test_outcomes(provider, outcome, stop):
    with serving(in_turn(outcome), provider) as (_, options):
        assert ask(options).stop is stop


def test_bedrock_signs_with_the_accounts_keys_and_marks_the_cache(monkeypatch):
    with serving(explorer, "bedrock") as (server, options):
        monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
        with pytest.raises(FatalError, match="credentials"):
            ask(options)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEY)
        ask(options, closed_book())

    (request,) = server.requests
    assert request.headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/")
    assert [[*block] for block in request.body["messages"][0]["content"]] == [
        ["text"],
        ["cachePoint"],
        ["text"],
    ]


def test_azure_takes_the_address_as_its_portal_shows_it(monkeypatch):
    with serving(explorer, "azure") as (server, options):
        shown = f"{server.url}/openai/deployments/d/chat/completions?api-version=2025-01-01"
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", shown)
        assert ask(options).calls

    assert server.requests[0].headers["api-key"] == KEY


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ModelOptions("azure:d"), "set AZURE_OPENAI_API_KEY"),
        (ModelOptions("bedrock:m"), "set AWS_REGION"),
        (ModelOptions("bedrock:m", tools=ToolMode.DROP), "--tools drop"),
        (ModelOptions("vertex:gemini-3-pro"), "set GOOGLE_CLOUD_PROJECT"),
        (ModelOptions("vertex:claude-sonnet-5"), "set GOOGLE_CLOUD_PROJECT"),
    ],
)
def test_what_is_missing_is_named_before_any_call(options, cause):
    with pytest.raises(InputError, match=cause):
        model_spec(options, needs_key=True).prepare()


@pytest.mark.usefixtures("quick_runs")
def test_a_hosted_model_keeps_its_provider_and_each_key_goes_only_to_its_own(tmp_path):
    small = ["--world", "aliencode-tiny:1", "--arm", "direct", "--tasks", 1, "--answers", 1]
    keys = {"OPENAI_API_KEY": "sk-for-openai-alone", "OPENAI_CUSTOM_HEADERS": "x-team: for-openai"}
    with serving(explorer, "anthropic") as (hosted, options), ChatServer(explorer) as local:
        models = ["--model", options.name, "--model", "qwen3:8b", "--base-url", local.url]
        assert alienbench("run", *small, *models, "--out", tmp_path, env=keys).returncode == 0

    assert {request.body["model"] for request in local.requests} == {"qwen3:8b"}
    assert hosted.requests and all(KEY in str(request.headers) for request in hosted.requests)
    assert not any("authorization" in r.headers or "for-openai" in str(r) for r in local.requests)


def test_an_address_for_one_of_several_hosted_models_is_refused():
    models = ["--model", "openai:a", "--model", "anthropic:b", "--base-url", "http://127.0.0.1:9"]
    done = alienbench("run", *models, "--dry-run")

    assert done.returncode == 2 and "which one --base-url is for" in done.stderr


def test_a_401_says_that_no_key_was_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with (
        ChatServer(in_turn(HttpError(401))) as server,
        pytest.raises(FatalError, match=r"no key was sent.*--api-key-env"),
    ):
        ask(ModelOptions("m", server.url))
