from collections import Counter
from functools import cache
from itertools import pairwise, product

import pytest
from alienlogic.logic_support import world, world_with

from alienbench.core.errors import InputError
from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other, hypotheses
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.discovery.quiz import draw_quiz
from alienbench.worlds.alienlogic.discovery.replies import calls_in
from alienbench.worlds.alienlogic.discovery.wording import read_quiz, write_calls
from alienbench.worlds.alienlogic.kernel.reader import read_proof

lines_of = cache(lambda proof: read_proof(proof).lines)
proofs_in = cache(read_quiz)


def believing(ids, report):
    rulebook = Rulebook(CATALOG[name] for name in ids)
    return write_calls(not rulebook.broken_by(lines_of(p)) for p in proofs_in(report.prompts[-1]))


def items_of(quizzed):
    return draw_quiz(quizzed.name, quizzed.checker.rulebook)


@pytest.mark.parametrize("name", CATALOG)
def test_only_the_condition_itself_is_stated(name):
    report = world_with(name).rule_report()
    assert report.grade(believing([], report)) == {name: False}
    rivals = hypotheses(CATALOG[name].is_hard)
    grade = cache(report.grade)  # most rivals give one and the same reply
    assert [each for each in rivals if grade(believing([each], report))[name]] == [name]


@pytest.mark.parametrize("seed", ["demo", 7, 8, "hard-test:1"])
def test_among_other_conditions_no_rival_is_stated(seed):
    ids, items = [rule.id for rule in world(seed).rules], items_of(world(seed))
    for name in ids:
        others = [CATALOG[each] for each in ids if each != name]
        own = [item for item in items if item.condition == name]
        for rival in hypotheses(hard="hard" in str(seed)).values():
            if not any(exclude_each_other(rival, other) for other in others):
                belief = Rulebook([*others, rival])
                right = all(i.accepted != bool(belief.broken_by(lines_of(i.proof))) for i in own)
                assert right == (rival.id == name)


@pytest.mark.parametrize("seed", ["demo", 7, 8, "tiny:1", "easy-train:1", "hard-test:1"])
def test_the_key_is_the_worlds_own_verdict(seed):
    report, items = world(seed).rule_report(), items_of(world(seed))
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
    items = items_of(world(7))
    assert len(items) <= 120
    assert 2 * sum(item.accepted for item in items) == len(items)
    assert len({item.proof for item in items}) == len(items)
    assert sum(a.condition == b.condition for a, b in pairwise(items)) < len(items) / 8
    assert 1 / 3 < sum(a.accepted == b.accepted for a, b in pairwise(items)) / len(items) < 2 / 3


def test_it_is_made_once_and_seeded_by_the_world():
    report = world(7).rule_report()
    assert world(7).rule_report() is report
    assert world(7).model_copy().rule_report().prompts == report.prompts
    assert world(7).model_copy(update={"name": "other"}).rule_report().prompts != report.prompts
    assert world("manual").rule_report() is None


def test_a_condition_hidden_behind_another_cannot_be_asked_about():
    with pytest.raises(InputError, match=r"dne\.uses\.once"):
        world_with("dne.switch.off", "dne.uses.once").rule_report()


def test_guessing_is_the_mean_over_all_replies():
    report = world_with("and_e2.switch.off", "assume.depth.3").rule_report()
    replies = list(product((True, False), repeat=len(read_quiz(report.prompts[-1]))))
    stated = sum(sum(report.grade(write_calls(calls)).values()) for calls in replies)
    assert report.guessing == stated / len(replies)


def test_a_malformed_line_costs_only_its_condition():
    report, rows = world(7).rule_report(), world(7).rule_report().reference.splitlines()
    rows[11] = "12: (no idea"
    stated = report.grade("\n".join(rows))
    assert Counter(stated.values()) == {True: 23, False: 1}
    assert not stated[items_of(world(7))[11].condition]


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
    assert calls_in(reply) == {12: False, 13: True}


@pytest.mark.parametrize(
    "piece", ["9", " ", "(", "1 ", "|", "1: so ", "\x00\n", "1: accept", "<think>"]
)
def test_any_text_gets_a_verdict(piece):
    assert not any(world("demo").rule_report().grade(piece * 50_000).values())
