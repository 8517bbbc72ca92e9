from itertools import combinations
from random import Random

import pytest
from support.alienlogic import world, world_with
from support.logic_oracles import tree, value

from alienbench.worlds.alienlogic.kernel.certificates import Certificate, flaw
from alienbench.worlds.alienlogic.kernel.formulas import parse_sequent


def check(sequent, true_atoms, bent, *ids):
    certificate = Certificate(true_atoms=tuple(true_atoms), bent=bent)
    return flaw(certificate, parse_sequent(sequent), world_with(*ids).checker.rulebook)


@pytest.mark.parametrize(
    ("sequent", "true_atoms", "bent", "needed"),
    [
        ("AND(p, q) |- p", "q", "AND(p, q)", ["and_e1.switch.off"]),
        ("AND(p, q) |- q", "p", "AND(p, q)", ["and_e2.switch.off"]),
        ("AND(p, q) |- OR(p, q)", "", "AND(p, q)", ["and_e1.switch.off", "and_e2.switch.off"]),
        ("NOT(p), q |- AND(NOT(p), q)", "q", "AND(NOT(p), q)", ["and_i.left.no_not"]),
        ("OR(NOT(p), q), p |- q", "p", "OR(NOT(p), q)", ["or_e.left.no_not"]),
        ("p |- OR(p, q)", "p", "OR(p, q)", ["or_i1.switch.off"]),
        ("p, q |- OR(p, q)", "pq", "OR(p, q)", ["or_i1.switch.off", "or_i2.switch.off"]),
        ("|- OR(p, NOT(p))", "p", "OR(p, NOT(p))", ["or_i1.switch.off", "lem.switch.off"]),
        ("IMPL(p, NOT(q)), p |- NOT(q)", "pq", "IMPL(p, NOT(q))", ["impl_e.right.no_not"]),
        ("AND(p, OR(p, q)) |- p", "q", "AND(p, OR(p, q))", ["and_e1.parts.shared_atom"]),
        ("q |- IMPL(NOT(p), q)", "q", "IMPL(NOT(p), q)", ["impl_i.left.no_not"]),
    ],
)
def test_each_bend_needs_every_step_that_it_breaks_refused(sequent, true_atoms, bent, needed):
    assert check(sequent, true_atoms, (bent,), *needed) is None
    assert world_with(*needed).explain(sequent).startswith("Unprovable")
    for fewer in combinations(needed, len(needed) - 1):
        assert "not always refused" in check(sequent, true_atoms, (bent,), *fewer)
        assert world_with(*fewer).explain(sequent).startswith("PROOF")


def test_a_condition_on_context_certifies_nothing():
    assert check("AND(p, q) |- q", "p", ("AND(p, q)",), "and_e2.depth.box")
    assert check("AND(p, NOT(q)) |- p", "", ("AND(p, NOT(q))",), "and_e1.boxed.right_no_not")


@pytest.mark.parametrize("bent", ["NOT(NOT(p))", "p", "BOT"])
def test_only_binary_formulas_bend(bent):
    assert "only AND" in check("NOT(NOT(p)) |- p", "", (bent,), "dne.switch.off")


def test_a_bend_is_one_formula_however_it_is_spelt():
    assert check("AND(p, q) |- q", "p", ("and( p,q )",), "and_e2.switch.off") is None


def test_two_bends():
    ids = ("and_e1.switch.off", "and_e2.switch.off")
    told = world_with(*ids).explain("AND(p, q), AND(r, s) |- OR(p, s)")
    assert told.count("against the truth table") == 2


def test_tampered_certificates_are_rejected():
    rng, rulebook, tampered = Random(0), world(7).checker.rulebook, 0
    for task in world(7).tasks:
        if task.provable:
            # No certificate can be valid, since a proof exists.
            for other in world(7).tasks:
                assert other.provable or flaw(other.certificate, task.theorem, rulebook)
            continue
        certificate, bent = task.certificate, list(map(tree, task.certificate.bent))
        assert flaw(certificate, task.theorem, rulebook) is None
        assert flaw(certificate, task.theorem, world("manual").checker.rulebook)
        unbent = certificate.model_copy(update={"bent": certificate.bent[1:]})
        assert flaw(unbent, task.theorem, rulebook)
        for _ in range(10):
            true = tuple(rng.sample("pqrsuvwx", 4))
            holds = [value(tree(each), true, bent) for each in (*task.premises, task.goal)]
            if holds[-1] or not all(holds[:-1]):
                tampered += 1
                moved = certificate.model_copy(update={"true_atoms": true})
                assert flaw(moved, task.theorem, rulebook)
    assert tampered > 100
