"""The scientist learns a world from text alone, whoever chose the probes."""

import asyncio
import gc
import subprocess
import sys
from random import Random
from statistics import mean
from types import FunctionType, ModuleType

import pytest
from support.aliencode import tiny_worlds, world_with
from support.common import cases, world_named

from alienbench.agents.builtin import agent_named
from alienbench.core.world import Rule, Task, World
from alienbench.protocol import prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Report
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.aliencode.kind import KIND

AWKWARD = [
    'EMIT("")\nEMIT(PLUCK("ab", 90))',
    'EMIT("")\nEMIT("")\nEMIT(GAUGE("abc"))',
    'EMIT("a\\nb")\nEMIT(7)\nEMIT(YES)',
    'EMIT("Error on line 1: none")\nEMIT("(no output)")\nEMIT(2.5)',
    "EMIT(1, 2)\nEMIT(3)\nEMIT()\nEMIT(4)",
    "EMIT(5)\nSET x AS missing\nEMIT(6)",
    "EMIT(EMIT(3))\nEMIT(4)",
    "SET s AS STRAND(1, 2, 3)\nSET t AS s\nEMIT(s)\nANNEX(t, 9)\nEMIT(8)\nEMIT(s)",
    "SET x AS 1\nEMIT(x)\nUPON NO:\n    SET x AS 2\nEMIT(x)",
    "SET x AS 1\nEMIT(x)\nCRAFT f():\n    CRAFT g(x): DELIVER x\n    DELIVER x\nEMIT(f())",
    "CRAFT f(): EMIT(1)\nEMIT(2)\nf()\nEMIT(3)",
    'EMIT(4)\nSWEEP c IN "abcdefghijklmnopqrstuvwxyz":\n    EMIT(c)\nEMIT(5)',
    f'EMIT(1)\nEMIT("{"long " * 200}")\nEMIT(2)',
    'EMIT(3)\nWHILE "ever": SET x AS COIL(99, COIL(99, 99))\nEMIT(4)',
    "EMIT(",
    "EMIT(1, 2, 3, 4, 5, 6)",
]


def reachable_from(root):
    """Through attributes, containers and closures, but not into the code of the package."""
    found, pending = {}, [root]
    while pending:
        each = pending.pop()
        if id(each) in found or isinstance(each, type | ModuleType):
            continue
        found[id(each)] = each
        if isinstance(each, FunctionType):
            pending += [each.__closure__, each.__defaults__, each.__kwdefaults__, each.__dict__]
        else:
            pending += gc.get_referents(each)
    return list(found.values())


async def play(world, agent, arm, probes):
    episode, events = Episode(world, Settings(answers=1, milestones=(4,), probes=probes), arm), []
    while episode.exploring:
        episode.record(episode.step() or await agent.respond(episode.conversation))
    for question in episode.questions():
        events.append(episode.judge(question, await agent.respond(episode.copy_for(question))))
    return events


def examined(world, arm=Arm.AUTONOMOUS, agent=None, probes=12):
    """Return the percent of tasks solved, and of rules stated, after four rounds."""
    agent = agent or agent_named("scientist").for_world(world)
    events = asyncio.run(play(world, agent, arm, probes))
    solved = sum(event.outcome == "correct" for event in events if isinstance(event, Answer))
    (report,) = (event for event in events if isinstance(event, Report))
    return 100 * solved / len(world.tasks), 100 * mean(report.stated.values())


def beginning(world):
    return KIND.scientist(prompts.briefing(world, Settings(), Arm.AUTONOMOUS), ())


def shown(world, probes, scientist=None):
    scientist = scientist or beginning(world)
    for probe in probes:
        scientist = scientist.after(probe, world.probe(probe).text)
    return scientist


def stated(world, scientist):
    form = world.rule_report()
    return {rule for rule, right in form.grade(scientist.answer(form.prompts[0])).items() if right}


@pytest.mark.parametrize(
    "names",
    [
        ["aliencode-tiny:0", "aliencode-tiny:1", "aliencode-tiny-train:0", "aliencode-tiny-test:0"],
        ["aliencode-easy:1", "aliencode-easy-train:1", "aliencode-easy-test:1"],
        ["aliencode:1"],
    ],
    ids=["tiny", "easy", "full"],
)
def test_it_scores_95_within_the_budget_up_to_the_papers_size(names):
    scores, rules = zip(*(examined(world_named(name)) for name in names), strict=True)
    assert mean(scores) >= 95
    assert mean(rules) >= 90


def test_above_the_papers_size_it_scores_95_with_four_times_the_budget():
    assert examined(world_named("aliencode-hard:1"), probes=48)[0] >= 95


@pytest.mark.parametrize("name", ["aliencode-tiny:0", "aliencode:1", "aliencode-hard:1"])
def test_it_is_told_rules_as_data_and_not_by_their_wording(name):
    world = world_named(name)
    reworded = tuple(rule.model_copy(update={"statement": "Ask me."}) for rule in world.rules)
    assert examined(world.model_copy(update={"rules": reworded}), Arm.OPEN_BOOK) == (100, 100)


