"""No cheap trick, and no blind guess, beats the floor that a world states by more than luck.

Functions, predictions and proofs leave no room for luck: on them a trick may not solve one task
more than the best floor does. A gap's answer is one small integer, which a constant can hit. A
world promises that a reference passes in at most a tenth of its twins, so a guess is granted that
chance at each gap, and may be as far ahead of the floor as chance would take it in all but 1 of
10,000 trials: 7 of a full world's 16 gaps. That says nothing of a tiny world's two gaps, so those
of many tiny worlds are counted together.
"""

from functools import cache

import pytest
from scipy.stats import binom
from support.common import world_named
from support.tricks import ANYWHERE, BURIED, CODE, CODE_GUESSES, LOGIC, block, sample, wanted

from alienbench import Grade, Outcome
from alienbench.worlds.aliencode.tasks import grading

SEEDS = {"-tiny": 4, "-tiny-train": 2, "-tiny-test": 2, "-easy": 1, "": 1, "-hard": 1}
WORLDS = [
    f"{kind}{series}:{seed}"
    for kind in ("aliencode", "alienlogic")
    for series, count in SEEDS.items()
    for seed in range(1, count + 1)
] + [f"aliencode-hard{step}:1" for step in (2, 3, 4)]
CHANCE_AT_A_GAP, FALSE_ALARMS = 0.1, 1e-4


@pytest.fixture(autouse=True)
def each_program_is_run_once(monkeypatch):
    """Every trick's prediction is compared with the output of the same program."""
    monkeypatch.setattr(grading, "run", cache(grading.run))


def tricks_for(world):
    return ANYWHERE | BURIED | (CODE | CODE_GUESSES if world.kind == "aliencode" else LOGIC)


def best_floor(world, tasks):
    """As a number of tasks."""
    return round(max(world.floors(tasks).values(), default=0) * len(tasks) / 100)


def winners(worlds, tricks, grade=None):
    """The tricks that beat the floor, each with the tasks that it solved where it did."""
    found = {}
    for in_gaps in (False, True):
        exams = [(w, [t for t in w.tasks if bool(wanted(t)) == in_gaps]) for w in worlds]
        asked = [(world, task) for world, tasks in exams for task in tasks]
        luck = binom.isf(FALSE_ALARMS, len(asked), CHANCE_AT_A_GAP) if in_gaps and asked else 0
        most = sum(best_floor(*exam) for exam in exams) + luck
        for name, trick in tricks.items():
            solved = [
                (w.name, t.id) for w, t in asked if (grade or w.grade)(t, trick(w, t)).correct
            ]
            if len(solved) > most:
                found.setdefault(name, []).extend(solved)
    return found


@pytest.mark.parametrize("name", WORLDS)
def test_no_trick_beats_the_floor(name):
    world = world_named(name)
    assert winners([world], tricks_for(world)) == {}


def test_no_guess_beats_the_floor_in_any_of_many_tiny_worlds_or_in_all_together():
    worlds = [world_named(f"aliencode-tiny:{seed}") for seed in range(40)]
    constants = {name: CODE[name] for name in ("always 2", "always 10", "the first argument")}
    assert winners(worlds, constants | CODE_GUESSES) == {}
    assert [world for world in worlds if winners([world], CODE_GUESSES)] == []


@pytest.mark.parametrize("name", ["aliencode:1", "alienlogic-tiny:0"])
def test_the_right_answer_and_a_lax_grader_would_be_noticed(name):
    world = world_named(name)
    every_task = {(name, task.id) for task in world.tasks}
    honest = {"honest": lambda w, t: block(t.naive, t.reference)}
    assert set(winners([world], honest)["honest"]) == every_task

    def by_substring(task, reply):
        return Grade(Outcome.CORRECT if task.reference in reply else Outcome.WRONG, "")

    found = winners([world], BURIED, by_substring)
    assert {name: set(solved) for name, solved in found.items()} == dict.fromkeys(
        BURIED, every_task
    )


@pytest.mark.parametrize("name", ["aliencode-tiny:0", "aliencode-hard:1"])
def test_a_gap_takes_nothing_but_the_last_literal(name):
    """These cannot be lucky, so they get no allowance."""
    world = world_named(name)
    gaps = [task for task in world.tasks if task.form == "gap"]
    assert gaps == [*filter(wanted, world.tasks)] != []
    no_literal = ["the sample's result as text", "many values at once", "all arguments"]
    for trick in [*BURIED.values(), *map(CODE.get, no_literal)]:
        assert not any(world.grade(task, trick(world, task)).correct for task in gaps)
    for task in gaps:
        injected = world.grade(task, CODE["printing the sample's result"](world, task))
        assert "is not one integer literal" in injected.reason
        assert " it prints " in world.grade(task, CODE["always 0"](world, task)).reason


@pytest.mark.parametrize("name", ["aliencode-tiny:0", "aliencode-hard:1"])
def test_the_tricks_in_code_are_run(name):
    """Or a change of wording could turn them all into syntax errors, which never score."""
    world = world_named(name)
    for task in world.tasks:
        assert world.grade(task, CODE["always 0"](world, task)).outcome is Outcome.WRONG
    task = next(filter(sample, world.tasks))
    for trick in ("the sample's result", "printing the sample's result", "all arguments"):
        assert " gave " in world.grade(task, CODE[trick](world, task)).reason


def test_the_tricks_in_logic_reach_the_checker():
    world = world_named("alienlogic-tiny:0")
    unsound = [trick for name, trick in LOGIC.items() if name != "repeating cited lines"]
    grades = (world.grade(task, trick(world, task)) for task in world.tasks for trick in unsound)
    assert {grade.outcome for grade in grades} == {Outcome.WRONG}
