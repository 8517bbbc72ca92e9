"""The scientist learns a world from text alone, whoever chose the probes."""

import asyncio
import gc
import subprocess
import sys
from functools import cache
from random import Random
from types import FunctionType, ModuleType

import pytest
from support import world_named

from alienbench import load_world
from alienbench.agents.builtin import agent_named
from alienbench.core.world import Rule, Task, World
from alienbench.protocol import prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Report
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.aliencode import probing
from alienbench.worlds.aliencode.dialect import MANUAL, Dialect
from alienbench.worlds.aliencode.discovery.fixed import fixed_probes
from alienbench.worlds.aliencode.discovery.hypotheses import hypotheses_of
from alienbench.worlds.aliencode.discovery.segments import segments_of
from alienbench.worlds.aliencode.experiments import EXPERIMENTS
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.scientist import CodeScientist

SETTINGS = Settings(answers=1, milestones=(4,))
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


@cache
def world_of(seed):
    return load_world(f"aliencode:{seed}")


async def play(world, agent, arm):
    episode, events = Episode(world, SETTINGS, arm), []
    while episode.exploring:
        episode.record(episode.step() or await agent.respond(episode.conversation))
    for question in episode.questions():
        events.append(episode.judge(question, await agent.respond(episode.copy_for(question))))
    return events


def examined(world, arm=Arm.AUTONOMOUS, agent=None):
    """The share of tasks solved, and the rules stated."""
    events = asyncio.run(play(world, agent or agent_named("scientist").for_world(world), arm))
    solved = sum(event.outcome == "correct" for event in events if isinstance(event, Answer))
    (report,) = (event for event in events if isinstance(event, Report))
    return solved / len(world.tasks), sum(report.stated.values())


def shown(dialect, probes, scientist=None):
    scientist = scientist or CodeScientist.beginning()
    for probe in probes:
        scientist = scientist.after(probe, probing.probe(probe, dialect).text)
    return scientist


def random_dialect(rng):
    slots = rng.sample(list(SLOTS), 23)
    return Dialect(rng.choice(hypotheses_of(slot)[1:]) for slot in slots)


@pytest.mark.parametrize("slot", SLOTS)
def test_the_experiments_part_every_pair_of_hypotheses(slot):
    programs = [compile_program(source) for source in EXPERIMENTS[slot]]
    dialects = [MANUAL.changed(slot, hypothesis) for hypothesis in hypotheses_of(slot, hard=True)]
    results = {tuple(run(program, dialect).text for program in programs) for dialect in dialects}
    assert len(results) == len(dialects)


def test_one_argument_of_emit_is_shown_as_it_is():
    """Segments and findings both rely on it."""
    for hypothesis in hypotheses_of("EMIT"):
        dialect = MANUAL.changed("EMIT", hypothesis)
        assert run('EMIT(STRAND("a b", 2))\nEMIT("c d")', dialect).text == "['a b', 2]\nc d"


@pytest.mark.parametrize("seed", ["demo", "classic", "1", "2"])
def test_it_learns_the_world_within_the_budget(seed):
    world = world_of(seed)
    assert examined(world) == (1, len(world.rules))


@pytest.mark.parametrize("seed", ["demo", "classic", "1"])
def test_it_believes_the_rules_that_it_is_told(seed):
    world = world_of(seed)
    assert examined(world, Arm.OPEN_BOOK) == (1, len(world.rules))


@pytest.mark.parametrize("series", ["tiny", "tiny-test", "easy-train", "hard-test"])
def test_at_each_level_it_learns_or_is_told_the_rules_and_trusting_scores_nothing(series):
    world = world_named(f"aliencode-{series}:1")
    assert examined(world) == examined(world, Arm.OPEN_BOOK) == (1, len(world.rules))
    decoys = sum(not rule.altered for rule in world.rules)
    score, stated = examined(world, agent=agent_named("trusting").for_world(world))
    assert (score, stated) == (0, decoys)


