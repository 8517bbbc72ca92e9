import pickle
import re
import subprocess
import sys
from collections import Counter

import pytest
from support import world_named

from alienbench import load_world, save_world
from alienbench.worlds.aliencode.dialect import MANUAL
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.tasks.records import Case

FULL_SIZE = ["aliencode:0", "aliencode:1", "aliencode:7", "aliencode:classic"]
LITERAL_RULES = {"integer", "function_integer", "float", "string", "boolean"}

# A change here is a new generator: raise GENERATOR in the builder with it.
FINGERPRINTS = {
    "aliencode:demo": "4271c05db9e65154d8e3faec993787303722ce3db84503e1268c0a8f0f35b865",
    "aliencode:classic": "7d13e1a067fbcdc9e1f1e2d0575adfc765320cceb7eceb49d5cff859317b1ffe",
    "aliencode:1": "5a03f47a7a7e826585554b45d35d584b69e92e0bad6c335f3e6ead5cba2ed0d1",
    "aliencode:7": "4a670b46caa19c79a5e2a3dad2d21286b0461fb1b1a870f878714d238452fbac",
}


@pytest.mark.parametrize("name", FULL_SIZE)
def test_a_world_has_the_papers_size_and_verifies(name):
    world = world_named(name)
    assert Counter(rule.altered for rule in world.rules) == {True: 23, False: 8}
    assert Counter(task.form for task in world.tasks) == {"function": 62, "prediction": 8}
    assert len({task.id for task in world.tasks}) == len({t.prompt for t in world.tasks}) == 70
    assert len({task.family for task in world.tasks}) == 10
    assert len(world.examples) == 10
    assert world.verify() == []


@pytest.mark.parametrize("name", [*FULL_SIZE, "aliencode:demo"])
def test_references_pass_and_naive_answers_pass_only_under_the_manual(name):
    world, manual = world_named(name), world_named("aliencode:manual")
    for task in world.tasks:
        assert world.grade(task, task.reference).correct
        assert not world.grade(task, task.naive).correct
        if task.form == "function":
            assert manual.grade(task, task.naive).correct
        else:
            assert task.naive == f"OUTPUT:\n{manual.run(task.program).output}"
    assert all(world.run(example.probe).output == example.result for example in world.examples)


@pytest.mark.parametrize("name", FULL_SIZE)
def test_rules_are_spread_over_the_tasks(name):
    world = world_named(name)
    needed = Counter(rule for task in world.tasks for rule in task.rules)
    assert needed.keys() == {rule.id for rule in world.rules if rule.altered}
    assert sum(len(task.rules) <= 2 for task in world.tasks) >= 8
    if name != "aliencode:classic":
        assert {rule for rule, count in needed.items() if count > 42} <= LITERAL_RULES


def test_a_task_lists_exactly_the_rules_whose_return_to_the_manual_breaks_it():
    world = world_named("aliencode:7")
    for rule in (rule for rule in world.rules if rule.altered):
        others = tuple(other for other in world.rules if other is not rule)
        without = world.model_copy(update={"rules": others})
        for task in world.tasks:
            if task.form == "function":
                holds = without.grade(task, task.reference).correct
            else:
                holds = without.run(task.program).text == task.output
            assert holds == (rule.id not in task.rules), (rule.id, task.id)


def test_classic_has_the_rules_that_the_paper_discloses():
    world = world_named("aliencode:classic")
    program = """
CRAFT inside():
    DELIVER 100
EMIT(100)
EMIT(inside())
EMIT(PLUCK("abcdef", 25), CARVE("abcdef", 25, 31), GAUGE("abc"))
EMIT(STRAND("a", "b", "c"), SHATTER(3.0, 4.0))"""
    assert world.run(program).output == "127\n81\nb bc 4\n['c', 'b', 'a'] 12.0"
    for name in ("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE"):
        assert world.run(f"EMIT({name}(11.0, 3.0), {name}(2.0, 7.0))").output != "14.0 9.0"
    assert sum(bool({"PLUCK", "CARVE"} & set(task.rules)) for task in world.tasks) >= 51


def test_manual_and_demo():
    manual, demo = world_named("aliencode:manual"), world_named("aliencode:demo")
    assert (manual.rules, manual.tasks, manual.verify(), demo.verify()) == ((), (), [], [])
    assert {rule.id: rule.altered for rule in demo.rules} == {
        "integer": True,
        "UNDER": True,
        "PLUCK": True,
        "GAUGE": True,
        "STRAND": False,
    }


