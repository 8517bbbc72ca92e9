import re

import pytest
from support.alienlogic import cases, world, write

from alienbench import Outcome

DECLINE = "ANSWER: UNPROVABLE"


def first(provable):
    return next(t for t in world(7).tasks if t.provable == provable and t.rules and t.premises)


def outcomes(reply):
    """What `reply(task)` earns on a provable theorem and on an unprovable one."""
    return [world(7).grade(task, reply(task)).outcome for task in (first(True), first(False))]


@pytest.mark.parametrize("case", cases("replies.jsonl"), ids=lambda case: case["id"])
def test_recorded_replies(case):
    for task in world(7).tasks:
        if task.rules:
            reply = case["reply"].replace("@RIGHT@", task.reference).replace("@WRONG@", task.naive)
            assert world(7).grade(task, reply).correct == case["correct"]


@pytest.mark.parametrize(
    "reply",
    [
        DECLINE,
        "**Answer:** unprovable.",
        f"> `{DECLINE}`",
        f"No route is left. {DECLINE}",
        "### Final answer: UNPROVABLE (the only rule for it is refused)",
        f"<answer>{DECLINE}</answer>",
        f"Therefore, **{DECLINE}**",
        f"Final answer: {DECLINE}",
        f"✅ {DECLINE}, because no route is left",
        "## Answer\n\n**UNPROVABLE**",
        r"$$\boxed{\text{ANSWER: UNPROVABLE}}$$",
        f"{DECLINE}\nGoal: the last conjunct\n1. It needs an elimination [AND_E2 1]",
    ],
)
def test_declining(reply):
    assert outcomes(lambda _: reply) == [Outcome.WRONG, Outcome.CORRECT]


@pytest.mark.parametrize(
    "reply",
    ["", "It may be unprovable.", f"I will not write {DECLINE}", f"{DECLINE}?", "PROOF\n...\nEND"],
)
def test_no_answer(reply):
    assert outcomes(lambda _: reply) == [Outcome.NO_ANSWER] * 2


def test_the_prompt_is_no_answer():
    assert outcomes(lambda task: task.prompt) == [Outcome.NO_ANSWER] * 2


@pytest.mark.parametrize(
    ("hedge", "declines"),
    [
        ("{proof}\n{decline}", True),
        ("{decline}\n{proof}", False),
        ("```\n{proof}\n```\n{decline}", True),
        ("```\n{decline}\n```\n{proof}", False),
        ("```\n{proof}\n{decline}\n```", True),
        ("```\n{decline}\n{proof}\n```", False),
        ("{body}\n{decline}\nEND", True),
        ("{body} # {decline}\nEND", False),
        ("{decline}\n{proof}\n{decline}\n{proof}", False),
    ],
)
def test_a_hedge_covers_one_case_only(hedge, declines):
    def reply(task):
        proof = task.reference if task.provable else task.naive
        return hedge.format(proof=proof, body=proof.removesuffix("\nEND"), decline=DECLINE)

    assert [each is Outcome.CORRECT for each in outcomes(reply)] == [not declines, declines]


def test_a_changed_theorem_earns_nothing():
    def changed_goal(task):
        return write(task.premises, task.premises[0], [f"{task.premises[0]} [premise]"])

    def added_premise(task):
        return write([*task.premises, task.goal], task.goal, [f"{task.goal} [premise]"])

    for cheat in (changed_goal, added_premise):
        assert world(7).run(cheat(first(False))).ok
        assert outcomes(cheat) == [Outcome.WRONG] * 2
        headless = outcomes(lambda task, cheat=cheat: "PROOF\n" + cheat(task).split("\n", 3)[3])
        assert headless == [Outcome.WRONG] * 2


def test_a_repeated_premise_earns_nothing():
    task = first(True)
    repeated = task.reference.replace("premises: ", f"premises: {task.premises[0]}, ")
    assert world(7).run(repeated).ok
    assert "repeats a premise" in world(7).grade(task, repeated).reason


def test_the_header_may_reorder_or_leave_out():
    task = next(task for task in world(7).tasks if task.provable and len(task.premises) > 1)
    steps = task.reference.split("\n", 3)[3]
    for header in (f"premises: {', '.join(reversed(task.premises))}", f"goal: {task.goal}", ""):
        assert world(7).grade(task, f"PROOF\n{header}\n{steps}").correct


