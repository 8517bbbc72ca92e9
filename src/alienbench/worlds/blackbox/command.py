"""A wrapped command, and what counts as its output, as a rejection and as a fault."""

import re
import signal
from dataclasses import dataclass

from alienbench.worlds.blackbox.process import Exit, StoppedError, execute

# An uncaught exception ends with the same status as an ordinary error message does.
_STACK_TRACE = re.compile(
    r"^Traceback \(most recent call last\):"  # Python
    r"|^goroutine \d+ \["  # Go
    r"|^thread '.*'.* panicked at "  # Rust
    r"|^Exception in thread |^Unhandled exception\."  # Java, .NET
    r"|^[ \t]+at .*:\d+:\d+\)$",  # JavaScript
    re.MULTILINE,
)
_FIRST_SHELL_STATUS = 126  # from here on, a wrapper script says that its program died or is missing


@dataclass(frozen=True)
class Behaviour:
    """What a command did with one input. With a `fault`, `output` must not reach the agent."""

    output: str
    rejected: bool = False
    fault: str | None = None  # completes "The program ..."


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: str
    timeout: float
    max_output: int

    def on(self, text: str) -> Behaviour:
        data = (text if text.endswith("\n") else f"{text}\n").encode("utf-8", "replace")
        try:
            ended = execute(self.words, self.folder, data, self.timeout, self.max_output)
        except StoppedError as error:
            return Behaviour("", fault=str(error))
        if crash := _crash(ended):
            return Behaviour(ended.stderr.decode("utf-8", "replace"), fault=f"crashed {crash}")
        streams = [ended.stdout, ended.stderr] if ended.status else [ended.stdout]
        if sum(map(len, streams)) > self.max_output:
            return Behaviour("", fault=f"printed more than {self.max_output:,} bytes")
        try:
            parts = [unix_lines(data.decode("utf-8-sig")).rstrip("\n") for data in streams]
        except UnicodeDecodeError:
            return Behaviour("", fault="printed bytes that are not UTF-8")
        if ended.status:
            parts.append(f"[exit status {ended.status}]")
        return Behaviour("\n".join(filter(None, parts)), rejected=bool(ended.status))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _crash(ended: Exit) -> str | None:
    if ended.status < 0:
        names = {known.value: known.name for known in signal.Signals}
        return f"with signal {names.get(-ended.status, -ended.status)}"
    if ended.status == 0:
        return None
    if _STACK_TRACE.search(ended.stderr.decode("utf-8", "replace")):
        return f"with a stack trace and exit status {ended.status}"
    if not (ended.stdout + ended.stderr).strip():
        return f"with exit status {ended.status} and no message"
    return f"with exit status {ended.status}" if ended.status >= _FIRST_SHELL_STATUS else None
