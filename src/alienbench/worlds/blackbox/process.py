"""Running a blackbox's program once, within limits, and with few of the user's variables."""

import os
import re
import site
import time
from collections.abc import Sequence

from alienbench.core.errors import InputError
from alienbench.core.process import Exit, finish, search_path, start
from alienbench.worlds.blackbox.workspace import Scratch

# A list of what is passed on, since no list of what to hold back could name every secret.
_INHERITED = (
    *("PATH", "USER", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "NODE_PATH", "JAVA_HOME"),
)
_ROOM_FOR_LOGS = 2**20  # which are no part of the output


class StoppedError(Exception):
    """The program went over a limit. The message completes "The program ..."."""


def execute(words: Sequence[str], scratch: Scratch, data: bytes, seconds: float, room: int) -> Exit:
    try:
        process = start(words, scratch.work, _environment(scratch))
    except (OSError, ValueError) as error:
        cause = f"{getattr(error, 'strerror', error)}{_advice(words[0], scratch, error)}"
        raise InputError(f"cannot run {scratch.anonymous(words[0])!r}: {cause}") from None
    deadline = time.monotonic() + seconds

    def watch(stdout: bytearray, stderr: bytearray) -> None:
        if len(stdout) > room or len(stderr) > room + _ROOM_FOR_LOGS:
            raise StoppedError(f"was stopped after printing more than {room:,} bytes")
        if time.monotonic() > deadline:
            raise StoppedError(f"was stopped after running for {seconds:g} s")

    return finish(process, data, watch)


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
        "PATH": search_path(),
        "HOME": str(scratch.home),
        "TMPDIR": str(scratch.home),
        "PYTHONUSERBASE": site.getuserbase(),  # for what `pip install --user` put in the real home
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
    }
