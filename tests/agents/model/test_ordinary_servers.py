"""What a server at --base-url is sent, and the many shapes in which it may reply."""

import asyncio
import json
import threading
from itertools import pairwise

import pytest
from support.loopback import Call, ChatServer, Raw, Reply, is_exam, last_text
from support.models import (
    OPENING,
    PROBE,
    TOOL,
    ask,
    closed_book,
    explorer,
    exploring,
    in_turn,
    of_type,
    run_model,
    world,
)
from support.providers import serving

from alienbench.agents.agent import FatalError
from alienbench.agents.chat.options import ModelOptions, ToolMode
from alienbench.agents.model import history
from alienbench.agents.model.spec import model_spec
from alienbench.core.wording import fenced
from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer, Fault
from alienbench.protocol.messages import Stop, ToolResult, Turn
from alienbench.protocol.prompts import NEXT_PROBE
from alienbench.protocol.settings import Arm


def bare(finish="stop", **message):
    """With none of the fields that a server should add."""
    return Raw({"choices": [{"message": message, "finish_reason": finish}]})


def turn_for(outcome, conversation=None, **options):
    with serving(in_turn(outcome), **options) as (_, options):
        return ask(options, conversation)


def test_every_arm_sends_plain_strings_in_strict_turns(tmp_path):
    def stubborn(body):
        return Reply("Once more.", [PROBE]) if is_exam(body) else explorer(body)

    with serving(stubborn) as (server, options):
        events, progress = run_model(options, tmp_path, arms=list(Arm))

    assert progress.answered == progress.questions and not of_type(events, Fault)
    for body in (request.body for request in server.requests):
        assert set(body) <= {
            "model",
            "messages",
            "max_tokens",
            "tools",
            "tool_choice",
            "stream",
            "stream_options",
        }
        assert body["model"] == "qwen3:8b"
        assert all(isinstance(message["content"], str | None) for message in body["messages"])
        roles = [message["role"] for message in body["messages"]]
        assert roles[:2] == ["system", "user"]
        forbidden = {("user", "user"), ("assistant", "assistant"), ("tool", "user")}
        assert not forbidden & set(pairwise(roles))


def test_without_a_key_none_is_sent_nor_an_openai_account(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    with ChatServer(explorer) as server:
        ask(ModelOptions("m", f"{server.url}/chat/completions/"))

    assert not {"authorization", "openai-organization"} & set(server.requests[0].headers)


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with ChatServer(explorer) as proxy, ChatServer(explorer) as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        ask(ModelOptions("m", server.url))

    assert (proxy.calls, server.calls) == (0, 1)


@pytest.mark.parametrize(
    ("outcome", "text", "reasoning", "stop"),
    [
        (bare(content="Hi"), "Hi", "", Stop.FINISHED),
        (bare(None, content="Hi", tool_calls=None), "Hi", "", Stop.FINISHED),
        (bare("eos", content="Hi", reasoning="Hm"), "Hi", "Hm", Stop.FINISHED),
        (bare(content=None), "", "", Stop.FINISHED),
        (bare("length", reasoning_content="Hm"), "", "Hm", Stop.CUT_OFF),
        (Raw({"choices": [{"finish_reason": "length"}]}), "", "", Stop.CUT_OFF),
        (Reply(reasoning="Hm", output_tokens=100), "", "Hm", Stop.CUT_OFF),
        (bare(content="<think>EMIT(1)"), "<think>EMIT(1)", "", Stop.FINISHED),
        (
            bare(
                content=[
                    {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]},
                    {"type": "text", "text": "EMI"},
                    "T(1)",
                ]
            ),
            "EMIT(1)",
            "Hm",
            Stop.FINISHED,
        ),
    ],
)
def test_content_in_any_shape(outcome, text, reasoning, stop):
    turn = turn_for(outcome, max_tokens=100)

    assert (turn.text, turn.reasoning, turn.stop) == (text, reasoning, stop)


@pytest.mark.parametrize(
    ("function", "probe", "problem"),
    [
        ({"arguments": {"code": "EMIT(1)"}}, "EMIT(1)", None),
        ({"arguments": '{"code": "A\nB"}'}, "A\nB", None),
        ({"arguments": json.dumps('{"code": "A"}')}, "A", None),
        ({"arguments": '{"code": "\\ud83d"}'}, "\ufffd", None),
        ({"arguments": '{"code": "A", "n": NaN}'}, "A", None),
        ({"arguments": '{"code": "EMIT('}, None, "not a whole JSON object"),
        ({"arguments": "[" * 5000}, None, "not a whole JSON object"),
        ({"arguments": "[1]"}, None, "not a whole JSON object"),
        ({"arguments": ""}, None, "code is missing"),
        ({}, None, "code is missing"),
        ({"arguments": '{"code": 5}'}, None, "must be a string"),
        ({"name": "run it!", "arguments": '{"code": "A"}'}, None, "no tool named"),
        ({"name": None}, None, "no tool named"),
    ],
)
def test_a_call_is_read_if_it_can_be_and_goes_back_valid(function, probe, problem):
    call = {"function": {"name": TOOL.name} | function}
    with serving(in_turn(bare(tool_calls=[call, call]), Reply("Oh"))) as (server, options):
        turn = ask(options)
        results = [ToolResult(call_id=call.id, text="1") for call in turn.calls]
        assert ask(options, exploring(turn, *results)).text == "Oh"

    for call in turn.calls:
        assert call.probe == probe
        assert problem in call.problem if problem else call.problem is None
    assert len(turn.calls) == 2
    for sent in server.requests[1].body["messages"][2]["tool_calls"]:
        assert sent["function"]["name"].isidentifier()
        assert "NaN" not in sent["function"]["arguments"]


