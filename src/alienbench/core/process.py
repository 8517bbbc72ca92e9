"""Running a program once, and leaving none of its process group behind."""

import os
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from alienbench.core.reaper import reaped_at_exit

# A process that starts while a program is being copied keeps it open, and so too busy to be run.
COPYING_OR_STARTING = threading.Lock()
_CHUNK = 2**16
_POLL_SECONDS = 0.005
_SLOW_POLL_SECONDS = 0.1  # for a program that has run for long: hundreds may wait at once
_LONG_SECONDS = 2

# Gets standard output and standard error so far, again and again. To stop the program, it raises.
Watch = Callable[[bytearray, bytearray], None]


@dataclass(frozen=True)
class Exit:
    status: int  # negative: the signal that killed it
    stdout: bytes
    stderr: bytes


def search_path() -> str:
    """Return PATH with our Python's folder last, so `python` is found if ours is not activated."""
    return os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a new folder, which is removed however this process ends."""
    with (
        TemporaryDirectory(prefix="alienbench-", ignore_cleanup_errors=True) as made,
        reaped_at_exit(made),
    ):
        yield Path(made)


def start(
    words: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    """Start a program in a process group of its own. The caller must pass it to `finish`."""
    in_utf8 = [word.encode("utf-8", "surrogateescape") for word in words]  # whatever the locale
    with COPYING_OR_STARTING:
        return subprocess.Popen(
            in_utf8,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )


def finish(process: subprocess.Popen[bytes], data: bytes, watch: Watch) -> Exit:
    """Send the input, and return what the program wrote. However that ends, kill its group."""
    with process, reaped_at_exit(process.pid):
        try:
            return _exchange(process, data, watch)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _exchange(process: subprocess.Popen[bytes], data: bytes, watch: Watch) -> Exit:
    """Send the input, and read until the program has ended and its pipes are empty.

    Do not wait for them to close: a child may hold them open for ever.
    """
    assert process.stdin and process.stdout and process.stderr
    began = time.monotonic()
    stdout, stderr, unsent = bytearray(), bytearray(), memoryview(data)
    os.set_blocking(process.stdin.fileno(), False)
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdin, selectors.EVENT_WRITE)
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while True:
            status = process.poll()
            pause = (
                _POLL_SECONDS if time.monotonic() - began < _LONG_SECONDS else _SLOW_POLL_SECONDS
            )
            if status is None and not pipes.get_map():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(pause)
            ready = pipes.select(pause if status is None and pipes.get_map() else 0)
            if status is not None and not ready:
                return Exit(status, bytes(stdout), bytes(stderr))
            for pipe, _ in ready:
                if pipe.data is None:
                    if not (unsent := _after_sending(pipe.fd, unsent)):
                        pipes.unregister(pipe.fileobj)
                        process.stdin.close()
                elif chunk := os.read(pipe.fd, _CHUNK):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fileobj)
            watch(stdout, stderr)


def _after_sending(pipe: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(pipe, unsent[:_CHUNK]) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:  # a program need not read all of its input
        return unsent[:0]
