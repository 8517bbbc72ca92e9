import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.common import cases

from alienbench import Outcome
from alienbench.core.wording import fenced
from alienbench.worlds.blackbox.predictions import answer_for, can_be_answered, grade, shown
from alienbench.worlds.blackbox.screen import as_read

OUTPUTS = ["7", "", '{"a": 1}\n  b', "  indented\nnot", "**bold** `x`", "OUTPUT: 1\nOUTPUT: 2"]


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("case", cases("replies.jsonl"), ids=lambda case: case["id"])
def test_the_habits_of_models(case, output):
    reply = case["reply"].replace("@RIGHT@", answer_for(output))
    assert grade(output, reply.replace("@WRONG@", answer_for("8"))).correct is case["correct"]


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("a  b", True),
        ("```\n  a  b \n\n```", True),
        ("**OUTPUT:** a  b", True),
        ("**OUTPUT:**\n```\na  b\n```\nAs for\n```\nc\n```", True),
        ("OUTPUT:\n```\nOUTPUT:\na  b\n```", True),
        ("```\nOutput:\na  b\n```", True),
        ("```\nOUTPUT:\na b\n```", False),
        ("```\nOUTPUT:\nA  b\n```", False),
        ("```\nOUTPUT:\na  b\nc\n```", False),
        ("```\nOUTPUT:\nc\nOUTPUT:\na  b\n```", False),
    ],
)
def test_a_prediction_is_exact_but_for_outer_white_space(reply, correct):
    assert grade("a  b", reply).correct is correct


def test_silence_does_not_predict_an_empty_output():
    assert grade("", "").outcome is Outcome.NO_ANSWER
    assert not grade("", "```\nOUTPUT:\n~~a~~\n```").correct


def test_only_an_output_with_reserved_markup_is_left_out():
    assert can_be_answered("```\ncode\n```\n \nend")
    assert not can_be_answered("<think>x</think>")
    assert not can_be_answered("`" * 8)


@pytest.mark.parametrize(
    "line",
    [
        *("</s>", "<|im_end|>", "◁/think▷", "<seed:think>", "assistantfinal", "<solution>"),
        *("\\boxed{7}", "**Output**:", "OUTPUT\uff1a", "Final answer: 7", "That is wrong.", "or"),
        *("```text", "<code>OUTPUT:"),
    ],
)
def test_what_the_program_prints_is_no_markup(line):
    for output in (line, f"{line}\n7", f"7\n{line}"):
        assert can_be_answered(output)
        assert grade(output, answer_for(output)).correct
        assert grade(output, f"So:\n````\n{answer_for(output)}\n````<|eot_id|>").correct
        assert not grade(output, answer_for("7")).correct


@pytest.mark.parametrize(
    ("one", "other"), [("-7", "\u22127"), ("a b", "a\u00a0b"), ("7", "<b>7</b>")]
)
def test_typography_in_an_output_is_data(one, other):
    assert not grade(one, answer_for(other)).correct
    assert not grade(other, answer_for(one)).correct


PIECES = [
    *("\n", "\n", " ", "  ", "\t", "a", "7", "OUTPUT:", "Output: ", "```", "`", "~~~", "> ", "**"),
    *("\x1b[31m", "\x1b", "\r", "\b", "\0", "\x0c", "\x85", "\u2028", "\u00a0", "\ufeff", "~~a~~"),
    *("[no output]", "[exit status 1]", "That is wrong.", "Answer: ", "or ", "<b>", "</b>"),
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join).map(as_read))
def test_what_is_shown_is_always_a_right_prediction(output):
    seen = shown(output)
    for reply in (seen, fenced(seen), fenced(answer_for(seen)), f"So:\n{fenced(answer_for(seen))}"):
        assert grade(output, reply).correct


def test_colours_in_a_stored_output_or_in_a_reply_do_not_count():
    assert grade("\x1b[31mred\x1b[0m", answer_for("red")).correct
    assert grade("red", answer_for("\x1b[31mred\x1b[0m")).correct
    assert not grade("red", answer_for("[no output]")).correct


def test_an_indented_output_may_follow_its_label_in_a_block():
    assert grade("  2 a\n  1 b", "OUTPUT:\n```\n  2 a\n  1 b\n```").correct
    assert not grade("2 a\n  1 b", "OUTPUT:\n```\n2 a\n1 b\n```").correct
