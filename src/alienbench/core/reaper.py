"""Killing commands and removing their folders when this process ends, however it ends.

No handler runs after SIGKILL, and a library cannot own its host's signals. So a small second
process, this file run as a script, is told what is in use, and clears it when its input closes.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

Resource = int | str  # a process group, or a folder


class ReapedError(Exception):
    """A command was killed because this process is stopping, so its result means nothing."""


class _Reaper:
    def __init__(self) -> None:
        self.in_use: set[Resource] = set()
        self.is_dismissed = False
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            start_new_session=True,
        )

    def toggle(self, resource: Resource) -> None:
        self.in_use ^= {resource}
        if self.process.stdin and not self.is_dismissed:
            with suppress(BrokenPipeError):
                self.process.stdin.write(json.dumps(resource).encode() + b"\n")

    def dismiss(self) -> None:
        self.is_dismissed = True
        if self.process.stdin:
            self.process.stdin.close()


_reaper: _Reaper | None = None
_lock = threading.Lock()


@contextmanager
def reaped_at_exit(resource: Resource) -> Iterator[None]:
    """Have a process group killed, or a folder removed, if this process ends inside the block."""
    global _reaper
    with _lock:
        if _reaper is None or _reaper.is_dismissed or _reaper.process.poll() is not None:
            _reaper = _Reaper()
        (reaper := _reaper).toggle(resource)
    try:
        yield
    finally:
        with _lock:
            reaper.toggle(resource)
    if reaper.is_dismissed:
        raise ReapedError


def reap_now() -> None:
    """Kill the commands under way, for which their threads would hold up the exit."""
    with _lock:
        if _reaper and _reaper.in_use:
            _reaper.dismiss()
            _reaper.process.wait()


def _start_afresh() -> None:
    """Drop a fork's copy of the pipe, which would keep the parent's reaper waiting."""
    global _lock
    _lock = threading.Lock()
    if _reaper:
        _reaper.dismiss()


def _serve() -> None:
    in_use: set[Resource] = set()
    for line in sys.stdin:
        in_use ^= {json.loads(line)}
    for group in (each for each in in_use if isinstance(each, int)):
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    for folder in (each for each in in_use if isinstance(each, str)):
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _serve()
elif hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
