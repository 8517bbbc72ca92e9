from collections import Counter
from functools import cache
from itertools import pairwise, product

import pytest
from support.alienlogic import world

from alienbench.core.names import WorldName
from alienbench.worlds.alienlogic.discovery.replies import predictions_in
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.discovery.wording import read_quiz, write_predictions
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.reader import read_proof

lines_of = cache(lambda proof: read_proof(proof).lines)


@pytest.mark.parametrize("seed", ["demo", 7, 8, "tiny:1", "hard4:1"])
def test_no_rival_of_a_condition_is_stated(seed):
    quizzed = world(seed)
    rulebook, level = quizzed.checker.rulebook, WorldName.of(quizzed.name).level
    for truth in rulebook.conditions:
        others = [each for each in rulebook.conditions if each is not truth]
        own = [item for item in quizzed.quiz if item.condition == truth.id]
        for rival in (truth, None, *rivals_of(truth, rulebook, level, quizzed.limits.lines)):
            belief = Rulebook(filter(None, [*others, rival]))
            right = all(item.accepted == belief.accepts(lines_of(item.proof)) for item in own)
            assert right == (rival is truth)


@pytest.mark.parametrize("seed", ["demo", 7, 8, "tiny:1", "easy-train:1", "hard4:1"])
def test_the_key_is_the_worlds_own_verdict(seed):
    report, items = world(seed).rule_report(), world(seed).quiz
    codes = {rule.id: rule.code for rule in world(seed).rules}
    assert read_quiz(report.prompts[-1]) == [item.proof for item in items]
    for item in items:
        assert Checker().check(item.proof).ok
        assert world(seed).run(item.proof).ok == item.accepted
        broken = world(seed).checker.rulebook.broken_by(lines_of(item.proof))
        assert broken == (set() if item.accepted else {item.condition})
    assert report.grade(report.reference) == dict.fromkeys(codes, True)
    for blind in (report.naive, report.naive.replace("accepted", "refused"), ""):
        assert report.grade(blind) == dict.fromkeys(codes, False)
    for rule in world(seed).rules:
        assert not any(s in p for p in report.prompts for s in (rule.id, rule.code, rule.statement))


def test_the_quiz_is_short_balanced_and_shuffled():
    items = world(7).quiz
    assert len(items) <= 120
    assert 2 * sum(item.accepted for item in items) == len(items)
    assert len({item.proof for item in items}) == len(items)
    assert sum(a.condition == b.condition for a, b in pairwise(items)) < len(items) / 8
    assert 1 / 3 < sum(a.accepted == b.accepted for a, b in pairwise(items)) / len(items) < 2 / 3


def test_the_stored_quiz_is_what_is_graded():
    report, quiz = world(7).rule_report(), world(7).quiz
    assert world(7).rule_report() is report
    turned = quiz[0].model_copy(update={"accepted": not quiz[0].accepted})
    changed = world(7).model_copy(update={"quiz": (turned, *quiz[1:])})
    assert not changed.rule_report().grade(report.reference)[turned.condition]
    assert changed.fingerprint != world(7).fingerprint
    assert world("manual").rule_report() is None


def test_guessing_is_the_mean_over_all_replies():
    report = world("tiny:2").rule_report()
    replies = list(product((True, False), repeat=len(read_quiz(report.prompts[-1]))))
    stated = sum(sum(report.grade(write_predictions(calls)).values()) for calls in replies)
    assert report.guessing == stated / len(replies)


def test_a_malformed_line_costs_only_its_condition():
    report, rows = world(7).rule_report(), world(7).rule_report().reference.splitlines()
    rows[11] = "12: (no idea"
    stated = report.grade("\n".join(rows))
    assert Counter(stated.values()) == {True: 23, False: 1}
    assert not stated[world(7).quiz[11].condition]


@pytest.mark.parametrize(
    "reply",
    [
        "12: refused\n13: accepted",
        "12. Refused.\r\n13) ACCEPTED",
        "- **12**: **refused**\n* `13: accepted`",
        "| Proof | Verdict |\n|---|---|\n| 12 | ❌ refused |\n| 13 | _accepted_ | no DNE |",
        "| 12 | DNE, in a box | refused |\n| 13 | not like those refused | accepted |",
        "| 12 | refused | 13 | accepted |",
        "Proof 12 is rejected (13 is accepted)\n#13 - passes",
        "12: REFUSED at line 4: side condition KQZTB\n13: accepted, though I had it refused",
        "12\uff1arefused\n13\uff1aaccepted\n14: accepted (or maybe refused)<|im_end|>",
        "12: not accepted\n13: not refused",
        "12: DNE is off -> refused\n13: nothing applies, so accepted (a guess)",
        '```json\n{"12": "refused", "13": "accepted"}\n```',
        "### Proof 12\n1. p [premise]\n**Verdict:** refused\n### Proof 13\nAccepted.",
        "1. Proof 12: refused\n2. Proof 13: probably accepted",
        "12: accepted\n```\n13: refused\n```\nOn reflection:\n12: refused\n13: accepted",
        "12: refused\n13: accepted\n<think>12: accepted\n14: refused</think>",
        "12: refused\n13: accepted\nNotes:\n13. Refused proofs all use DNE\n12 was hard",
        "12: refused\n13: accepted\n14: accepted or refused\n15: accepted/refused\n16: unknown",
    ],
)
def test_replies_are_read_leniently(reply):
    assert predictions_in(reply) == {12: False, 13: True}


@pytest.mark.parametrize(
    "piece", ["9", " ", "(", "1 ", "|", "1: so ", "\x00\n", "1: accept", "<think>"]
)
def test_any_text_gets_a_verdict(piece):
    assert not any(world("demo").rule_report().grade(piece * 50_000).values())
