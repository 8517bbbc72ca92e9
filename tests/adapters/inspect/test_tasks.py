"""The Inspect tasks, through Inspect itself, against servers on 127.0.0.1."""

import json
import math
import subprocess
import sys
from functools import cache, partial
from itertools import count
from pathlib import Path
from statistics import fmean, stdev
from threading import Barrier

import inspect_ai
import pytest
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import CachePolicy, get_model
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import think
from support import scripted_model
from support.blackbox import recipe, script
from support.common import alienbench, summary_of, world_named
from support.inspect_evals import (  # noqa: F401
    DEMO,
    SMALL,
    AnthropicWithStrings,
    ResponsesWithStrings,
    evaluate,
    metrics,
    only_here,
    world_file,
)
from support.loopback import Call, ChatServer, HttpError, Reply, is_exam, last_text
from support.loopback.providers import GoogleServer, signature

from alienbench import InputError
from alienbench.adapters.inspect import aliencode, alienlogic
from alienbench.adapters.inspect.samples import world_of
from alienbench.protocol.prompts import EXAM
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import Settings
from alienbench.worlds.kinds import kind_named

pytestmark = pytest.mark.usefixtures("quick_runs")

PROBE = Call("run_aliencode", {"code": "EMIT(1)"})
knows_half = partial(scripted_model.knows_half, world=DEMO)


def run(server, world, settings):
    options = [part for name, value in settings.items() for part in (f"--{name}", value)]
    model = ["--model", "m", "--base-url", server.url, "--trajectories", 1, "--no-rule-reports"]
    result = alienbench("run", "--world", world, "--out", "run", *model, *options)
    assert result.returncode == 0, result.stderr


def curve(log):
    scores = log.samples[0].scores["milestones"].value
    return [value for name, value in scores.items() if name != "end"]


def conversations(requests):
    """What a model is shown, in any order. A server numbers its calls as they come."""

    def shown(message):
        calls = [json.loads(c["function"]["arguments"]) for c in message.get("tool_calls", [])]
        return message["role"], (message["content"] or "").strip(), calls

    return sorted(
        repr((body.get("tool_choice"), len(body.get("tools", [])), [*map(shown, body["messages"])]))
        for body in (request.body for request in requests)
    )


def scientist_in(kind):
    """The scientist as a model that skips one task. All that it knows comes from the request."""
    world = world_named(f"{kind}:demo")
    tool, skipped = world.tool, final_exam(world, Settings(tasks=10))[0]

    @cache
    def belief(briefing, evidence):
        if not evidence:
            return kind_named(kind).scientist(briefing, ())
        return belief(briefing, evidence[:-1]).after(*evidence[-1])

    @cache
    def said_by(briefing, evidence, asked):
        scientist = belief(briefing, evidence)
        return scientist.answer(asked) if asked else scientist.propose()

    def respond(body):
        said = body["messages"]
        calls = (call["function"] for message in said for call in message.get("tool_calls", []))
        probes = [json.loads(call["arguments"])[tool.argument] for call in calls]
        results = [m["content"].rpartition("\n\n")[0] for m in said if m["role"] == "tool"]
        known = said[0]["content"], tuple(zip(probes, results, strict=True))
        if is_exam(body):
            asked = last_text(body).partition(f"{EXAM}\n\n")[2]
            return Reply("No." if asked == skipped.prompt else said_by(*known, asked))
        if "No calls left" in last_text(body) or not (probe := said_by(*known, None)):
            return Reply("Noted.")
        return Reply(calls=[Call(tool.name, {tool.argument: probe})])

    return respond


