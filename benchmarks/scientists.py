"""The scientist averages 95%: within the budget, and above the paper's size with four times it.

No world scores under 85%, and each level takes more probes than the one below.
Usage: [SEEDS [SERIES ...]], as in `20 aliencode-hard-test`.
"""

import asyncio
import sys
from itertools import pairwise
from statistics import mean

from alienbench import load_world
from alienbench.agents.builtin import agent_named
from alienbench.core.names import Level, WorldName
from alienbench.protocol.episode import Episode
from alienbench.protocol.messages import ToolResult
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.executors import in_order, open_executor

SEEDS = {Level.TINY: 50, Level.EASY: 20, Level.FULL: 20}
TARGET, WORST = 95, 85
ROUNDS = Settings().rounds


async def trajectory(world, arm, rounds):
    """Return the scores after the usual rounds and after all of them, and the probes used."""
    # The scientist always answers alike.
    settings = Settings(rounds=rounds, answers=1, milestones=(ROUNDS, rounds), rule_reports=False)
    agent, episode = agent_named("scientist").for_world(world), Episode(world, settings, arm)
    while episode.exploring:
        episode.record(episode.step() or await agent.respond(episode.conversation))
    scores = []
    for milestone in (ROUNDS, rounds):
        asked = episode.questions(milestone)
        answers = [episode.judge(q, await agent.respond(episode.copy_for(q))) for q in asked]
        scores.append(100 * mean(answer.outcome == "correct" for answer in answers))
    return *scores, sum(isinstance(m, ToolResult) for m in episode.conversation.messages)


def measured(name):
    world, level = load_world(name), WorldName.of(name).level
    rounds = ROUNDS if level in SEEDS else 4 * ROUNDS
    own = asyncio.run(trajectory(world, Arm.AUTONOMOUS, rounds))
    return *own, asyncio.run(trajectory(world, Arm.FIXED, ROUNDS))[0]


def result_of(name, seeds, executor):
    """Return whether the scores meet their targets, and the mean number of probes."""
    rows = in_order(executor, measured, (f"{name}:{seed}" for seed in range(seeds)))
    usual, whole, probes, fixed = zip(*rows, strict=True)
    print(
        f"{name}, {seeds} worlds: mean {mean(whole):.1f}, worst {min(whole):.1f}, with "
        f"{mean(probes):.0f} probes ({min(probes)} to {max(probes)}); {mean(usual):.1f} within "
        f"the usual budget; {mean(fixed):.1f} in the fixed arm",
        flush=True,
    )
    return mean(whole) >= TARGET and min(whole) >= WORST, mean(probes)


if __name__ == "__main__":
    given = int(sys.argv[1]) if sys.argv[1:] else None
    names = list(map(WorldName.of, sys.argv[2:])) or [
        WorldName(kind, None, level) for kind in ("aliencode", "alienlogic") for level in Level
    ]
    with open_executor(None, None) as executor:
        results = {n: result_of(n, given or SEEDS.get(n.level, 10), executor) for n in names}
    rises = all(
        results[lower][1] < results[higher][1]
        for lower, higher in pairwise(names)
        if lower.kind == higher.kind and [*Level].index(lower.level) < [*Level].index(higher.level)
    )
    sys.exit(not (rises and all(met for met, _ in results.values())))
