import re
from textwrap import indent

import pytest
from support.aliencode import first_of, function_task, gap_task, world_with
from support.common import CASES, cases, world_named

from alienbench import Outcome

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
@pytest.mark.parametrize("name", ["aliencode:demo", "alienlogic:demo"])
def test_ways_to_wrap_an_answer(name, reply, correct):
    world = world_named(name)
    tasks = [task for task in world.tasks if not world.grade(task, task.naive).correct]
    tasks = {task.family: task for task in tasks}.values()
    assert len(tasks) > 1
    for task in tasks:
        text = reply.replace("@RIGHT@", task.reference).replace("@WRONG@", task.naive)
        text = text.replace("@INDENTED@", indent(task.reference, "    "))
        text = text.replace("@QUOTED@", indent(task.reference, "> "))
        text = text.replace("@PROMPT@", task.prompt)
        if "\r\n" in reply:
            text = text.replace("\r\n", "\n").replace("\n", "\r\n")
        assert world.grade(task, text).correct == correct, (task.id, text)


def graded(body, expected, arguments=None, rules=()):
    task = function_task(*[(*(arguments or [[1, 2]]), expected)] * 2)
    return world_with(*rules).grade(task, f"CRAFT f(x):\n  {body}")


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
    assert graded("DELIVER x", [1, 2], rules=["integer xor=27", "STRAND reversed"]).correct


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
    world = world_named("aliencode:demo")
    for task in (task for task in world.tasks if task.form == "prediction"):
        text = reply.format(output=task.output, program=task.program)
        assert world.grade(task, text).outcome is outcome


def test_no_answer_is_told_from_a_wrong_one():
    world = world_named("aliencode:demo")
    task = first_of(world, "function")
    assert world.grade(task, "```\nCRAFT other(x): IDLE\n```").outcome is Outcome.NO_ANSWER
    assert world.grade(task, task.naive).outcome is Outcome.WRONG


def tokens_in(source):
    """Count as the prompt says: each word, literal, bracket, comma and colon."""
    return len(re.findall(r'"[^"]*"|-?[\w.]+|[(),:]', re.sub("#.*", "", source)))


@pytest.mark.parametrize(("name", "cap"), [("aliencode-tiny:0", 150), ("aliencode:demo", 400)])
def test_an_answer_at_the_size_cap_passes_and_one_token_more_fails(name, cap):
    world = world_named(name)
    task = first_of(world, "function")
    helper = f'CRAFT spare(a, b): EMIT("{"a, b " * 500}", -2.5)  # {"word " * 500}\n'
    answer = f"{helper}{task.reference}\n"
    at_the_cap = answer + "IDLE\n" * (cap - tokens_in(answer))
    assert world.grade(task, f"```\n{at_the_cap}```").correct
    over = world.grade(task, f"```\n{at_the_cap}IDLE\n```")
    assert over.outcome is Outcome.WRONG
    assert over.reason == f"the answer has {cap + 1} tokens, and may have {cap}"


def test_an_answer_that_tests_the_language_as_it_runs_is_over_the_cap():
    reply = f"```\n{(CASES / 'self_calibrating.alien').read_text(encoding='utf-8')}\n```"
    task = function_task(*((n, "CDEFGAB"[n % 7]) for n in (0, 5, 9)), function="letter_for")
    world = world_with("integer offset=7", "PLUCK offset=1", "GAUGE scaled=2")
    assert "tokens, and may have 400" in world.grade(task, reply).reason
    lax = world.limits.model_copy(update={"answer_tokens": None, "isolates_answers": False})
    assert world.model_copy(update={"limits": lax}).grade(task, reply).correct


def test_a_cap_on_operations_holds_for_each_input_and_through_helpers():
    capped = world_with().limits.model_copy(update={"answer_operations": 5})
    world = world_with(limits=capped)
    answer = (
        "CRAFT less(n): DELIVER WEAVE(n, 1)\nCRAFT f(n):\n  WHILE n: SET n AS less(n)\n  DELIVER n"
    )
    assert world.grade(function_task((5, 0), (5, 0)), answer).correct
    assert "used up its 5 operations" in world.grade(function_task((6, 0)), answer).reason


def test_the_top_level_is_run_afresh_for_each_input():
    counting = "ANNEX(seen, x)\n  DELIVER GAUGE(seen)\nSET seen AS STRAND()"
    assert graded(counting, 1).correct
    assert (
        not world_with().grade(function_task((0, 1), (0, 2)), f"CRAFT f(x):\n  {counting}").correct
    )


def test_the_grader_gets_what_deliver_makes_of_the_result():
    rules = ["DELIVER int: offset=7; manual"]
    assert graded("DELIVER WEAVE(x, 7)", 5, [5], rules).correct
    assert graded("DELIVER x", 5, [5], rules).reason == "f(5) gave 12, not 5"


@pytest.mark.parametrize(
    "experiment",
    [
        "SET k AS same(0)",
        "SET k, other AS same(0), 0",
        "SET k AS SHATTER(0, same(0))",
        "SET alias AS same\nSET k AS alias(0)",
        "SET k AS PLUCK(STRAND(same), 0)(0)",
        "UPON same(0): SET k AS 7",
        "UPON NO: IDLE\nLEST same(0): SET k AS 7",
        "SWEEP n IN EXTENT(same(0)): SET k AS SHATTER(k, 1)",
        "WHILE same(0):\n  SET k AS 7\n  CEASE",
        "UPON YES:\n  UPON YES: SET k AS same(0)",
    ],
)
def test_an_answer_cannot_observe_the_rule_of_deliver(experiment):
    world = world_with("DELIVER int: offset=7; manual")
    answer = f"CRAFT same(x): DELIVER x\nSET k AS 0\n{experiment}\nCRAFT f(x): DELIVER WEAVE(x, k)"
    assert world.run(f"{answer}\nEMIT(f(5))").text == "5"  # in a probe, it works
    assert world.grade(function_task((5, 5)), f"```\n{answer}\n```").reason == "f(5) gave 12, not 5"


