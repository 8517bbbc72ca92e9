"""Reading the lines of an agent that is a command: its usage, its reply, and why it failed."""

import json
import signal
import time

from alienbench.agents.custom.agent import MOST_STATE_BYTES
from alienbench.agents.custom.meter import Meter
from alienbench.agents.custom.secrets import secret_in, without_secrets
from alienbench.core.errors import unknown
from alienbench.core.formats import Json, too_deep
from alienbench.core.process import Exit
from alienbench.core.wording import clipped

_SECONDS_TO_EXIT = 1  # after its reply
_MOST_OUTPUT = 2 * MOST_STATE_BYTES
_LOG_KEPT = 2**14
_KEYS = ("reply", "state", "usage", "error")


class NoReply(Exception):
    """The message completes "The agent ..."."""


class Lingering(Exception):
    """It has replied, and has not ended."""


class Output:
    """Reads a command's lines as they come, so that what it spent counts even if it then fails."""

    def __init__(self, meter: Meter, deadline: float) -> None:
        self._meter, self._deadline = meter, deadline
        self._read = 0
        self.reply: Json | None = None
        self.log = b""  # the last line that was no part of the protocol

    def watch(self, stdout: bytearray, stderr: bytearray) -> None:
        del stderr[:-_LOG_KEPT]
        if len(stdout) > _MOST_OUTPUT:
            raise NoReply(f"wrote more than {_MOST_OUTPUT:,} bytes")
        self.read(stdout)
        if time.monotonic() > self._deadline:
            raise TimeoutError if self.reply is None else Lingering

    def read(self, stdout: bytes | bytearray) -> None:
        while (end := stdout.find(b"\n", self._read)) >= 0:
            line, self._read = bytes(stdout[self._read : end]), end + 1
            try:
                message = json.loads(line)
            except (ValueError, RecursionError):
                message = None
            if isinstance(message, dict) and _is_ours(message):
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
            raise NoReply(f"broke the protocol: {error}") from None
        if message.get("error") is not None:
            raise NoReply(f"failed: {clipped(without_secrets(str(message['error'])), 300)}")
        if "reply" in message:
            if self.reply is not None:
                raise NoReply("broke the protocol: it replied twice")
            self.reply, self._deadline = message, time.monotonic() + _SECONDS_TO_EXIT
        elif "state" in message:
            raise NoReply("broke the protocol: `state` belongs on the line that has `reply`")

    def reply_at(self, ended: Exit, method: str) -> Json:
        """Return the reply of a command that has ended. After a crash it has none."""
        self.read(ended.stdout + b"\n")
        if ended.status or self.reply is None:
            raise NoReply(f"{_ending(ended.status)}{_last_words(ended.stderr or self.log)}")
        return self.checked(method)

    def checked(self, method: str) -> Json:
        assert self.reply is not None
        if method in ("probe", "answer") and not isinstance(self.reply["reply"], str | None):
            raise NoReply("broke the protocol: its `reply` must be text or null")
        if method in ("probe", "reflect"):
            if too_deep(state := self.reply.get("state")):
                raise NoReply("gave a state that is nested too deeply")
            if len(data := json.dumps(state).encode("ascii")) > MOST_STATE_BYTES:
                raise NoReply(f"gave a state of more than {MOST_STATE_BYTES:,} bytes")
            if variable := secret_in(data):
                raise NoReply(f"gave a state that holds {variable}, which the journal would keep")
        return self.reply


def _is_ours(message: Json) -> bool:
    """Return whether a line is part of the protocol. A log's line may have an `error` too."""
    return bool(message.keys() & {"reply", "state", "usage"}) or message.keys() == {"error"}


def _ending(status: int) -> str:
    if status < 0:
        return f"was killed: {signal.strsignal(-status)}"
    if status:
        return f"ended with status {status}"
    return 'ended without JSON that has "reply" and is all on one line'


def _last_words(log: bytes) -> str:
    """Return the last line that names an error, or else the last one, to end a message."""
    lines = [
        line for line in log[-_LOG_KEPT:].decode("utf-8", "replace").split("\n") if line.strip()
    ]
    # Node prints the stack, and then its own version, after the error.
    telling = [line for line in lines if "error" in line.lower() and not line[0].isspace()]
    return f": {clipped(without_secrets((telling or lines)[-1]), 300)}" if lines else ""
