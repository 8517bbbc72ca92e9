"""Redacting the error that kept a server from starting, so that its client may see it."""

import os
import re
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.trust import HOW_TO_TRUST, UntrustedError
from alienbench.worlds.kinds import PluginError, installed_kinds
from alienbench.worlds.naming import names_a_file

_SEE_IT = "run the same command in a terminal to see it"


def redacted(error: InputError | OSError, world: str, out: Path) -> InputError | OSError:
    """Return the error without a seed, a rule, a command or a path."""
    if isinstance(error, OSError):
        return OSError(error.errno, f"cannot use the --out folder: {error.strerror}")
    if isinstance(error, UntrustedError):
        return InputError(f"WORLD would run a command: {_SEE_IT}. If you trust it, {HOW_TO_TRUST}")
    if isinstance(error, PluginError):
        return InputError(f"the package that adds WORLD's kind is broken: {_SEE_IT}")
    return InputError(_without_secrets(str(error), world, out))


def _without_secrets(message: str, world: str, out: Path) -> str:
    """Return the message without the world's name or the run's path. Either may hold the seed."""
    is_about_folder = message.startswith((f"{out} ", "another process "))
    if names_a_file(world) and not is_about_folder:
        if not os.path.exists(world):  # noqa: PTH110
            return "WORLD names a file that does not exist"
        cause = "the cause may quote a rule or a hidden input"
        return f"WORLD cannot be served, and {cause}: {_SEE_IT}"
    message = re.sub(rf"(?<![\w-]){re.escape(str(out))}(?!\w)(?:[/\\]\S*\w)?", "DIR", message)
    message = re.sub(r"(?<=unknown seed )'.*?'(?=: )", "in WORLD", message)
    # A world's name, or a file that is named after one; but not the example in a hint.
    kinds = "|".join(map(re.escape, installed_kinds()))
    return re.sub(rf"(?<!\S)(?<!as in )\S*\b(?:{kinds})[:-]\S*\w", "WORLD", message)
