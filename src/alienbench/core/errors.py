"""Errors that are the user's to mend."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from pydantic import ValidationError

from alienbench.core.wording import clipped


class InputError(ValueError):
    """A bad name, file or setting. The message is one line that names the cause."""


def unknown(what: str, given: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest right one."""
    names = list(known)
    by_lower_case = {name.lower(): name for name in names}
    if nearest := get_close_matches(given.lower(), by_lower_case, n=1):
        hint = f"did you mean {by_lower_case[nearest[0]]!r}?"
    else:
        hint = f"choose from {clipped(', '.join(names), 200)}" if names else "there is none"
    return InputError(f"unknown {what} {given!r}: {hint}")


def listed(names: Sequence[str], most: int = 10) -> str:
    """Return the first of some names, and how many more there are, for one line of a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def first_problem(error: ValidationError) -> str:
    """One line out of pydantic's report."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
