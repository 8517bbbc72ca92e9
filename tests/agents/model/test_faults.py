"""A provider's fault is retried, stops the run or is missing. It is never an answer."""

import socket
import traceback
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from support.loopback import Drop, HttpError, Raw, Reply
from support.models import KEY, ask, explorer, exploring, in_turn, run_model
from support.providers import every_provider, serving

from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model import http_client
from alienbench.protocol.messages import Stop, Turn

GEMINI_QUOTA = "You exceeded your current quota, please check your plan and billing details."
VLLM_OVERFLOW = (
    "This model's maximum context length is {} tokens. However, you requested 40000 tokens "
    "(23616 in the messages, 16384 in the completion)."
)


def gemini_429(quota_id):
    details = [
        {"@type": "google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]},
        {"@type": "google.rpc.RetryInfo", "retryDelay": "36s"},
    ]
    error = {"code": 429, "message": GEMINI_QUOTA, "status": "RESOURCE_EXHAUSTED"}
    return Raw({"error": error | {"details": details}}, 429)


def choice(**fields):
    return Raw({"choices": [fields]})


def fault_of(outcome, provider="compatible", **options):
    with serving(in_turn(outcome), provider, **options) as (server, options):
        with pytest.raises(ProviderError) as caught:
            ask(options)
        assert server.calls == 1  # no SDK has tried again
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("outcome", "throttled"),
    [
        (HttpError(429), True),
        (HttpError(529, "Overloaded"), True),
        (HttpError(400, "ThrottlingException: Too many tokens, please wait"), True),
        (HttpError(429, "Rate limit: Limit 30000, Used 29000, Requested 2000"), True),
        (Raw({"error": {"code": 429, "message": "upstream"}}), True),
        (HttpError(408), False),
        (HttpError(500, "Context size has been exceeded."), False),  # slots share one cache
        (Raw(b"<html><h1>Bad gateway</h1></html>", 502), False),
        (Raw({"error": "the worker died"}), False),
        (Raw({"choices": []}), False),
        (Raw({"choices": None}), False),
        (Raw({"choices": [None]}), False),
        (choice(finish_reason="stop"), False),
        (choice(message={"content": None}), False),
        (choice(message={"content": 5}, finish_reason="stop"), False),
        (choice(message={"content": "EMIT("}, finish_reason="stop", error={"code": 502}), False),
        (Reply("EMIT(", finish="error"), False),
        (Reply("EMIT(", finish="abort"), False),
        (Reply(finish="tool_calls"), False),
        (Reply("", input_tokens=0, output_tokens=0), False),
    ],
)
def test_worth_trying_again(outcome, throttled):
    fault = fault_of(outcome)

    assert isinstance(fault, TransientError) and fault.throttled == throttled


@every_provider
def test_broken_replies_are_transient_from_every_provider(provider):
    for outcome in (
        HttpError(429),
        HttpError(503),
        Drop(),
        Raw(b"<html>Wait</html>", headers={"content-type": "text/html"}),
        Raw(b'{"choices": [{"mess'),
        Raw(b'{"choices": [{"mess', missing=50),
        Raw(b""),
        Raw({}),
        Raw([]),
        Raw({"error": {"message": "Something broke"}}),
        Reply("EMIT(", finish="OTHER"),
    ):
        assert isinstance(fault_of(outcome, provider), TransientError), outcome