def test_an_id_that_an_earlier_turn_used_is_replaced():
    with serving(in_turn(Reply(calls=[Call(TOOL.name, {"code": "A"}, "0")]))) as (_, options):
        first = ask(options)
        second = ask(options, exploring(first, ToolResult(call_id="0", text="1")))

    assert first.calls[0].id == "0" != second.calls[0].id


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ('<tool_call>{"name": "x"}</tool_call>', True),
        ('```json\n{"name": "run_aliencode", "arguments": {}}\n```', True),
        ('run_aliencode(code="EMIT(1)")', True),
        ("<function=run_aliencode>", True),
        ("I called run_aliencode twice, and learned enough.", False),
        ("<think><tool_call></think>Done.", False),
    ],
)
def test_a_call_written_as_text_is_flagged(text, flagged):
    turn = turn_for(Reply(text))

    assert turn.call_as_text == flagged and not turn.calls


@pytest.mark.parametrize(
    ("text", "probes"),
    [
        ("So:\n<run_aliencode>\nIF X:\n    Y\n</run_aliencode>", ["IF X:\n    Y"]),
        ("<run_aliencode> A </run_aliencode> <run_aliencode>B</run_aliencode>", ["A", "B"]),
        ("<run_aliencode>\n```aliencode\nA\n```\n</run_aliencode>", ["A"]),
        ("```xml\n<run_aliencode>\nA\n</run_aliencode>\n```", ["A"]),
        ("I use <run_aliencode> now.\n<run_aliencode>A</run_aliencode>", ["A"]),
        ("<think><run_aliencode>A</run_aliencode></think>Done.", []),
        ("<run_aliencode>\nEMIT(", [None]),
    ],
)
def test_calls_in_the_text_protocol(text, probes):
    turn = turn_for(Reply(text), tools=ToolMode.TEXT)

    assert [call.probe for call in turn.calls] == probes
    assert all(bool(call.problem) == (call.probe is None) for call in turn.calls)


def test_a_text_call_with_no_argument():
    reply = Reply("<next_probe/>\n<next_probe></next_probe>\n<next_probe>")
    turn = turn_for(reply, exploring(tool=NEXT_PROBE), tools=ToolMode.TEXT)

    assert [call.problem for call in turn.calls] == [None] * 3


def test_a_whole_run_in_the_text_protocol(tmp_path):
    def model(body):
        if is_exam(body):
            task = next(task for task in world().tasks if task.prompt in last_text(body))
            return Reply(fenced(task.reference))
        is_spent = "No calls left" in last_text(body)
        return Reply("Noted." if is_spent else "<run_aliencode>\nEMIT(1)\n</run_aliencode>")

    with serving(model, tools=ToolMode.TEXT) as (server, options):
        events, _ = run_model(options, tmp_path)

    assert [(r.probe, r.ran) for r in of_type(events, ToolResult)] == [("EMIT(1)", True)] * 2
    assert [answer.outcome for answer in of_type(events, Answer)] == [Outcome.CORRECT] * 4
    for body in (request.body for request in server.requests):
        assert "tools" not in body and "<run_aliencode>" in body["messages"][0]["content"]
        assert all(set(m) == {"role", "content"} and m["role"] != "tool" for m in body["messages"])


def test_a_cost_limit_stops_at_a_server_that_counts_no_tokens():
    async def twice(spec):
        agent = spec.for_world(None)
        assert (await agent.respond(exploring())).text == "Paid for"
        with pytest.raises(FatalError, match="--max-cost"):
            await agent.respond(exploring())
        await spec.close()

    with serving(in_turn(bare(content="Paid for")), price="1,1") as (_, options):
        asyncio.run(twice(model_spec(options, needs_price=True)))


def test_the_connection_pool_does_not_cap_the_calls_in_flight():
    all_have_come = threading.Barrier(120, timeout=120)

    def wait_for_all(body):
        all_have_come.wait()
        return Reply("Hi")

    async def at_once(spec):
        agent = spec.for_world(None)
        await asyncio.gather(*(agent.respond(closed_book()) for _ in range(120)))
        await spec.close()

    with serving(wait_for_all) as (server, options):
        asyncio.run(at_once(model_spec(options)))

    assert server.most_in_flight == 120


def test_copies_share_restored_turns_until_others_push_them_out():
    converter = history.History(plain=True, text_tools=False)
    said = (OPENING, Turn(text="Noted."))
    first, second = (converter.messages(closed_book(*said)) for _ in range(2))
    assert first[-2] is second[-2]

    for number in range(3000):
        messages = converter.messages(closed_book(OPENING, Turn(text=str(number))))
        assert messages[-2].text == str(number)
    assert converter.messages(closed_book(*said))[-2] is not first[-2]
