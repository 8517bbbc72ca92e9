"""Consecutive seeds all build and verify, each in at most 2 s, or 0.1 s if they are tiny.

Usage: [SEEDS [SERIES]], as in `100 aliencode-hard-test`. Hard worlds have no target for time.
"""

import statistics
import sys
import time
from collections import Counter

from measure import peak_mb, unit

from alienbench import load_world
from alienbench.core.names import Level, WorldName
from alienbench.worlds.aliencode.stock import stock_of

MOST_SECONDS = {Level.TINY: 0.1, Level.EASY: 2.0, Level.FULL: 2.0, Level.HARD: float("inf")}


def main(seeds: int, series: str = "aliencode") -> bool:
    name = WorldName.of(series)
    load_world(series)  # the first build also reads the bank
    seconds, units, broken = [], [], 0
    variants, templates = Counter(), Counter()
    for seed in range(seeds):
        start = time.process_time()
        world = load_world(f"{series}:{seed}")
        seconds.append(time.process_time() - start)
        if seed % 20 == 0:
            units.append(unit())
        if problems := world.verify():
            broken += 1
            print(world.name, *problems, sep="\n  ")
        variants.update((rule.slot, rule.variant) for rule in world.rules if rule.altered)
        templates.update(task.template for task in world.tasks)
    print(f"{seeds - broken} of {seeds} seeds build and verify; peak {peak_mb():.0f} MB")
    calibration = statistics.median(units)
    print(f"one unit: {calibration * 1000:.0f} ms")
    for which, value in (("median", statistics.median(seconds)), ("slowest", max(seconds))):
        print(f"{which} build: {value:.3f} s, {value / calibration:.1f} units")
    stock = stock_of(name.level, name.split)
    print(f"variants drawn: {len(variants)} of {sum(map(len, stock.variants.values()))}")
    print(f"templates drawn: {len(templates)}; the commonest in {max(templates.values())} worlds")
    return not broken and max(seconds) <= MOST_SECONDS[name.level]


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if len(sys.argv) > 1 else 200, *sys.argv[2:]) else 1)