@pytest.mark.parametrize(
    ("outcome", "seconds"),
    [
        (HttpError(429, headers={"Retry-After": "7"}), 7),
        (HttpError(503, headers={"retry-after-ms": "1500", "retry-after": "2"}), 1.5),
        (HttpError(429, headers={"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}), 0),
        (HttpError(429, headers={"retry-after": "soon"}), None),
        (HttpError(429, headers={"retry-after": "nan"}), None),
    ],
)
def test_the_wait_that_is_asked_for(outcome, seconds):
    assert fault_of(outcome).retry_after == seconds


def test_the_wait_that_gemini_asks_for():
    assert fault_of(gemini_429("GenerateRequestsPerMinute"), "google").retry_after == 36


def test_a_wait_given_as_a_date():
    when = format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True)

    assert 0 < fault_of(HttpError(429, headers={"retry-after": when})).retry_after <= 600


@pytest.mark.parametrize(
    ("outcome", "advice"),
    [
        (HttpError(401), "key"),
        (HttpError(403), "key"),
        (HttpError(400, "API key not valid. Please pass a valid API key."), "key"),
        (Raw({"error": {"code": 401, "message": "No"}}), "key"),
        (HttpError(404), "no such model"),
        (HttpError(400, "a/b is not a valid model ID"), "no such model"),
        (HttpError(307, headers={"location": "/elsewhere"}), "URL"),
        (HttpError(402), "credit"),
        (HttpError(429, GEMINI_QUOTA, code="insufficient_quota"), "quota"),
        (HttpError(400, "Your credit balance is too low to access the API"), "credit"),
        (gemini_429("GenerateRequestsPerDayPerProjectPerModel"), "quota"),
        (HttpError(429, headers={"retry-after": "7200"}), "120 minutes"),
        (HttpError(400, "'temperature' does not support 0.2 with this model"), "setting"),
        (HttpError(400, "tool_choice none is not allowed"), "--tools drop"),
        (HttpError(400, "gemma:2b does not support tools"), "--tools text"),
        (HttpError(400, '"auto" tool choice requires --enable-auto-tool-choice'), "--tools text"),
        (HttpError(500, "tools param requires --jinja flag"), "--tools text"),
        (HttpError(403, "Your resource was blocked: it may violate our content policy"), "account"),
        (HttpError(400, "This account is suspended under our content policy"), "account"),
    ],
)
def test_faults_that_stop_the_run(outcome, advice):
    fault = fault_of(outcome)

    assert isinstance(fault, FatalError) and advice in str(fault)


def test_a_disabled_gemini_account_is_no_refusal():
    fault = fault_of(Reply(finish="PUP_LIMITED_DISABLED"), "google")

    assert isinstance(fault, FatalError) and "account" in str(fault)


@pytest.mark.parametrize(
    ("provider", "reason"),
    [("google", "CONTINUATION"), ("responses", "reasoning_deadline_exceeded")],
)
def test_what_the_library_calls_length_is_cut_off_and_not_sampled_again(provider, reason):
    with serving(in_turn(Reply("So", finish=reason)), provider) as (server, options):
        assert (ask(options).stop, server.calls) == (Stop.CUT_OFF, 1)


@pytest.mark.parametrize("outcome", [HttpError(400, "Bad"), Raw(b"Entity Too Large", 413)])
def test_any_other_rejection_is_one_missing_answer(outcome):
    assert type(fault_of(outcome)) is ProviderError


@pytest.mark.parametrize(
    ("provider", "outcome"),
    [
        ("compatible", HttpError(400, VLLM_OVERFLOW.format(32768))),
        ("compatible", HttpError(400, "This model's maximum context length is 8192 tokens.")),
        ("compatible", HttpError(400, "request (9000 tokens) exceeds the available context size")),
        ("responses", HttpError(400, "Too long", code="context_length_exceeded")),
        ("anthropic", HttpError(400, "prompt is too long: 200251 tokens > 200000 maximum")),
        ("anthropic", Reply("So", finish="model_context_window_exceeded")),
        ("google", HttpError(400, "The input token count (9) exceeds the maximum allowed (8).")),
        ("openrouter", Raw({"error": {"code": 400, "message": VLLM_OVERFLOW.format(32768)}})),
    ],
)
def test_context_overflow_is_an_outcome(provider, outcome):
    with serving(in_turn(outcome), provider) as (_, options):
        assert ask(options).stop is Stop.CONTEXT_OVERFLOW


@pytest.mark.parametrize(
    "outcome",
    [
        HttpError(400, "Filtered", code="content_filter"),
        HttpError(403, "This model requires moderation. Your input was flagged"),
        choice(message={"content": None, "refusal": "I cannot"}, finish_reason="stop"),
    ],
)
def test_a_refusal_is_an_outcome(outcome):
    with serving(in_turn(outcome)) as (_, options):
        assert ask(options).stop is Stop.REFUSED


@every_provider
def test_a_reply_after_the_deadline_is_out_of_time(provider):
    with serving(in_turn(Drop(seconds=600)), provider, deadline=0.6) as (_, options):
        assert ask(options).stop is Stop.OUT_OF_TIME


def test_a_stall_without_a_deadline_is_the_providers_fault(monkeypatch):
    monkeypatch.setattr(http_client, "_PATIENCE", 0.1)

    assert isinstance(fault_of(Drop(seconds=600), max_tokens=1), TransientError)


def test_a_server_that_is_not_there_is_not_out_of_time():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(TransientError, match=f"no reply from {url}"):
            ask(ModelOptions("m", url, deadline=5))


@every_provider
def test_a_key_that_is_echoed_reaches_no_message_or_traceback(provider):
    for outcome in (
        HttpError(401, f"Incorrect API key provided: {KEY[:10]}*****{KEY[-4:]}"),
        HttpError(500, f"{'x' * 285}{KEY}"),
        Raw(f"Authorization: Bearer {KEY}".encode()),
    ):
        fault = fault_of(outcome, provider)
        assert KEY[:10] not in "".join(traceback.format_exception(fault))
        assert fault.__context__ is None


def test_no_credential_reaches_the_folder_of_a_run(tmp_path):
    password, token = "p@ss/word-123", "token-in-the-query-456"
    echo = f"{KEY} {password} {token}"
    faults = [HttpError(500, echo)]

    def echoing(body):
        return faults.pop() if faults else replace(explorer(body), text=echo, reasoning=echo)

    with serving(echoing) as (server, options):
        url = server.url.replace("//", "//me:p%40ss%2Fword-123@") + f"?key={token}"
        _, progress = run_model(replace(options, base_url=url), tmp_path, concurrency=1)

    assert progress.answered == 4 and progress.retries == 1
    assert server.requests[0].headers["authorization"].startswith("Basic ")
    assert server.requests[0].path == f"/v1/chat/completions?key={token}"
    written = "".join(path.read_text("utf-8") for path in (tmp_path / "run").rglob("*.json*"))
    assert "[redacted]" in written
    assert not any(secret in written for secret in (KEY, password, "p%40ss", token))


def test_a_placeholder_key_does_not_change_an_answer(monkeypatch):
    with serving(in_turn(Reply('EMIT("EMPTY")'))) as (_, options):
        monkeypatch.setenv("LOCAL_KEY", "EMPTY")
        assert ask(options).text == 'EMIT("EMPTY")'


def test_a_damaged_turn_in_a_journal_stops_the_run():
    with serving(explorer) as (_, options), pytest.raises(FatalError, match="damaged"):
        ask(options, exploring(Turn(native=[{"kind": "unheard of"}])))
