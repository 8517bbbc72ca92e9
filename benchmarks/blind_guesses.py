"""What a fixed guess at the rules scores with no probe. It has no target."""

import sys
from pathlib import Path
from statistics import mean

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from tricks import CODE_GUESSES, LOGIC

from alienbench import load_world
from alienbench.runs.executors import in_order, open_executor

SEEDS = {"-tiny": 300, "-easy": 50, "": 20}
GUESSES = {"aliencode": CODE_GUESSES, "alienlogic": {"copying": LOGIC["repeating cited lines"]}}


def scores_in(name):
    world = load_world(name)
    return {
        label: 100 * mean(world.grade(task, guess(world, task)).correct for task in world.tasks)
        for label, guess in GUESSES[world.kind].items()
    }


if __name__ == "__main__":
    with open_executor(None, None) as executor:
        for kind in GUESSES:
            for level, seeds in SEEDS.items():
                names = (f"{kind}{level}:{seed}" for seed in range(seeds))
                rows = list(in_order(executor, scores_in, names))
                means = (f"{label} {mean(row[label] for row in rows):.1f}" for label in rows[0])
                print(f"{kind}{level}, {seeds} worlds: {'; '.join(means)}", flush=True)
