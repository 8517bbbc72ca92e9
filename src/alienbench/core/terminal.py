"""Printing results to standard output and notes to standard error, with controls escaped."""

import sys

from alienbench.core.wording import printable


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