def test_without_evidence_it_solves_nothing_and_states_no_altered_rule():
    world = world_named("aliencode-easy:1")
    assert examined(world, Arm.DIRECT)[0] <= 10
    assert not stated(world, beginning(world)) & {rule.id for rule in world.rules if rule.altered}


def test_trusting_the_manual_solves_nothing_and_states_the_decoys():
    world = world_named("aliencode-tiny:0")
    assert examined(world, agent=agent_named("trusting").for_world(world)) == (0, 40)


def test_it_learns_from_the_probes_of_the_fixed_arm():
    assert examined(world_named("aliencode-tiny:0"), Arm.FIXED, probes=4)[0] > 50


def test_its_own_probes_keep_to_the_limits_and_come_to_an_end():
    world = world_named("aliencode-tiny:1")
    scientist = beginning(world)
    for _ in range(48):
        if probe := scientist.propose():
            seen = world.probe(probe)
            assert seen.ran and "used up" not in seen.text
            scientist = scientist.after(probe, seen.text)
    assert scientist.propose() is None


def test_it_reports_unknown_until_it_knows_and_keeps_what_it_cannot_yet_explain():
    world = world_with(
        "string", "GAUGE scaled=2", "PLUCK offset=1", manual=tiny_worlds(count=1)[0].manual
    )
    words = ["ab", "abc", "aabb", "banana", "abcdefg"]
    early = shown(world, ["\n".join(f'EMIT(PLUCK("qwertyu", {n}))' for n in range(-4, 5))])
    assert "PLUCK(s, i) = unknown" in early.answer(world.report_prompt)
    gauging = "\n".join(f'EMIT(GAUGE("{word}"))' for word in words)
    later = shown(world, ["EMIT(100)\nEMIT(47)\nEMIT(-13)\nEMIT(2)", gauging], early)
    assert stated(world, later) == {"string", "GAUGE", "PLUCK"}
    assert "PLUCK" not in stated(world, early)


def test_awkward_probes_do_not_mislead_it():
    world = world_named("aliencode-tiny:1")
    clean, misled = beginning(world), shown(world, AWKWARD)
    for _ in range(48):
        clean = shown(world, filter(None, [clean.propose()]), clean)
        misled = shown(world, filter(None, [misled.propose()]), misled)
    assert stated(world, misled) >= stated(world, clean) != set()


def test_it_survives_any_text_as_a_probe_or_a_result():
    world, rng = world_named("aliencode-tiny:0"), Random(0)
    knowing = beginning(world)
    while probe := knowing.propose():
        knowing = shown(world, [probe], knowing)
    odd = ["", "\n", "\0", "\ud800", "(no output)", "[[(", "1 2 3", "<0> <1>", "[output cut at "]
    odd += [
        "Error",
        "Error on line 0: x",
        "Error on line 1: x",
        "1\nError on line 99: x",
        "Not run: ",
    ]
    odd += [f"Error on line {'9' * 5000}: x"]
    probes = [*AWKWARD, *rng.sample([case["program"] for case in cases("aliencode.jsonl")], 8)]
    pairs = [(probe, rng.choice(odd)) for probe in (*odd, *probes)]
    pairs += [("EMIT(1, GAUGE(STRAND()))", text) for text in odd]
    for scientist in (beginning(world), knowing):
        for probe, result in pairs:
            scientist = scientist.after(probe, result)
        assert isinstance(scientist.propose(), str | None)
        asked = [*odd, "Write the AlienCode function `nope(x)`.", world.report_prompt]
        assert all(map(scientist.answer, asked))


def test_nothing_that_it_holds_is_the_world():
    world = world_named("aliencode-tiny:0")
    scientist = beginning(world)
    while probe := scientist.propose():
        scientist = shown(world, [probe], scientist)
    held = reachable_from(scientist)
    assert not any(isinstance(each, World | Rule | Task) for each in held)
    assert {id(each) for each in held}.isdisjoint(map(id, [world.dialect, *world.dialect]))
    assert any(isinstance(each, World) for each in reachable_from(lambda: world))


def test_it_imports_nothing_that_holds_rules_or_answers():
    package = "alienbench.worlds.aliencode"
    code = f"import sys, {package}.scientist.scientist; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert f"{package}.scientist.scientist" in loaded
    secret = ("world", "generator", "levels.drawing", "rules.records", "tasks.records")
    assert not {f"{package}.{name}" for name in secret} & {*loaded}


def test_the_briefing_holds_neither_name_nor_seed():
    world = world_named("aliencode:demo")
    renamed = world.model_copy(update={"name": "aliencode:8675309"})
    for arm in Arm:
        briefing = prompts.briefing(world, Settings(), arm)
        assert briefing == prompts.briefing(renamed, Settings(), arm)
        assert "demo" not in briefing


def test_an_agent_made_for_one_world_and_fed_another_answers_for_that_one():
    world, other = tiny_worlds(count=2)
    agent = agent_named("scientist").for_world(world)
    disguised = other.model_copy(update={"name": world.name, "examples": world.examples})
    assert examined(disguised, agent=agent) == examined(other)
