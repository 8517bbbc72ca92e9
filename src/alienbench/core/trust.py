"""The user's permission to run stored code: a world file's command, or an agent's pickle."""

import os
import shlex
from collections.abc import Sequence

from alienbench.core.errors import InputError
from alienbench.core.wording import printable

VARIABLE = "ALIENBENCH_TRUST_COMMANDS"
HOW_TO_TRUST = f"set {VARIABLE}=1, or begin with `alienbench --trust-commands`"


class UntrustedError(InputError):
    """A world file's command would have been run without the user's permission."""


def trust_commands() -> None:
    """Let world files run their commands, in this process and in those that it starts."""
    os.environ[VARIABLE] = "1"


def is_trusting() -> bool:
    return os.environ.get(VARIABLE) == "1"


def require_trust(world: str, words: Sequence[str], folder: str) -> None:
    if not is_trusting():
        message = (
            f"the world file of {world} would run `{shlex.join(words)}` in {folder}. "
            f"If you trust that command, {HOW_TO_TRUST}"
        )
        raise UntrustedError(printable(message).replace("\n", "\\n"))
