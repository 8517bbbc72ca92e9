"""No cheap trick scores above the floor that the world states.

A blind guess at a rule can: those in `CODE_GUESSES` give right answers when they are lucky.
"""

import pytest
from support import world_named
from tricks import ANYWHERE, BURIED, CODE, CODE_GUESSES, LOGIC, block, sample

from alienbench import Grade, Outcome

SEEDS = {"-tiny": 4, "-tiny-train": 2, "-tiny-test": 2, "-easy": 1, "": 1, "-hard": 1}
WORLDS = [
    f"{kind}{series}:{seed}"
    for kind in ("aliencode", "alienlogic")
    for series, count in SEEDS.items()
    for seed in range(1, count + 1)
]


def tricks_for(world):
    return ANYWHERE | BURIED | (CODE if world.kind == "aliencode" else LOGIC)


def winners(world, tricks, grade=None):
    """The tricks that beat the floor, each with the tasks that it solved."""
    grade = grade or world.grade
    floor = max(world.floors(world.tasks).values(), default=0)
    solved = {
        name: [task.id for task in world.tasks if grade(task, trick(world, task)).correct]
        for name, trick in tricks.items()
    }
    return {name: ids for name, ids in solved.items() if 100 * len(ids) / len(world.tasks) > floor}


@pytest.mark.parametrize("name", WORLDS)
def test_no_trick_beats_the_floor(name):
    world = world_named(name)
    assert winners(world, tricks_for(world)) == {}


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="the stated floors leave these out")
@pytest.mark.parametrize("trick", CODE_GUESSES)
def test_no_blind_change_to_the_manuals_answer_beats_the_floor(trick):
    for seed in range(40):
        assert winners(world_named(f"aliencode-tiny:{seed}"), {trick: CODE_GUESSES[trick]}) == {}


@pytest.mark.parametrize("kind", ["aliencode", "alienlogic"])
def test_the_right_answer_and_a_lax_grader_would_be_noticed(kind):
    world = world_named(f"{kind}-tiny:0")
    honest = {"honest": lambda w, t: block(t.naive, t.reference)}
    assert winners(world, honest) == {"honest": [task.id for task in world.tasks]}

    def by_substring(task, reply):
        return Grade(Outcome.CORRECT if task.reference in reply else Outcome.WRONG, "")

    assert winners(world, tricks_for(world), by_substring).keys() >= BURIED.keys()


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
