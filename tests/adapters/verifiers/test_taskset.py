import asyncio
import json
from dataclasses import replace
from functools import cache, partial
from unittest.mock import Mock

import pytest
import verifiers.v1 as vf
from support.common import CASES, world_named
from support.loopback import Call, ChatServer, Drop, HttpError, Raw, Reply, is_exam, last_text
from support.training import scientist_run

from alienbench import Curriculum, InputError, load_world
from alienbench.adapters.verifiers import harness, taskset
from alienbench.protocol import prompts
from alienbench.worlds.kinds import kind_named

DEMO = str(CASES / "stored" / "aliencode-demo.json")
WORLD = load_world(DEMO)
SMALL = {"worlds": DEMO, "rounds": 1, "probes": 2, "tasks": 4}
PROBE = Call("run_aliencode", {"code": "EMIT(0)"})


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(harness, "RETRIES", 2)
    monkeypatch.setattr("alienbench.agents.chat.retries.FIRST_WAIT", 0)


def environment(agent=None, **options):
    config = {"taskset": {"id": "alienbench-verifiers", **options}, "agent": agent or {}}
    return vf.load_environment(vf.resolve_env_config(config))


def roll_out(model, *, agent=None, group=1, task=None, **options):
    """The traces of the first task, and the requests that the model got."""
    env = environment(agent, **SMALL | options)

    async def run(url):
        client = vf.EvalClientConfig(base_url=url, api_key_var="NO_KEY")
        context = vf.ModelContext(model="m", client=client)
        async with env.serving():
            slots = env.slots(task or next(iter(env.taskset)), group)
            return await asyncio.gather(*(env.run_slot(slot, context) for slot in slots))

    with ChatServer(model) as server:
        episodes = asyncio.run(run(server.url))
    return *(episode.traces[0] for episode in episodes), [r.body for r in server.requests]


def knows_all(body, world=WORLD):
    """One probe a round, and every answer right."""
    if not is_exam(body):
        return Reply("Done.") if body["messages"][-1]["role"] == "tool" else Reply(calls=[PROBE])
    asked = next(m["content"] for m in body["messages"] if prompts.EXAM in (m.get("content") or ""))
    [task] = [task for task in world.tasks if task.prompt in asked]
    return Reply(f"```\n{task.reference}\n```", reasoning="I know.")


def but(**outcomes):
    """`knows_all`, but for some calls: 0 and 1 explore, and the exam follows."""
    numbers = iter(range(1000))
    return lambda body: outcomes.get(f"call{next(numbers)}") or knows_all(body)


def tool_results(body):
    return [m["content"].partition("\n\n[")[0] for m in body["messages"] if m["role"] == "tool"]


def scientist_of(kind):
    """It is given the request, and nothing else."""

    @cache
    def belief(briefing, evidence):
        if not evidence:
            return kind_named(kind).scientist(briefing, ())
        return belief(briefing, evidence[:-1]).after(*evidence[-1])

    def model(body):
        function = body["tools"][0]["function"]
        [argument] = function["parameters"]["required"]
        calls = [call for message in body["messages"] for call in message.get("tool_calls", [])]
        probes = [json.loads(call["function"]["arguments"])[argument] for call in calls]
        evidence = tuple(zip(probes, tool_results(body), strict=True))
        scientist = belief(body["messages"][0]["content"], evidence)
        if is_exam(body):
            return Reply(scientist.answer(last_text(body).removeprefix(f"{prompts.EXAM}\n\n")))
        if "No calls left" not in last_text(body) and (probe := scientist.propose()):
            return Reply(calls=[Call(function["name"], {argument: probe})], reasoning="Try it.")
        return Reply("Done.")

    return model


@pytest.mark.parametrize(("name", "probes"), [("aliencode:demo", 2), ("alienlogic:1", 6)])
def test_the_reward_is_the_score_of_a_run_and_nothing_is_given_away(name, probes, tmp_path, hosts):
    budget = {"rounds": 2, "probes": probes, "tasks": 14}
    file, expected = scientist_run(name, budget, tmp_path / "run")
    world = load_world(file)

    trace, requests = roll_out(scientist_of(world.kind), worlds=name, **budget)

    assert (trace.ok, trace.reward) == (True, pytest.approx(expected["score"]))
    assert trace.metrics == {"probes": len(tool_results(requests[-1])), "answered": 1}
    assert trace.num_branches == 14  # one for each task, and no fork on the way
    assert hosts == {"127.0.0.1"}
    choices = [body["tool_choice"] for body in requests]
    assert choices == ["auto"] * (len(requests) - 14) + ["none"] * 14
    secrets = [name, world.fingerprint, *(r.statement for r in world.rules if r.altered)]
    for body in requests:
        seen = "\n".join(message.get("content") or "" for message in body["messages"])
        assert sum(task.prompt in seen for task in world.tasks) == (body["tool_choice"] == "none")
        assert not [secret for secret in secrets if secret in f"{seen} {body}"]


