"""How far a run is, and whether it has been told to stop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field


@dataclass
class Progress:
    """A run's totals, earlier processes' included. A display may read them at any time."""

    notify: Callable[[str], None] = lambda line: None
    questions: int = 0
    answered: int = 0
    resumed: int = 0  # of `answered`, those from earlier processes
    probes: int = 0
    retries: int = 0
    cost: float = 0.0
    stopped_by: str | None = None
    not_admitted: dict[str, str] = field(default_factory=dict)  # by agent: what its server said
    _warned: set[str] = field(default_factory=set)
    _stop: asyncio.Event = field(default_factory=asyncio.Event)

    def warn(self, line: str) -> None:
        if line not in self._warned:
            self._warned.add(line)
            self.notify(line)

    def stop(self, cause: str) -> None:
        """Start no new call. Those in flight are paid for, so they finish and are journalled."""
        self.stopped_by = self.stopped_by or cause
        self._stop.set()

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stop.wait(), seconds)
