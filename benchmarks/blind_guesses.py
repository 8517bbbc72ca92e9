"""What a fixed guess at the rules scores with no probe. The floors do not cover such guesses."""

import sys
from pathlib import Path
from statistics import mean

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from tricks import GUESSES

from alienbench import load_world
from alienbench.runs.executors import in_order, open_executor

SEEDS = {"-tiny": 300, "-easy": 50, "": 20}


def scores_in(name):
    world = load_world(name)
    scores = {
        label: 100 * mean(world.grade(task, guess(world, task)).correct for task in world.tasks)
        for (kind, label), guess in GUESSES.items()
        if kind == world.kind
    }
    return scores | {"floor": max(world.floors(world.tasks).values(), default=0)}


if __name__ == "__main__":
    with open_executor(None, None) as executor:
        for kind in ("aliencode", "alienlogic"):
            for level, seeds in SEEDS.items():
                names = (f"{kind}{level}:{seed}" for seed in range(seeds))
                rows = list(in_order(executor, scores_in, names))
                means = (f"{label} {mean(row[label] for row in rows):.1f}" for label in rows[0])
                print(f"{kind}{level}, {seeds} worlds: {'; '.join(means)}", flush=True)
