"""Local processes. They start on first use, and never outlive this one."""

import multiprocessing
import os
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from multiprocessing.connection import Client, Connection, Listener
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, TypeVar

from alienbench.core.garbage import collect_rarely
from alienbench.runs.executors.executor import Connect, Exchange, WorkerError, explained

_R = TypeVar("_R")
_MOST_BY_DEFAULT = 32
_DIED = "a worker process died, perhaps for lack of memory: try fewer --jobs"


class _WorkerProcess(SpawnProcess):
    _one_at_a_time = threading.Lock()

    def start(self) -> None:
        """Hide the main module, or the child would run a user's script again from its top."""
        with self._one_at_a_time:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _WorkerContext(SpawnContext):
    """Spawn, and not fork, since this process has threads."""

    Process = _WorkerProcess


class Processes:
    def __init__(self, jobs: int | None) -> None:
        self.size = jobs or min(_cores(), _MOST_BY_DEFAULT)
        if multiprocessing.current_process().daemon:  # a pool's worker may have no children
            self.size = 1
        self.was_asked_for = jobs is not None
        self.is_caller_busy = False
        self._cleanup = ExitStack()

    def distributes(self, tasks: int) -> bool:
        return min(self.size, tasks + self.is_caller_busy) > 1

    def submit(self, function: Callable[..., _R], *arguments: Any) -> Future[_R]:
        try:
            return explained(self._pool.submit(function, *arguments), _explanation)
        except BrokenExecutor:
            raise WorkerError(_DIED) from None

    @contextmanager
    def channel(self, answer: Exchange) -> Iterator[Connect]:
        key, closed = secrets.token_bytes(32), threading.Event()

        def accept_calls() -> None:
            while not closed.is_set():
                with suppress(OSError, EOFError, multiprocessing.AuthenticationError):
                    _in_background(partial(_answer_calls, listener.accept(), answer))

        with Listener(backlog=self.size, authkey=key) as listener:
            _in_background(accept_calls)
            try:
                yield partial(_connect, listener.address, key)
            finally:
                closed.set()
                Client(listener.address).close()  # closing a listener does not wake its `accept`

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def _pool(self) -> ProcessPoolExecutor:
        pool = ProcessPoolExecutor(self.size, _WorkerContext(), _set_up_worker)
        self._cleanup.callback(pool.shutdown, cancel_futures=True)
        return pool


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _explanation(error: BaseException | None) -> str | None:
    return _DIED if error is None or isinstance(error, BrokenExecutor) else None


def _set_up_worker() -> None:
    collect_rarely()
    _follow_parent()


def _follow_parent() -> None:
    """Make a worker exit with its parent, even a killed one, and leave Ctrl-C to the parent."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _in_background(watch)


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()


def _answer_calls(connection: Connection, answer: Exchange) -> None:
    with connection, suppress(EOFError, OSError):
        while True:
            connection.send_bytes(answer(connection.recv_bytes()))


@contextmanager
def _connect(address: str, key: bytes) -> Iterator[Exchange]:
    def exchange(request: bytes) -> bytes:
        connection.send_bytes(request)
        return connection.recv_bytes()

    with Client(address, authkey=key) as connection:
        yield exchange