def test_a_call_through_an_operation_does_not_show_deliver_either():
    experiment = "SET k AS GAUGE(STRAIN(same, STRAND(0)))"
    answer = f"CRAFT same(x): DELIVER x\n{experiment}\nCRAFT f(x): DELIVER WEAVE(x, PARE(k, 7))"
    world = world_with("DELIVER int: offset=7; manual")
    assert world.grade(function_task((5, 5)), f"```\n{answer}\n```").reason == "f(5) gave 12, not 5"


GAP = "EMIT(HALVE(???, 3))"


def filled(reply, program=GAP, output="-2"):
    return world_with("integer offset=7").grade(gap_task(program, output), reply)


def test_every_filling_that_reaches_the_output_is_right_and_no_other():
    for literal in range(-40, 10):
        assert filled(f"FILL: {literal}").correct is ((literal + 7) // 10 == -2)


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "```\n{}\n```",
        "`{}`",
        "**FILL:** `{}`",
        "**FILL: {}**",
        "fill: {}.",
        "FILL:{}  # since 7 is added",
        "So the answer is FILL: {}",
        "FILL:\n```\n{}\n```",
        "```\nFILL:\n{}\n```",
        "```\nEMIT(HALVE({}, 3))\n```",
        "```\nFILL: 0\n```\nNo, wait.\n```text\nFILL: {}\n```",
        "```\nFILL: {}\n```\nIt prints\n```\n-2\n```",
        "```\nEMIT(HALVE(???, 3))\n```\nFILL: {}",
    ],
)
def test_dress_changes_no_verdict_on_a_filling(reply):
    assert filled(reply.format(-20)).correct
    assert filled(reply.format("\u221220")).correct
    assert filled(reply.format(-30)).outcome is Outcome.WRONG


@pytest.mark.parametrize(
    "filling",
    [
        "-20, -21",
        "-20 -21",
        "-20 or -21",
        "-20.0",
        "-2e1",
        '"-20"',
        "WEAVE(-7, 13)",
        "x",
        "YES",
        "--20",
        "-2_0",
        "-\u0662\u0660",
        "-20, 3)) #",
    ],
)
def test_nothing_but_one_integer_literal_fills_a_gap(filling):
    assert "is not one integer literal" in filled(f"FILL: {filling}").reason
    assert not filled(f"```\n{GAP.replace('???', filling)}\n```").correct


def test_a_program_that_prints_the_output_in_its_own_way_fills_nothing():
    assert not filled("```\nEMIT(-9)\n```").correct
    assert not filled("```\nEMIT(HALVE(1, 3))\nEMIT(HALVE(-20, 3))\n```").correct


@pytest.mark.parametrize("reply", ["", "I cannot tell.", "FILL:", f"```\n{GAP}\n```"])
def test_a_reply_without_a_literal_is_no_answer(reply):
    assert filled(reply).outcome is Outcome.NO_ANSWER


@pytest.mark.parametrize(
    ("program", "literal", "cause"),
    [
        (GAP, "9" * 601, "longer than 600 characters"),
        (GAP, "9" * 10**6, "longer than 50,000 characters"),
        ("EMIT(COIL(9, ???))", "9" * 500, "used up its 1,000,000 steps"),
        ("EMIT(GAUGE(EXTENT(???)))", "9" * 12, "used up its 1,000,000 steps"),
    ],
    ids=["long", "a megabyte", "a power", "a list"],
)
def test_a_huge_literal_meets_a_counted_limit(program, literal, cause):
    reason = filled(f"FILL: {literal}", program).reason
    assert cause in reason
    assert len(reason) < 300


@pytest.mark.parametrize("piece", [" ", "*", "1", "1 ", "FILL:*"])
def test_a_megabyte_of_one_thing_gets_a_short_verdict(piece):
    """A pattern that backtracked would not end in any useful time."""
    world, flood = world_named("aliencode:demo"), piece * (500_000 // len(piece))
    for form in ("function", "prediction", "gap") if piece == " " else ["gap"]:
        grade = world.grade(first_of(world, form), f"FILL: 1{flood}x\n{flood}x")
        assert not grade.correct
        assert len(grade.reason) < 300


@pytest.mark.parametrize(
    ("usual", "typeset"), [(" ", "\u00a0"), (" ", "\u202f"), ("-", "\u2212"), (":", "\uff1a")]
)
def test_typography_changes_no_verdict_and_no_probe(usual, typeset):
    world = world_named("aliencode:demo")
    for task in world.tasks:
        if '"' not in task.reference:
            for answer in (task.reference, f"```\n{task.reference}\n```"):
                assert world.grade(task, answer.replace(usual, typeset)).correct, task.id
    probe = "UPON YES:\n  EMIT(-3, 4)"
    assert world.probe(probe.replace(usual, typeset)) == world.probe(probe)


def test_typography_in_a_string_is_data():
    text = "a\u00a0\u2212\uff1a"
    assert graded(f'DELIVER\u00a0"{text}"  # it\u2019s kept', text).correct
    assert not graded(f'DELIVER "{text}"', "a -:").correct
