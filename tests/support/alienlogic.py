"""Worlds and proofs for the tests."""

import json

from alienbench.worlds.alienlogic.rules.grammar import all_conditions
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.rules.statements import statement
from support.common import CASES, world_named

GRAMMAR = all_conditions()


def world(seed):
    """A seed, or what follows the kind in a name, such as `tiny-test:7`."""
    return world_named(f"alienlogic-{seed}" if ":" in str(seed) else f"alienlogic:{seed}")


def world_with(*ids):
    rules = [
        LogicRule(
            id=name,
            altered=True,
            statement=statement(GRAMMAR[name]),
            steps=GRAMMAR[name].rules,
            guards=GRAMMAR[name].guards,
            code="X" * number,
            witness="",
        )
        for number, name in enumerate(ids, 1)
    ]
    return world("manual").model_copy(update={"rules": tuple(rules)})


def cases(name):
    rows = (CASES / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(row) for row in rows]


def write(premises, goal, steps):
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, 1))
    return "\n".join(
        ["PROOF", f"premises: {', '.join(premises)}", f"goal: {goal}", *numbered, "END"]
    )


def brief(steps):
    """A proof from steps with `;` between them. A step with no rule is a premise."""
    rows = [step.strip() for step in steps.split(";")]
    premises = [row for row in rows if "[" not in row]
    rows = [row if "[" in row else f"{row} [premise]" for row in rows]
    return write(premises, rows[-1].partition(" [")[0].lstrip("| "), rows)
