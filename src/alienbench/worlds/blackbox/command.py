"""A wrapped command, and what counts as its output and as a fault."""

import os
import re
import signal
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.process import Exit
from alienbench.core.reaper import ReapedError
from alienbench.worlds.blackbox.delivery import Call, Delivery, UndeliverableError
from alienbench.worlds.blackbox.mentions import SCRATCH, located
from alienbench.worlds.blackbox.process import StoppedError, execute
from alienbench.worlds.blackbox.screen import as_read
from alienbench.worlds.blackbox.workspace import Scratch, Workspace, scratch_folder

# An uncaught exception ends with the same status as an ordinary error message does.
_STACK_TRACE = re.compile(
    r"^(?: *\+ Exception Group )?Traceback \(most recent call last\):$"  # Python
    r"|^goroutine \d+ \[.*\]:$"  # Go
    r"|^thread '.*'.* panicked at .*"  # Rust
    r"|^Exception in thread \".*|^Unhandled exception\. .*"  # Java, .NET
    r"|^[ \t]+at (?:.* \()?(?:/|node:|file:).*:\d+:\d+\)?(?: \{)?$"  # JavaScript
    r"|^\S.*:\d+:in [`'].*': .* \([A-Z][\w:]*\)$",  # Ruby
    re.MULTILINE,
)
_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)


@dataclass(frozen=True)
class Behaviour:
    """What a command did with one input. With a `fault`, `output` must not reach the agent."""

    output: str
    rejected: bool = False  # its exit status was not 0
    fault: str | None = None  # completes "The program ..."
    log: str = field(default="", compare=False)  # the standard error that was dropped


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: str  # where the workspace's files are
    workspace: Workspace | None  # None: it works in that folder itself
    timeout: float
    max_output: int
    stderr: bool  # whether it is output also at status 0

    @cached_property
    def _located(self) -> tuple[str, ...]:
        if self.workspace is None:
            return self.words
        return located(self.words, Path(self.folder), self.workspace)

    def on(self, text: str) -> Behaviour:
        """Run the command on one input, in a folder of its own."""
        if os.name != "posix":
            raise InputError("a blackbox world needs Linux, macOS or WSL")
        try:
            with scratch_folder(self.workspace, self.folder) as scratch:
                words = [word.replace(SCRATCH, str(scratch.work)) for word in self._located]
                call = Delivery.of(self.words).call(words, text)
                _write_input(call, scratch)
                ended = execute(call.words, scratch, call.stdin, self.timeout, self.max_output)
        except (StoppedError, UndeliverableError) as error:
            return Behaviour("", fault=str(error))
        except ReapedError:
            raise InputError("the command was killed, since alienbench is stopping") from None
        return self._behaviour(ended, scratch, text)

    def _behaviour(self, ended: Exit, scratch: Scratch, text: str) -> Behaviour:
        def read(data: bytes, errors: str) -> str:
            return scratch.anonymous(as_read(data.decode("utf-8-sig", errors))).rstrip("\n")

        is_log = not (ended.status or self.stderr)
        messages = "" if is_log else read(ended.stderr, "replace")
        if crash := _crash(ended.status, messages, text):
            return Behaviour(messages, fault=f"crashed with {crash}")
        streams = [ended.stdout] if is_log else [ended.stdout, ended.stderr]
        if sum(map(len, streams)) > self.max_output:
            return Behaviour("", fault=f"printed more than {self.max_output:,} bytes")
        try:
            parts = [read(data, "strict") for data in streams]
        except UnicodeDecodeError:
            return Behaviour("", fault="printed bytes that are not UTF-8")
        if ended.status:
            parts.append(f"[exit status {ended.status}]")
        log = ended.stderr.decode("utf-8", "replace").strip() if is_log else ""
        return Behaviour("\n".join(filter(None, parts)), bool(ended.status), log=log)


def _write_input(call: Call, scratch: Scratch) -> None:
    if call.file:
        name, data = call.file
        if os.path.lexists(scratch.work / name):
            raise InputError(f"{{file}} is named {name}, as a file of the command is: rename that")
        (scratch.work / name).write_bytes(data)


def _crash(status: int, messages: str, text: str) -> str | None:
    if status < 0:
        names = {known.value: known.name for known in signal.Signals}
        return f"signal {names.get(-status, -status)}"
    for crash in _CRASHES:  # of a program behind a wrapper script, as a shell reports it
        if status == 128 + crash and str(signal.strsignal(crash)).partition(":")[0] in messages:
            return f"signal {crash.name}"
    # A trace that the program only quotes from its input is none of its own.
    if any(line.strip() not in text for line in _STACK_TRACE.findall(messages)):
        return f"a stack trace and exit status {status}"
    return None
