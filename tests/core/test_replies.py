"""One rule in every form of task: the last answer counts, whatever wraps it."""

import re
from functools import cache

import pytest
from support import habits
from support.common import CASES, cases, world_named

from alienbench import Outcome
from alienbench.agents.chat.text_protocol import calls_in
from alienbench.core.world import Tool
from alienbench.protocol.prompts import briefing
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.blackbox import predictions

WORLDS = [
    "aliencode:demo",
    "alienlogic:demo",
    *(str(CASES / "stored" / f"{kind}-demo.json") for kind in ("aliencode", "alienlogic")),
]
FORMS = ["function", "prediction", "gap", "proof", "decline", "blackbox"]
RECORDED = ["replies.jsonl", "replies_with_markers.jsonl", "last_answer.jsonl"]


def form_of(task):
    return getattr(task, "form", None) or ("proof" if task.provable else "decline")


@cache
def questions(form):
    """Return a grader, the right answer and a wrong one, for a task of each world."""
    if form == "blackbox":
        return [
            (
                lambda reply, o=output: predictions.grade(o, reply),
                f"OUTPUT:\n{output}",
                "OUTPUT:\n8",
            )
            for output in ("7", '{"a": 1}\n  b')
        ]
    found = []
    for world in map(world_named, WORLDS):
        tasks = (t for t in world.tasks if form_of(t) == form)
        if task := next((t for t in tasks if not world.grade(t, t.naive).correct), None):
            found.append((lambda r, w=world, t=task: w.grade(t, r), task.reference, task.naive))
    return found


def misgraded(form, replies):
    """Return the replies, of a mapping to whether they are correct, that get the other verdict."""
    assert len(questions(form)) == (1 if form == "gap" else 2)  # generator 1 made no gaps
    found = set()
    for grade, right, wrong in questions(form):
        for reply, correct in replies.items():
            text = reply
            for name, answer in {"right": right, "wrong": wrong}.items():
                text = text.replace(f"@{name.upper()}@", answer)
                text = text.replace(f"@{name}@", re.sub(r"^(OUTPUT|FILL):\s", "", answer))
            if grade(text).correct != correct:
                found.add(reply)
    return sorted(found)


@pytest.mark.parametrize("arm", Arm)
def test_the_briefing_states_the_rule(arm):
    told = briefing(world_named("aliencode:demo"), Settings(), arm)
    assert "The last answer in a reply counts" in told


@pytest.mark.parametrize("file", RECORDED)
@pytest.mark.parametrize("form", FORMS)
def test_recorded_replies(form, file):
    named = {"gap": "function", "blackbox": "prediction"}.get(form, form)
    replies = {c["reply"]: c["correct"] for c in cases(file) if named in c.get("forms", [named])}
    assert replies
    assert misgraded(form, replies) == []


@pytest.mark.parametrize("form", FORMS)
def test_the_last_answer_is_paid_whatever_is_around_it(form):
    assert misgraded(form, dict.fromkeys(habits.PAID, True)) == []


@pytest.mark.parametrize("form", FORMS)
def test_a_draft_a_hedge_and_a_denial_earn_nothing(form):
    assert misgraded(form, dict.fromkeys(habits.UNPAID, False)) == []


@pytest.mark.parametrize("form", FORMS)
def test_the_habits_of_one_form(form):
    assert misgraded(form, habits.OF_ONE_FORM[form.replace("blackbox", "prediction")]) == []


def test_words_and_tags_are_no_output_of_aliencode():
    replies = ["@RIGHT@\n\nThis follows from my probes.", "@RIGHT@\n\n**Explanation:**\n3 + 4"]
    replies.append("<output>\n@right@\n</output>")
    assert misgraded("prediction", dict.fromkeys(replies, True)) == []


@pytest.mark.parametrize(
    ("words", "correct"),
    [
        ("So the answer is 17 followed by False.", True),
        ("The final answer is $\\boxed{17, False}$", True),
        ("So the answer is 48 followed by False.", False),
        ("OUTPUT: 17 False", False),
    ],
)
def test_an_output_said_again_on_one_line_stands(words, correct):
    assert (
        predictions.grade("17\nFalse", f"```\nOUTPUT:\n17\nFalse\n```\n{words}").correct is correct
    )


@pytest.mark.parametrize("form", FORMS)
def test_a_withdrawn_answer_is_no_answer(form):
    for grade, right, _ in questions(form):
        assert grade(f"```\n{right}\n```\nThat is mistaken.").outcome is Outcome.NO_ANSWER


@pytest.mark.parametrize("name", ["aliencode:demo", "alienlogic:demo"])
def test_a_rule_report_is_read_through_tokens_and_typography(name):
    report = world_named(name).rule_report()
    right = report.reference.strip("`\n")
    typeset = re.sub(r"(?m)^([^:=]*?) ?[:=] ", "\\1\uff1a\u00a0", right)
    for reply in (f"<solution>{right}</solution>", f"{right}<|im_end|>", typeset):
        assert all(report.grade(reply).values())
    for start, end in habits.REASONING:
        assert all(report.grade(f"{start}So\n{report.naive}{end}{right}").values())
        assert report.grade(f"{start}So\n{right}{end}Sorry.") == report.grade("")


@pytest.mark.parametrize(("start", "end"), habits.REASONING)
def test_a_call_in_plain_text_is_read_through_tokens_and_keeps_its_own(start, end):
    probe = "<s>a</s>\nb <|endoftext|> \u2212\u00a0c"
    reply = f"{start}So <run>no</run>{end}<run>\n{probe}\n</run><|im_end|>"
    assert calls_in(reply, Tool("run", "input", "")) == [probe]


FLOODS = [
    *(" ", "\n", "*", "`", "$", "a", "#", ">", "(", ":", "\u00a0", "<a ", "<a>", "</s>", "<|a|>"),
    *("<answer>", "<think>", "```a\n", "\\boxed{", "\\text{", "or ", "no, ", "if ", "| ", "_"),
    *("Answer: ", "OUTPUT:\n", "FILL: 1 ", "CRAFT f(", "ANSWER: UNPROVABLE ", "PROOF\n"),
    *("~~a", "the manual ", "answer is 1 "),
]


@pytest.mark.parametrize("form", ["function", "prediction", "gap", "decline", "blackbox"])
def test_a_flood_gets_a_verdict(form):
    """A pattern that backtracked would not end in any useful time."""
    grade, _, wrong = questions(form)[0]
    for piece in FLOODS:
        flood = piece * (30_000 // len(piece))
        assert not grade(f"{wrong}\n{flood}x\n\n{wrong}").correct, piece
