"""One batch of trajectories, in a worker."""

import asyncio
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from alienbench.agents.agent import Contestant
from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.protocol.events import Event
from alienbench.runs.caller import Limits
from alienbench.runs.crew import Crew
from alienbench.runs.executors.executor import Dial, Exchange
from alienbench.runs.journal import Header
from alienbench.runs.progress import Progress
from alienbench.runs.remote.desk import Desk, Dismissed, News

_P = ParamSpec("_P")
_R = TypeVar("_R")
_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass(frozen=True)
class Batch:
    places: Sequence[int]  # of its trajectories in the plan
    contestants: Sequence[Callable[[], Contestant]]
    limits: Limits
    calls_out: bool


def run_batch(batch: Batch, dial: Dial) -> None:
    with dial() as exchange, suppress(Dismissed):
        asyncio.run(_Worker(batch, exchange).run())


@dataclass(frozen=True)
class _RemoteLedger:
    header: Header
    earlier: Sequence[Event]
    send: Callable[[Event], None]

    def events(self) -> Iterator[Event]:
        return iter(self.earlier)

    def write(self, event: Event) -> None:
        self.send(event)

    def sync(self) -> None:
        """The desk has waited for its disk before it answers."""


class _Worker:
    """Asking the desk blocks the event loop, so no call starts while the desk is out of reach."""

    def __init__(self, batch: Batch, exchange: Exchange) -> None:
        self._batch, self._exchange = batch, exchange
        self._news = News()
        self._progress = Progress(notify=lambda line: self._news.warnings.append(line))
        self._ticket = self._ask(Desk.claim, batch.places)

    async def run(self) -> None:
        self._report()
        try:
            contestants = [remake() for remake in self._batch.contestants]
        except InputError as error:
            raise InputError(f"on a worker: {error}") from None
        crew = Crew(contestants, self._world_named, self._batch.limits, self._progress)
        work = asyncio.create_task(crew.run(self._ledgers()))
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
                if work.done():
                    work.result()
                self._report()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            await crew.close()

    def _world_named(self, name: str) -> World:
        return self._ask(Desk.world, name)

    def _ledgers(self) -> Iterator[_RemoteLedger]:
        for place in self._batch.places:
            if journal := self._ask(Desk.journal, self._ticket, place):
                yield _RemoteLedger(*journal, partial(self._record, place))

    def _record(self, place: int, event: Event) -> None:
        """What may have been paid for is journalled before it takes effect. The rest can wait."""
        self._news.events.append((place, event))
        if self._batch.calls_out:
            self._report()

    def _report(self) -> None:
        news, self._news, progress = self._news, News(), self._progress
        news.retries, progress.retries, news.stopped_by = progress.retries, 0, progress.stopped_by
        progress.cost, stopped_by = self._ask(Desk.report, self._ticket, news)
        if stopped_by:
            progress.stop(stopped_by)

    def _ask(
        self, method: Callable[Concatenate[Desk, _P], _R], *arguments: _P.args, **_: _P.kwargs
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
