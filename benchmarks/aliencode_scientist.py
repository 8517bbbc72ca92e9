"""50 AlienCode worlds: the scientist averages 98%, is never under 95%, and `trusting` scores 0.

Usage: [SEEDS [SERIES]], as in `20 aliencode-hard-test`.
"""

import asyncio
import sys
import time
from dataclasses import dataclass
from statistics import mean

from measure import unit

from alienbench import load_world
from alienbench.agents.builtin import agent_named
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Report
from alienbench.protocol.messages import ToolResult
from alienbench.protocol.settings import Arm, Settings

SEEDS = 50
MIN_MEAN, MIN_WORST = 98, 95
# These agents always answer alike, and only the last milestone has a target.
SETTINGS = Settings(answers=1, milestones=(Settings().rounds,))


@dataclass
class Trajectory:
    score: float
    stated: int
    probes: int
    seconds: float


async def trajectory(world, agent_name, arm=Arm.AUTONOMOUS):
    start = time.process_time()
    agent, episode = agent_named(agent_name).for_world(world), Episode(world, SETTINGS, arm)
    events = []

    def record(event):
        events.append(event)
        episode.record(event)

    while episode.exploring:
        record(episode.step() or await agent.respond(episode.conversation))
    for question in episode.questions():
        while not episode.is_answered(question):
            record(episode.judge(question, await agent.respond(episode.copy_for(question))))
    return Trajectory(
        score=100 * mean(e.outcome == "correct" for e in events if isinstance(e, Answer)),
        stated=sum(sum(e.stated.values()) for e in events if isinstance(e, Report)),
        probes=sum(isinstance(e, ToolResult) for e in events),
        seconds=time.process_time() - start,
    )


def summary(trajectories):
    scores = [each.score for each in trajectories]
    return (
        f"mean {mean(scores):.1f}, worst {min(scores):.1f}, best {max(scores):.1f}; "
        f"{mean(each.stated for each in trajectories):.1f} rules stated; "
        f"{mean(each.seconds for each in trajectories):.2f} s of CPU a trajectory"
    )


async def main(seeds, series="aliencode") -> bool:
    own, fixed, trusting = [], [], []
    for seed in range(seeds):
        world = load_world(f"{series}:{seed}")
        own.append(await trajectory(world, "scientist"))
        fixed.append(await trajectory(world, "scientist", Arm.FIXED))
        trusting.append(await trajectory(world, "trusting"))
        if own[-1].score < 100 or own[-1].stated < len(world.rules):
            print(f"{world.name} was not fully learned: {own[-1]}", flush=True)
    scores, probes = [each.score for each in own], [each.probes for each in own]
    print(f"unit: {unit() * 1000:.0f} ms; {seeds} worlds, at the last milestone")
    print(f"scientist: {summary(own)}; targets: mean {MIN_MEAN}, worst {MIN_WORST}")
    print(f"probes used: mean {mean(probes):.1f}, {min(probes)} to {max(probes)}")
    print(f"scientist, fixed arm: {summary(fixed)}")
    print(f"trusting: {summary(trusting)}; target: 0")
    return (
        mean(scores) >= MIN_MEAN and min(scores) >= MIN_WORST and not any(t.score for t in trusting)
    )


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else SEEDS, *sys.argv[2:])))
