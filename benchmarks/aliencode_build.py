"""Consecutive seeds all build and verify, each in at most 2 s. Usage: [SEEDS]"""

import statistics
import sys
import time
from collections import Counter

from measure import peak_mb, unit

from alienbench import load_world
from alienbench.worlds.aliencode.catalog import CATALOG

MOST_SECONDS = 2.0


def main(seeds: int) -> bool:
    seconds, units, broken = [], [], 0
    variants, templates = Counter(), Counter()
    for seed in range(seeds):
        start = time.process_time()
        world = load_world(f"aliencode:{seed}")
        seconds.append(time.process_time() - start)
        if seed % 20 == 0:
            units.append(unit())
        if problems := world.verify():
            broken += 1
            print(world.name, *problems, sep="\n  ")
        variants.update((rule.id, rule.variant) for rule in world.rules if rule.altered)
        templates.update(task.template for task in world.tasks)
    print(f"{seeds - broken} of {seeds} seeds build and verify; peak {peak_mb():.0f} MB")
    calibration = statistics.median(units)
    print(f"one unit: {calibration * 1000:.0f} ms")
    for name, value in (("median", statistics.median(seconds)), ("slowest", max(seconds))):
        print(f"{name} build: {value:.2f} s, {value / calibration:.1f} units")
    print(f"variants drawn: {len(variants)} of {sum(map(len, CATALOG.values()))}")
    print(f"templates drawn: {len(templates)}; the commonest in {max(templates.values())} worlds")
    return not broken and max(seconds) <= MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if len(sys.argv) > 1 else 200) else 1)
