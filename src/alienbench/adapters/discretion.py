"""Why a server did not start, in words that its client may see."""

import re
from pathlib import Path

from alienbench.worlds.kinds import KINDS
from alienbench.worlds.loading import names_a_file

# A world's name, or a file that is named after one.
_NAMES_A_WORLD = re.compile(rf"\S*\b(?:{'|'.join(KINDS)})[:-]\S*\w")


def without_secrets(message: str, world: str, out: Path) -> str:
    """The run's path is hidden too: people name a folder after its seed."""
    message = re.sub(rf"(?<![\w-]){re.escape(str(out))}(?!\w)(?:[/\\]\S*\w)?", "DIR", message)
    if names_a_file(world) and Path(world).name in message:
        # What is wrong with a recipe may be one of its rules.
        return "WORLD cannot be opened: run `alienbench world verify` on it to see why"
    message = re.sub(r"'[^']*[/\\][^']*'|(?<=unknown seed )'[^']*'", "'...'", message)
    return _NAMES_A_WORLD.sub("WORLD", message)
