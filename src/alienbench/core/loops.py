"""Running a coroutine from plain code, also where an event loop is running, as in a notebook."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")
_SECONDS_BETWEEN_LOOKS = 0.1  # a signal does not wake an endless wait on every system


def run_blocking(work: Coroutine[Any, Any, _T]) -> _T:
    """Return the result of `work`, which gets a thread and an event loop of its own.

    A `KeyboardInterrupt` cancels it, and is raised once it has unwound, or at a second one.
    """
    runner, is_over = asyncio.Runner(loop_factory=asyncio.new_event_loop), threading.Event()
    loop = runner.get_loop()
    task = loop.create_task(work)

    def drive() -> None:
        try:
            with runner:
                runner.run(asyncio.wait([task]))
        finally:
            is_over.set()

    try:
        threading.Thread(target=drive, daemon=True).start()
        _wait_for(is_over)
    except KeyboardInterrupt:
        with suppress(RuntimeError):  # the loop has just closed
            loop.call_soon_threadsafe(task.cancel)
        _wait_for(is_over)
        raise
    return task.result()


def _wait_for(event: threading.Event) -> None:
    while not event.wait(_SECONDS_BETWEEN_LOOKS):
        pass
