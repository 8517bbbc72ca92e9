"""30 AlienLogic worlds: within 48 proofs the scientist averages 95%, and is never under 85%.

An argument names another series, such as `alienlogic-hard`.
"""

import sys
import time
from statistics import mean

from measure import unit

from alienbench import load_world
from alienbench.worlds.kinds import kind_named

SEEDS = range(30)
ROUNDS, PROBES = 4, 12
MIN_MEAN, MIN_WORST = 95, 85


def trajectory(world):
    """The score at each milestone, and the probes spent."""
    examples = (f"```\n{each.probe}\n```\n```\n{each.result}\n```" for each in world.examples)
    belief = kind_named(world.kind).scientist("\n\n".join([world.manual, *examples]))
    scores, spent = [score(world, belief)], 0
    for _ in range(ROUNDS):
        for _ in range(PROBES):
            if probe := belief.propose():
                belief = belief.after(probe, world.probe(probe).text)
                spent += 1
        scores.append(score(world, belief))
    return scores, spent


def score(world, belief):
    return 100 * mean(world.grade(task, belief.answer(task.prompt)).correct for task in world.tasks)


def main(series="alienlogic") -> bool:
    curves, probes, seconds = [], [], []
    for seed in SEEDS:
        world = load_world(f"{series}:{seed}")
        start = time.process_time()
        scores, spent = trajectory(world)
        seconds.append(time.process_time() - start)
        curves.append(scores)
        probes.append(spent)
    last = [curve[-1] for curve in curves]
    print(f"unit: {unit() * 1000:.0f} ms")
    print("mean, M0 to M4:", *(f"{mean(scores):.1f}" for scores in zip(*curves, strict=True)))
    print(f"M4: mean {mean(last):.1f}, worst {min(last):.1f}; targets {MIN_MEAN} and {MIN_WORST}")
    print(f"probes spent: {min(probes)} to {max(probes)} of {ROUNDS * PROBES}")
    print(f"CPU for a trajectory: mean {mean(seconds):.2f} s, slowest {max(seconds):.2f} s")
    return mean(last) >= MIN_MEAN and min(last) >= MIN_WORST


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
