"""Trajectories side by side in one process, whose calls share their contestant's gate."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from alienbench.agents.agent import Agent, Contestant
from alienbench.core.world import World
from alienbench.runs.caller import Caller, Limits
from alienbench.runs.progress import Progress
from alienbench.runs.trajectory import Ledger, Trajectory

_TRAJECTORIES_AT_ONCE = 32


class Crew:
    def __init__(
        self,
        contestants: Iterable[Contestant],
        world_named: Callable[[str], World],
        limits: Limits,
        progress: Progress,
    ) -> None:
        self._contestants = {contestant.name: contestant for contestant in contestants}
        self._callers = {
            name: Caller(limits, progress, contestant.may_cut)
            for name, contestant in self._contestants.items()
        }
        self._progress = progress
        # Enough to fill the gate, even if each has one call to make.
        self._at_once = max(_TRAJECTORIES_AT_ONCE, limits.concurrency)
        self._world_named = lru_cache(self._at_once)(world_named)
        self._agent_for = lru_cache(self._at_once)(self._new_agent)
        # One thread: a wrapped command may keep scratch files, which two runs at once would garble.
        self._commands = ThreadPoolExecutor(max_workers=1)

    async def run(self, ledgers: Iterator[Ledger]) -> None:
        """The first error ends them all, and is raised by itself."""
        try:
            async with asyncio.TaskGroup() as members:
                for _ in range(self._at_once):
                    members.create_task(self._work_through(ledgers))
        except ExceptionGroup as errors:
            first = _first(errors)
        else:
            return
        raise first  # out here, or it would hold its own group, which Dask cannot send

    async def close(self) -> None:
        self._commands.shutdown(wait=False, cancel_futures=True)
        for contestant in self._contestants.values():
            if contestant.close:
                await contestant.close()

    async def _work_through(self, ledgers: Iterator[Ledger]) -> None:
        while not self._progress.stopped_by and (ledger := next(ledgers, None)):
            name, world = ledger.header.agent, self._world_named(ledger.header.world)
            agent, caller = self._agent_for(name, world.name), self._callers[name]
            await Trajectory(ledger, world, agent, caller, self._progress, self._commands).run()

    def _new_agent(self, contestant: str, world: str) -> Agent:
        return self._contestants[contestant].for_world(self._world_named(world))


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
