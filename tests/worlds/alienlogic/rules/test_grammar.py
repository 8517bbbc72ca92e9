import re
from collections import Counter
from random import Random

import pytest
from support.alienlogic import GRAMMAR, brief, world, world_with

from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.rules.grammar import family
from alienbench.worlds.alienlogic.rules.minimal_proofs import grid_of, pack, rule_grid
from alienbench.worlds.alienlogic.rules.statements import statement

MP = "IMPL(p, q); p; q [IMPL_E 1, 2]"
MP_CITED_BACKWARDS = "IMPL(p, q); p; q [IMPL_E 2, 1]"
CASES = "OR(p, q); r; | p [assume]; | r [reit 2]; | q [assume]; | r [reit 2]; r [OR_E 1, 3-4, 5-6]"
CASES_BACKWARDS = CASES.replace("OR(p, q)", "OR(q, p)").replace("3-4, 5-6", "5-6, 3-4")
PAIR = "p; AND(p, p) [AND_I 1, 1]"
PAIR_IN_A_BOX = "p; | q [assume]; | AND(p, p) [AND_I 1, 1]; p [reit 1]"
PAIR_OF_COPIES = "p; p [reit 1]; AND(p, p) [AND_I 2, 2]"
PAIR_ASSUMED = "| p [assume]; | AND(p, p) [AND_I 1, 1]; q"
PAIR_OF_ASSUMED_COPIES = "| p [assume]; | p [reit 1]; | AND(p, p) [AND_I 2, 2]; q"
LAW = "OR(p, NOT(p)) [LEM]"


@pytest.mark.parametrize(
    ("name", "refused", "line", "accepted"),
    [
        ("impl_e.citation_order.implication_first", MP_CITED_BACKWARDS, 3, MP),
        ("impl_e.citation_order.implication_second", MP, 3, MP_CITED_BACKWARDS),
        ("impl_e.line_order.above", "p; IMPL(p, q); q [IMPL_E 2, 1]", 3, MP_CITED_BACKWARDS),
        ("impl_e.line_order.below", MP_CITED_BACKWARDS, 3, "p; IMPL(p, q); q [IMPL_E 2, 1]"),
        (
            "not_e.citation_order.negation_first",
            "NOT(p); NOT(NOT(p)); BOT [NOT_E 1, 2]",
            3,
            "NOT(p); NOT(NOT(p)); BOT [NOT_E 2, 1]",
        ),
        ("and_i.line_order.above", PAIR, 2, "p; q; AND(p, q) [AND_I 1, 2]"),
        ("or_e.box_order.left_first", CASES_BACKWARDS, 7, CASES),
        ("or_e.box_order.right_first", CASES, 7, CASES_BACKWARDS),
        ("or_e.range.two_lines", "OR(p, p); | p [assume]; p [OR_E 1, 2-2, 2-2]", 3, CASES),
        ("and_i.depth.top", PAIR_IN_A_BOX, 3, PAIR),
        ("and_i.depth.box", PAIR, 2, PAIR_IN_A_BOX),
        (
            "assume.depth.2",
            "| p [assume]; | | p [assume]; | | | p [assume]; q",
            3,
            "| p [assume]; | | p [assume]; q",
        ),
        ("impl_e.cites.within_2", "IMPL(p, q); p; r; q [IMPL_E 1, 2]", 4, MP),
        ("or_e.cites.within_4", CASES, 7, "OR(p, p); | p [assume]; p [OR_E 1, 2-2, 2-2]"),
        ("and_i.cites.same_box", PAIR_IN_A_BOX, 3, PAIR_ASSUMED),
        ("and_i.cites.no_premise", PAIR, 2, PAIR_OF_COPIES),
        ("and_i.cites.no_assumption", PAIR_ASSUMED, 2, PAIR_OF_ASSUMED_COPIES),
        ("impl_e.cites.not_running", f"{MP}; q [MP 1, 2]", 4, f"{MP}; r; q [MP 1, 2]"),
        ("premise.cited.once", PAIR, 2, PAIR_OF_COPIES),
        ("premise.cited.once", "p; p [reit 1]; p [reit 1]", 3, "p; p [reit 1]; p [reit 2]"),
        ("assume.cited.once", PAIR_ASSUMED, 2, PAIR_OF_ASSUMED_COPIES),
        ("lem.uses.once", f"{LAW}; p; {LAW}", 3, LAW),
        (
            "impl_i.assumption.used",
            "q; | p [assume]; | q [reit 1]; IMPL(p, q) [IMPL_I 2-3]",
            4,
            "q; | p [assume]; | p [reit 2]; | q [reit 1]; IMPL(p, q) [IMPL_I 2-4]",
        ),
        (
            "and_i.boxed.left_no_not",
            "NOT(p); | q [assume]; | AND(NOT(p), q) [AND_I 1, 2]; r",
            3,
            "NOT(p); q; AND(NOT(p), q) [AND_I 1, 2]; | r [assume]; | AND(q, r) [AND_I 2, 4]; s",
        ),
        (
            "and_e1.parts.same_connective",
            "AND(OR(p, q), OR(r, s)); OR(p, q) [AND_E1 1]",
            2,
            "AND(OR(p, q), NOT(r)); OR(p, q) [AND_E1 1]; AND(p, q); p [AND_E1 3]",
        ),
        (
            "or_i1.parts.both_compound",
            "NOT(p); OR(NOT(p), AND(q, r)) [OR_I1 1]",
            2,
            "NOT(p); OR(NOT(p), q) [OR_I1 1]",
        ),
        (
            "impl_e.parts.shared_atom",
            "IMPL(rain, OR(q, NOT(rain))); rain; OR(q, NOT(rain)) [IMPL_E 1, 2]",
            3,
            "IMPL(OR(r, BOT), OR(BOT, rain)); OR(r, BOT); OR(BOT, rain) [IMPL_E 1, 2]",
        ),
        ("and_i.cites.no_reit", PAIR_OF_COPIES, 3, PAIR),
        ("impl_e.cites.apart", MP, 3, "IMPL(p, q); p; r; q [IMPL_E 1, 2]"),
        (
            "or_i1.parts.right_larger",
            "NOT(p); OR(NOT(p), NOT(NOT(q))) [OR_I1 1]",
            2,
            "NOT(p); OR(NOT(p), AND(q, r)) [OR_I1 1]; OR(NOT(p), q) [OR_I1 1]",
        ),
        (
            "or_i2.nested.left_no_and",
            "p; OR(NOT(AND(q, r)), p) [OR_I2 1]",
            2,
            "p; OR(AND(q, r), p) [OR_I2 1]; OR(NOT(NOT(AND(q, r))), p) [OR_I2 1]",
        ),
        (
            "and_i.left+cites.no_not+no_premise",
            "NOT(p); AND(NOT(p), NOT(p)) [AND_I 1, 1]",
            2,
            f"{PAIR}; NOT(p); NOT(p) [reit 3]; AND(NOT(p), NOT(p)) [AND_I 4, 4]",
        ),
        (
            "and_i.cites+depth.no_premise+top",
            PAIR_IN_A_BOX,
            3,
            f"{PAIR_ASSUMED}; AND(q, q) [&I 3 3]",
        ),
        ("lem.body.atoms_only", "OR(NOT(p), NOT(NOT(p))) [LEM]", 1, LAW),
        ("dne.result.no_not", "NOT(NOT(NOT(p))); NOT(p) [DNE 1]", 2, "NOT(NOT(p)); p [DNE 1]"),
        ("bot_e.result.no_atom", "BOT; p [BOT_E 1]", 2, "BOT; NOT(p) [BOT_E 1]"),
        (
            "not_i.body.no_or",
            "BOT; | OR(p, q) [assume]; | BOT [reit 1]; NOT(OR(p, q)) [NOT_I 2-3]",
            4,
            "BOT; | p [assume]; | BOT [reit 1]; NOT(p) [NOT_I 2-3]",
        ),
    ],
)
def test_a_condition_does_what_it_states(name, refused, line, accepted):
    checker = world_with(name)
    result = checker.run(brief(refused))
    assert (result.ok, result.line, result.hidden) == (False, line, True)
    assert checker.run(brief(accepted)).ok


