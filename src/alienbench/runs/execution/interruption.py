"""Ctrl-C, and a system's request to stop, end a run at once and in good order."""

import asyncio
import signal
from collections.abc import Awaitable

from alienbench.runs.execution.progress import Progress


def run_until_interrupted(work: Awaitable[None], progress: Progress) -> None:
    async def cancellable() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
        before = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        try:
            await task
        finally:
            signal.signal(signal.SIGTERM, before)

    try:
        asyncio.run(cancellable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        progress.stop("interrupted")
