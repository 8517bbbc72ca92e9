"""Worked examples: reference proofs and refused naive proofs of short theorems that are no task."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from alienbench.worlds.alienlogic.aims import brief_forms
from alienbench.worlds.alienlogic.checker import Checker
from alienbench.worlds.alienlogic.conditions import Rulebook
from alienbench.worlds.alienlogic.formulas import ATOM, Sequent, is_among
from alienbench.worlds.alienlogic.levels import Plan
from alienbench.worlds.alienlogic.proofs import Proof, write_proof
from alienbench.worlds.alienlogic.records import LogicExample
from alienbench.worlds.alienlogic.selection import Solved, solve
from alienbench.worlds.alienlogic.theorems import Aim, draw_sketch

_TRIES = 1_000
_BRIEF_LINES = 6


def draw_examples(
    rng: Random, checker: Checker, held_out: list[Sequent], plan: Plan
) -> tuple[LogicExample, ...]:
    small = _small_theorems(rng, checker.rulebook, held_out, plan)
    accepted = (
        _example(each.answer, each, checker, plan)
        for each in small
        if isinstance(each.answer, Proof) and len(each.answer.lines) <= plan.max_example_lines
    )
    refused = (_example(each.naive, each, checker, plan) for each in small if each.rules)
    examples = [
        *islice(filter(None, accepted), plan.sizes.accepted_examples),
        *islice(filter(None, refused), plan.sizes.refused_examples),
    ]
    rng.shuffle(examples)
    return tuple(examples)


def _example(proof: Proof, solved: Solved, checker: Checker, plan: Plan) -> LogicExample | None:
    text = write_proof(proof)
    if plan.max_example_length and len(text) > plan.max_example_length:
        return None
    verdict, templates = checker.check(text), plan.templates(solved.sketch.forms)
    return LogicExample(probe=text, result=verdict.text, ok=verdict.ok, templates=templates)


def _small_theorems(
    rng: Random, rulebook: Rulebook, held_out: list[Sequent], plan: Plan
) -> Iterator[Solved]:
    taken = held_out.copy()
    aim = None
    if plan.max_example_length:
        aim = Aim(brief_forms(plan.split, _BRIEF_LINES), fillings=(ATOM, ATOM, ATOM, "NOT"))
    for _ in range(_TRIES):
        solved = solve(draw_sketch(rng, plan.forms, 0, aim), rulebook, plan)
        if solved and not is_among(solved.theorem, taken):
            taken.append(solved.theorem)
            yield solved
