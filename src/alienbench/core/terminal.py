"""Results go to standard output, and all else to standard error. Text stays text in both."""

import sys

from alienbench.core.wording import printable


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
