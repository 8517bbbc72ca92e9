"""Proofs are grown and mutated at random, and whatever is accepted is checked by an oracle."""

import re
from collections import Counter
from functools import cache
from random import Random

from support.alienlogic import cases, world, write
from support.logic_oracles import claims, entails, random_formula, show, tree, value

CHEAP = ["LEM", "AND_I", "OR_I1", "OR_I2", "BOT_E"]  # these nearly always fit
RULES = [*CHEAP, "reit", "AND_E1", "AND_E2", "OR_E", "IMPL_I", "IMPL_E", "NOT_I", "NOT_E", "DNE"]


def part(formula, index):
    return formula if isinstance(formula, str) else formula[min(index, len(formula) - 1)]


def candidate(rng, lines, pool):
    """A step that often fits its rule, with no regard to scope. A line is (depth, tree, rule)."""
    depth = max(0, lines[-1][0] + rng.choice([-2, -1, -1, 0, 0, 0, 1]))
    other = rng.choice(pool)
    f = {number: line[1] for number, line in enumerate(lines, 1)}
    if rng.random() < 0.1:
        wanted = part(rng.choice(lines[:6])[1], rng.choice([1, 2]))
        choices = [other, wanted, wanted, ("NOT", rng.choice(lines)[1]), "BOT"]
        return lines[-1][0] + rng.choice([0, 0, 1, 2]), rng.choice(choices), "assume"
    rule = rng.choice(RULES if rng.random() < 0.2 else RULES[len(CHEAP) :])

    def pick(numbers, fits):
        """Mostly a line that fits, and sometimes any."""
        fitting = [number for number in numbers if fits(f[number])]
        return rng.choice(fitting if fitting and rng.random() < 0.85 else numbers)

    starts = [number for number in f if lines[number - 1][2] == "assume"] or [1]
    op = {"DNE": "NOT"}.get(rule, rule.partition("_E")[0])
    m = pick(list(f), lambda formula: op in (formula, formula[0]))
    n = pick(list(f), lambda formula: formula == part(f[m], 1))
    i, k = (pick(starts, lambda formula, side=side: formula == part(f[m], side)) for side in (1, 2))
    j = pick(range(i, min(i + 5, len(f) + 1)), lambda formula: formula == "BOT")
    last = pick(range(k, min(k + 5, len(f) + 1)), lambda formula: formula == f[j])
    formula, citations = {
        "reit": (f[m], m),
        "AND_I": (("AND", f[m], f[n]), f"{m}, {n}"),
        "AND_E1": (part(f[m], rng.choice([1, 1, 2])), m),
        "AND_E2": (part(f[m], rng.choice([1, 2, 2])), m),
        "OR_I1": (rng.choice([("OR", f[m], other), other]), m),
        "OR_I2": (rng.choice([("OR", other, f[m]), other]), m),
        "OR_E": (f[rng.choice([j, last])], f"{m}, {i}-{j}, {k}-{last}"),
        "IMPL_I": (("IMPL", f[i], f[j]), f"{i}-{j}"),
        "IMPL_E": (part(f[rng.choice([m, n])], rng.choice([1, 2, 2])), f"{m}, {n}"),
        "NOT_I": (("NOT", f[i]), f"{i}-{j}"),
        "NOT_E": ("BOT", f"{m}, {n}"),
        "BOT_E": (other, m),
        "DNE": (part(part(f[m], 1), 1), m),
        "LEM": (("OR", other, ("NOT", rng.choice([other, f[m]]))), ""),
    }[rule]
    return depth, formula, f"{rule} {citations}"


def closed(premises, lines):
    """A whole proof, if every line is accepted: one more premise ends it outside every box."""
    steps = [f"{'| ' * depth}{show(formula)} [{rule}]" for depth, formula, rule in lines]
    return write([*premises, premises[0]], premises[0], [*steps, f"{premises[0]} [premise]"])


def grow(rng, checker, premises, pool, tries):
    lines = [(0, tree(premise), "premise") for premise in premises]
    run = cache(checker.run)  # the same step is often drawn again
    for _ in range(tries):
        line = candidate(rng, lines, pool)
        if len(show(line[1])) < 70 and run(closed(premises, [*lines, line])).ok:
            lines.append(line)
    return closed(premises, lines)


