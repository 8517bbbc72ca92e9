"""100 consecutive seeds: each AlienLogic world builds and verifies in at most 5 s and 500 MB.

An argument names another series, such as `alienlogic-easy-test`.
"""

import sys
import time
from statistics import median

from measure import peak_mb, unit

from alienbench import load_world
from alienbench.core.names import WorldName
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.levels.config import plan_for

SEEDS = range(100)
MAX_SECONDS = 5
MAX_MB = 500


def main(series="alienlogic") -> bool:
    seconds, broken, drawn, pool, detours = {}, [], set(), set(), []
    for seed in SEEDS:
        start = time.process_time()
        world = load_world(f"{series}:{seed}")
        broken += [f"seed {seed}: {line}" for line in world.verify()]
        seconds[seed] = time.process_time() - start
        drawn |= {rule.id for rule in world.rules}
        plan = plan_for(WorldName.of(world.name))
        pool |= {each for family in plan.sizes.conditions for each in plan.candidates(family)}
        shapes = {rule.id for rule in world.rules if CATALOG[rule.id].family == "shape"}
        detours.append(sum(task.provable and bool(shapes & {*task.rules}) for task in world.tasks))
    slowest = max(seconds, key=seconds.get)
    print(f"unit: {unit() * 1000:.0f} ms", *broken, sep="\n")
    print(f"{len(SEEDS)} worlds, {len(broken)} broken guarantees")
    print(f"CPU to build and verify: median {median(seconds.values()):.2f} s,", end=" ")
    print(f"slowest {seconds[slowest]:.2f} s (seed {slowest}); target {MAX_SECONDS} s")
    print(f"peak memory: {peak_mb():.0f} MB; target {MAX_MB} MB")
    print(f"conditions drawn: {len(drawn)} of {len(pool)}")
    print(f"provable theorems that go around a shape condition: median {median(detours):.0f}")
    return not broken and seconds[slowest] <= MAX_SECONDS and peak_mb() <= MAX_MB


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
