"""A world as a value, and the named worlds."""

import gc
import pickle
import re
import weakref

import pytest
from support.common import world_named

from alienbench import InputError, load_world, save_world
from alienbench.protocol import prompts
from alienbench.protocol.settings import Arm, Settings


@pytest.fixture(scope="module")
def world():
    return world_named("aliencode-easy:1")


def test_manual_and_demo():
    manual, demo = world_named("aliencode:manual"), world_named("aliencode:demo")
    assert (manual.rules, manual.tasks, manual.verify(), demo.verify()) == ((), (), [], [])
    assert {rule.id: rule.alteration and rule.alteration.formula for rule in demo.rules} == {
        "integer": "n + 7",
        "UNDER": "a <= b",
        "PLUCK": "s[i + 1]",
        "GAUGE": "len(s) * 2",
        "STRAND": None,
    }


def test_the_calls_in_the_manual_are_programs():
    world = world_named("aliencode:manual")
    calls = re.findall(r"`([A-Z_]{4,}\([a-z, ]*)(?:\.\.\.)?\)`", world.manual)
    assert len({call.partition("(")[0] for call in calls}) == 36
    assert all(world.run(f"CRAFT f(): {call})").ok for call in calls)


def test_a_task_lists_exactly_the_rules_whose_return_to_the_manual_breaks_it(world):
    for rule in (rule for rule in world.rules if rule.altered):
        others = tuple(other for other in world.rules if other is not rule)
        without = world.model_copy(update={"rules": others})
        for task in world.tasks:
            holds = without.grade(task, task.reference).correct
            assert holds == (rule.id not in task.rules), (rule.id, task.id)


def test_a_world_file_gives_the_same_world(world, tmp_path):
    save_world(world, tmp_path / "w.json")
    opened = load_world(tmp_path / "w.json")
    assert (opened.fingerprint, opened.tasks, opened.verify()) == (
        world.fingerprint,
        world.tasks,
        [],
    )
    assert list(opened.dialect) == list(world.dialect)
    assert [twin.rules for twin in opened.twins(2)] == [twin.rules for twin in world.twins(2)]


def test_a_world_cannot_be_changed_and_does_not_show_its_rules(world):
    with pytest.raises(ValueError, match="frozen"):
        world.rules = ()
    assert repr(world) == "<World aliencode-easy:1>"


def test_a_world_in_use_can_be_sent_to_another_process():
    world = world_named("aliencode:demo")
    assert world.run("EMIT(1)").output == "8"
    assert pickle.loads(pickle.dumps(world)).fingerprint == world.fingerprint


def test_a_world_that_is_dropped_leaves_no_task_behind():
    world = load_world("aliencode-tiny:1000")
    held = [weakref.ref(each) for each in (world, world.dialect, *world.tasks)]
    del world
    gc.collect()
    assert not any(each() is not None for each in held)


def test_twins_have_the_same_briefing_and_other_rules(world):
    twins = world.twins(2)
    assert len({tuple(each.dialect) for each in (world, *twins)}) == 3
    assert len({each.fingerprint for each in (world, *twins)}) == 3
    for twin in twins:
        assert twin.tasks == ()
        for arm in (Arm.AUTONOMOUS, Arm.DIRECT):
            assert prompts.briefing(twin, Settings(), arm) == prompts.briefing(
                world, Settings(), arm
            )
        form = twin.rule_report()
        assert form.grade(form.reference) == {rule.id: True for rule in twin.rules}


def test_asking_for_more_twins_changes_none_of_the_first(world):
    few, many = ([twin.fingerprint for twin in world.twins(count)] for count in (3, 40))
    assert (few, len(many), world.twins(0)) == (many[:3], 40, [])


def test_a_twin_grades_by_its_own_rules(world):
    (twin,) = world.twins(1)
    for task in (task for task in world.tasks if task.form == "prediction"):
        own = twin.run(task.program).text
        assert twin.grade(task, f"```\nOUTPUT:\n{own}\n```").correct or not own.strip()


@pytest.mark.parametrize("count", [-1, 1001, 10**30, 2.0, "3", None, True])
def test_a_bad_number_of_twins_is_refused(world, count):
    with pytest.raises(InputError, match="a whole number from 0 to 1,000"):
        world.twins(count)


def test_a_world_of_another_generator_has_no_twins(world):
    with pytest.raises(InputError, match="another generator"):
        world.model_copy(update={"generator": 1}).twins(1)