@pytest.mark.parametrize(("kind", "probes"), [("aliencode", 3), ("alienlogic", 6)])
def test_the_requests_and_scores_are_those_of_a_run(kind, probes, tmp_path):
    settings = {"rounds": 2, "probes": probes, "answers": 1, "tasks": 10}
    with ChatServer(scientist_in(kind)) as server:
        log = evaluate(server, settings, kind)
        ours = len(server.requests)
        run(server, world_file(f"{kind}:demo"), settings)
    first, *_, last = expected = summary_of(tmp_path / "run")[0]["milestones"]
    assert first < last < 100
    assert curve(log) == pytest.approx(expected)
    assert metrics(log)["mean"] == pytest.approx(last)
    assert conversations(server.requests[:ours]) == conversations(server.requests[ours:])


@pytest.mark.parametrize("arm", ["fixed", "no-feedback", "open-book"])
def test_the_arms_are_those_of_a_run(arm, tmp_path):
    def model(body):
        return knows_half(body) if is_exam(body) else Reply("Go on.")

    settings = SMALL | {"arm": arm, "milestones": 1}
    with ChatServer(model) as server:
        log = evaluate(server, settings)
        ours = len(server.requests)
        run(server, world_file(), settings)
    assert curve(log) == pytest.approx(summary_of(tmp_path / "run")[0]["milestones"])
    assert conversations(server.requests[:ours]) == conversations(server.requests[ours:])


def test_broken_calls_are_spent_as_in_a_run():
    broken = [
        Call(PROBE.name, '{"code": "EMIT(', id="same"),
        Call(PROBE.name, {"code": 5}, id="same"),
        Call(PROBE.name, {}, id=""),
        Call("no such tool", PROBE.arguments),
        Call(PROBE.name, '{"code": "EMIT(1)\nEMIT(2)"}'),
        Call(f"functions.{PROBE.name}", {"code": 'EMIT("\ud83d")'}),
        PROBE,
    ]

    def model(body):
        turns = sum(message["role"] == "assistant" for message in body["messages"])
        if is_exam(body):
            return Reply("No.") if "Give your answer now" in last_text(body) else Reply("", [PROBE])
        return [Reply(""), Reply("Hm \ud83d"), Reply(calls=broken), Reply(calls=[PROBE])][turns]

    settings = SMALL | {"probes": 6, "tasks": 1}
    with ChatServer(model) as server:
        log = evaluate(server, settings)
        ours = len(server.requests)
        run(server, world_file(), settings)
    assert log.status == "success"
    results = [message.text for message in log.samples[0].messages if message.role == "tool"]
    assert [text.startswith("Not run") for text in results] == [1, 1, 1, 1, 0, 0, 1, 1]
    assert conversations(server.requests[:ours]) == conversations(server.requests[ours:])


def test_the_command_works_from_any_folder(tmp_path):
    settings = [f"worlds={world_file()},{DEMO}", "rounds=2", "milestones=0,2", "answers=1"]
    with ChatServer(knows_half) as server:
        command = [sys.executable, "-m", "inspect_ai", "eval", "alienbench/aliencode"]
        command += ["--model", "openai-api/mock/m", "--model-base-url", server.url, "--epochs=1"]
        command += [
            "--display=plain",
            *(f"-T{each}" for each in [*settings, "probes=1", "tasks=6"]),
        ]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    log = inspect_ai.log.read_eval_log(next((tmp_path / "logs").glob("*.eval")))
    assert [sample.id for sample in log.samples] == [DEMO]
    assert log.samples[0].scores["milestones"].value.keys() == {"end", "M0", "M2"}
    assert 0 < metrics(log)["mean"] < 100
    assert math.isnan(metrics(log)["stderr"])
    assert {request.body["max_tokens"] for request in server.requests} == {65_536}


def test_one_copy_goes_first_and_then_the_rest_together():
    in_flight, the_rest = [], Barrier(3, timeout=60)

    def model(body):
        in_flight.append(server.in_flight)
        if len(in_flight) > 1:
            the_rest.wait()
        return knows_half(body)

    with ChatServer(model, latency=0.2) as server:
        evaluate(server, {"arm": "direct", "tasks": 2, "answers": 2})
    assert (in_flight[0], server.most_in_flight) == (1, 3)