@pytest.mark.parametrize("series", ["tiny", "hard"])
def test_at_each_level_it_learns_from_the_fixed_probes(series):
    assert examined(world_named(f"aliencode-{series}:1"), Arm.FIXED)[0] > 0.5


def test_without_evidence_it_solves_and_states_nothing():
    assert examined(world_of("classic"), Arm.DIRECT) == (0, 0)


def test_it_learns_from_the_fixed_probes():
    assert examined(world_of("demo"), Arm.FIXED) == (1, 5)


def test_it_reports_unknown_where_several_hypotheses_survive():
    demo = world_of("demo")
    scientist = shown(demo.dialect, ['EMIT(GAUGE("abcdefg"))\nEMIT("abcdefg")'])
    reply = scientist.answer(demo.rule_report().prompts[0])
    assert "GAUGE(s) = len(s) * 2" in reply
    assert "PLUCK(s, i) = unknown" in reply


def test_it_keeps_what_it_cannot_yet_explain():
    dialect = world_of("demo").dialect
    early = shown(dialect, ['EMIT(PLUCK("abcdefghijklmnopqrstuvwxyz", 3))'])
    assert len(early.surviving["PLUCK"]) == len(hypotheses_of("PLUCK"))
    later = shown(dialect, ["EMIT(100)\nEMIT(47)\nEMIT(-13)", 'EMIT("Planet")'], early)
    assert list(later.surviving["PLUCK"]) == [dialect.get("PLUCK")]
    assert len(early.surviving["PLUCK"]) > 1


@pytest.mark.parametrize("probe", AWKWARD)
def test_every_segment_fits_the_truth(probe):
    rng = Random(probe)
    for dialect in [MANUAL, *(random_dialect(rng) for _ in range(3 if "WHILE" in probe else 25))]:
        result = probing.probe(probe, dialect)
        segments = list(segments_of(probe, result.text))
        assert bool(segments) is result.ran
        assert all(segment.fits(dialect, 10_000) for segment in segments)


@pytest.mark.parametrize("seed", range(4))
def test_it_never_rules_out_the_truth(seed):
    rng = Random(seed)
    dialect = random_dialect(rng)
    probes = [*AWKWARD, *fixed_probes(str(seed), 24), *(e.probe for e in world_of("demo").examples)]
    surviving = shown(dialect, rng.sample(probes, len(probes))).surviving
    assert all(dialect.get(slot) in surviving[slot] for slot in SLOTS)
    assert sum(len(each) == 1 for each in surviving.values()) > len(SLOTS) / 3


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


def test_nothing_that_the_agent_holds_is_the_world():
    world = world_of("classic")
    agent = agent_named("scientist").for_world(world)
    examined(world, agent=agent)
    secrets = [world.dialect, world.dialect.semantics, *world.dialect]
    held = reachable_from(agent)
    assert any(isinstance(each, CodeScientist) for each in held)
    assert not any(isinstance(each, World | Rule | Task) for each in held)
    assert {id(each) for each in held}.isdisjoint(map(id, secrets))
    assert any(isinstance(each, World) for each in reachable_from(lambda: world))


def test_it_imports_nothing_that_holds_rules_or_answers():
    package = "alienbench.worlds.aliencode"
    code = f"import sys, {package}.scientist; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert f"{package}.scientist" in loaded
    assert not {f"{package}.{name}" for name in ("world", "builder", "rules", "tasks")} & {*loaded}


def test_the_briefing_holds_neither_name_nor_seed():
    world = world_of("classic")
    renamed = world.model_copy(update={"name": "aliencode:8675309"})
    for arm in Arm:
        briefing = prompts.briefing(world, SETTINGS, arm)
        assert briefing == prompts.briefing(renamed, SETTINGS, arm)
        assert "classic" not in briefing


def test_fed_the_results_of_another_world_it_answers_for_that_one():
    world, other = world_of("classic"), world_of("1")
    agent = agent_named("scientist").for_world(world)
    disguised = other.model_copy(update={"name": world.name, "examples": world.examples})
    assert examined(disguised, agent=agent) == (1, len(other.rules))
