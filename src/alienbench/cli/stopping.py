"""Ending a command in good order when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from alienbench.core.terminal import note


@contextmanager
def interruptible(outcome: str) -> Iterator[None]:
    """Unwind on SIGTERM as on Ctrl-C, which removes drafts. Then say `outcome`, and exit 1."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        note(f"incomplete: interrupted. {outcome}")
        raise typer.Exit(1) from None
    finally:
        signal.signal(signal.SIGTERM, before)
