"""How many calls may be in flight, and which goes next."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

_CUT = 0.7
_SUCCESSES_FOR_ONE_MORE = 4


class Limiter:
    """A semaphore with priorities, whose limit falls under throttling and then climbs back."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._in_flight = 0
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._cuts = 0

    @property
    def limit(self) -> int:
        return int(self._limit)

    @asynccontextmanager
    async def place(self, priority: int) -> AsyncIterator[int]:
        """Wait for a free slot, lowest priority first. Yield the epoch to pass to `throttled`."""
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), turn))
        self._admit_soon()
        try:
            await turn
            yield self._cuts
        finally:
            if not turn.cancelled():
                self._in_flight -= 1
                self._admit_soon()

    def succeeded(self) -> None:
        self._limit = min(self._most, self._limit + 1 / _SUCCESSES_FOR_ONE_MORE)

    def throttled(self, epoch: int) -> None:
        """Cut the limit, unless the throttled call began before the last cut."""
        if epoch == self._cuts:
            self._cuts += 1
            self._limit = max(1.0, self._limit * _CUT)

    def _admit_soon(self) -> None:
        # Not at once: a conversation that has just been answered must have time to queue again.
        asyncio.get_running_loop().call_soon(self._admit)

    def _admit(self) -> None:
        while self._waiting and self._in_flight < self.limit:
            _, _, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)