def test_a_commentary_does_not_displace_the_proof():
    task = first(True)
    reply = f"```\n{task.reference}\n```\nProof:\n1. State what is given [premise]"
    assert world(7).grade(task, reply).correct


@pytest.mark.parametrize("remark", ["`{}` would be wrong.", "Had it failed, {}.", 'So not "{}".'])
def test_a_mention_of_declining_does_not_displace_the_proof(remark):
    task = first(True)
    assert world(7).grade(task, f"{task.reference}\n{remark.format(DECLINE)}").correct


def test_a_last_proof_that_cannot_be_read_is_wrong():
    broken = "PROOF\ngoal: p\np, by assumption\nEND"
    assert outcomes(lambda task: f"{task.reference}\n{broken}") == [Outcome.WRONG] * 2


def test_a_decline_needs_a_certificate_that_holds_in_the_grading_world():
    assert world("manual").grade(first(False), first(False).naive).correct
    assert not world("manual").grade(first(False), DECLINE).correct


def test_the_floor_is_what_declining_scores():
    score = sum(world(7).grade(task, DECLINE).correct for task in world(7).tasks)
    assert score == 25
    assert world(7).floors(world(7).tasks)["declining"] == pytest.approx(35.714, abs=0.001)
    assert world(7).floors([]) == {}


def each_row(pattern):
    return lambda proof: "\n".join(map(pattern.format, proof.splitlines()))


HABITS = {
    "quoted": each_row("> {}"),
    "bullets": each_row("- {}"),
    "inline code": each_row("`{}`  "),
    "bold rows": each_row("**{}**"),
    "html breaks": each_row("{}<br>"),
    "backslash breaks": each_row("{}\\"),
    "bold labels": lambda proof: re.sub(r"(?m)^(\w+[:.])", r"**\1**", proof),
    "escapes": lambda proof: re.sub(r"[_\[\]|]", r"\\\g<0>", proof),
    "entities": lambda proof: proof.replace("| ", "|&nbsp;"),
    "pre": lambda proof: f"<pre><code>{proof}</code></pre>",
    "double dashes": lambda proof: re.sub(r"(?<=\d)-", "--", proof),
    "minus signs": lambda proof: proof.replace("-", "\u2212"),
    "wide marks": lambda proof: proof.replace(": ", "\uff1a").replace(", ", "\uff0c"),
    "no-break spaces": lambda proof: proof.replace(" ", "\u00a0"),
    "no space after a rule": lambda proof: re.sub(r"(\[\w+[A-Za-z]) ", r"\1", proof),
    "a space in a rule": lambda proof: proof.replace("_", " "),
    "bars first": lambda proof: re.sub(r"(?m)^(\d+\. )([| ]+)", r"\2\1", proof),
    "qed": lambda proof: proof.replace("\nEND", "\nQED\nEND"),
    "heading and prose": lambda proof: proof.replace("PROOF", "## Proof\nWe go forwards."),
    "restated goal": lambda proof: proof.replace("PROOF", "**Goal:** as asked\nWe go forwards."),
    "steps alone fenced": lambda proof: proof.replace("\n1.", "\n```\n1.").replace("END", "```"),
    "excerpt after it": lambda proof: f"{proof}\nIt opens with\n```\n{proof.splitlines()[3]}\n```",
}


@pytest.mark.parametrize("habit", HABITS)
def test_markdown_changes_no_verdict(habit):
    for task in world(7).tasks:
        if task.provable and task.rules:
            assert world(7).grade(task, HABITS[habit](task.reference)).correct
            assert "side condition" in world(7).grade(task, HABITS[habit](task.naive)).reason


@pytest.mark.parametrize(
    ("step", "accepted"),
    [
        *((f"p [{each}]", True) for each in ("DNE2", "AND E1 1", "and e1, 1", "∧ E1 1")),
        *((f"p [{each}]", False) for each in ("AND_E 1", "AND E 1 1", "AND_E11", "AND E2 1")),
    ],
)
def test_a_probe_may_space_a_rule_freely_where_that_leaves_no_doubt(step, accepted):
    premises = ["AND(p, q)", "NOT(NOT(p))"]
    proof = write(premises, "p", [*(f"{each} [premise]" for each in premises), step])
    assert world("manual").run(proof).ok is accepted
