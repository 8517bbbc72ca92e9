"""Reading entries from a person, or from a pipe.

In both, an entry is a command on one line, or text up to an empty line. Inside a fence, an empty
line is part of the text.
"""

import os
import pydoc
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from alienbench.adapters.interactive import texts
from alienbench.adapters.interactive.reflow import reflowed
from alienbench.adapters.interactive.session import Session
from alienbench.core.errors import InputError
from alienbench.core.files import decode
from alienbench.core.wording import printable

_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_INDENT = "    "
_WIDEST = 100
_CHUNK = 2**16  # bytes
_LONGEST_ENTRY = 1_000_000  # characters, from a pipe


class EntryReader(Protocol):
    def entry(self, prompt: str, start: str = "") -> str:
        """Return the next entry. Raise `EOFError` or `KeyboardInterrupt` at the end."""

    def confirms(self, question: str) -> bool: ...

    def fitted(self, prose: str) -> str: ...


def reader_for(session: Session) -> EntryReader:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Pipe(_lines_of(sys.stdin))
    earlier = [seen.probe for results in session.results() for seen in results if seen.probe]
    return Keyboard(lambda: texts.status(session), session.briefing, earlier)


def is_command(text: str) -> bool:
    return text.lstrip().startswith("/") and "\n" not in text.strip()


def _is_whole(text: str) -> bool:
    """Return whether Enter at the end of `text` sends it."""
    in_fence = len(_FENCE.findall(text)) % 2
    return not in_fence and (is_command(text) or not text.rpartition("\n")[2].strip())


def _without_empty_end(text: str) -> str:
    return re.sub(r"\n[ \t]*\Z", "", text)


def _is_yes(text: str) -> bool:
    return text.strip().lower() in ("y", "yes")


class Pipe:
    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = (line.rstrip("\r\n") for line in lines)

    def entry(self, prompt: str, start: str = "") -> str:
        lines: list[str] = []
        length = fences = 0
        for line in self._lines:
            lines.append(line)
            length, fences = length + len(line) + 1, fences + bool(_FENCE.match(line))
            if length > _LONGEST_ENTRY:
                raise InputError(f"an entry has at most {_LONGEST_ENTRY:,} characters")
            if not fences % 2 and (not line.strip() or is_command(lines[0])):
                break
        if not lines:
            raise EOFError
        return _without_empty_end("\n".join(lines))

    def confirms(self, question: str) -> bool:
        print(f"{question} [y/N]", flush=True)
        return _is_yes(next(self._lines, ""))

    def fitted(self, prose: str) -> str:
        return prose


def _lines_of(stream: TextIO) -> Iterable[str]:
    """Yield lines as they arrive. Of a line too long for an entry, yield the start and stop."""
    rest = ""
    for text in decode(iter(partial(os.read, stream.fileno(), _CHUNK), b""), "the input"):
        *lines, rest = (rest + text).split("\n")
        yield from lines
        if len(rest) > _LONGEST_ENTRY:
            break
    if rest:
        yield rest


class Keyboard:
    def __init__(self, status: Callable[[], str], manual: str, earlier: Sequence[str]) -> None:
        self._session: PromptSession[str] = PromptSession(
            multiline=True,
            key_bindings=_bindings(lambda: self.fitted(manual)),
            history=InMemoryHistory(earlier),
            bottom_toolbar=lambda: f"{status()}  Empty line: send | F1: manual | /help",
            prompt_continuation=lambda width, *_: "| ".rjust(width),
        )

    def entry(self, prompt: str, start: str = "") -> str:
        return self._session.prompt(prompt, default=start)

    def confirms(self, question: str) -> bool:
        try:
            return _is_yes(PromptSession[str]().prompt(f"{question} [y/N] "))
        except (EOFError, KeyboardInterrupt):
            return False

    def fitted(self, prose: str) -> str:
        return reflowed(prose, min(shutil.get_terminal_size().columns, _WIDEST))


def _bindings(manual: Callable[[], str]) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send_or_break_line(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        at_end = buffer.document.is_cursor_at_the_end
        if is_command(buffer.text) or (at_end and _is_whole(buffer.text)):
            buffer.text = _without_empty_end(buffer.text)
            buffer.validate_and_handle()
        else:
            # No automatic indent: it would be added to that of text pasted key by key.
            buffer.newline(copy_margin=False)

    @keys.add("tab")
    def indent(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(_INDENT)

    @keys.add("c-c")
    def clear_or_leave(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.reset(append_to_history=True)
        else:
            event.app.exit(exception=KeyboardInterrupt)

    @keys.add("f1")
    def show_manual(event: KeyPressEvent) -> None:
        run_in_terminal(lambda: pydoc.pager(printable(manual())), in_executor=True)

    return keys
