import pytest
from support.alienlogic import brief, world, world_with

from alienbench.protocol.episode import Episode
from alienbench.worlds.alienlogic.kind import KIND


def briefed(explored):
    return KIND.scientist(Episode(explored).briefing, ())


def explore(explored, scientist, budget=48):
    for _ in range(budget):
        if (probe := scientist.propose()) is None:
            break
        seen = explored.probe(probe)
        assert seen.ran
        scientist = scientist.after(probe, seen.text)
        assert {rule.id for rule in explored.rules} <= scientist.belief.priors.keys()
    return scientist


def score(explored, scientist):
    grades = [explored.grade(task, scientist.answer(task.prompt)) for task in explored.tasks]
    return 100 * sum(grade.correct for grade in grades) / len(grades)


@pytest.mark.parametrize("seed", ["demo", 8, "tiny-train:1", "easy-test:1"])
def test_it_learns_a_world_within_the_budget(seed):
    start = briefed(world(seed))
    probe, end = start.propose(), explore(world(seed), start)
    assert end.belief.suspects == {rule.code: {rule.id} for rule in world(seed).rules}
    assert score(world(seed), end) == 100
    assert start.propose() == probe


def test_with_no_codes_it_scores_95_with_four_times_the_budget():
    explored = world("hard4:1")
    assert score(explored, explore(explored, briefed(explored), 192)) >= 95


def test_its_score_comes_from_its_evidence():
    assert score(world(7), briefed(world(7))) < 36
    assert score(world(7), explore(world(8), briefed(world(8)), 24)) < 46


def test_it_learns_from_the_worked_examples():
    belief, blank = briefed(world(7)).belief, KIND.scientist(world(7).manual, ()).belief
    assert belief.suspects.keys() == {e.result.split()[-1] for e in world(7).examples if not e.ok}
    assert {rule.id for rule in world(7).rules} <= belief.priors.keys() < blank.priors.keys()


def test_it_finds_nothing_under_the_manual():
    assert explore(world("manual"), briefed(world("manual"))).belief.priors == {}


def test_limits_on_uses_do_not_stall_it():
    limited = world_with("bot_e.uses.once", "dne.uses.once", "lem.uses.once", "dne.result.no_or")
    end = explore(limited, KIND.scientist(limited.manual, ()))
    assert end.belief.known == {rule.id for rule in limited.rules}


def test_it_learns_from_the_probes_of_others_only_what_they_show():
    demo = world("demo")
    blank = KIND.scientist(demo.manual, ())
    assert blank.after("nonsense", demo.probe("nonsense").text).belief.priors == blank.belief.priors
    probe = brief("AND(p, q); p [AND_E1 1]; p [AND_E2 1]; q [AND_E2 1]")
    belief = blank.after(probe, demo.probe(probe).text).belief
    assert "and_e1.switch.off" not in belief.priors
    assert "and_e2.switch.off" in belief.priors
    assert belief.suspects == {}
