"""The probes of the `fixed` arm. They know the catalog, and of a world only its name."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from random import Random

from alienbench.core.names import Level, WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.catalog import hypotheses
from alienbench.worlds.alienlogic.drills import Drill, all_drills, pack
from alienbench.worlds.alienlogic.proofs import write_proof

_DRILLS_IN_A_PROBE = 6  # all that follows a refusal is lost


def fixed_probes(world_name: str, count: int) -> list[str]:
    hard = WorldName.of(world_name).level is Level.HARD
    deck = _deck(stream(world_name, "fixed probes"), hard)
    hands = (islice(deck, _DRILLS_IN_A_PROBE) for _ in range(count))
    return [write_proof(pack(sorted(hand, key=partial(_risk, hard)))) for hand in hands]


def _deck(rng: Random, hard: bool) -> Iterator[Drill]:
    """A drill for each condition that the level can have, again and again in a new order."""
    names = list(hypotheses(hard))
    while True:
        for name in rng.sample(names, len(names)):
            yield rng.choice(_sharpest(name, hard))


@cache
def _sharpest(name: str, hard: bool) -> list[Drill]:
    """The drills that break this condition and as few others as can be."""
    breaking = [drill for drill, broken in all_drills(hard).items() if name in broken]
    least = min(_risk(hard, drill) for drill in breaking)
    return [drill for drill in breaking if _risk(hard, drill) == least]


def _risk(hard: bool, drill: Drill) -> int:
    return len(all_drills(hard)[drill])
