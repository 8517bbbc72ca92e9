"""The probes of the `fixed` arm. They know the catalog, and of a world only its name."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.drills import Drill, all_drills, pack
from alienbench.worlds.alienlogic.proofs import write_proof

_DRILLS_IN_A_PROBE = 6  # all that follows a refusal is lost


def fixed_probes(world_name: str, count: int) -> list[str]:
    deck = _deck(stream(world_name, "fixed probes"))
    hands = (islice(deck, _DRILLS_IN_A_PROBE) for _ in range(count))
    return [write_proof(pack(sorted(hand, key=_risk))) for hand in hands]


def _deck(rng: Random) -> Iterator[Drill]:
    """A drill for each condition of the catalog, again and again in a new order."""
    while True:
        for name in rng.sample(list(CATALOG), len(CATALOG)):
            yield rng.choice(_sharpest(name))


@cache
def _sharpest(name: str) -> list[Drill]:
    """The drills that break this condition and as few others as can be."""
    breaking = [drill for drill, broken in all_drills().items() if name in broken]
    least = min(map(_risk, breaking))
    return [drill for drill in breaking if _risk(drill) == least]


def _risk(drill: Drill) -> int:
    return len(all_drills()[drill])
