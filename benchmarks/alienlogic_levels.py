"""The probes that AlienLogic's scientist needs to reach 95% rise from level to level.

It takes the exam before its first probe and after each one, under the caps of a real call. Give
`train` or `test` to measure one split.
"""

import sys
from itertools import pairwise
from statistics import mean, stdev

from scipy.stats import t

from alienbench import load_world
from alienbench.core.names import Split, WorldName
from alienbench.protocol.episode import Episode
from alienbench.runs.executors import in_order, open_executor
from alienbench.worlds.kinds import kind_named

SEEDS, PERCENT = 30, 95


def passes(world, scientist):
    wrong = 0
    for task in world.tasks:
        wrong += not world.grade(task, scientist.answer(task.prompt)).correct
        if 100 * wrong > (100 - PERCENT) * len(world.tasks):
            return False
    return True


def probes_needed(name):
    """None if the budget does not suffice."""
    world = load_world(name)
    episode = Episode(world)
    scientist = kind_named(world.kind).scientist(episode.briefing, ())
    for spent in range(episode.settings.most_probes + 1):
        if passes(world, scientist):
            return spent
        if (probe := scientist.propose()) is None:
            break
        scientist = scientist.after(probe, world.probe(probe).text)
    return None


def main(split) -> bool:
    holds, means = True, []
    with open_executor(None, None) as executor:
        for level in kind_named("alienlogic").levels:
            series = WorldName("alienlogic", None, level, split)
            names = (f"{series}:{seed}" for seed in range(SEEDS))
            counts = [n for n in in_order(executor, probes_needed, names) if n is not None]
            means.append(mean(counts))
            margin = t.ppf(0.975, len(counts) - 1) * stdev(counts) / len(counts) ** 0.5
            print(
                f"{series}: {means[-1]:.1f} ± {margin:.1f} probes, {min(counts)} to "
                f"{max(counts)}; {len(counts)} of {SEEDS} worlds reach {PERCENT}%",
                flush=True,
            )
            holds &= len(counts) == SEEDS
    return holds and all(lower < higher for lower, higher in pairwise(means))


if __name__ == "__main__":
    sys.exit(not main(Split(sys.argv[1]) if sys.argv[1:] else None))
