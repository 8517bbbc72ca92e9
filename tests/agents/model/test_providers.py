"""What each provider is sent, and that its mock speaks as its SDK expects."""

import json

import pytest
from support.loopback import Call, HttpError, Raw, Reply
from support.loopback.providers import OpenRouterServer, signature
from support.models import (
    KEY,
    OPENING,
    PROBE,
    ask,
    closed_book,
    explorer,
    exploring,
    in_turn,
    of_type,
    run_model,
)
from support.providers import every_provider, serving

from alienbench.agents.chat.options import ToolMode
from alienbench.protocol.events import Answer, Fault
from alienbench.protocol.messages import Prompt, Stop, ToolResult, Turn
from alienbench.protocol.prompts import EXAM, NEXT_PROBE

MARKERS = {
    "chat": "prompt_cache_breakpoint",
    "responses": "prompt_cache_breakpoint",
    "anthropic": "cache_control",
    "openrouter": "cache_control",
}
CUT_OFF = {"responses": "max_output_tokens", "anthropic": "max_tokens", "google": "MAX_TOKENS"}
REFUSED = {"anthropic": "refusal", "google": "SAFETY"}


def tool_choice(body):
    if "toolConfig" in body:
        return body["toolConfig"]["functionCallingConfig"]["mode"].lower()
    choice = body.get("tool_choice")
    return choice["type"] if isinstance(choice, dict) else choice


def conversation_in(body):
    return body.get("messages") or body.get("input") or body["contents"]


def results_for(turn):
    return [ToolResult(call_id=call.id, text="1") for call in turn.calls]


@every_provider
def test_the_mock_replies_in_the_types_of_the_sdk(provider):
    if provider == "anthropic":
        from anthropic.types import Message as Expected
    elif provider == "google":
        from google.genai.types import GenerateContentResponse as Expected
    elif provider == "responses":
        from openai.types.responses import Response as Expected
    else:
        from openai.types.chat import ChatCompletion as Expected
    with serving(None, provider) as (server, _):
        reply = server.encode(Reply("Hi", [PROBE], "Hm"), {"model": "m"}, 20)

    assert "EMIT(1)" in Expected.model_validate_json(json.dumps(reply)).model_dump_json()


@every_provider
def test_reasoning_is_sent_back_intact_after_a_resume_at_another_port(provider, tmp_path):
    def until_the_key_expires(body):
        is_first_call = EXAM not in str(body) and "Planning" not in str(body)
        return explorer(body) if is_first_call else HttpError(401)

    with serving(until_the_key_expires, provider, effort="high") as (_, options):
        events, progress = run_model(options, tmp_path, concurrency=1)
    assert progress.stopped_by and len(of_type(events, Turn)) == 1

    with serving(explorer, provider, effort="high") as (server, options):
        events, progress = run_model(options, tmp_path)

    assert progress.answered == progress.questions == 4
    assert all("401" in fault.cause for fault in of_type(events, Fault))
    assert [result.ran for result in of_type(events, ToolResult)] == [True, True]
    assert {answer.reasoning for answer in of_type(events, Answer)} == {"Guessing."}
    last_exam = max((request.raw.decode() for request in server.requests), key=len)
    assert EXAM in last_exam and last_exam.count("Planning.") == 2
    if provider not in ("compatible", "chat"):
        signed = last_exam.replace("-", "+").replace("_", "/")
        assert signed.count(signature("Planning.")) == 2
        assert signed.count(signature("Summing up.")) == 1


@every_provider
def test_a_copy_keeps_the_tools_and_marks_the_end_of_what_is_shared(provider):
    with serving(explorer, provider) as (server, options):
        turn = ask(options)
        ask(options, closed_book(OPENING, turn, *results_for(turn), Turn(text="Noted.")))
    exploring_call, copy = (request.body for request in server.requests)

    assert copy["tools"] == exploring_call["tools"]
    assert (tool_choice(exploring_call), tool_choice(copy)) == ("auto", "none")
    system = copy.get("system") or copy.get("systemInstruction") or conversation_in(copy)[0]
    assert "The briefing." in str(system)
    assert any(KEY in value for value in server.requests[0].headers.values())
    if marker := MARKERS.get(provider):
        shared, task = conversation_in(copy)[-1]["content"]
        assert shared["text"] == EXAM and marker in shared
        assert task["text"] == "The task." and marker not in task
        assert "cache_control" not in copy  # at the top, it would mark the task's end
    if provider == "anthropic":
        assert exploring_call["cache_control"]["type"] == "ephemeral"
    if provider == "openrouter":
        assert "cache_control" in exploring_call["messages"][-1]["content"][-1]
    if provider in ("chat", "responses"):
        assert exploring_call["prompt_cache_options"]["mode"] == "implicit"
        assert copy["store"] is False and "resp_" not in str(copy)