def test_what_is_asked_does_not_depend_on_earlier_answers():
    def exam(model):
        trace, requests = roll_out(model)
        return trace.reward, [body["messages"] for body in requests[2:]]

    right, wrong = exam(knows_all), exam(but(call2=Reply("No."), call3=Reply("No.")))
    assert (right[0], wrong[0]) == (1, 0.5)
    assert right[1] == wrong[1]


def test_the_budget_holds_and_a_call_in_the_exam_is_never_run():
    many = Reply(calls=[PROBE] * 3)
    trace, requests = roll_out(but(call0=many, call1=many, call2=Reply(calls=[PROBE])))
    assert tool_results(requests[3]) == [
        *["7"] * 2,
        *[prompts.OVER_BUDGET] * 4,
        prompts.TOOLS_ARE_OFF,
    ]
    assert (trace.reward, trace.metrics["probes"]) == (1, 2)


def test_no_reply_makes_the_provider_refuse_the_conversation():
    """The server refuses broken arguments, repeated ids and empty messages."""
    broken = {
        '{"code": "EMI': "Not run: the arguments are not a whole JSON object.",
        "[1]": "Not run: the arguments are not a whole JSON object.",
        "": "Not run: the argument code is missing.",
        '{"code": NaN}': "Not run: the argument code must be a string.",
        '{"code": "EMIT(0)\n"}': "7",
        json.dumps('{"code": "EMIT(0)"}'): "7",
    }
    calls = [Call("run_aliencode", arguments, id="same") for arguments in broken]
    calls += [Call("a b", id=""), Call("run_aliencode", {"code": "\ud800"})]
    trace, requests = roll_out(but(call0=Reply(calls=calls), call1=Reply("")), probes=9)
    assert tool_results(requests[-1])[:-1] == [
        *broken.values(),
        "Not run: there is no tool named 'a b'.",
    ]
    assert (trace.ok, trace.reward) == (True, 1)


@pytest.mark.parametrize(("turns", "reward"), [(1, 0), (3, 0.25), (5, 0.75), (6, 1)])
def test_tasks_that_a_limit_cuts_off_count_as_wrong(turns, reward):
    trace, _ = roll_out(knows_all, agent={"max_turns": turns})
    assert (trace.ok, trace.reward, trace.metrics["answered"]) == (True, reward, reward)


@pytest.mark.parametrize("finish", ["length", "content_filter"])
def test_a_right_answer_that_did_not_finish_scores_nothing(finish):
    def model(body):
        return Reply(knows_all(body).text, finish=finish) if is_exam(body) else knows_all(body)

    trace, _ = roll_out(model)
    assert (trace.ok, trace.reward, trace.metrics["answered"]) == (True, 0, 1)


def test_an_overflow_is_scored_so_that_rambling_cannot_void_a_rollout():
    overflow = HttpError(400, "This model's maximum context length is 4096 tokens")
    trace, _ = roll_out(but(call1=overflow, call3=overflow))
    assert (trace.ok, trace.reward) == (True, 0.75)


def test_a_passing_fault_is_tried_again_and_costs_nothing():
    trace, _ = roll_out(but(call0=HttpError(429), call3=Drop(), call4=Raw(b"<html>")))
    assert (trace.ok, trace.reward) == (True, 1)


@pytest.mark.parametrize(
    "fault",
    [HttpError(503), HttpError(401), HttpError(400), Reply("No", finish="function_call")],
    ids=str,
)
def test_a_lasting_fault_fails_the_rollout_and_is_not_scored(fault):
    trace, _ = roll_out(but(call4=fault, call5=fault, call6=fault))
    assert (trace.ok, trace.last_error.type, trace.rewards) == (False, "ProviderError", {})


def deadline_at(monkeypatch, is_due):
    """Options for a rollout whose time runs out when `is_due(fault, answered)`, by no clock."""
    note = harness._Player._note

    def noted(player, fault=None):
        note(player, fault)
        if is_due(fault, player._rollout.answered):
            loop = asyncio.get_running_loop()
            monkeypatch.setattr(loop, "time", lambda real=loop.time: real() + 2000)

    monkeypatch.setattr(harness._Player, "_note", noted)
    return {"agent": {"timeout": {"rollout": 1000}}}


def test_a_deadline_keeps_the_answers_that_were_given(monkeypatch):
    trace, _ = roll_out(knows_all, **deadline_at(monkeypatch, lambda fault, answered: answered))
    assert (trace.ok, trace.is_timeout, trace.reward) == (True, True, 0.25)


def test_a_deadline_during_an_outage_is_not_scored(monkeypatch):
    options = deadline_at(monkeypatch, lambda fault, answered: fault)
    trace, _ = roll_out(but(call3=HttpError(503)), **options)
    assert (trace.ok, trace.is_timeout, trace.last_error.type) == (False, True, "ProviderError")
    assert not any(trace.rewards.values())


