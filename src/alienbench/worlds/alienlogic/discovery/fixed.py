"""The probes of the `fixed` arm. They depend only on the level's grammar and the world's name."""

from collections.abc import Iterator
from random import Random

from alienbench.core.names import Level, WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.levels.config import LEVELS, hypotheses
from alienbench.worlds.alienlogic.rules.minimal_proofs import (
    MinimalProof,
    first,
    grid_of,
    pack,
    rule_grid,
)


def fixed_probes(world_name: str, count: int) -> list[str]:
    level = WorldName.of(world_name).level
    shuffled = _shuffled_proofs(stream(world_name, "fixed probes"), level)
    lines = LEVELS[level].limits.lines
    probes: list[str] = []
    batch = [next(shuffled)]
    while len(probes) < count:
        proof = next(shuffled)
        if len(pack([*batch, proof]).lines) > lines:
            probes.append(write_proof(pack(batch)))
            batch = []
        batch.append(proof)
    return probes


def _shuffled_proofs(rng: Random, level: Level) -> Iterator[MinimalProof]:
    """Yield the simplest minimal proof for each condition, forever, reshuffled on each pass."""
    grids = ((grid_of(each), each) for each in hypotheses(level))
    simplest = dict.fromkeys(grid.proof_at(first(grid.refused_by(each))) for grid, each in grids)
    lines = LEVELS[level].limits.lines
    proofs = [each for each in simplest if rule_grid(each.rule).length(each) <= lines]
    while True:
        yield from rng.sample(proofs, len(proofs))
