"""Running trajectories concurrently in one process, with one concurrency limit per agent."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from alienbench.agents.agent import Agent, AgentSpec
from alienbench.core.world import World
from alienbench.runs.execution.caller import Caller, CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.trajectory import TrajectoryRunner, WritableJournal
from alienbench.runs.planning.limits import USUALLY_UNDER_WAY


class TrajectoryPool:
    def __init__(
        self,
        specs: Iterable[AgentSpec],
        world_named: Callable[[str], World],
        limits: CallLimits,
        progress: Progress,
    ) -> None:
        self._specs = {spec.name: spec for spec in specs}
        self._callers = {
            name: Caller(limits, progress, spec.may_cut) for name, spec in self._specs.items()
        }
        self._progress = progress
        # Enough to fill the limiter, even if each has one call to make.
        self._at_once = max(USUALLY_UNDER_WAY, limits.concurrency)
        self._world_named = lru_cache(self._at_once)(world_named)
        self._agent_for = lru_cache(self._at_once)(self._new_agent)
        # One thread: commands that ran side by side could slow each other past their time limit.
        self._commands = ThreadPoolExecutor(max_workers=1)

    async def run(self, journals: Iterator[WritableJournal]) -> None:
        """Run the journals' trajectories. The first error cancels the rest, and is raised."""
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(self._at_once):
                    workers.create_task(self._work_through(journals))
        except ExceptionGroup as errors:
            first = _first(errors)
        else:
            return
        raise first  # outside `except`, or it would hold the group, which Dask cannot send

    def runner_for(self, journal: WritableJournal) -> TrajectoryRunner:
        name, world = journal.header.agent, self._world_named(journal.header.world)
        make = self._new_agent if self._specs[name].is_custom else self._agent_for
        agent, caller = make(name, world.name), self._callers[name]
        return TrajectoryRunner(journal, world, agent, caller, self._progress, self._commands)

    async def close(self) -> None:
        self._commands.shutdown(wait=False, cancel_futures=True)
        for spec in self._specs.values():
            if spec.close:
                await spec.close()

    async def _work_through(self, journals: Iterator[WritableJournal]) -> None:
        while not self._progress.stopped_by and (journal := next(journals, None)):
            await self.runner_for(journal).run()

    def _new_agent(self, name: str, world: str) -> Agent:
        return self._specs[name].for_world(self._world_named(world))


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
