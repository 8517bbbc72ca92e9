"""Episodes a second on one core, through Gymnasium, each in a fresh tiny world.

The agent takes no time, and gives every task its reference, which is graded in full. The time
includes the build and the floor. The target is for an agent that goes straight to the exam. One
that first uses all 48 probes is measured too. Arguments name the series to measure.
"""

import sys
import time

import gymnasium
from measure import unit

from alienbench import load_world

SERIES = ["aliencode-tiny-train", "alienlogic-tiny-train"]
EPISODES = 300
TARGET = 10
ROUNDS, PROBES = 4, 12


def script_for(name):
    """Return the probes and the answers for a world, as actions."""
    world = load_world(name)
    tool = world.tool.name
    probes = [f"<{tool}>\n{probe}\n</{tool}>" for probe in world.fixed_probes(ROUNDS * PROBES)]
    return probes, [f"```\n{task.reference}\n```" for task in world.tasks]


def play(env, seed, probes, answers):
    observation, info = env.reset(seed=seed)
    waiting = iter(probes)
    while info["phase"] == "exploring":
        is_spent = "No calls left" in observation
        observation, *_, info = env.step("Done." if is_spent else next(waiting, "Done."))
    *_, info = [env.step(answer)[-1] for answer in answers]
    assert (info["score"], info["probes"]) == (1, len(probes))


def rate(series, scripts):
    env = gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world=series)
    start = time.process_time()
    for seed, script in enumerate(scripts):
        play(env, seed, *script)
    return len(scripts) / (time.process_time() - start)


def meets_the_target(series) -> bool:
    # All are prepared first, so that no cache is still warm from an episode's own world.
    scripts = [script_for(f"{series}:{seed}") for seed in range(EPISODES)]
    at_once = rate(series, [([], answers) for _, answers in scripts])
    print(
        f"{series}: {at_once:.1f} episodes a second (target {TARGET}); "
        f"a unit is {unit() * 1000:.0f} ms; "
        f"{rate(series, scripts):.1f} with every probe",
        flush=True,
    )
    return at_once >= TARGET


if __name__ == "__main__":
    met = [meets_the_target(series) for series in sys.argv[1:] or SERIES]
    sys.exit(not all(met))