def test_the_manual_is_the_same_in_every_world_and_its_calls_are_programs():
    manual = world_named("aliencode:manual").manual
    assert world_named("aliencode:7").manual == manual
    calls = re.findall(r"`([A-Z_]{4,}\([a-z, ]*)(?:\.\.\.)?\)`", manual)
    assert len({call.partition("(")[0] for call in calls}) == 36
    assert all(run(f"CRAFT f(): {call})", MANUAL).ok for call in calls)


def test_fingerprints_are_pinned():
    assert {name: world_named(name).fingerprint for name in FINGERPRINTS} == FINGERPRINTS


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_fingerprints_do_not_depend_on_hash_order(hash_seed, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
    script = (
        "import alienbench, sys\nfor n in sys.argv[1:]: print(alienbench.load_world(n).fingerprint)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script, *FINGERPRINTS], encoding="utf-8"
    )
    assert printed.split() == list(FINGERPRINTS.values())


def test_a_world_file_gives_the_same_world(tmp_path):
    world = world_named("aliencode:7")
    save_world(world, tmp_path / "w.json")
    opened = load_world(tmp_path / "w.json")
    assert (opened.fingerprint, opened.tasks, opened.verify()) == (
        world.fingerprint,
        world.tasks,
        [],
    )


def test_a_world_cannot_be_changed_and_does_not_show_its_rules():
    world = world_named("aliencode:7")
    with pytest.raises(ValueError, match="frozen"):
        world.rules = ()
    assert repr(world) == "<World aliencode:7>"


def test_a_world_in_use_can_be_sent_to_another_process():
    world = world_named("aliencode:demo")
    assert world.run("EMIT(1)").output == "8"
    assert pickle.loads(pickle.dumps(world)).fingerprint == world.fingerprint


def with_cases(task, expected):
    cases = [Case(arguments=case.arguments, expected=expected(case)) for case in task.cases]
    return {"cases": tuple(cases)}


@pytest.mark.parametrize(
    ("form", "change", "problem"),
    [
        ("function", lambda t: {"reference": t.naive}, "the reference fails in the world"),
        ("function", lambda t: {"reference": "CRAFT ("}, "cannot be read"),
        ("function", lambda t: {"naive": t.reference}, "the naive answer fails under the manual"),
        ("function", lambda t: {"rules": t.rules[1:]}, "but needs"),
        ("function", lambda t: {"cases": t.cases[:11]}, "fewer than 12 hidden inputs"),
        ("function", lambda t: with_cases(t, lambda c: 1), "a constant function passes"),
        ("function", lambda t: with_cases(t, lambda c: c.arguments[0]), "returning an argument"),
        ("function", lambda t: {"prompt": t.prompt + " Avoid PLUCK."}, "names an operation"),
        ("prediction", lambda t: {"output": "0"}, "does not print the stored output"),
        ("prediction", lambda t: {"reference": t.naive}, "the reference is not the output"),
        (
            "prediction",
            lambda t: {"prompt": t.prompt + "GAUGE gives 2 times the length"},
            "is stated",
        ),
    ],
)
def test_verify_finds_a_broken_task(form, change, problem):
    world = world_named("aliencode:demo")
    task = next(task for task in world.tasks if task.form == form)
    tasks = tuple(t.model_copy(update=change(t)) if t is task else t for t in world.tasks)
    assert problem in "\n".join(world.model_copy(update={"tasks": tasks}).verify())


def all_needing(world, *rules):
    return {"tasks": tuple(task.model_copy(update={"rules": rules}) for task in world.tasks)}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda w: {"tasks": w.tasks[1:]}, "there are not 18 functions and 2 predictions"),
        (lambda w: {"tasks": (w.tasks[1], *w.tasks[1:])}, "two tasks have one id"),
        (lambda w: {"rules": ()}, "the naive answer does not fail in the world"),
        (lambda w: {"rules": w.rules[1:]}, "there are not 4 altered rules and 1 decoys"),
        (lambda w: all_needing(w, "GAUGE"), "no task needs the rule PLUCK"),
        (lambda w: all_needing(w, "GAUGE"), "20 of the 20 tasks need the rule GAUGE"),
        (lambda w: all_needing(w, "GAUGE", "PLUCK", "UNDER"), "fewer than 8 tasks need at most 2"),
        (lambda w: {"examples": w.examples[1:]}, "there are not 10 worked examples"),
        (lambda w: {"examples": world_named("aliencode:manual").examples}, "its stored output"),
    ],
)
def test_verify_finds_a_broken_world(change, problem):
    world = world_named("aliencode:demo")
    assert problem in "\n".join(world.model_copy(update=change(world)).verify())
