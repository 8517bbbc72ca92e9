"""One batch of trajectories, in a worker."""

import asyncio
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from alienbench.agents.agent import AgentSpec
from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.protocol.events import Event
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.pool import TrajectoryPool
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.remote.coordinator import Coordinator, LeaseEnded, Update
from alienbench.runs.executors.executor import Connect, Exchange
from alienbench.runs.storage.journal import Header

_P = ParamSpec("_P")
_R = TypeVar("_R")
_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass(frozen=True)
class Batch:
    places: Sequence[int]  # of its trajectories in the plan
    specs: Sequence[Callable[[], AgentSpec]]
    limits: CallLimits
    calls_out: bool


def run_batch(batch: Batch, connect: Connect) -> None:
    with connect() as exchange, suppress(LeaseEnded):
        asyncio.run(_Worker(batch, exchange).run())


@dataclass(frozen=True)
class _RemoteJournal:
    header: Header
    earlier: Sequence[Event]
    send: Callable[[Event], None]

    def events(self) -> Iterator[Event]:
        return iter(self.earlier)

    def write(self, event: Event) -> None:
        self.send(event)

    def sync(self) -> None:
        """Do nothing: the coordinator syncs paid events before it answers."""


class _Worker:
    """Runs a batch. Requests block the loop, so no call starts while the coordinator is away."""

    def __init__(self, batch: Batch, exchange: Exchange) -> None:
        self._batch, self._exchange = batch, exchange
        self._update = Update()
        self._progress = Progress(notify=lambda line: self._update.warnings.append(line))
        self._lease = self._ask(Coordinator.claim, batch.places)

    async def run(self) -> None:
        self._report()
        try:
            specs = [remake() for remake in self._batch.specs]
        except InputError as error:
            raise InputError(f"on a worker: {error}") from None
        pool = TrajectoryPool(specs, self._world_named, self._batch.limits, self._progress)
        work = asyncio.create_task(pool.run(self._journals()))
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
                if work.done():
                    work.result()
                self._report()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            await pool.close()

    def _world_named(self, name: str) -> World:
        return self._ask(Coordinator.world, name)

    def _journals(self) -> Iterator[_RemoteJournal]:
        for place in self._batch.places:
            if journal := self._ask(Coordinator.journal, self._lease, place):
                yield _RemoteJournal(*journal, partial(self._record, place))

    def _record(self, place: int, event: Event) -> None:
        """Queue an event for the coordinator. Send it at once if it may have been paid for."""
        self._update.events.append((place, event))
        if self._batch.calls_out:
            self._report()

    def _report(self) -> None:
        update, self._update, progress = self._update, Update(), self._progress
        update.retries, progress.retries = progress.retries, 0
        update.stopped_by, update.not_admitted = progress.stopped_by, progress.not_admitted
        progress.cost, stopped_by = self._ask(Coordinator.report, self._lease, update)
        if stopped_by:
            progress.stop(stopped_by)

    def _ask(
        self,
        method: Callable[Concatenate[Coordinator, _P], _R],
        *arguments: _P.args,
        **_: _P.kwargs,
    ) -> _R:
        try:
            reply: Any = pickle.loads(self._exchange(pickle.dumps((method, arguments))))
            if isinstance(reply, Exception):
                raise reply
        except Exception:
            # Before the error has unwound, a waiting call would start, and be paid for in vain.
            self._progress.stop("a worker could not report")
            raise
        return cast(_R, reply)
