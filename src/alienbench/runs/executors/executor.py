"""What every executor offers.

Workers share no files with this process. They are sent all that they need, and it alone writes.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")
_TASKS_AHEAD_FOR_A_WORKER = 8

Exchange = Callable[[bytes], bytes]  # from a request to its reply
Connect = Callable[[], AbstractContextManager[Exchange]]  # it can be sent to a worker


class WorkerError(OSError):
    """A failure of the workers, or of the connection to them. The message is one line."""


class Executor(Protocol):
    size: int  # how many tasks it runs at once
    was_asked_for: bool  # the user gave --jobs or --scheduler
    is_caller_busy: bool  # if so, even one task is better done by a worker

    def distributes(self, tasks: int) -> bool:
        """Return whether so many tasks are better run by workers than in this process."""

    def submit(self, function: Callable[..., _R], *arguments: Any) -> Future[_R]:
        """Start a task, perhaps more than once. Its future can fail with `WorkerError`."""

    def channel(self, answer: Exchange) -> AbstractContextManager[Connect]:
        """Open a channel from running tasks to this process. Other threads call `answer`."""

    def close(self) -> None:
        """Shut down, giving up the tasks that have not ended."""


def in_order(executor: Executor, function: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
    """Yield results as `map` does, running only a little ahead, so that memory stays flat."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if not executor.distributes(len(first)):
        yield from map(function, chain(first, rest))
        return
    running: deque[Future[_R]] = deque()
    for item in chain(first, rest):
        running.append(executor.submit(function, item))
        if len(running) >= _TASKS_AHEAD_FOR_A_WORKER * executor.size:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def explained(
    task: Future[_R], explanation: Callable[[BaseException | None], str | None]
) -> Future[_R]:
    """Return a future for the task, which fails with `WorkerError` if the executor failed.

    `explanation` is given None for a task that was cancelled.
    """
    outcome: Future[_R] = Future()
    outcome.set_running_or_notify_cancel()

    def settle(_: object) -> None:
        error = None if task.cancelled() else task.exception()
        if error is None and not task.cancelled():
            outcome.set_result(task.result())
        elif (cause := explanation(error)) or error is None:
            outcome.set_exception(WorkerError(cause))
        else:
            outcome.set_exception(error)

    task.add_done_callback(settle)
    return outcome
