"""Running every trajectory of a plan that is not yet complete."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from alienbench.agents.agent import Agent
from alienbench.runs.caller import Caller, Limits
from alienbench.runs.plan import Plan, Planned
from alienbench.runs.progress import Progress
from alienbench.runs.trajectory import Trajectory, count

_TRAJECTORIES_AT_ONCE = 32


async def execute(plan: Plan, limits: Limits, progress: Progress) -> None:
    """For a plan that is written. What is left undone shows in the journals."""
    _count_earlier_work(plan, progress)
    for line in plan.notes:
        progress.warn(line)
    # One thread: a wrapped command may keep scratch files, which two runs at once would garble.
    commands = ThreadPoolExecutor(max_workers=1)
    contestants = {planned.contestant.name: planned.contestant for planned in plan.trajectories}
    worlds = {planned.world.name: planned.world for planned in plan.trajectories}
    callers = {name: Caller(limits, progress) for name in contestants}

    @lru_cache(maxsize=_TRAJECTORIES_AT_ONCE)
    def agent_for(contestant: str, world: str) -> Agent:
        return contestants[contestant].for_world(worlds[world])

    async def work_through(queue: list[Planned]) -> None:
        while queue and not progress.stopped_by:
            planned = queue.pop()
            name = planned.contestant.name
            agent = agent_for(name, planned.world.name)
            await Trajectory(planned, agent, callers[name], progress, commands).run()

    async def run_all(trajectories: Sequence[Planned]) -> None:
        queue = list(reversed(trajectories))
        async with asyncio.TaskGroup() as workers:
            for _ in range(_TRAJECTORIES_AT_ONCE):
                workers.create_task(work_through(queue))

    try:
        await run_all([planned for planned in plan.trajectories if not planned.sources])
        await run_all([planned for planned in plan.trajectories if planned.sources])
    except* OSError as errors:
        progress.stop(f"cannot write to {plan.folder.path}: {_first(errors)}")
    finally:
        commands.shutdown(wait=False, cancel_futures=True)
        for contestant in contestants.values():
            if contestant.close:
                await contestant.close()


def _count_earlier_work(plan: Plan, progress: Progress) -> None:
    """The cost is that of the whole folder, and the other totals those of this plan."""
    planned = {trajectory.path for trajectory in plan.trajectories}
    others = Progress()
    for journal in plan.folder.journals():
        tally = progress if journal.path in planned else others
        tally.questions += journal.header.questions
        for event in journal.events():
            count(event, tally)
    progress.cost += others.cost
    progress.resumed = progress.answered


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
