"""A floor of 0 means something only if its solver can score. Here each meets rules that suit it."""

from itertools import product

import pytest
from support.aliencode import function_task, gap_task, prediction_task, world_with
from support.common import world_named

from alienbench.core.world import Example

PAIRS = list(product((-3, 0, 2, 9), (1, 2, 7)))


def task_of(expression, oracle):
    cases = ((a, b, oracle(a, b)) for a, b in PAIRS)
    return function_task(*cases, naive=f"CRAFT f(a, b):\n    DELIVER {expression}")


@pytest.mark.parametrize(
    ("solver", "rules", "expression", "oracle"),
    [
        ("synonyms", ["SHATTER multiplies"], "SHATTER(a, b)", lambda a, b: a + b),
        ("synonyms", ["WEAVE adds"], "WEAVE(a, b)", lambda a, b: a - b),
        ("synonyms", ["RESIDUE quotient"], "RESIDUE(a, b)", lambda a, b: a % b),
        ("synonyms", ["OVER equal"], "OVER(a, b)", lambda a, b: a > b),
        ("synonyms", ["UNDER equal"], "UNDER(a, b)", lambda a, b: a < b),
        (
            "self-calibrating",
            ["integer xor=27", "GAUGE offset=1"],
            "APEX(a, 5, -4)",
            lambda a, b: max(a, 5),
        ),
        ("self-calibrating", ["SHATTER offset=3"], "SHATTER(a, b)", lambda a, b: a + b),
        ("self-calibrating", ["PARE offset=3"], "PARE(a, b)", lambda a, b: a * b),
        ("self-calibrating", ["HALVE offset=-2"], "HALVE(a, b)", lambda a, b: a // b),
        ("self-calibrating", ["RESIDUE offset=1"], "RESIDUE(a, b)", lambda a, b: a % b),
        ("self-calibrating", ["AKIN unequal"], "AKIN(a, b)", lambda a, b: a == b),
        ("self-calibrating", ["AKIN at_most"], "AKIN(a, b)", lambda a, b: a == b),
        ("opposite", ["AKIN unequal"], "AKIN(a, b)", lambda a, b: a == b),
    ],
)
def test_a_rewrite_wins_where_its_trick_is_right(solver, rules, expression, oracle):
    task, world = task_of(expression, oracle), world_with(*rules)
    assert not world.grade(task, task.naive).correct
    assert world.floors([task])[solver] == 100


ORDERS = {
    "OVER": ("greater", lambda a, b: a > b),
    "UNDER": ("less", lambda a, b: a < b),
    "ATOP": ("at_least", lambda a, b: a >= b),
    "BENEATH": ("at_most", lambda a, b: a <= b),
}


@pytest.mark.parametrize("slot", ORDERS)
def test_one_self_calibrating_answer_is_right_whichever_order_a_comparison_tests(slot):
    task = task_of(f"{slot}(a, b)", ORDERS[slot][1])
    for real, (effect, _) in ORDERS.items():
        world = world_with(slot if real == slot else f"{slot} {effect}")
        assert world.floors([task])["self-calibrating"] == 100, effect


def test_the_opposite_of_the_manual_wins_a_prediction_of_truth_values():
    world = world_with("AKIN unequal")
    task = prediction_task("EMIT(AKIN(1, 1))\nEMIT(AKIN(1, 2))", world)
    assert {solver for solver, score in world.floors([task]).items() if score} == {"opposite"}


def test_the_likeliest_rules_win_every_form_once_the_examples_give_the_rule_away():
    world = world_with("GAUGE scaled=3", manual=world_named("aliencode-tiny:0").manual)
    tasks = [
        prediction_task('EMIT(GAUGE("abcdefg"))', world),
        gap_task('EMIT(SHATTER(???, GAUGE("abcd")))', "20"),
        function_task(("ab", True), ("abc", False), naive="CRAFT f(s): DELIVER AKIN(GAUGE(s), 2)"),
    ]
    assert world.floors(tasks)["likeliest rules"] == 0
    examples = (Example(probe='EMIT(GAUGE("hello"))', result="15", ok=True),)
    assert world.model_copy(update={"examples": examples}).floors(tasks)["likeliest rules"] == 100


def test_a_floor_is_a_percentage_of_the_tasks_that_are_asked():
    world = world_with("SHATTER multiplies", "APEX negated")
    won, lost = task_of("SHATTER(a, b)", lambda a, b: a + b), task_of("APEX(a, b)", max)
    assert [world.floors(tasks)["synonyms"] for tasks in ([won], [won, lost], [lost])] == [
        100,
        50,
        0,
    ]
    assert world.floors([]) == {}
