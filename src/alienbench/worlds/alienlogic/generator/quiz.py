"""The quiz: for each condition, pairs of a minimal proof that it alone refuses and one that passes.

Pairs are added until every rival of the condition would predict one of the verdicts wrongly. The
two proofs of a pair are about as long and as complex, so that oddness is no sign of refusal.
"""

from collections.abc import Iterator
from random import Random

from alienbench.core.names import Level
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import LEVELS
from alienbench.worlds.alienlogic.rules.grammar import SWITCHED
from alienbench.worlds.alienlogic.rules.minimal_proofs import (
    Grid,
    MinimalProof,
    grid_of,
    isolating,
    pack,
    rule_grid,
    with_random_atoms,
)
from alienbench.worlds.alienlogic.tasks.records import QuizItem

_PAIRS = 2  # for a condition, unless its rivals need more
_SHORT = 7  # lines; a longer proof is taken only where no short one will do
_SAMPLES = 8


def draw_quiz(rng: Random, rulebook: Rulebook, level: Level) -> tuple[QuizItem, ...]:
    items = [
        QuizItem(
            condition=condition.id, proof=with_random_atoms(rng, pack([proof])), accepted=accepted
        )
        for condition in rulebook.conditions
        for pair in _pairs(rng, condition, rulebook, level)
        for proof, accepted in zip(pair, (False, True), strict=True)
    ]
    rng.shuffle(items)
    return tuple(items)


def _pairs(
    rng: Random, condition: Condition, rulebook: Rulebook, level: Level
) -> Iterator[tuple[MinimalProof, MinimalProof]]:
    """Yield (refused, passing) pairs. A rival is held as the bit set of proofs that it refuses."""
    grid, lines = grid_of(condition), LEVELS[level].limits.lines
    refused, passing = isolating(condition, rulebook, lines), _passing(grid, rulebook, lines)
    rivals = [grid.refused_by(each) for each in rivals_of(condition, rulebook, level, lines)]
    pairs = 0
    while rivals or pairs < _PAIRS:
        # A rival lets a refused proof pass, or refuses a passing one.
        missed = refused & ~rivals[0] if rivals else refused
        samples = _samples(rng, grid, missed or refused)
        index = min(samples, key=lambda each: sum(rival >> each & 1 for rival in rivals))
        rivals = [rival for rival in rivals if rival >> index & 1]
        proof = grid.proof_at(index)
        if choices := passing if missed else passing & rivals[0]:
            samples = _samples(rng, grid, choices & grid.beside(index) or choices)
            twin = min(samples, key=lambda each: _distance(proof, grid.proof_at(each)))
            rivals = [rival for rival in rivals if not rival >> twin & 1]
            yield proof, grid.proof_at(twin)
        else:
            yield proof, _by_another_rule(rng, proof, rulebook, lines)
        pairs += 1


def _by_another_rule(
    rng: Random, proof: MinimalProof, rulebook: Rulebook, lines: int
) -> MinimalProof:
    """Return a similar passing proof by another rule, for a rule that has no passing proof.

    It prefers a rule that a world could have switched off.
    """
    for rule in (*rng.sample(SWITCHED, len(SWITCHED)), "reit"):
        if passing := _passing(other := rule_grid(rule), rulebook, lines):
            break
    twins = map(other.proof_at, _samples(rng, other, passing))
    return min(twins, key=lambda twin: _distance(proof, twin))


def _passing(grid: Grid, rulebook: Rulebook, lines: int) -> int:
    return grid.within(lines) & ~grid.refused_by_any(rulebook.conditions)


def _samples(rng: Random, grid: Grid, proofs: int) -> list[int]:
    proofs = proofs & grid.within(_SHORT) or proofs
    return [grid.sample(rng, proofs) for _ in range(_SAMPLES)]


def _distance(one: MinimalProof, other: MinimalProof) -> int:
    sizes = [
        ("".join(each.shape).count("("), rule_grid(each.rule).length(each)) for each in (one, other)
    ]
    return sum(abs(a - b) for a, b in zip(*sizes, strict=True))
