"""Consecutive seeds of every level build and verify, in a median time that has a target.

Usage: [SEEDS [SERIES ...]], as in `100 aliencode-hard-test`.
"""

import sys
import time
from statistics import median

from measure import peak_mb, unit

from alienbench import load_world
from alienbench.core.names import Level, WorldName

SEEDS = {Level.TINY: 200, Level.FULL: 40}
MEDIAN_SECONDS = {
    "aliencode": {Level.TINY: 0.1, Level.FULL: 2.0, Level.HARD4: 10.0},
    "alienlogic": {Level.TINY: 0.1, Level.FULL: 2.0, Level.HARD4: 15.0},
}
SLOWEST_SECONDS = {"alienlogic": 5.0}
MOST_MB = 200


def builds(name: WorldName, seeds: int) -> bool:
    seconds, broken = [], 0
    for seed in range(seeds):
        start = time.process_time()
        world = load_world(f"{name}:{seed}")
        problems = world.verify()
        seconds.append(time.process_time() - start)
        if problems:
            broken += 1
            print(world.name, *problems, sep="\n  ")
    middle, one, target = median(seconds), unit(), MEDIAN_SECONDS[name.kind].get(name.level)
    print(
        f"{name}: {seeds - broken} of {seeds} verify; median {middle:.3f} s ({middle / one:.1f} "
        f"units of {one * 1000:.0f} ms), slowest {max(seconds):.2f} s; target {target}",
        flush=True,
    )
    slowest = SLOWEST_SECONDS.get(name.series, max(seconds))
    return not broken and middle <= (target or middle) and max(seconds) <= slowest


if __name__ == "__main__":
    given = int(sys.argv[1]) if sys.argv[1:] else None
    names = list(map(WorldName.of, sys.argv[2:])) or [
        WorldName(kind, None, level) for kind in ("aliencode", "alienlogic") for level in Level
    ]
    met = [builds(name, given or SEEDS.get(name.level, 12)) for name in names]
    print(f"peak {peak_mb():.0f} MB; target {MOST_MB}")
    sys.exit(not all(met) or peak_mb() > MOST_MB)
