"""Why a server did not start, in words that its client may see."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.worlds.kinds import KINDS
from alienbench.worlds.naming import names_a_file

# A world's name, or a file that is named after one; but not the example in a hint.
_NAMES_A_WORLD = re.compile(rf"(?<!\S)(?<!as in )\S*\b(?:{'|'.join(KINDS)})[:-]\S*\w")


@contextmanager
def discreet_errors(world: str, out: Path) -> Iterator[None]:
    """With a terminal on standard input, it is the operator who reads them, and no client."""
    try:
        yield
    except (InputError, OSError) as error:
        if sys.stdin.isatty():
            raise
        if isinstance(error, OSError):
            raise OSError(f"cannot use the --out folder: {error.strerror}") from None
        raise InputError(_without_secrets(str(error), world, out)) from None


def _without_secrets(message: str, world: str, out: Path) -> str:
    """The run's path is hidden too: people name a folder after its seed."""
    is_about_folder = message.startswith((f"{out} ", "another process "))
    if names_a_file(world) and not is_about_folder:
        if not Path(world).is_file():
            return "WORLD names a file that does not exist"
        return (
            "WORLD cannot be served, and the cause may quote a rule or a hidden input: "
            "run the same command in a terminal to see it"
        )
    message = re.sub(rf"(?<![\w-]){re.escape(str(out))}(?!\w)(?:[/\\]\S*\w)?", "DIR", message)
    message = re.sub(r"(?<=unknown seed )'.*?'(?=: )", "in WORLD", message)
    return _NAMES_A_WORLD.sub("WORLD", message)
