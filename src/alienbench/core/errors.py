"""Errors that the user can fix, and their messages."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from alienbench.core.wording import clipped


class InputError(ValueError):
    """A bad name, file or setting. The message is one line that names the cause."""


def unknown(what: str, given: str, known: Iterable[str]) -> InputError:
    """Return the error for a misspelt name, with the nearest right one."""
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
    """Return the first of pydantic's errors, as one line."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


def described(error: BaseException, redact: Callable[[str], str] = str) -> str:
    """Return one line for an exception in a user's code, with the place that raised it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_theirs(Path(f.filename))]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    if isinstance(error, ModuleNotFoundError | SyntaxError):
        place = ""
    return f"{type(error).__name__}: {clipped(' '.join(redact(str(error)).split()), 300)}{place}"


def _is_theirs(file: Path) -> bool:
    is_ours = file.is_relative_to(Path(__file__).parents[1]) or "pydantic" in file.parts
    return file.is_file() and not (is_ours or file.name == "contextlib.py")
