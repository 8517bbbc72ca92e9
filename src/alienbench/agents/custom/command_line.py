"""An agent that is named as `cmd:WORDS`, and the files that its words name."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.wording import clipped

PREFIX = "cmd:"
_FOR_A_SHELL = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>>", "2>&1"}


def is_command(name: str) -> bool:
    return name[: len(PREFIX)].lower() == PREFIX


def words_of(name: str) -> list[str]:
    try:
        words = shlex.split(name[len(PREFIX) :])
    except ValueError as error:
        raise InputError(f"cannot read the command {clipped(name, 200)!r}: {error}") from None
    if not words or "\0" in name:
        raise InputError(f'give a command after {PREFIX}, as in "{PREFIX}node agent.js"')
    if found := _FOR_A_SHELL.intersection(words):
        raise InputError(f"no shell reads an agent's command: put its {min(found)} in a script")
    return words


def with_paths(name: str, folder: Path, change: Callable[[Path], str] = str) -> str:
    """Return the name with each path that exists in `folder` made absolute, and then changed."""
    parts = _parts(name, folder)
    return PREFIX + shlex.join(head + (change(path) if path else "") for head, path in parts)


def files_of(name: str) -> list[Path]:
    return [path for _, path in _parts(name, Path.cwd()) if path and path.is_file()]


def short_name(name: str) -> str:
    """Return a name that is the same in any folder, and shows no argument: that of its script."""
    words, files = words_of(name), files_of(name)
    # What follows a compiled program is its data, and what follows an interpreter is its script.
    scripts = [path for path in files if not _is_compiled(path)]
    modules = map(Path, re.findall(r"python[\d.]* -m ([\w.]+)", " ".join(words)))
    return PREFIX + next(iter([*scripts, *modules, Path(words[0])])).name


def _is_compiled(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b"\0" in file.read(1024)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _parts(name: str, folder: Path) -> list[tuple[str, Path | None]]:
    """Return each word as text and the path that ends it, as in `--config=a.json`."""
    parts: list[tuple[str, Path | None]] = []
    for place, word in enumerate(words_of(name)):
        option, equals, value = word.partition("=")
        head, text = (option + equals, value) if equals and "/" not in option else ("", word)
        path = os.path.join(folder.absolute(), os.path.expanduser(text))  # noqa: PTH111, PTH118
        # A bare word is a program on the PATH, or may be `run` beside a folder of that name.
        if "/" in text or text == ".":
            is_path = os.path.exists(path)  # noqa: PTH110
        else:
            is_path = place > 0 and os.path.isfile(path)  # noqa: PTH113
        parts.append((head, Path(path)) if is_path else (word, None))
    return parts
