import re
from pathlib import Path
from random import Random

import pytest
from support.alienlogic import world, world_with
from support.logic_oracles import entails, random_formula, tree, value

from alienbench import InputError, save_world
from alienbench.cli.prove import prove
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES
from alienbench.worlds.alienlogic.kernel.formulas import parse_sequent
from alienbench.worlds.alienlogic.prover.prover import find_proof

EXAM = Path(__file__).parents[5] / "shared/outside/entailment_exam.txt"


def proves(checker, premises, goal):
    proof = checker.prove(premises, goal)
    if proof is not None:
        header = f"premises: {', '.join(premises)}".rstrip()
        assert proof.splitlines()[1:3] == [header, f"goal: {goal}"]
        assert checker.run(proof).ok
    return proof is not None


def from_infix(text):
    """The exam brackets every compound."""
    names, parts = {"&": "AND", "|": "OR", ">": "IMPL"}, []

    def reduce(match):
        left, op, right = match[2], match[3], match[4]
        parts.append(f"NOT({match[1]})" if match[1] else f"{names[op]}({left}, {right})")
        return f"_{len(parts) - 1}"

    while "(" in text:
        text = re.sub(r"~\((\w+)\)|\((\w+)([&|>])(\w+)\)", reduce, text)
    while "_" in text:
        text = re.sub(r"_(\d+)", lambda match: parts[int(match[1])], text)
    return text


@pytest.mark.skipif(not EXAM.exists(), reason="the entailment exam is not beside this checkout")
def test_agrees_with_the_entailment_exam():
    rows = [row.split(",") for row in EXAM.read_text(encoding="utf-8").split()]
    assert len(rows) == 100
    for premise, goal, valid, *_ in rows:
        assert proves(world("manual"), [from_infix(premise)], from_infix(goal)) == (valid == "1")


@pytest.mark.parametrize(("atoms", "size", "count"), [("pqr", 4, 1500), ("abcdefghij", 14, 150)])
def test_under_the_manual_proves_exactly_what_is_valid(atoms, size, count):
    rng, valid = Random(0), 0
    for _ in range(count):
        premises = [random_formula(rng, size, atoms) for _ in range(rng.randrange(4))]
        goal = random_formula(rng, size, atoms)
        expected = entails(premises, goal)
        assert proves(world("manual"), premises, goal) == expected, (premises, goal)
        valid += expected
    assert valid > count / 10


def test_pigeonholes():
    """Four pigeons do not fit three holes: twelve atoms, and no shortcut."""
    homes = [f"OR(p{i}_0, OR(p{i}_1, p{i}_2))" for i in range(4)]
    alone = [f"NOT(AND(p{i}_{h}, p{j}_{h}))" for h in range(3) for i in range(4) for j in range(i)]
    assert proves(world("manual"), homes + alone, "BOT")


def test_more_atoms_than_a_table_holds():
    links = [f"IMPL(p{i}, p{i + 1})" for i in range(40)]
    assert proves(world("manual"), [*links, "p0"], "p40")
    assert not proves(world("manual"), links, "p40")


def test_the_budget_is_counted():
    peirce = parse_sequent("|- IMPL(IMPL(IMPL(p, q), p), p)")
    assert find_proof(peirce, MANUAL_RULES, budget=3) is None
    assert find_proof(peirce, MANUAL_RULES, budget=30) == find_proof(peirce, MANUAL_RULES)


def test_whatever_a_world_proves_is_valid_and_accepted():
    rng, proved = Random(1), 0
    for _ in range(600):
        premises, goal = [random_formula(rng, 2), random_formula(rng, 3)], random_formula(rng, 3)
        if proves(world(rng.choice(["demo", 7, 8])), premises, goal):
            assert entails(premises, goal)
            proved += 1
    assert proved > 100


@pytest.mark.parametrize(
    ("name", "sequent"),
    [
        ("bot_e.switch.off", "OR(p, q), NOT(p) |- q"),
        ("dne.switch.off", "NOT(NOT(p)) |- p"),
        ("lem.switch.off", "|- OR(p, NOT(p))"),
        ("not_i.body.no_and", "NOT(p) |- NOT(AND(p, q))"),
        ("and_e1.depth.box", "AND(p, q) |- p"),
        ("or_i1.depth.top", "p |- IMPL(q, OR(p, r))"),
        ("and_e1.boxed.right_no_not", "AND(p, NOT(q)) |- IMPL(r, p)"),
        ("assume.depth.2", "p |- IMPL(q, IMPL(r, IMPL(s, p)))"),
        ("dne.uses.once", "NOT(NOT(p)), NOT(NOT(q)) |- AND(p, q)"),
        ("impl_e.cites.apart", "IMPL(p, q), p |- q"),
        ("and_i.cites+depth.no_premise+box", "p, q |- AND(p, q)"),
        ("or_e.left+box_order.no_not+right_first", "OR(NOT(p), q), IMPL(NOT(p), q) |- q"),
        ("premise.cited.once", "AND(p, q) |- AND(q, p)"),
        ("impl_e.left.no_or", "IMPL(OR(p, q), r), p, IMPL(p, r) |- r"),
    ],
)
def test_finds_a_detour(name, sequent):
    checker = world_with(name)
    assert checker.run(checker.explain(sequent)).ok


def test_the_command_tells_four_outcomes_apart(capsys, tmp_path):
    def told(name, sequent):
        prove(name, sequent)
        return capsys.readouterr().out

    assert world("demo").run(told("alienlogic:demo", "OR(p, q), NOT(p) ⊢ q")).ok
    certificate = told("alienlogic:demo", "AND(p, q) |- q")
    for words in ("p true, q false", "Count AND(p, q) as true", "AND_E2 is switched off"):
        assert words in certificate
    countermodel = told("alienlogic:demo", "IMPL(p, q), q |- p")
    true = re.findall(r"(\w+) true", countermodel.splitlines()[0])
    assert "countermodel" in countermodel
    assert value(tree("AND(AND(IMPL(p, q), q), NOT(p))"), true)
    save_world(world_with("dne.switch.off", "lem.switch.off"), tmp_path / "world.json")
    assert told(str(tmp_path / "world.json"), "NOT(NOT(p)) |- p").startswith("Found no proof")


@pytest.mark.parametrize(
    ("name", "sequent", "message"),
    [
        ("alienlogic:manual", "p, q", "not a sequent"),
        ("alienlogic:manual", "p |- ", "incomplete"),
        ("alienlogic:manual", "p & q |- p", "out of place"),
        ("alienlogic:manual", "p |- p, q", "not one formula"),
        ("alienlogic:manual", ", ".join(f"p{i}" for i in range(500)) + " |- q", "at most 400"),
        ("aliencode:manual", "p |- p", "has no proofs"),
    ],
    ids=lambda text: text[:20],
)
def test_the_command_refuses_bad_input(name, sequent, message):
    with pytest.raises(InputError, match=message):
        prove(name, sequent)