@pytest.mark.parametrize(
    ("provider", "name", "effort", "expected"),
    [
        ("compatible", "gpt-5", "low", {"max_tokens": 999_000, "reasoning_effort": "low"}),
        (
            "chat",
            "openai-chat:gpt-5.6",
            "high",
            {"max_completion_tokens": 999_000, "reasoning_effort": "high"},
        ),
        (
            "responses",
            "openai:new-model",
            "xhigh",
            {
                "max_output_tokens": 999_000,
                "reasoning": {"effort": "xhigh"},
                "include": ["reasoning.encrypted_content"],
            },
        ),
        (
            "anthropic",
            "anthropic:claude-opus-4-7",
            "max",
            {
                "max_tokens": 999_000,
                "thinking": {"type": "adaptive"},
                "output_config": {"effort": "max"},
            },
        ),
        ("anthropic", None, "2048", {"thinking": {"type": "enabled", "budget_tokens": 2048}}),
        ("anthropic", None, "none", {"thinking": {"type": "disabled"}}),
        (
            "google",
            "google:new-model",
            "low",
            {
                "maxOutputTokens": 999_000,
                "thinkingConfig": {"thinkingLevel": "LOW", "includeThoughts": True},
            },
        ),
        ("google", None, "none", {"thinkingConfig": {"thinkingBudget": 0}}),
        ("openrouter", None, "low", {"max_tokens": 999_000, "reasoning": {"effort": "low"}}),
        ("openrouter", None, "512", {"reasoning": {"max_tokens": 512}}),
    ],
)
def test_settings_arrive_as_given_whatever_the_model_is_called(provider, name, effort, expected):
    given = {"effort": effort, "temperature": 0.0, "max_tokens": 999_000}
    with serving(explorer, provider, name, **given) as (server, options):
        ask(options)
    body = server.requests[0].body
    sent = body.get("generationConfig", body)

    assert {field: sent.get(field) for field in expected} == expected
    assert sent["temperature"] == 0


@every_provider
def test_nothing_is_set_that_the_user_did_not_set(provider):
    with serving(explorer, provider) as (server, options):
        ask(options)

    for word in (b"temperature", b"effort", b"thinking"):
        assert word not in server.requests[0].raw


@every_provider
def test_usage_counts_cached_and_reasoning_tokens(provider):
    reply = Reply("Hi", input_tokens=1000, cached_tokens=900, output_tokens=50)
    with serving(in_turn(reply), provider, price="2,10,0.2") as (_, options):
        usage = ask(options).usage

    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1000, 900, 50)
    assert usage.cost == pytest.approx((100 * 2 + 900 * 0.2 + 50 * 10) / 1e6)


@pytest.mark.parametrize(
    ("provider", "name", "cost"),
    [
        ("anthropic", "anthropic:claude-haiku-4-5", (100 * 1 + 900 * 0.1 + 50 * 5) / 1e6),
        ("openrouter", None, OpenRouterServer.COST),
        ("compatible", "gpt-4o", None),
        ("google", "google:new-model", None),
    ],
)
def test_cost_without_a_given_price(provider, name, cost):
    reply = Reply("Hi", input_tokens=1000, cached_tokens=900, output_tokens=50)
    with serving(in_turn(reply), provider, name) as (_, options):
        assert ask(options).usage.cost == pytest.approx(cost)


@every_provider
def test_turns_that_end_early_are_named_and_can_be_sent_back(provider):
    replies = (
        Reply(reasoning="I wonder", finish=CUT_OFF.get(provider, "length")),
        Reply(finish=REFUSED.get(provider, "content_filter")),
        Reply(" \n"),
        Reply("Half a pair: \ud83d"),
    )
    said = [Turn(stop=Stop.OUT_OF_TIME), Prompt(role="reminder", text="Go on \udc00")]
    with serving(in_turn(*replies), provider) as (_, options):
        for _ in range(len(replies) + 1):
            said += [ask(options, exploring(*said)), Prompt(role="reminder", text="Go on.")]

    turns = of_type(said, Turn)[1:]
    assert [turn.stop for turn in turns[:3]] == [Stop.CUT_OFF, Stop.REFUSED, Stop.FINISHED]
    assert turns[0].reasoning == "I wonder" and not turns[0].text
    assert turns[-1].text == "Half a pair: \ufffd"


@every_provider
def test_a_tool_with_no_argument_and_a_probe_handed_over(provider):
    calls = [Call("next_probe", {}, "same"), Call("next_probe", {}, "same"), Call("other tool")]
    with serving(in_turn(Reply(calls=calls), Reply("Noted.")), provider) as (server, options):
        turn = ask(options, exploring(tool=NEXT_PROBE))
        said = (turn, *results_for(turn), ToolResult(text="Handed over."))
        assert ask(options, exploring(*said, tool=NEXT_PROBE)).text == "Noted."

    assert [bool(call.problem) for call in turn.calls] == [False, False, True]
    assert len({call.id for call in turn.calls}) == 3
    last = conversation_in(server.requests[-1].body)[-1]
    assert last["role"] == "user" and "Handed over." in str(last)


@every_provider
def test_no_tool_list_where_there_is_no_tool_or_it_is_dropped(provider):
    with serving(explorer, provider, tools=ToolMode.DROP) as (server, options):
        for conversation in (exploring(), closed_book(), exploring(tool=None)):
            ask(options, conversation)

    bodies = [request.body for request in server.requests]
    assert [bool(body.get("tools")) for body in bodies] == [True, False, False]
    assert [tool_choice(body) for body in bodies] == ["auto", None, None]


def test_a_call_that_gemini_withholds_spends_a_call():
    with serving(in_turn(Reply(finish="MALFORMED_FUNCTION_CALL"), Reply("Oh")), "google") as pair:
        turn = ask(pair[1])
        assert ask(pair[1], exploring(turn, *results_for(turn))).text == "Oh"

    assert turn.stop is Stop.FINISHED and turn.calls[0].problem


def test_a_prompt_that_gemini_blocks_is_refused():
    with serving(in_turn(Raw({"promptFeedback": {"blockReason": "OTHER"}})), "google") as pair:
        assert ask(pair[1]).stop is Stop.REFUSED
