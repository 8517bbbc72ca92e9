"""A program's output as a person reads it in a terminal."""

import re

from alienbench.core.wording import printable

_CONTROL = re.compile(
    r"""( \x1b\[ [0-?]*+ [ -/]*+ [@-~]                    # colours, erasing, the cursor
        | \x1b[\]PX^_] [^\x07\x1b]*+ (?:\x07|\x1b\\)      # a link's address, a title
        | \x1b [ -/]*+ [0-~]                              # character sets and the like
        | [\x07\x08\r] )""",
    re.VERBOSE,
)
_TO_FIRST_COLUMN = ("\r", "\x1b[G", "\x1b[0G", "\x1b[1G")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_read(text: str) -> str:
    """Return text without colours, links or overwritten characters, and other controls escaped."""
    if printable(text) == text:
        return text
    return printable("\n".join(_drawn(line.rstrip("\r")) for line in text.split("\n")))


def _drawn(line: str) -> str:
    cells: list[str] = []
    column, was_redrawn = 0, False
    for place, piece in enumerate(_CONTROL.split(line)):
        if place % 2 == 0:
            cells[column : column + len(piece)] = piece
            column += len(piece)
        elif piece in _TO_FIRST_COLUMN:
            column, was_redrawn = 0, True
        elif piece == "\b":
            column, was_redrawn = max(0, column - 1), True
        elif piece in ("\x1b[K", "\x1b[0K"):
            del cells[column:]
        elif piece == "\x1b[2K":
            cells = [" "] * column
    drawn = "".join(cells)
    return drawn.rstrip(" ") if was_redrawn else drawn  # a progress line is wiped with spaces
