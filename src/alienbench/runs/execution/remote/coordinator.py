"""What workers ask of the process that holds the run's folder."""

import pickle
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from alienbench.core.world import World
from alienbench.protocol.events import Event
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.trajectory import count
from alienbench.runs.planning.pairing import ready_journal
from alienbench.runs.planning.plan import Plan
from alienbench.runs.storage.journal import Header, Journal


class LeaseEnded(Exception):
    """The worker is to stop at once: the run has ended, or another has taken over its batch."""


@dataclass
class Update:
    """All that has happened at a worker since its last report."""

    events: list[tuple[int, Event]] = field(default_factory=list)  # by place in the plan
    warnings: list[str] = field(default_factory=list)
    retries: int = 0
    stopped_by: str | None = None
    not_admitted: dict[str, str] = field(default_factory=dict)


class Coordinator:
    """Serves the workers. Only the one that last claimed a trajectory may add to its journal."""

    def __init__(self, plan: Plan, progress: Progress) -> None:
        self._plan, self._progress = plan, progress
        self._lock = threading.Lock()
        self._is_open = True
        self._claims = 0
        self._holders: dict[int, int] = {}

    def answer(self, request: bytes) -> bytes:
        """Call the method that a request names. Return its pickled result or error."""
        method, arguments = pickle.loads(request)
        with self._lock:
            try:
                reply = method(self, *arguments) if self._is_open else LeaseEnded()
            except OSError as error:
                self._progress.stop(f"cannot write to {self._plan.folder.path}: {error}")
                self._is_open, reply = False, LeaseEnded()
            except Exception as error:
                reply = error
        return pickle.dumps(reply)

    def close(self) -> None:
        with self._lock:
            self._is_open = False

    def claim(self, places: Sequence[int]) -> int:
        """Take over these trajectories. Return the lease to pass to the other methods."""
        self._claims += 1
        self._holders.update(dict.fromkeys(places, self._claims))
        return self._claims

    def world(self, name: str) -> World:
        return self._plan.worlds[name]

    def journal(self, lease: int, place: int) -> tuple[Header, list[Event]] | None:
        """Return a trajectory's header and events, or None if its source is unfinished."""
        self._check(lease, place)
        journal = ready_journal(self._plan.trajectories[place])
        return (journal.header, list(journal.events())) if journal else None

    def report(self, lease: int, update: Update) -> tuple[float, str | None]:
        """Journal an update. Return the run's total cost, and why it has stopped, if it has."""
        for place, event in update.events:
            self._check(lease, place)
            planned = self._plan.trajectories[place]
            Journal(planned.path, planned.header).append(event)
            count(event, self._progress)
        for line in update.warnings:
            self._progress.warn(line)
        self._progress.retries += update.retries
        self._progress.not_admitted |= update.not_admitted
        if update.stopped_by:
            self._progress.stop(update.stopped_by)
        return self._progress.cost, self._progress.stopped_by

    def _check(self, lease: int, place: int) -> None:
        if self._holders[place] != lease:
            raise LeaseEnded
