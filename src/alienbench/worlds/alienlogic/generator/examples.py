"""Worked examples: proofs of short theorems by the manual alone, so none shows a workaround."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from alienbench.worlds.alienlogic.generator.aims import brief_forms
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES
from alienbench.worlds.alienlogic.kernel.formulas import Sequent, is_among
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.levels.config import MAX_EXAMPLE_LINES, LevelConfig
from alienbench.worlds.alienlogic.prover.prover import find_proof
from alienbench.worlds.alienlogic.tasks.records import LogicExample
from alienbench.worlds.alienlogic.tasks.theorems import Aim, draw_sketch

_TRIES = 300


def draw_examples(
    rng: Random, checker: Checker, held_out: list[Sequent], config: LevelConfig
) -> tuple[LogicExample, ...]:
    accepted = (each for each in _short_proofs(rng, checker, held_out, config) if each.ok)
    refused = (each for each in _short_proofs(rng, checker, held_out, config) if not each.ok)
    return (
        *islice(accepted, config.sizes.accepted_examples),
        *islice(refused, config.sizes.refused_examples),
    )


def _short_proofs(
    rng: Random, checker: Checker, held_out: list[Sequent], config: LevelConfig
) -> Iterator[LogicExample]:
    aim = Aim(brief_forms(config.split, MAX_EXAMPLE_LINES))
    for _ in range(_TRIES):
        sketch = draw_sketch(rng, config.forms, 0, aim)
        theorem = sketch.theorem
        if config.admits(theorem) and not is_among(theorem, held_out):
            proof = find_proof(theorem, MANUAL_RULES)
            if proof and len(theorem.premises) < len(proof.lines) <= MAX_EXAMPLE_LINES:
                text = write_proof(proof)
                verdict, templates = checker.check(text), config.templates(sketch.forms)
                yield LogicExample(
                    probe=text, result=verdict.text, ok=verdict.ok, templates=templates
                )
