"""Logic written a second time, sharing no code with the product."""

import re
from functools import lru_cache
from itertools import product


@lru_cache(4096)
def tree(text):
    """An atom stays a string; a compound becomes (connective, *parts)."""
    stack = [[]]
    for token in re.findall(r"\w+\(|\w+|\)", text):
        if token.endswith("("):
            stack.append([token[:-1]])
        else:
            done = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(done)
    return stack[0][0]


@lru_cache(4096)
def show(formula):
    if isinstance(formula, str):
        return formula
    return f"{formula[0]}({', '.join(map(show, formula[1:]))})"


def value(formula, true_atoms, bent=()):
    if isinstance(formula, str):
        return formula != "BOT" and formula in true_atoms
    a = value(formula[1], true_atoms, bent)
    b = formula[0] != "NOT" and value(formula[2], true_atoms, bent)
    plain = {"NOT": not a, "AND": a and b, "OR": a or b, "IMPL": not a or b}[formula[0]]
    return plain != (formula in bent)


def entails(premises, goal):
    """By truth table. The formulas are text."""
    atoms = sorted(set(re.findall(r"\b[a-z]\w*", " ".join([*premises, goal]))))
    givens, claim = list(map(tree, premises)), tree(goal)
    for row in product((False, True), repeat=len(atoms)):
        true = {name for name, holds in zip(atoms, row, strict=True) if holds}
        if all(value(given, true) for given in givens) and not value(claim, true):
            return False
    return True


def claims(proof):
    """Each line's formula, with the assumptions that its bars leave open."""
    assumptions = []
    for bars, formula, rule in re.findall(r"^\d+\. ([| ]*)(.*) \[(\w+)", proof, re.MULTILINE):
        depth = bars.count("|")
        if rule == "assume":
            assumptions = [*assumptions[: max(depth - 1, 0)], formula]
        else:
            assumptions = assumptions[:depth]
        yield assumptions, formula


def random_formula(rng, connectives, atoms="pqr"):
    if connectives == 0:
        return rng.choice(atoms)
    op = rng.choice(["NOT", "AND", "OR", "IMPL"])
    if op == "NOT":
        return f"NOT({random_formula(rng, connectives - 1, atoms)})"
    left = rng.randrange(connectives)
    parts = (random_formula(rng, size, atoms) for size in (left, connectives - 1 - left))
    return f"{op}({', '.join(parts)})"
