"""An agent that is a command. Each call starts it in an empty folder, and sends it one line.

So its state is all that it remembers, and an exam's process is a copy that is thrown away.
"""

import hashlib
import json
import os
import re
import signal
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from alienbench.agents.agent import FatalError, ProviderError
from alienbench.agents.custom import command_line
from alienbench.agents.custom.agent import MOST_STATE_BYTES, Call
from alienbench.agents.custom.meter import Meter
from alienbench.agents.custom.secrets import secret_in, without_secrets
from alienbench.agents.custom.threads import in_thread
from alienbench.core.errors import InputError, unknown
from alienbench.core.formats import Json, too_deep
from alienbench.core.process import finish, start
from alienbench.core.reaper import ReapedError, reaped_at_exit
from alienbench.core.wording import clipped

VERSION = 1
_SECONDS_A_CALL = 600  # without --deadline
_SECONDS_TO_CHECK = 60
_SECONDS_TO_EXIT = 1  # after its reply
_MOST_OUTPUT = 2 * MOST_STATE_BYTES
_LOG_KEPT = 2**14
_KEYS = ("reply", "state", "usage", "error")


class _NoReply(Exception):
    """The message completes "The agent ..."."""


class _Lingering(Exception):
    """It has replied, and has not ended."""


class AgentCommand:
    reflects = True

    def __init__(
        self, name: str, shown: str, settings: Mapping[str, Any], deadline: float | None
    ) -> None:
        if variable := secret_in(os.fsencode(name)):
            raise InputError(f"a command is recorded, so it cannot hold the value of {variable}")
        self._shown, self._settings, self._deadline = shown, settings, deadline
        self._words, self._files = command_line.words_of(name), command_line.files_of(name)
        self._edits = self._last_edits()
        self.hashes = self._hashes()

    def check(self) -> None:
        """Ask it whether it can work with its settings. Raise `InputError` if it cannot."""
        try:
            self._exchange({"method": "check"}, Meter(), _SECONDS_TO_CHECK)
        except TimeoutError:
            cause = f"gave no reply to `check` within {_SECONDS_TO_CHECK} s"
            raise InputError(f"{self._shown} {cause}") from None
        except _NoReply as error:
            is_lost = re.search("(?i)no such file|no module|cannot find|can't open", str(error))
            advice = ". It starts in an empty folder: name its files by paths that exist here"
            raise InputError(f"{self._shown} {error}{advice if is_lost else ''}") from None

    async def call(self, call: Call, meter: Meter) -> tuple[str | None, Any]:
        if (edits := self._last_edits()) != self._edits:
            if None in edits or self._hashes() != self.hashes:
                raise FatalError(f"the source of {self._shown} has changed during the run")
            self._edits = edits
        request = {
            "method": call.method,
            "briefing": call.briefing,
            "evidence": [{"probe": probe, "result": result} for probe, result in call.evidence],
            "state": call.state,
        } | ({} if call.task is None else {"task": call.task})
        seconds = self._deadline or _SECONDS_A_CALL
        try:
            reply = await in_thread(lambda: self._exchange(request, meter, seconds))
        except _NoReply as error:
            raise ProviderError(f"{self._shown}, in `{call.method}`, {error}") from None
        except TimeoutError:
            if self._deadline:
                raise
            # The user chose no limit, so ours must not cost the agent a point.
            cause = f"gave no reply within {seconds} s: for another limit, give --deadline"
            raise ProviderError(f"{self._shown} {cause}") from None
        return reply["reply"], reply.get("state", call.state)

    def _exchange(self, request: Json, meter: Meter, seconds: float) -> Json:
        """Run the command once, and return its reply."""
        line = json.dumps({"version": VERSION, "settings": self._settings} | request) + "\n"
        # So that `python` is found where our own environment has not been activated.
        path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        output = _Output(meter, time.monotonic() + seconds)
        try:
            with (
                TemporaryDirectory(prefix="alienbench-", ignore_cleanup_errors=True) as folder,
                reaped_at_exit(folder),
            ):
                process = start(
                    self._words, Path(folder), os.environ | {"PATH": path, "PWD": folder}
                )
                ended = finish(process, line.encode("ascii"), output.watch)
        except _Lingering:
            return output.checked(request["method"])
        except TimeoutError:
            raise
        except OSError as error:
            raise _NoReply(f"cannot be started: {self._words[0]}: {error.strerror}") from None
        except ReapedError:
            raise _NoReply("was stopped") from None
        output.read(ended.stdout + b"\n")
        if ended.status or output.reply is None:
            raise _NoReply(f"{_ending(ended.status)}{_last_words(ended.stderr or output.log)}")
        return output.checked(request["method"])

    def _last_edits(self) -> list[int | None]:
        return [path.stat().st_mtime_ns if path.exists() else None for path in self._files]

    def _hashes(self) -> dict[str, str]:
        """Return the hash of each file by its place, since its folder may differ."""
        contents = enumerate(path.read_bytes() for path in self._files)
        return {str(place): hashlib.sha256(data).hexdigest() for place, data in contents}


