"""`alienbench check`"""

from dataclasses import replace

import pytest
from support.loopback import HttpError, Reply, is_exam, last_text
from support.models import KEY, PROBE, command, explorer, in_turn
from support.providers import every_provider, serving


@pytest.fixture
def check(monkeypatch, capsys):
    def against(model, *more, provider="compatible"):
        with serving(model, provider) as (server, options):
            where = (
                ["--base-url", options.base_url, "--api-key-env", "LOCAL_KEY"]
                if options.base_url
                else []
            )
            given = ["check", "--model", options.name, *where, *more]
            status, out, _ = command(monkeypatch, capsys, *given)
        return status, out, server

    return against


def caching(body):
    return replace(explorer(body), input_tokens=5000, cached_tokens=4900)


def in_exams(outcome):
    return lambda body: outcome if is_exam(body) and "tools" in body else caching(body)


@every_provider
def test_a_sound_provider_passes_in_four_calls_and_more_for_a_context_that_may_be_cut(
    check, provider
):
    status, out, server = check(caching, provider=provider)

    calls = 6 if provider in ("compatible", "chat", "openrouter") else 4
    assert (status, server.calls, out.count(" ok ")) == (0, calls, 4)
    assert "4,900 of a copy's 5,000" in out and "Ready for a run" in out


def test_no_caching_is_a_warning(check):
    status, out, _ = check(explorer)

    assert status == 0 and "warning" in out and "without caching" in out


def test_a_bad_key_fails_at_the_first_call(check):
    status, out, server = check(in_turn(HttpError(401, f"{KEY} is wrong \x1b[2J")))

    assert (status, server.calls) == (1, 1)
    assert "the key was refused" in out and KEY not in out and "\x1b" not in out


def test_a_passing_fault_is_tried_again(check):
    faults = [HttpError(503, headers={"retry-after-ms": "1"})]

    assert check(lambda body: faults.pop() if faults else caching(body))[0] == 0


@pytest.mark.parametrize(
    "outcome", [Reply(calls=[PROBE]), HttpError(400, "bad tool_choice"), HttpError(422, "No")]
)
def test_the_advice_to_drop_tools_works(check, outcome):
    status, out, _ = check(in_exams(outcome))

    assert status == 1 and "--tools drop" in out
    assert check(in_exams(outcome), "--tools", "drop")[0] == 0


def test_the_advice_to_use_text_works(check):
    def text_only(body):
        if is_exam(body) or "No calls left" in last_text(body):
            return Reply("Five.")
        return Reply("<run_aliencode>EMIT(7)</run_aliencode>")

    status, out, _ = check(text_only)

    assert status == 1 and "as text" in out and "--tools text" in out
    assert check(text_only, "--tools", "text")[0] == 0


def test_a_cap_that_reasoning_eats(check):
    status, out, _ = check(in_turn(Reply(reasoning="Hm", finish="length")))

    assert status == 1 and "raise --max-tokens" in out


def test_a_missing_key_is_bad_input(monkeypatch, capsys):
    status, out, err = command(monkeypatch, capsys, "check", "--model", "openai:gpt-5")

    assert (status, out, err) == (2, "", "error: openai:gpt-5 needs a key: set OPENAI_API_KEY\n")
