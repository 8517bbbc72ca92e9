import subprocess
import sys

import pytest
from alienlogic.logic_support import brief, world, world_with

from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.kind import KIND


def briefed(explored):
    examples = (f"```\n{each.probe}\n```\n\n```\n{each.result}\n```" for each in explored.examples)
    return KIND.scientist("\n\n".join([explored.manual, "It may be wrong.", *examples, "Go."]))


def explore(explored, belief):
    for _ in range(48):
        if (probe := belief.propose()) is None:
            return belief
        seen = explored.probe(probe)
        assert seen.ran
        belief = belief.after(probe, seen.text)
        assert {rule.id for rule in explored.rules} <= belief.possible
    pytest.fail("48 proofs were not enough")


def score(explored, belief):
    return sum(explored.grade(task, belief.answer(task.prompt)).correct for task in explored.tasks)


@pytest.mark.parametrize("seed", ["demo", 7, 8, "tiny-train:1", "easy-test:1", "hard-test:1"])
def test_learns_a_world_within_the_budget(seed):
    start = briefed(world(seed))
    end = explore(world(seed), start)
    assert end.suspects == {rule.code: {rule.id} for rule in world(seed).rules}
    assert score(world(seed), end) == len(world(seed).tasks)
    assert start == briefed(world(seed))


def test_its_score_comes_from_its_evidence():
    assert score(world(7), KIND.scientist("")) <= 7
    assert score(world(7), briefed(world(7))) < 35
    assert score(world(7), explore(world(8), briefed(world(8)))) < 35


def test_learns_from_the_worked_examples():
    belief = briefed(world(7))
    codes = {each.result.split()[-1] for each in world(7).examples if not each.ok}
    assert belief.suspects.keys() == codes
    assert {rule.id for rule in world(7).rules} <= belief.possible < set(CATALOG)


def test_finds_nothing_under_the_manual():
    assert explore(world("manual"), KIND.scientist("")).possible == set()


def test_limits_on_uses_do_not_stall_it():
    limited = world_with("bot_e.uses.once", "dne.uses.once", "lem.uses.once", "dne.result.no_or")
    assert explore(limited, KIND.scientist("")).possible == {rule.id for rule in limited.rules}


def test_learns_from_the_probes_of_others_only_what_they_show():
    blank, demo = KIND.scientist(""), world("demo")
    assert blank.after("nonsense", demo.probe("nonsense").text) == blank
    probe = brief("AND(p, q); p [AND_E1 1]; p [AND_E2 1]; q [AND_E2 1]")
    belief = blank.after(probe, demo.probe(probe).text)
    assert "and_e1.switch.off" not in belief.possible
    assert "and_e2.switch.off" in belief.possible
    assert belief.suspects == {}


def test_it_cannot_see_a_world():
    code = "import sys, alienbench.worlds.alienlogic.scientist; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    for name in ("builder", "world", "records", "selection"):
        assert f"alienbench.worlds.alienlogic.{name}" not in modules