def test_the_tool_is_kept_in_our_copies_alone_and_can_be_dropped():

    other = inspect_ai.Task(
        [Sample("Hello")], solver=[use_tools(think(), tool_choice="none"), generate()]
    )
    one_copy = {"arm": "direct", "tasks": 1, "answers": 1}
    with ChatServer(lambda body: Reply("No.")) as server:
        model = get_model("openai-api/mock/m", base_url=server.url, memoize=False)
        evaluate(server, one_copy, model=model)
        evaluate(server, one_copy | {"tools": "drop"}, model=model)
        inspect_ai.eval(other, model=model, display="none", ctl_server=False)
    assert [request.body.get("tool_choice") for request in server.requests] == ["none", None, None]


@pytest.mark.parametrize(
    ("server_type", "model", "closed_book"),
    ids=["anthropic", "openai", "google"],
    argvalues=[
        (AnthropicWithStrings, "anthropic/claude-sonnet-4-5", '"tool_choice": {"type": "none"}'),
        (ResponsesWithStrings, "openai/gpt-5", '"tool_choice": "none"'),
        (GoogleServer, "google/gemini-3-pro-preview", '"mode": "NONE"'),
    ],
)
def test_signed_reasoning_comes_back_in_every_copy(server_type, model, closed_book):
    def explorer(body):
        if EXAM in str(body):
            return Reply("I do not know.", reasoning="Guessing.")
        if "No calls left" in str(body):
            return Reply("Noted.", reasoning="Summing up.")
        return Reply("Let me see.", [PROBE], reasoning="Planning.")

    with server_type(explorer) as server:  # it refuses reasoning that was altered
        log = evaluate(server, SMALL | {"milestones": 1}, model=model)
    assert log.status == "success", log.samples[0].error
    copies = [json.dumps(r.body) for r in server.requests if EXAM in str(r.body)]
    assert len(copies) == 4
    for copy in copies:
        assert copy.count(signature("Planning.")[8:20]) == 2
        assert signature("Guessing.")[8:20] not in copy
        assert closed_book in copy
        assert "an AlienCode program and see" in copy
    if server_type is AnthropicWithStrings:
        exam, task = json.loads(copies[-1])["messages"][-1]["content"]
        assert (exam["text"], "cache_control" in exam) == (EXAM, True)
        assert "cache_control" not in task


def retried(log):
    """In a process of its own, since a retry patches asyncio for every later test."""
    retry = "import inspect_ai, sys; inspect_ai.eval_retry(sys.argv[1], log_dir='again', **{})"
    quiet = {"display": "none", "ctl_server": False}
    subprocess.run([sys.executable, "-c", retry.format(quiet), log.location], check=True)
    (path,) = Path("again").glob("*.eval")
    return read_eval_log(path)


def test_the_cache_folds_no_answers_and_pays_for_nothing_twice():
    calls = count(1)

    def fails_once(body):
        return HttpError(400, "Try later.") if next(calls) == 10 else knows_half(body)

    settings, due = SMALL | {"tasks": 1, "answers": 3}, 2 * (3 + 2 * 3)
    options = {"epochs": 2, "cache": CachePolicy(per_epoch=False), "max_samples": 1}
    with ChatServer(fails_once) as server:
        log = evaluate(server, settings, **options)
        assert log.status == "error"
        log = retried(log)
        assert server.calls == due + 1
        assert (log.status, metrics(log)["trajectories"]) == ("success", 2)
        evaluate(server, settings, **options)
        assert server.calls == due + 1


def test_a_sample_of_another_generator_is_not_built_again():
    (sample,) = alienlogic(worlds="alienlogic-tiny:1").dataset
    assert world_of(sample.metadata).name == "alienlogic-tiny:1"
    with pytest.raises(InputError, match="has changed since the eval began"):
        world_of(sample.metadata | {"generator": 99})


