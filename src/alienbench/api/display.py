"""Live progress on standard error: one moving line on a terminal, else a line now and then."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.text import Text

from alienbench.core.terminal import note
from alienbench.core.wording import counted
from alienbench.runs.execution.progress import Progress

_SECONDS_BETWEEN_LINES = 10


class _Status:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.started = time.monotonic()

    def line(self) -> str:
        progress = self.progress
        if not progress.questions:
            return "starting"
        parts = [
            f"{progress.answered:,} of {counted(progress.questions, 'answer')}",
            counted(progress.probes, "probe"),
        ]
        if progress.resumed:
            parts[0] += f" ({progress.resumed:,} reused)"
        if progress.cost:
            parts.append(f"${progress.cost:,.2f} spent")
        if progress.retries:
            parts.append(f"{progress.retries:,} retried")
        new, left = progress.answered - progress.resumed, progress.questions - progress.answered
        if new > 0 and left:
            seconds = (time.monotonic() - self.started) * left / new
            parts.append(f"about {timedelta(seconds=round(seconds))} left")
        return ", ".join(parts)


@contextmanager
def showing(progress: Progress) -> Iterator[None]:
    status = _Status(progress)
    if sys.stderr.isatty():
        with Live(
            console=Console(stderr=True), get_renderable=lambda: Text(status.line()), transient=True
        ):
            yield
    else:
        done = threading.Event()

        def report_now_and_then() -> None:
            while not done.wait(_SECONDS_BETWEEN_LINES):
                note(status.line())

        threading.Thread(target=report_now_and_then, daemon=True).start()
        try:
            yield
        finally:
            done.set()
    note(status.line())