def test_a_group_builds_its_world_once_and_shares_nothing_else():
    taskset._recent_world.cache_clear()
    *traces, _ = roll_out(knows_all, group=3)
    assert [(trace.reward, trace.metrics["probes"]) for trace in traces] == [(1, 1)] * 3
    assert taskset._recent_world.cache_info().misses == 1


def test_a_stored_trace_scores_the_same_again():
    trace, _ = roll_out(but(call2=Reply("No.")))
    stored = vf.WireTrace.model_validate(trace.to_record() | {"rewards": {}})
    data = taskset.AlienBenchData.model_validate(stored.task.data.model_dump())
    asyncio.run(taskset.AlienBenchTask(data).score(stored))
    assert stored.reward == 0.75


def test_a_name_is_another_task_under_another_generator(monkeypatch):
    def first_task():
        return next(iter(environment(worlds="alienlogic-tiny:1-2").taskset))

    before, later = first_task(), replace(kind_named("alienlogic"), generator=99)
    monkeypatch.setattr("alienbench.worlds.alienlogic.kind.KIND", later)
    assert first_task().hash != before.hash
    # The builder is still the earlier one, as on a worker that was not upgraded.
    trace, requests = roll_out(knows_all, worlds="alienlogic-tiny:1")
    assert (trace.ok, requests) == (False, [])
    assert "was another world" in trace.last_error.message


def test_a_system_prompt_comes_before_the_briefing(tmp_path):
    (tmp_path / "prompt.txt").write_text("Be brief.", encoding="utf-8")
    _, requests = roll_out(knows_all, system_prompt=tmp_path / "prompt.txt")
    assert requests[0]["messages"][0]["content"].startswith("Be brief.\n\nYou are exploring")


def test_sources_take_turns_and_listing_them_builds_nothing():
    taskset._recent_world.cache_clear()
    finite = environment(worlds=["aliencode-tiny-train:7-9", "alienlogic:demo"]).taskset
    assert [task.data.name for task in finite] == [
        "aliencode-tiny-train:7",
        "alienlogic:demo",
        "aliencode-tiny-train:8",
        "aliencode-tiny-train:9",
    ]
    endless = environment(worlds=["aliencode-tiny", "alienlogic:0-999999999"]).taskset
    names = [task.data.name for task in endless.take(4)]
    assert (finite.bounded, endless.bounded) == (True, False)
    assert names[1::2] == ["alienlogic:0", "alienlogic:1"]
    assert len({name for name in names if int(name.partition(":")[2]) > 2**64}) == 2
    assert taskset._recent_world.cache_info().misses == 0


def test_tasks_that_are_listed_early_and_sent_away_follow_a_curriculum(tmp_path, monkeypatch):
    monkeypatch.setattr("alienbench.worlds.naming.secrets", Mock(randbits=Mock(side_effect=[1, 2])))
    settings = {"series": "aliencode-tiny-train", "path": str(tmp_path / "c.db"), "window": 1}
    settings["gain"] = 1  # which a failed rollout would spoil, if it counted
    first, second = environment(curriculum=settings, rounds=1, tasks=2).taskset.take(2)

    def play(task, level, model=None):
        name = task.data.name.replace("curriculum", f"aliencode-{level}-train")
        sent = taskset.AlienBenchData.model_validate_json(task.data.model_dump_json())
        model = model or partial(knows_all, world=world_named(name))
        trace, _ = roll_out(model, task=taskset.AlienBenchTask(sent))
        assert trace.info["curriculum"]["world"] == name
        return trace.ok, trace.metrics.get("level"), Curriculum(**settings).level

    assert play(first, "tiny", but(call1=HttpError(401))) == (False, None, "tiny")
    assert play(first, "tiny") == (True, 0, "easy")
    assert play(first, "tiny") == (True, 0, "easy")
    assert play(second, "easy") == (True, 1, "full")


def test_bad_settings_are_refused_before_any_rollout():
    with pytest.raises(ValueError, match="either worlds or a curriculum"):
        environment(worlds=DEMO, curriculum={"series": "aliencode", "path": "unused"})
    with pytest.raises(InputError, match="did you mean 'aliencode'"):
        environment(worlds="aliencod")
    with pytest.raises(ValueError, match="probes"):
        environment(probes=0)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"worlds": "aliencode:manual"}, "has no tasks"),
        ({"agent": {"harness": {"id": "null"}}}, "'null' cannot probe a world"),
    ],
)
def test_a_rollout_that_cannot_be_played_fails_before_any_call(options, told):
    trace, requests = roll_out(knows_all, **options)
    assert (trace.ok, trace.rewards, requests) == (False, {}, [])
    assert told in trace.last_error.message
