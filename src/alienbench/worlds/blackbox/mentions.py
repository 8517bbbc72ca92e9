"""The user's files that a command's words, or its error messages, name."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from alienbench.worlds.blackbox.delivery import is_a_placeholder
from alienbench.worlds.blackbox.workspace import Workspace

SCRATCH = "\0scratch\0"  # stands for a call's folder in a word, and can be in no real one
# A name in a script or a list: "sqlite3 t.db", "open('a b.txt')", "a.jar:b.jar".
_QUOTED = re.compile(r"""(?<=["'])[^"']+(?=["'])""")
_BARE = re.compile(r"""[^\s=:,;'"`()<>|&@?]+""")
_NOT_FOUND = re.compile(
    r"(?i)no such file|not found|no module named|(?:cannot|can't|couldn't|unable to) (?:open|find)"
)
_SPEAKER = re.compile(r"^\S+: (?!No such)")  # the program's own name, as in "cat: t.db: ..."
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NO_FILES = ("/dev/", "/proc/", "/sys/")


def named_by(words: Sequence[str], folder: Path) -> list[str]:
    """Return the files and folders that a command's words name, as paths from `folder`."""
    found = (
        path
        for word in (words if "/" in words[0] else words[1:])
        for text, path in _mentions(word, folder).items()
        if path != "." and not _is_installed(text, path, word)
    )
    return [*dict.fromkeys(found)]


def arguments_among(words: Sequence[str], folder: Path) -> list[str]:
    """Return the paths that are a whole word of a command, or its value after `=`."""
    return [whole[1] for word in words[1:] if (whole := _whole(word, folder))]


def located(words: Sequence[str], folder: Path, workspace: Workspace) -> tuple[str, ...]:
    """Return the words with `SCRATCH` in absolute paths, so that they lead to the copies.

    A shared program gets its own path, since many look for their files from there.
    """
    copied = {".", *workspace.folders, *workspace.files}

    def moved(word: str) -> str:
        for text, path in _mentions(word, folder).items():
            is_a_path = text == word and "/" in word  # a bare name is looked up in PATH
            if path in copied and text.startswith("/"):
                alone = rf"(?<![\w./-]){re.escape(text)}(?![\w./-])"
                word = f"{SCRATCH}/{path}".join(re.split(alone, word))
            elif is_a_path and path in workspace.shared and _is_a_program(folder / path):
                word = os.path.normpath(folder.resolve() / path)
        return word

    return tuple(map(moved, words))


def missed_in(printed: str, folder: Path) -> Iterator[str]:
    """Yield each file of the folder that a command's output says that it could not find."""
    for line in filter(_NOT_FOUND.search, printed.split("\n")):
        suffixes = ("", ".py", ".js") if (is_module := " module " in line) else ("",)
        names = _BARE.findall(_SPEAKER.sub("", line))
        for name in (name + suffix for name in names for suffix in suffixes):
            path = None if name.startswith("/") else _from(folder, name)
            # A word of the message may happen to be the name of a folder.
            if path and (is_module or (folder / path).is_file()):
                yield path


def _mentions(word: str, folder: Path) -> dict[str, str]:
    """Return each text in a word that names something, with its path from `folder`."""
    if is_a_placeholder(word):
        return {}
    if whole := _whole(word, folder):
        return dict([whole])
    parts = [*_QUOTED.findall(word), *_BARE.findall(word), word[2:] if word[:1] == "-" else ""]
    found = {part: path for part in parts if (path := _from(folder, part))}
    # In a script, a text such as /var/log may be a pattern, so only the folder's own files count.
    return {
        text: path
        for text, path in found.items()
        if not text.startswith("/") or (not path.startswith("../") and (folder / path).is_file())
    }


def _whole(word: str, folder: Path) -> tuple[str, str] | None:
    """Return the text and the path of `t.db`, `--db=t.db` or `file:t.db?mode=rw`."""
    value = re.fullmatch(r"[\w.-]+=(.*)|file:(?://)?([^?]*).*", word, re.DOTALL)
    texts = [word, *filter(None, value.groups() if value else ())]
    return next(((text, path) for text in texts if (path := _from(folder, text))), None)


def _from(folder: Path, text: str) -> str | None:
    """Return the path from `folder` of what a text names, or None. Folders above it are nothing."""
    if not text.strip("./") or text.startswith(_NO_FILES) or not os.path.exists(folder / text):  # noqa: PTH110
        return None
    real = folder.resolve()
    if (named := (folder / text).resolve()) in real.parents:
        return None
    return "." if named == real and text.startswith("/") else relative(text, folder)


def relative(text: str, folder: Path) -> str:
    """Return a path as it is from `folder`. If its last part is a link, it stays one."""
    parent, name = os.path.split(os.path.normpath(text))
    if parent.startswith("/"):
        parent = os.path.relpath(Path(parent).resolve(), folder.resolve())
    return os.path.normpath(Path(parent, name))


def _is_installed(text: str, path: str, word: str) -> bool:
    """Return whether an absolute path outside the folder is part of the system, and not data."""
    if not (text.startswith("/") and path.startswith("../")):
        return False
    given = Path(text)
    is_a_setting = text != word and given.is_dir()  # as in HOME=/home/me
    is_fixed = len(given.parts) < 3 or not os.access(given, os.W_OK)
    return is_a_setting or is_fixed or _is_a_program(given)


def _is_a_program(path: Path) -> bool:
    return is_compiled(path) or (os.access(path, os.X_OK) and start_of(path).startswith(b"#!"))


def is_compiled(path: Path) -> bool:
    return start_of(path).startswith(_COMPILED) and os.access(path, os.X_OK)


def start_of(path: Path) -> bytes:
    """Return a file's first bytes, or none if it is no file that can be read."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(64)
    return b""
