"""`verify` notices each way in which a world can break its promises."""

import pytest
from support.aliencode import first_of, gap_task, prediction_task, world_with
from support.common import world_named

from alienbench.core.world import Example
from alienbench.worlds.aliencode.tasks.records import Case


def problems(world, **changes):
    return "\n".join(world.model_copy(update=changes).verify())


def with_cases(task, expected):
    cases = [Case(arguments=case.arguments, expected=expected(case)) for case in task.cases]
    return {"cases": tuple(cases)}


def with_example(world, program):
    shown = Example(probe=program, result=world.run(program).text, ok=True)
    return {"examples": (shown, *world.examples[1:])}


def without(world, slot):
    return {"rules": tuple(rule for rule in world.rules if rule.id != slot)}


@pytest.mark.parametrize(
    ("form", "change", "problem"),
    [
        ("function", lambda t: {"reference": t.naive}, "the reference fails in the world"),
        ("function", lambda t: {"reference": "CRAFT ("}, "cannot be read"),
        ("function", lambda t: {"reference": t.reference + "\nIDLE" * 399}, "the size cap"),
        ("function", lambda t: {"naive": t.reference}, "the naive answer fails under the manual"),
        ("function", lambda t: {"rules": t.rules[1:]}, "but needs"),
        ("function", lambda t: {"cases": t.cases[:11]}, "fewer than 12 hidden inputs"),
        ("function", lambda t: with_cases(t, lambda c: 1), "a constant function passes"),
        ("function", lambda t: with_cases(t, lambda c: c.arguments[0]), "returning an argument"),
        ("function", lambda t: {"prompt": t.prompt + " Avoid PLUCK."}, "names an operation"),
        ("function", lambda t: {"template": "other"}, "is not of this level and split"),
        ("prediction", lambda t: {"output": "other"}, "does not print the stored output"),
        ("prediction", lambda t: {"prompt": "Guess."}, "does not print the stored output"),
        ("prediction", lambda t: {"program": "EMIT("}, "cannot be read"),
        ("prediction", lambda t: {"reference": t.naive}, "the reference is not the output"),
        ("prediction", lambda t: {"naive": t.reference}, "the naive answer fails under the manual"),
        ("prediction", lambda t: {"template": "other"}, "is not of this level and split"),
        (
            "prediction",
            lambda t: {"prompt": t.prompt + "GAUGE(s) gives 2 times the length"},
            "is stated",
        ),
        ("gap", lambda t: {"reference": t.naive}, "does not print the stored output"),
        ("gap", lambda t: {"reference": "FILL: x"}, "it lacks a filling"),
        ("gap", lambda t: {"naive": t.reference}, "the naive answer fails under the manual"),
        ("gap", lambda t: {"output": "other"}, "does not print the stored output"),
    ],
)
def test_it_finds_a_broken_task(form, change, problem):
    world = world_named("aliencode:demo")
    task = first_of(world, form)
    assert problem not in problems(world, tasks=(task,))
    assert problem in problems(world, tasks=(task.model_copy(update=change(task)),))


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda w: {"tasks": w.tasks[1:]}, "there are not 10 functions, 6 predictions, 4 gaps"),
        (lambda w: {"tasks": w.tasks[:1] * 2}, "two tasks have one id"),
        (lambda w: {"tasks": ()}, "no task needs the rule PLUCK"),
        (lambda w: {"tasks": ()}, "meet under 75% of the rules' cases"),
        (lambda w: {"rules": ()}, "the reference fails in the world"),
        (lambda w: without(w, "STRAND"), "there are not 4 altered rules and 1 decoys"),
        (lambda w: {"rules": (*w.rules, w.rules[0])}, "two rules are about one slot"),
        (lambda w: {"examples": w.examples[1:]}, "there are not 4 worked examples"),
        (
            lambda w: {"examples": (Example(probe="EMIT(1)", result="1", ok=True),)},
            "its stored output",
        ),
        (
            lambda w: {"examples": (Example(probe='EMIT("a")', result="a", ok=True),)},
            "the manual is wrong",
        ),
        (lambda w: with_example(w, "EMIT(1)"), "are not quiet"),
        (lambda w: with_example(w, 'EMIT(FUSE(ORDER(GATHER("a"))))'), "are not quiet"),
        (lambda w: with_example(w, first_of(w, "prediction").program), "example 1 is a task"),
        (lambda w: {"manual": w.manual + w.rules[0].statement}, "is stated in the manual"),
        (lambda w: {"manual": w.manual.replace("DELIVER", "")}, "needs DELIVER, which is not in"),
        (lambda w: {"names": (("COIL", "ZOQ"),)}, "only a hard world may rename"),
        (lambda w: {"limits": w.limits.model_copy(update={"answer_tokens": None})}, "limits"),
        (lambda w: {"limits": w.limits.model_copy(update={"operations": 99})}, "limits"),
    ],
)
def test_it_finds_a_broken_world(change, problem):
    world = world_named("aliencode:demo")
    assert problem in problems(world, **change(world))


def test_it_finds_a_keystone_that_follows_the_manual():
    world = world_named("aliencode-tiny:0")
    assert "the keystone DELIVER is not altered" in problems(world, **without(world, "DELIVER"))


def test_it_finds_a_world_of_another_series():
    found = problems(world_named("aliencode-tiny-train:0"), name="aliencode-tiny-test:0")
    for problem in ("the rule DELIVER is not of", "task-01: the template ", "example 1 is not of"):
        assert problem in found


@pytest.mark.parametrize(
    ("name", "program", "problem"),
    [
        ("aliencode:demo", 'EMIT(GAUGE("abc"))', "passes in over a tenth of the twins"),
        ("aliencode:classic", "EMIT(100)", "could be guessed"),
        ("aliencode:demo", 'EMIT("abc")', "does not fail in the world"),
    ],
)
def test_it_finds_a_task_that_takes_no_probe(name, program, problem):
    world = world_with("integer offset=7", "GAUGE scaled=2", name=name)
    task = prediction_task(program, world)
    task = task.model_copy(update={"reference": f"OUTPUT:\n{task.output}"})
    assert problem in problems(world, tasks=(task,), **with_example(world, 'EMIT(GAUGE("a"))'))


@pytest.mark.parametrize(
    ("program", "output", "right", "naive"),
    [("EMIT(???)", "7", 0, 7), ("EMIT(HALVE(???, 3))", "5", 47, 15)],
)
def test_it_finds_a_gap_that_a_guess_fills(program, output, right, naive):
    task = gap_task(program, output, f"FILL: {naive}")
    task = task.model_copy(update={"reference": f"FILL: {right}"})
    assert "an obvious literal, or a wide range" in problems(
        world_with("integer offset=7"), tasks=(task,)
    )