STEPS = {
    "and_i": "A; B; AND(A, B) [AND_I 1, 2]",
    "and_e1": "AND(A, B); A [AND_E1 1]",
    "and_e2": "AND(A, B); B [AND_E2 1]",
    "or_i1": "A; OR(A, B) [OR_I1 1]",
    "or_i2": "B; OR(A, B) [OR_I2 1]",
    "or_e": CASES.replace("p,", "A,").replace("| p", "| A").replace("q", "B"),
    "impl_i": "B; | A [assume]; | B [reit 1]; IMPL(A, B) [IMPL_I 2-3]",
    "impl_e": "A; IMPL(A, B); B [IMPL_E 1, 2]",
}
SHAPES = {"atom": "p", "not": "NOT(p)", "and": "AND(p, q)", "or": "OR(p, q)", "impl": "IMPL(p, q)"}


@pytest.mark.parametrize(
    "name", [name for name in GRAMMAR if ".left." in name or ".right." in name]
)
def test_a_shape_condition_refuses_one_rule_on_one_shape(name):
    checker = world_with(name)
    refused = []
    for rule, steps in STEPS.items():
        for shape, formula in SHAPES.items():
            for side, (a, b) in {"left": (formula, "s"), "right": ("s", formula)}.items():
                text = steps.replace("AND", "&").replace("A", a).replace("B", b).replace("&", "AND")
                if not checker.run(brief(text)).ok:
                    refused.append(f"{rule}.{side}.no_{shape}")
    assert refused == [name]


def test_the_grammar_is_large_and_no_two_conditions_are_alike():
    families = Counter(map(family, GRAMMAR.values()))
    assert families.keys() == {"form", "context", "shape", "boxed", "relation", "mixed"}
    assert families.total() >= 800
    assert len(set(map(statement, GRAMMAR.values()))) == len(GRAMMAR)
    behaviours = {(grid_of(each).rule, grid_of(each).refused_by(each)) for each in GRAMMAR.values()}
    assert len(behaviours) == len(GRAMMAR)
    assert all(proofs for _, proofs in behaviours)


def test_a_statement_says_what_its_letters_stand_for():
    for condition in GRAMMAR.values():
        subject, _, guards = statement(condition).partition(" is refused when ")
        for letter in re.findall(r"\b([ab]) (?:is|has|and b)\b", guards):
            assert re.search(rf"\b{letter}\b", subject), condition.id


@pytest.mark.parametrize("rule", sorted(INFERENCES.keys() - {"premise", "assume"}))
def test_a_grid_says_what_the_checker_does(rule):
    rng, grid, everything = Random(0), rule_grid(rule), Rulebook(GRAMMAR.values())
    indexes = [grid.sample(rng, grid.all) for _ in range(40)]
    assert world("manual").run(write_proof(pack(map(grid.proof_at, indexes)))).ok
    refused = {name: grid.refused_by(condition) for name, condition in GRAMMAR.items()}
    for index in indexes:
        proof = pack([grid.proof_at(index)])
        assert world("manual").run(write_proof(proof)).ok
        assert len(proof.lines) == grid.length(grid.proof_at(index))
        expected = {name for name, proofs in refused.items() if proofs >> index & 1}
        assert everything.broken_by(proof.lines) == expected
