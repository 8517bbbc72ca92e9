import re
from itertools import combinations
from random import Random

import pytest
from support.alienlogic import GRAMMAR, brief, world, world_with

from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.prover.prover import find_proof
from alienbench.worlds.alienlogic.rules.grammar import exclude_each_other, family
from alienbench.worlds.alienlogic.validation.styles import STYLES

WORLDS = [*(f"tiny:{seed}" for seed in range(8)), "easy:1", 7, "hard4:1"]


def styled(name, naive):
    return write_proof(STYLES[name].applied_to(read_proof(naive)))


@pytest.mark.parametrize("name", WORLDS)
def test_a_floor_is_what_its_style_scores_and_is_near_declining(name):
    built = world(name)
    replies = {style: [styled(style, task.naive) for task in built.tasks] for style in STYLES}
    assert all(world("manual").run(proof).ok for each in replies.values() for proof in each)
    replies["declining"] = ["ANSWER: UNPROVABLE"] * len(built.tasks)
    scores = {
        style: 100 * sum(map(lambda t, r: built.grade(t, r).correct, built.tasks, each)) / len(each)
        for style, each in replies.items()
    }
    assert built.floors(built.tasks) == scores
    assert max(scores.values()) <= scores["declining"] + 10


@pytest.mark.parametrize(
    ("style", "condition"),
    [
        ("reversing", "impl_e.citation_order.implication_second"),
        ("copying", "impl_e.cites.no_premise"),
        ("copying in reverse", "impl_e.line_order.below"),
        ("spacing", "impl_e.cites.apart"),
        ("boxing", "impl_e.depth.box"),
    ],
)
def test_each_style_gets_round_some_condition(style, condition):
    naive = brief("IMPL(p, q); p; q [IMPL_E 1, 2]")
    assert not world_with(condition).run(naive).ok
    assert world_with(condition).run(styled(style, naive)).ok


@pytest.mark.parametrize("name", ["easy:1", 7, "hard4:1"])
def test_what_one_rule_demands_another_refuses(name):
    statements = " ".join(rule.statement for rule in world(name).rules)
    assert re.search(
        r"when it cites (a line whose rule is \[reit]|the line just above)", statements
    )
    demands = r"any line but|a line that is not|a line with fewer|a line whose rule is \[[pa]"
    assert re.search(f"when it cites ({demands})", statements)


def test_habits_outside_the_portfolio_do_not_beat_declining():
    """Each is the prover's way round a random set of conditions on form and context."""
    rng, built = Random(0), world(7)
    pool = [each for each in GRAMMAR.values() if family(each) in ("form", "context")]
    for _ in range(10):
        guess = rng.sample(pool, 14)
        clashing = {one for one, other in combinations(guess, 2) if exclude_each_other(one, other)}
        habit = Rulebook(each for each in guess if each not in clashing)
        proofs = [(task, find_proof(task.theorem, habit, 80)) for task in built.tasks]
        assert sum(built.grade(t, write_proof(proof)).correct for t, proof in proofs if proof) <= 25