def pieces(formula):
    parts = () if isinstance(formula, str) else formula[1:]
    return [formula, *(piece for each in parts for piece in pieces(each))]


def test_every_line_of_a_grown_proof_follows_by_truth_table():
    used = Counter()
    for seed in range(130):
        rng = Random(seed)
        premises = [random_formula(rng, rng.randrange(3)) for _ in range(3)]
        premises.append(rng.choice(["OR(p, q)", "OR(q, q)", "NOT(NOT(r))", "NOT(p)"]))
        if entails(premises, "BOT"):
            continue
        pool = [*"pqr", "BOT", *(piece for each in premises for piece in pieces(tree(each)))]
        proof = grow(rng, world("manual"), premises, pool, 250)
        used.update(re.findall(r"\[(\w+)", proof))
        for assumptions, formula in claims(proof):
            assert entails([*premises, *assumptions], formula), proof
    assert all(used[rule] >= 5 for rule in RULES), used


def mutate(rng, proof):
    rows = proof.split("\n")
    index = rng.randrange(1, len(rows) - 1)
    row = rows[index]
    kind = rng.randrange(6)
    if kind == 0:
        rows[index] = row.replace(". ", ". | ", 1)
    elif kind == 1:
        rows[index] = row.replace("| ", "", 1)
    elif kind == 2:
        head, bracket, tail = row.partition("[")
        nudged = re.sub(r"\b\d+", lambda m: str(int(m[0]) + rng.choice([-2, -1, 0, 0, 1])), tail)
        rows[index] = head + bracket + nudged
    elif kind == 3:
        rows[index] = re.sub(r"\[.*", rng.choice(["[assume]", "[premise]", "[reit 2]"]), row)
    elif kind == 4:
        rows[index] = re.sub(r"\[\w+", f"[{rng.choice(RULES)}", row)
    else:  # one atom changes from some row on, or up to it
        old, new = rng.sample("pqrsuvwx", 2)
        for place in rng.choice([range(index), range(index, len(rows))]):
            rows[place] = re.sub(rf"\b{old}\b", new, rows[place])
    return "\n".join(rows)


def test_every_accepted_mutant_follows_by_truth_table():
    rng, accepted, refused = Random(0), 0, 0
    originals = [case["proof"] for case in cases("alienlogic_badly_scoped.jsonl")] * 3
    originals += [task.naive for task in world(7).tasks if task.naive.count("\n") < 20]
    for _ in range(25_000):
        proof = original = rng.choice(originals)
        for _ in range(rng.randint(1, 3)):
            proof = mutate(rng, proof)
        if not world("manual").run(proof).ok:
            refused += 1
        elif proof != original:
            accepted += 1
            _, header, goal, *_ = (row.partition(":")[2] for row in proof.split("\n"))
            premises = [show(each) for each in tree(f"ALL({header})")[1:]]
            assert entails(premises, goal), proof
    assert accepted > 100
    assert refused > 1000


def test_every_accepted_line_stays_true_under_a_certificate():
    """The same growth under the manual must break some, or this would show nothing."""

    def false_lines(checker, task, seed):
        true, bent = task.certificate.true_atoms, list(map(tree, task.certificate.bent))
        pool = [piece for each in (*task.premises, task.goal) for piece in pieces(tree(each))]
        proofs = [grow(Random(seed), checker, list(task.premises), pool + bent * 5, 200)]
        # Aim at the bends too: whatever the prover reaches on the way to the goal.
        proofs += filter(None, (checker.prove(task.premises, show(each)) for each in pool))
        return sum(
            all(value(tree(each), true, bent) for each in assumptions)
            and not value(tree(formula), true, bent)
            for proof in proofs
            for assumptions, formula in claims(proof)
        )

    for seed in ("demo", 7, 8, "hard-test:1"):
        tasks = [task for task in world(seed).tasks if not task.provable and task.premises]
        if seed == "hard-test:1":
            tasks = [task for task in tasks if any(".parts." in name for name in task.rules)][:4]
            assert tasks
        for number, task in enumerate(tasks[:12]):
            assert false_lines(world(seed), task, number) == 0
            assert false_lines(world("manual"), task, number) > 0
