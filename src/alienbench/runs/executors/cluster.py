"""An existing Dask cluster. Dask places the tasks, and begins again those of a lost worker."""

import logging
import pickle
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from typing import Any, TypeVar

from distributed import Client, Event, KilledWorker, Queue, get_client

from alienbench.core.errors import InputError
from alienbench.core.release import source_digest
from alienbench.runs.executors.executor import Connect, Exchange, WorkerError, explained

_R = TypeVar("_R")
_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_REPLY = 60
_ADDRESS = re.compile(r"((tcp|tls|ws|wss|ucx)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}/?")


class Cluster:
    was_asked_for = True
    is_caller_busy = False

    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        # Given an empty address, Dask would start a cluster of its own.
        if not _ADDRESS.fullmatch(address):
            raise InputError(
                f"--scheduler takes an address such as tcp://host:8786, not {address!r}"
            )
        self._address = address
        self._client = _client_for(address.rstrip("/"))
        self._tasks = self._client.get_executor(pure=False)
        threads = sum(self._client.nthreads().values())
        self.size = max(threads, 1)
        if not threads:
            notify(f"the Dask scheduler at {address} has no workers yet: waiting for one")

    def distributes(self, tasks: int) -> bool:
        return True

    def submit(self, function: Callable[..., _R], *arguments: Any) -> Future[_R]:
        # As bytes: Dask would look for tasks in the arguments, and the scheduler would import them.
        work = pickle.dumps(partial(function, *arguments))
        try:
            task = self._tasks.submit(_portable_start(), source_digest(), work)
        except Exception:
            if self._client.status == "running":
                raise
            raise WorkerError(self._lost()) from None
        return explained(task, self._explanation)

    @contextmanager
    def channel(self, answer: Exchange) -> Iterator[Connect]:
        """Serve workers' requests over Dask queues. Do not poll: each timeout logs an error."""
        requests = Queue(client=self._client)
        is_answered = Event(requests.name, self._client)
        is_answered.set()
        callers: dict[str, Queue] = {}

        def answer_calls() -> None:
            # If the scheduler is lost, the tasks say so.
            with suppress(Exception, CancelledError):
                for caller, request in iter(requests.get, None):
                    if caller not in callers:
                        callers[caller] = Queue(caller, self._client)
                    if request is None:
                        callers.pop(caller).close()
                    else:
                        callers[caller].put(answer(bytes(request)))

        thread = threading.Thread(target=answer_calls, daemon=True)
        thread.start()
        try:
            yield partial(_connect, requests.name)
        finally:
            if self._client.status == "running":
                is_answered.clear()
                requests.put(None)
            thread.join(_SECONDS_TO_CONNECT)
            for queue in (requests, *callers.values()):
                queue.close()

    def close(self) -> None:
        self._client.close()

    def _explanation(self, error: BaseException | None) -> str | None:
        if isinstance(error, KilledWorker):
            return "one worker after another died on the same task, perhaps for lack of memory"
        return self._lost() if error is None or self._client.status != "running" else None

    def _lost(self) -> str:
        return f"the Dask scheduler at {self._address} was lost, or cancelled the work"


def _client_for(address: str) -> Client:
    # Its log would repeat, with tracebacks, what is raised here in one line.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:
        cause = " ".join(str(error.__cause__ or error).split()).rpartition(">: ")[2]
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({cause or type(error).__name__}): "
            "check the address, and that it is running"
        ) from None


@cache
def _portable_start() -> Callable[[str, bytes], Any]:
    """Return a task's entry point. A local function is sent as code, and needs no package."""

    def start(digest: str, work: bytes) -> Any:
        try:
            from alienbench.core import release
        except ImportError:
            raise OSError(
                "a Dask worker lacks alienbench in this version: install it there, "
                "and restart the workers"
            ) from None
        if release.source_digest() != digest:
            raise OSError(
                "a Dask worker has another version of alienbench: install this one there, "
                "and restart the workers"
            )
        return pickle.loads(work)()

    return start


@contextmanager
def _connect(name: str) -> Iterator[Exchange]:
    is_cut = False

    def exchange(request: bytes) -> bytes:
        nonlocal is_cut
        # Once a reply is late, it could be taken for that of a later request.
        if not is_cut:
            requests.put((replies.name, request))
            # A request that was queued while the event was set comes before the channel's end.
            if Event(name, client).is_set():
                with suppress(TimeoutError):
                    return bytes(replies.get(timeout=_SECONDS_FOR_A_REPLY))
        is_cut = True
        raise WorkerError("a worker had no reply from this process")

    client = get_client()
    with closing(Queue(name, client)) as requests, closing(Queue(client=client)) as replies:
        try:
            yield exchange
        finally:
            requests.put((replies.name, None))