class _Output:
    """Reads a command's lines as they come, so that what it spent counts even if it then fails."""

    def __init__(self, meter: Meter, deadline: float) -> None:
        self._meter, self._deadline = meter, deadline
        self._read = 0
        self.reply: Json | None = None
        self.log = b""  # the last line that was no part of the protocol

    def watch(self, stdout: bytearray, stderr: bytearray) -> None:
        del stderr[:-_LOG_KEPT]
        if len(stdout) > _MOST_OUTPUT:
            raise _NoReply(f"wrote more than {_MOST_OUTPUT:,} bytes")
        self.read(stdout)
        if time.monotonic() > self._deadline:
            raise TimeoutError if self.reply is None else _Lingering

    def read(self, stdout: bytes | bytearray) -> None:
        while (end := stdout.find(b"\n", self._read)) >= 0:
            line, self._read = bytes(stdout[self._read : end]), end + 1
            try:
                message = json.loads(line)
            except (ValueError, RecursionError):
                message = None
            if isinstance(message, dict) and message.keys() & _KEYS:
                self._take(message)
            elif line.strip():  # libraries print there unasked
                self.log = line

    def _take(self, message: Json) -> None:
        try:
            if message.get("usage") is not None:
                self._meter.add(message["usage"])
            for key in sorted(message.keys() - _KEYS):
                raise unknown("key", clipped(key), _KEYS)
        except ValueError as error:
            raise _NoReply(f"broke the protocol: {error}") from None
        if message.get("error") is not None:
            raise _NoReply(f"failed: {clipped(without_secrets(str(message['error'])), 300)}")
        if "reply" in message:
            if self.reply is not None:
                raise _NoReply("broke the protocol: it replied twice")
            self.reply, self._deadline = message, time.monotonic() + _SECONDS_TO_EXIT
        elif "state" in message:
            raise _NoReply("broke the protocol: `state` belongs on the line that has `reply`")

    def checked(self, method: str) -> Json:
        assert self.reply is not None
        if method in ("probe", "answer") and not isinstance(self.reply["reply"], str | None):
            raise _NoReply("broke the protocol: its `reply` must be text or null")
        if method in ("probe", "reflect"):
            if too_deep(state := self.reply.get("state")):
                raise _NoReply("gave a state that is nested too deeply")
            if len(data := json.dumps(state).encode("ascii")) > MOST_STATE_BYTES:
                raise _NoReply(f"gave a state of more than {MOST_STATE_BYTES:,} bytes")
            if variable := secret_in(data):
                raise _NoReply(f"gave a state that holds {variable}, which the journal would keep")
        return self.reply


def _ending(status: int) -> str:
    if status < 0:
        return f"was killed: {signal.strsignal(-status)}"
    return (
        f"ended with status {status}" if status else 'ended with no line of JSON that has "reply"'
    )


def _last_words(log: bytes) -> str:
    """Return the last line that names an error, or else the last one, to end a message."""
    lines = [
        line for line in log[-_LOG_KEPT:].decode("utf-8", "replace").split("\n") if line.strip()
    ]
    # Node prints the stack, and then its own version, after the error.
    telling = [line for line in lines if "error" in line.lower() and not line[0].isspace()]
    return f": {clipped(without_secrets((telling or lines)[-1]), 300)}" if lines else ""
