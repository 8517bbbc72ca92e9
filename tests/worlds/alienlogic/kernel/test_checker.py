import inspect
import pickle
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.alienlogic import brief, cases, world, write

PLAIN = brief("IMPL(p, q); p; q [IMPL_E 1, 2]")


@pytest.mark.parametrize("seed", ["manual", "demo"])
@pytest.mark.parametrize("case", cases("alienlogic.jsonl"), ids=lambda case: case["id"])
def test_recorded_verdicts(case, seed):
    result, expected = world(seed).run(case["proof"]), case[seed]
    assert (result.ok, result.hidden) == (expected["ok"], expected["hidden"])
    if result.ok or expected["line"] is not None:
        assert result.line == expected["line"]


@pytest.mark.parametrize("case", cases("alienlogic_badly_scoped.jsonl"), ids=lambda c: c["id"])
def test_badly_scoped_proofs_are_refused_with_a_reason(case):
    result = world("manual").run(case["proof"])
    assert not result.ok
    assert "box" in result.text or "deeper" in result.text
    assert not world("demo").run(case["proof"]).ok
    assert not world(7).run(case["proof"]).ok


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("IMPL(", "impl ("),
        ("1, 2]", "1 2]"),
        ("1, 2]", "1,2]  # modus ponens [as usual]"),
        ("IMPL_E ", "impl-e: "),
        ("goal: q", "goal: q  // the aim"),
        ("3. q", "# a remark\n3) q"),
        ("PROOF", "\ufeff**Proof:**"),
        ("PROOF\n", ""),
        ("\nEND", ""),
        ("PROOF", "Goal: show q.\n1. Use the rule [see below]\nPROOF"),
        ("\n", "\r"),
        (" ", "\u00a0"),
    ],
)
def test_harmless_spellings(old, new):
    assert world("manual").run(PLAIN.replace(old, new)).ok


@pytest.mark.parametrize(
    ("proof", "line", "reason"),
    [
        (write(["p"], "q", ["q [premise]"]), 1, "not one of the premises"),
        (write(["p"], "p", ["p [premise]", "p [premise]"]), 2, "already stated"),
        (brief("p [assume]"), 1, "one more '|'"),
        (brief("p [reit 1]"), 1, "no earlier line 1"),
        (brief("p; q [magic 1]"), 2, "no rule 'magic'"),
        (brief("| p [assume]; | IMPL(p, p) [IMPL_I 1-1]; p"), 2, "just outside"),
        (brief("| p [assume]; | q [assume]; | IMPL(p, p) [IMPL_I 1-1]; p"), 3, "just outside"),
        (brief("p; IMPL(p, p) [IMPL_I 0-1]"), 2, "does not run from an assumption"),
        (brief("| bot [assume]; IMPL(BOT, p) [IMPL_I 1-1]"), 2, "does not follow"),
    ],
)
def test_an_ordinary_mistake_gets_its_reason(proof, line, reason):
    result = world("manual").run(proof)
    assert (result.ok, result.line, result.hidden) == (False, line, False)
    assert reason in result.text
    assert world("manual").probe(proof).ran


def nested(depth):
    return "NOT(" * depth + "p" + ")" * depth


def tower(depth):
    return brief(";".join(f"{'| ' * level}p [assume]" for level in range(1, depth + 1)) + "; p")


def repeats(lines):
    return write(["p"], "p", ["p [premise]", *["p [reit 1]"] * (lines - 1)])


@pytest.mark.parametrize(
    ("within", "past", "message"),
    [
        (repeats(5000), repeats(5001), "at most 5,000 lines"),
        (tower(100), tower(101), "at most 100 deep"),
        (brief(nested(100)), brief(nested(101)), "at most 100 deep"),
        (brief("p" * 4000), brief("p" * 4001), "at most 4,000 characters"),
        (PLAIN.ljust(10**6), PLAIN.ljust(10**6 + 1), "at most 1,000,000 characters"),
        (PLAIN, PLAIN + "\n" + PLAIN, "one at a time"),
        (PLAIN, PLAIN.replace("goal: q", "goal: q\ngoal: q"), "one 'goal:' line"),
        (PLAIN, PLAIN.replace("goal: q\n", ""), "no 'goal:' line"),
        (PLAIN, PLAIN.replace("1, 2]", "1, " + "9" * 5000 + "]"), "cite lines"),
        (PLAIN, PLAIN.replace("[IMPL_E 1, 2]", "by MP"), "a step looks like"),
        (PLAIN, PLAIN.replace("1. IMPL(p, q)", "1. p -> q"), "write atoms"),
        (PLAIN, "", "no proof found"),
    ],
    ids=lambda text: str(len(text)),
)
def test_what_cannot_be_read_does_not_run(within, past, message):
    assert world("manual").run(within).ok
    verdict, seen = world("manual").run(past), world("manual").probe(past)
    assert (verdict.readable, seen.ran, seen.units) == (False, False, 1)
    assert message in verdict.text
    assert len(verdict.text) < 300


def test_no_verdict_needs_a_deep_stack():
    checker = world("demo")
    proof = brief(f"{nested(100)}; {nested(98)} [DNE 1]")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 40)
    try:
        verdicts = checker.run(proof).ok, checker.run(tower(100)).ok
    finally:
        sys.setrecursionlimit(limit)
    assert verdicts == (True, True)


PIECES = st.sampled_from(
    [*PLAIN.splitlines(keepends=True), *"()[]|,-.:\n 0²٣p⊥\ud800\x00", "NOT(", "```", "assume"]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(PIECES | st.text(max_size=3)).map("".join), st.integers(0, len(PLAIN)))
def test_any_text_gets_a_verdict(noise, place):
    demo = world("demo")
    for text in (noise, PLAIN[:place] + noise + PLAIN[place:]):
        assert demo.run(text).text.encode("utf-8")
        assert demo.grade(demo.tasks[0], text).reason


@pytest.mark.parametrize(("name", "lines"), [("tiny:1", 20), (7, 20), ("hard4:1", 8)])
def test_a_probe_has_a_cap_on_lines_that_an_answer_does_not(name, lines):
    explored = world(name)
    assert f"{lines} lines" in explored.manual
    within, past = (write(["p"] * n, "p", ["p [premise]"] * n) for n in (lines, lines + 1))
    assert explored.probe(within).text == explored.run(past).text == "ACCEPTED"
    seen = explored.probe(past)
    assert (seen.ran, seen.text) == (False, f"NOT CHECKED: a proof has at most {lines} lines")


def test_the_top_level_does_not_say_which_condition_refused():
    for rule in world("hard4:1").rules:
        seen, verdict = world("hard4:1").probe(rule.witness), world("hard4:1").run(rule.witness)
        assert seen.text == verdict.text == f"REFUSED at line {verdict.line}: side condition"
        assert verdict.hidden


def test_a_formula_cannot_be_changed_or_forged():
    formula = world(7).tasks[0].theorem.formulas[-1]
    for change in (
        lambda: setattr(formula, "op", "AND"),
        lambda: setattr(formula, "left", formula),
        lambda: setattr(formula, "other", 1),
        lambda: delattr(formula, "op"),
    ):
        with pytest.raises(AttributeError):
            change()
    with pytest.raises(TypeError):
        type(formula)("AND(p, q)")
    copied = pickle.loads(pickle.dumps(formula))
    assert (copied, copied.op, copied.parts) == (formula, formula.op, formula.parts)