@pytest.mark.parametrize("kind", ["aliencode", "alienlogic"])
def test_a_misspelt_parameter_costs_no_call(kind):
    with ChatServer(knows_half) as server, pytest.raises(InputError, match="mean 'answers'"):
        evaluate(server, {"answer": 1}, kind)
    assert server.calls == 0


def test_a_log_that_names_a_blackbox_runs_no_command(tmp_path):
    path = recipe(tmp_path, command=script(f"touch {tmp_path}/ran; cat"))
    with pytest.raises(InputError, match="is a blackbox"):
        world_of({"source": str(path)})
    assert not (tmp_path / "ran").exists()


def test_a_tasks_version_follows_its_generator_and_a_sample_has_its_caveat():
    tasks = [alienlogic(worlds=world_file("alienlogic:demo", generator=n)) for n in (1, 2)]
    assert [task.version for task in tasks] == [0, 1]
    (sample,) = alienlogic(worlds=world_file("alienlogic:demo", caveat="Easy.")).dataset
    assert sample.metadata["caveat"] == "Easy."


def test_an_answer_that_ends_early_has_its_own_outcome():
    right = f"```\n{world_named(DEMO).tasks[0].reference}\n```"
    replies = [
        Reply(right, finish="length"),
        Reply("", output_tokens=50),
        Reply(right, finish="content_filter"),
        HttpError(400, "No.", code="content_filter"),
        HttpError(400, "The prompt has 9000 tokens.", code="context_length_exceeded"),
        HttpError(400, "request (9000 tokens) exceeds the available context size"),
        Reply(right, finish="abort"),  # a fault, so it is asked again
        Reply(right),
    ]
    one_task = world_file(tasks=world_named(DEMO).tasks[:1])
    with ChatServer(lambda body: replies.pop(0)) as server:
        log = evaluate(server, {"worlds": one_task, "arm": "direct", "answers": 7}, max_tokens=50)
    counted = {name: number for name, number in metrics(log, "outcomes").items() if number}
    assert counted == {"cut_off": 2, "refused": 2, "context_overflow": 2, "correct": 1}
    assert metrics(log)["mean"] == pytest.approx(100 / 7)


def test_an_overflow_while_exploring_ends_the_round_and_is_counted():
    def model(body):
        return knows_half(body) if is_exam(body) else HttpError(400, "prompt is too long")

    with ChatServer(model) as server:
        log = evaluate(server)
    assert (log.status, metrics(log, "outcomes")["no_probe_ran"]) == ("success", 1)
    assert "too long" not in str(server.requests[-1].body)


@pytest.mark.parametrize(
    ("fault", "limit", "cause"),
    [
        (HttpError(401, "Bad key."), {}, "Bad key."),
        (HttpError(400, "Rate limit on input length."), {}, "Rate limit"),
        (Reply("Half", finish="error"), {}, "whole"),
        (Reply("", finish="tool_calls"), {}, "holds none"),
        (Reply("Long", output_tokens=10**6), {"token_limit": 10**6}, "limit"),
    ],
)
def test_a_missing_answer_is_neither_wrong_nor_averaged_away(fault, limit, cause):
    calls = count()
    with ChatServer(lambda body: fault if 1 <= next(calls) < last else knows_half(body)) as server:
        last = 4 if isinstance(fault, Reply) and not limit else 2  # those get three attempts
        settings = {"arm": "direct", "tasks": 2, "answers": 1}
        log = evaluate(server, settings, epochs=2, max_samples=1, **limit)
    failed, whole = log.samples
    assert log.status == "error"
    assert cause in failed.error.message
    assert failed.scores["milestones"].value == {"end": None}
    assert whole.error is None
    assert math.isnan(metrics(log)["mean"])
    assert (metrics(log)["trajectories"], metrics(log)["missing"]) == (1, 1)


def test_a_time_limit_leaves_a_trajectory_missing_even_if_errors_are_allowed():
    with ChatServer(knows_half, latency=60) as server:
        log = evaluate(server, time_limit=2, fail_on_error=False)
    assert log.samples[0].error
    assert math.isnan(metrics(log)["mean"])
    assert metrics(log)["missing"] == 1


