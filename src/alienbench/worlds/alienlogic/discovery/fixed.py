"""The probes of the `fixed` arm. They know the level's grammar, and of a world only its name."""

from collections.abc import Iterator
from random import Random

from alienbench.core.names import Level, WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.levels.config import PLANS, hypotheses
from alienbench.worlds.alienlogic.rules.drills import Drill, first, grid, grid_of, pack


def fixed_probes(world_name: str, count: int) -> list[str]:
    level = WorldName.of(world_name).level
    deck, lines = _deck(stream(world_name, "fixed probes"), level), PLANS[level].limits.lines
    probes: list[str] = []
    hand = [next(deck)]
    while len(probes) < count:
        drill = next(deck)
        if len(pack([*hand, drill]).lines) > lines:
            probes.append(write_proof(pack(hand)))
            hand = []
        hand.append(drill)
    return probes


def _deck(rng: Random, level: Level) -> Iterator[Drill]:
    """Yield the plainest drill for each condition, again and again in a new order."""
    homes = ((grid_of(each), each) for each in hypotheses(level))
    drills = list(dict.fromkeys(home.drill(first(home.refused_by(each))) for home, each in homes))
    drills = [each for each in drills if grid(each.rule).length(each) <= PLANS[level].limits.lines]
    while True:
        yield from rng.sample(drills, len(drills))
