"""The floors of each level: what takes no probe, as means over seeds.

In AlienLogic, the mean of each world's best floor is at most 10 points above declining.
Arguments name the series to measure.
"""

import sys
from statistics import mean

from alienbench import load_world
from alienbench.core.names import Level, WorldName
from alienbench.runs.executors import in_order, open_executor

SEEDS = {Level.TINY: 300, Level.EASY: 30, Level.FULL: 20}
SERIES = [
    f"{kind}{rest}"
    for kind in ("aliencode", "alienlogic")
    for rest in (
        "-tiny",
        "-tiny-train",
        "-tiny-test",
        "-easy",
        "",
        *(f"-{n}" for n in [*Level][3:]),
    )
]
MARGIN = 10


def floors_of(name):
    world = load_world(name)
    return world.floors(world.tasks)


def meets_the_target(series, executor) -> bool:
    seeds = SEEDS.get(WorldName.of(series).level, 6)
    rows = list(in_order(executor, floors_of, (f"{series}:{n}" for n in range(seeds))))
    means = {name: mean(row[name] for row in rows) for name in rows[0]}
    best = [max(row.values()) for row in rows]
    listed = "; ".join(f"{name} {each:.1f}" for name, each in means.items())
    summary = f"each world's best {mean(best):.1f}, at most {max(best):.0f}"
    print(f"{series}, {seeds} worlds: {listed}; {summary}", flush=True)
    return "declining" not in means or mean(best) <= means["declining"] + MARGIN


if __name__ == "__main__":
    with open_executor(None, None) as executor:
        met = [meets_the_target(series, executor) for series in sys.argv[1:] or SERIES]
    sys.exit(not all(met))