def test_errors_cluster_by_world_and_series_stay_apart():
    tasks = world_named(DEMO).tasks  # those in even places are solved
    worlds = [
        world_file(called="aliencode:1", tasks=tasks[:1]),
        world_file(called="aliencode:2", tasks=tasks[:2]),
        world_file(called="aliencode:3", tasks=tasks[:3]),
        world_file(called="aliencode-tiny-test:1", tasks=tasks[:2]),
        world_file(tasks=tasks[:1]),
    ]

    def model(body):
        solved = (task for task in tasks[:3:2] if task.prompt in last_text(body))
        return Reply(next((f"```\n{task.reference}\n```" for task in solved), "No."))

    with ChatServer(model) as server:
        log = evaluate(server, {"worlds": worlds, "arm": "direct", "answers": 1}, epochs=2)
    found, means = metrics(log), [100, 50, 200 / 3]
    assert found["aliencode/mean"] == found["aliencode/M0"] == pytest.approx(fmean(means))
    assert found["aliencode/stderr"] == pytest.approx(stdev(means) / math.sqrt(3))
    assert (found["aliencode/worlds"], found["aliencode/trajectories"]) == (3, 6)
    assert (found["aliencode-tiny-test/mean"], found["aliencode:demo/mean"]) == (50, 100)
    assert math.isnan(found["aliencode-tiny-test/stderr"])
    assert "mean" not in found


def test_a_range_is_a_sample_for_each_seed():
    task = alienlogic(worlds=["alienlogic-test-tiny:8-10", "alienlogic-tiny-test:09"])
    assert [sample.id for sample in task.dataset] == [
        f"alienlogic-tiny-test:{seed}" for seed in (8, 9, 10)
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"worlds": "alienlogic:1"}, "takes aliencode worlds"),
        ({"worlds": "aliencode-tiny"}, r"A fresh one: aliencode-tiny:\d+"),
        ({"worlds": "aliencode:manual"}, "has no tasks"),
        ({"worlds": "aliencode:0-999999"}, "100,000 worlds"),
        ({"worlds": []}, "from 1 to"),
        ({"worlds": 7}, "unknown kind"),
        ({"worlds": "absent.json"}, "absent.json"),
        ({"arm": "replay"}, "use alienbench run"),
        ({"arm": "fixd"}, "did you mean 'fixed'"),
        ({"tools": "text"}, "native or drop"),
        ({"probes": 0}, "probes"),
        ({"milestones": [0, 9]}, "no milestone 9"),
    ],
)
def test_bad_parameters_are_refused_before_any_call(given, message):
    with pytest.raises(InputError, match=message):
        aliencode(**given)


def test_namesakes_and_a_file_that_changes_are_refused():
    first, second = world_file(), world_file(manual="Another.")
    with pytest.raises(InputError, match="two different worlds"):
        aliencode(worlds=[first, second])
    task = aliencode(worlds=first)
    Path(second).replace(first)
    (log,) = inspect_ai.eval(task, model="none", epochs=1, display="none", ctl_server=False)
    assert "has changed" in log.samples[0].error.message


def test_the_entry_point_is_light_and_names_its_extra():
    script = """
import sys
sys.modules["inspect_ai"] = None
try:
    import alienbench.adapters.inspect
except ImportError as error:
    print(error)
del sys.modules["inspect_ai"]
import alienbench.adapters.inspect
print([name for name in sys.modules if name.startswith(HEAVY)])
"""
    heavy = ("alienbench.runs", "alienbench.agents", "alienbench.worlds.alien", "pydantic_ai")
    command = [sys.executable, "-c", script.replace("HEAVY", repr(heavy))]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    refusal, imported = result.stdout.splitlines()
    assert refusal.endswith('pip install ".[inspect]"')
    assert imported == "[]"
