"""Replies are streamed, and every billed one is counted."""

import json
import socket

import pytest
from support.loopback import Call, Drop, Raw, Reply
from support.loopback.server import SSE
from support.models import KEY, TOOL, ask, in_turn
from support.providers import every_provider, every_provider_and_cloud, serving

from alienbench.agents.agent import TransientError
from alienbench.protocol.messages import Stop

TWO_CALLS = [Call(TOOL.name, {"code": "EMIT(1)"}), Call(TOOL.name, {"code": 'EMIT("é")'})]


def stream(*deltas, finish="stop", **last):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"delta": {}, "finish_reason": finish}]} | last)
    text = ": a comment\r\n\r\n" + "".join(f"data:{json.dumps(c)}\r\n\r\n" for c in chunks)
    return Raw(text.encode(), headers=SSE)


def piece(arguments, name=None, **fields):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}} | fields]}


@every_provider_and_cloud
def test_a_streamed_reply_is_read_whole_and_without_the_key(provider):
    reply = Reply(f"a {KEY} b", TWO_CALLS, "Thinking it over.", None, 1000, 900, 50)
    with serving(in_turn(reply), provider) as (server, options):
        turn = ask(options)

    assert server.wants_stream(server.requests[-1])
    assert turn.text == (reply.text if "vertex" in provider else "a [redacted] b")
    assert (turn.reasoning, turn.stop) == (reply.reasoning, Stop.FINISHED)
    assert [call.probe for call in turn.calls] == ["EMIT(1)", 'EMIT("é")']
    usage = turn.usage
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1000, 900, 50)
    assert usage.max_tokens == 65_536 and b"65536" in server.requests[-1].raw


@every_provider
def test_a_server_that_sends_its_reply_whole_is_paid_once(provider):
    with serving(in_turn(Reply("Hi", streams=False)), provider) as (server, options):
        assert (ask(options).text, server.calls) == ("Hi", 1)


@every_provider_and_cloud
def test_a_stream_that_breaks_off_is_a_fault_and_is_billed(provider):
    events = {"google": 1, "vertex": 1, "responses": -2, "azure-responses": -2}.get(provider, -3)
    reply = Reply("EMIT(1)" * 100, reasoning="Hm. " * 100, events_sent=events)
    with (
        serving(in_turn(reply), provider, price="1,1") as (_, options),
        pytest.raises(TransientError) as caught,
    ):
        ask(options)

    assert caught.value.usage.output_tokens >= 100 and caught.value.usage.cost > 100 / 1e6


@every_provider_and_cloud
def test_a_whole_reply_that_is_unusable_is_billed_as_stated(provider):
    reply = Reply("Half", finish="OTHER", input_tokens=1000, output_tokens=500)
    with (
        serving(in_turn(reply), provider, price="1,2") as (_, options),
        pytest.raises(TransientError) as caught,
    ):
        ask(options)

    assert caught.value.usage.cost == pytest.approx(0.002)


def test_an_error_inside_a_stream_is_read_like_any_other():
    broken = stream({"content": "EMIT(" * 20}, finish=None, error={"code": 429, "message": "Slow"})
    with serving(in_turn(broken)) as (_, options), pytest.raises(TransientError) as caught:
        ask(options)

    assert caught.value.throttled and caught.value.usage.output_tokens == 25


@pytest.mark.parametrize(
    "deltas",
    [
        # Interleaved, by index; all with index 0; with no index; with the name in every piece.
        [
            piece('{"code"', TOOL.name, index=0),
            piece('{"code":"B"}', TOOL.name, index=1),
            piece(':"A"}', index=0),
        ],
        [
            piece('{"code":"A"}', TOOL.name, index=0, id="a"),
            piece('{"code":"B"}', TOOL.name, index=0, id="b"),
        ],
        [piece({"code": "A"}, TOOL.name), piece('{"code":', TOOL.name), piece('"B"}')],
        [
            piece(text, TOOL.name, index=n // 2, id=str(n // 2))
            for n, text in enumerate(['{"code":', '"A"}', '{"code":', '"B"}'])
        ],
    ],
)
def test_the_pieces_of_calls_are_joined(deltas):
    with serving(in_turn(stream(*deltas))) as (_, options):
        assert [call.probe for call in ask(options).calls] == ["A", "B"]


def test_a_character_that_is_split_between_chunks_is_joined():
    with serving(in_turn(stream({"content": "\ud83d"}, {"content": "\ude00"}))) as (_, options):
        assert ask(options).text == "\U0001f600"


def test_a_connection_is_kept_alive(monkeypatch):
    options_set, usual = [], socket.socket.setsockopt

    def noting(connection, *option):
        options_set.append(option)
        usual(connection, *option)

    monkeypatch.setattr(socket.socket, "setsockopt", noting)
    with serving(in_turn(Reply("Hi"))) as (_, options):
        ask(options)

    assert (socket.SOL_SOCKET, socket.SO_KEEPALIVE, True) in options_set


def test_a_deadline_ends_a_call_to_bedrock_too():
    with serving(in_turn(Drop(seconds=600)), "bedrock", deadline=0.6) as (_, options):
        assert ask(options).stop is Stop.OUT_OF_TIME
