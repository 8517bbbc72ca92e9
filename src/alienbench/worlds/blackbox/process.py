"""Running a program once, within limits, and leaving none of its process group behind."""

import os
import re
import selectors
import signal
import site
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.reaper import reaped_at_exit
from alienbench.worlds.blackbox.workspace import COPYING_OR_STARTING, Scratch

# A list of what is passed on, since no list of what to hold back could name every secret.
_INHERITED = (
    *("PATH", "USER", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "NODE_PATH", "JAVA_HOME"),
)
_ROOM_FOR_LOGS = 2**20  # which are no part of the output
_CHUNK = 2**16
_POLL_SECONDS = 0.005


class StoppedError(Exception):
    """The program went over a limit. The message completes "The program ..."."""


@dataclass(frozen=True)
class Exit:
    status: int  # negative: the signal that killed it
    stdout: bytes
    stderr: bytes


def execute(words: Sequence[str], scratch: Scratch, data: bytes, seconds: float, room: int) -> Exit:
    in_utf8 = [word.encode("utf-8", "surrogateescape") for word in words]  # whatever the locale
    try:
        with COPYING_OR_STARTING:
            process = subprocess.Popen(
                in_utf8,
                cwd=scratch.work,
                env=_environment(scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
    except (OSError, ValueError) as error:
        cause = f"{getattr(error, 'strerror', error)}{_advice(words[0], scratch, error)}"
        raise InputError(f"cannot run {scratch.anonymous(words[0])!r}: {cause}") from None
    with process, reaped_at_exit(process.pid):
        try:
            return _exchange(process, data, seconds, room)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _advice(program: str, scratch: Scratch, error: Exception) -> str:
    if isinstance(error, PermissionError):
        return ". Make it executable, or put its interpreter first"
    if isinstance(error, OSError) and os.path.isfile(scratch.work / program):  # noqa: PTH113
        return ". Its first line must be #! and an interpreter, with a Unix line end"
    if re.search("[ =~]", program):
        return '. No shell reads it: give each word apart, spell out ~, and put "env" before A=b'
    return ""


def _environment(scratch: Scratch) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return kept | {
        # So that `python` is found where our own environment has not been activated.
        "PATH": os.pathsep.join([kept.get("PATH", os.defpath), str(Path(sys.executable).parent)]),
        "HOME": str(scratch.home),
        "TMPDIR": str(scratch.home),
        "PYTHONUSERBASE": site.getuserbase(),  # for what `pip install --user` put in the real home
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
    }


def _exchange(process: subprocess.Popen[bytes], data: bytes, seconds: float, room: int) -> Exit:
    """Send the input, and read until the program has ended and its pipes are empty.

    Do not wait for them to close: a child may hold them open for ever.
    """
    assert process.stdin and process.stdout and process.stderr
    deadline = time.monotonic() + seconds
    stdout, stderr, unsent = bytearray(), bytearray(), memoryview(data)
    os.set_blocking(process.stdin.fileno(), False)
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdin, selectors.EVENT_WRITE)
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while True:
            status = process.poll()
            if status is None and not pipes.get_map():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
            ready = pipes.select(_POLL_SECONDS if status is None and pipes.get_map() else 0)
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
            if len(stdout) > room or len(stderr) > room + _ROOM_FOR_LOGS:
                raise StoppedError(f"was stopped after printing more than {room:,} bytes")
            if time.monotonic() > deadline:
                raise StoppedError(f"was stopped after running for {seconds:g} s")


def _after_sending(pipe: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(pipe, unsent[:_CHUNK]) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:  # a program need not read all of its input
        return unsent[:0]
