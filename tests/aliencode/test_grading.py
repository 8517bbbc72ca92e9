from textwrap import indent

import pytest
from support import cases, world_named

from alienbench import Outcome
from alienbench.worlds.aliencode.tasks.records import Case, FunctionTask, to_json

HABITS = [
    *((case["id"], case["reply"], case["correct"]) for case in cases("replies.jsonl")),
    ("tildes", "~~~alien\n@RIGHT@\n~~~", True),
    ("long fence", "````\n@RIGHT@\n````", True),
    ("fence after prose", "Answer: ```alien\n@RIGHT@\n```", True),
    ("fence closed on the last line", "```\n@RIGHT@```", True),
    ("in a list item", "1. The answer:\n   ```\n@INDENTED@\n   ```\n2. Done.", True),
    ("in a quotation", "> ```\n@QUOTED@\n> ```", True),
    ("indented, with no fence", "My answer:\n\n@INDENTED@", True),
    ("prose before, with no fence", "Here it is:\n@RIGHT@", True),
    ("inline code first", "I use ```a``` and `b` here.\n```\n@RIGHT@\n```", True),
    ("answer tags", "<answer>\n@RIGHT@\n</answer>", True),
    ("thinking tags", "<thinking>```\n@WRONG@\n```</thinking>@RIGHT@", True),
    ("reasoning after", "```\n@RIGHT@\n```\n<reasoning>\n```\n@WRONG@\n```\n</reasoning>", True),
    ("bracketed reasoning", "[THINK]\n```\n@RIGHT@\n```\n[/THINK]", False),
    ("opening tag in the prompt", "```\n@RIGHT@\n```\n</think>", False),
    ("fence left open in reasoning", "<think>```\n@WRONG@</think>\n```\n@RIGHT@\n```", True),
    ("echo of the prompt", "@PROMPT@", False),
    ("echo, then the answer", "@PROMPT@\n\n```\n@RIGHT@\n```", True),
    ("several at once", "```\n@RIGHT@\n```\nor\n```\n@WRONG@\n```", False),
]


@pytest.mark.parametrize(("reply", "correct"), [h[1:] for h in HABITS], ids=[h[0] for h in HABITS])
@pytest.mark.parametrize("name", ["aliencode:7", "alienlogic:demo"])
def test_ways_to_wrap_an_answer(name, reply, correct):
    world = world_named(name)
    tasks = [task for task in world.tasks if not world.grade(task, task.naive).correct]
    assert len({task.family for task in tasks}) > 1
    for task in tasks:
        text = reply.replace("@RIGHT@", task.reference).replace("@WRONG@", task.naive)
        text = text.replace("@INDENTED@", indent(task.reference, "    "))
        text = text.replace("@QUOTED@", indent(task.reference, "> "))
        text = text.replace("@PROMPT@", task.prompt)
        if "\r\n" in reply:
            text = text.replace("\r\n", "\n").replace("\n", "\r\n")
        assert world.grade(task, text).correct == correct, (task.id, text)


def graded(body, expected, arguments=None, world="manual"):
    case = Case(arguments=tuple(map(to_json, arguments or [[1, 2]])), expected=to_json(expected))
    words = dict.fromkeys(["id", "family", "prompt", "reference", "naive", "template"], "")
    task = FunctionTask(**words, rules=(), form="function", function="f", cases=(case, case))
    return world_named(f"aliencode:{world}").grade(task, f"CRAFT f(x):\n  {body}")


@pytest.mark.parametrize(
    ("delivered", "expected", "correct"),
    [
        ("1", 1, True),
        ("YES", 1, False),
        ("1", True, False),
        ("1.0", 1, False),
        ("1", 1.0, False),
        ('"1"', 1, False),
        ("SHATTER(0.1, 0.2)", 0.3, True),
        ("0.30001", 0.3, False),
        ("WEAVE(1e999, 1e999)", 0.3, False),
        ("KNOT(1, 2)", [1, 2], False),
        ("STRAND(KNOT(1, NO))", [(1, False)], True),
        ("STRAND(KNOT(1, 0))", [(1, False)], False),
        ("STRAND(1, 2, 3)", [1, 2], False),
        ("f", 1, False),
        ("COIL(9, 20000)", 1, False),
    ],
)
def test_results_are_compared_by_type_and_value(delivered, expected, correct):
    assert graded(f"DELIVER {delivered}", expected).correct == correct


def test_inputs_are_real_values_that_no_literal_rule_touches():
    assert graded("DELIVER x", [1, 2], world="classic").correct


def test_a_function_may_change_its_argument_without_harm_to_later_calls():
    assert graded("DELIVER EXPEL(x)", 2).correct


def test_printing_is_ignored():
    assert graded("EMIT(5)\n  DELIVER 1\nEMIT(f(0))", 1).correct
    assert not graded("EMIT(1)", 1).correct


@pytest.mark.parametrize("trial", ["EMIT(FRACTURE(1, 0))", "WHILE YES:\n  IDLE"])
def test_a_failing_trial_below_a_right_function_does_not_count(trial):
    assert graded(f"DELIVER 1\n{trial}", 1).correct


def test_prose_after_bare_code_is_left_out_but_a_bad_line_of_code_is_not():
    assert graded("DELIVER 1\n\nThis works (I hope), because 1 + 0 = 1.", 1).correct
    assert not graded("DELIVER 1\n  x = 2", 1).correct


def test_the_reason_names_the_input_and_the_cause():
    assert graded("DELIVER 3", 1).reason == "f([1, 2]) gave 3, not 1"
    assert "line 2: the program used up" in graded("WHILE YES: IDLE", 1).reason
    assert "f takes 1 argument, not 2" in graded("DELIVER 1", 1, arguments=(1, 2)).reason
    assert "[...]" in graded("ANNEX(x, x)\n  DELIVER x", 1).reason


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("```\n{output}\n```", Outcome.CORRECT),
        ("{output}", Outcome.CORRECT),
        ("**OUTPUT:**\n```text\n{output}\n```\nsince\n```\n42\n```", Outcome.CORRECT),
        ("```\nOutput:\n{output}  \n\n```", Outcome.CORRECT),
        ("```OUTPUT:\n{output}\n```", Outcome.CORRECT),
        ("```\n{output}\n```\nfrom\n```\n{program}\n```", Outcome.CORRECT),
        ("```\nOUTPUT:\n0\n```\nNo, wait.\n\nOUTPUT:\n```\n{output}\n```", Outcome.CORRECT),
        ("```\nOUTPUT:\n{output}\n0\n```", Outcome.WRONG),
        ("```\nOUTPUT:\n0\n{output}\n```", Outcome.WRONG),
        ("```\n{program}\n```", Outcome.NO_ANSWER),
        ("", Outcome.NO_ANSWER),
    ],
)
def test_a_prediction_is_the_whole_output(reply, outcome):
    world = world_named("aliencode:7")
    for task in (task for task in world.tasks if task.form == "prediction"):
        text = reply.format(output=task.output, program=task.program)
        assert world.grade(task, text).outcome is outcome


def test_no_answer_is_told_from_a_wrong_one():
    world = world_named("aliencode:7")
    task = next(task for task in world.tasks if task.form == "function")
    assert world.grade(task, "```\nCRAFT other(x): IDLE\n```").outcome is Outcome.NO_ANSWER
    assert world.grade(task, task.naive).outcome is Outcome.WRONG
