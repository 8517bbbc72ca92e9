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
    """Workers, or the way to them, failed. The message is one line."""


class Executor(Protocol):
    size: int  # how many tasks it runs at once
    was_asked_for: bool  # it is not just the default
    is_caller_busy: bool  # so that even one task is better done by a worker

    def spreads(self, tasks: int) -> bool:
        """False where so many tasks are better done in this process."""

    def submit(self, function: Callable[..., _R], *arguments: Any) -> Future[_R]:
        """A task may be begun more than once. The future can fail with `WorkerError`."""

    def channel(self, answer: Exchange) -> AbstractContextManager[Connect]:
        """Lets running tasks reach this process. `answer` is called from other threads."""

    def close(self) -> None:
        """Tasks that have not ended are given up."""


def in_order(executor: Executor, function: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
    """Like `map`. It runs only a little ahead of its reader, so that memory stays flat."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if not executor.spreads(len(first)):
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
    """The task's outcome, with a `WorkerError` for a failure that is the executor's.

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
