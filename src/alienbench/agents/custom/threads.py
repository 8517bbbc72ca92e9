"""Running a user's code where it can hang without holding up a run, or the process's exit."""

import asyncio
import ctypes
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any, TypeVar

_R = TypeVar("_R")


async def in_thread(work: Callable[[], _R]) -> _R:
    """Return the result of a function. If this is cancelled, its thread is told to exit."""
    future, thread = _start(work)
    try:
        return await asyncio.wrap_future(future)
    except asyncio.CancelledError:
        if not future.done():
            # Endless loops would otherwise pile up, and take the processor from later calls.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
        raise


def wait_in_thread(work: Callable[[], _R]) -> _R:
    return _start(work)[0].result()


async def in_other_loop(work: Coroutine[Any, Any, _R]) -> _R:
    """Return the result of a coroutine. All share one loop, as a module's async client needs."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _other_loop()))


def _start(work: Callable[[], _R]) -> tuple[Future[_R], threading.Thread]:
    def run() -> None:
        try:
            result = work()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)

    future: Future[_R] = Future()
    future.set_running_or_notify_cancel()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return future, thread


class _Daemons(ThreadPoolExecutor):
    """Runs a user's `asyncio.to_thread` in daemon threads, which Python does not wait for."""

    def submit(self, function: Callable[..., _R], /, *given: Any, **named: Any) -> Future[_R]:
        return _start(partial(function, *given, **named))[0]


@cache
def _other_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_Daemons())
    _start(loop.run_forever)
    return loop
