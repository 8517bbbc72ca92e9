"""Finding the files that a command needs, without those that would give the answers away."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from glob import iglob
from itertools import product
from pathlib import Path

from alienbench.core.bounded import MB
from alienbench.core.errors import InputError
from alienbench.worlds.blackbox.delivery import is_a_placeholder
from alienbench.worlds.blackbox.workspace import Workspace

MAX_BYTES = 200 * MB
MAX_FILES = 10_000
# A name in a script or a list: "sqlite3 t.db", "open('a b.txt')", "a.jar:b.jar".
_IN_A_WORD = re.compile(r"""(?<=["'])[^"']+(?=["'])"""), re.compile(r"""[^\s=:,;'"`()<>|&@?]+""")
_NOT_FOUND = re.compile(
    r"(?i)no such file|not found|no module named|(?:cannot|can't|couldn't|unable to) (?:open|find)"
)
_PROGRAMS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NO_FILES = ("/dev/", "/proc/", "/sys/")
_STORED_BY_US = re.compile(rb'\{\s*"format":\s*"alienbench-')


@dataclass(frozen=True)
class Secrets:
    """What no call may find in its folder."""

    files: Sequence[Path] = ()  # the recipe and the inputs
    revealing: Sequence[Path] = ()  # those that `reveal` names: the program may be one of them
    text: str = ""  # what `reveal` prints


def named_by(words: Sequence[str], folder: Path) -> list[str]:
    """Return the files and folders that a command's words name, as paths from `folder`."""
    found = []
    for word in words if "/" in words[0] else words[1:]:
        if is_a_placeholder(word):
            continue
        if whole := _whole_path(word, folder):
            found.append(whole[1])
            continue
        parts = [part for pattern in _IN_A_WORD for part in pattern.findall(word)]
        parts += [word[2:]] if word.startswith("-") else []
        found += [_from(folder, part) or "." for part in parts if not part.startswith("/")]
    return [path for path in dict.fromkeys(found) if path != "."]


def missed_in(printed: str, folder: Path, secrets: Secrets) -> Iterator[str]:
    """Yield each file of the folder that a command's output says that it could not find."""
    search = _Search(folder, [*secrets.files, *secrets.revealing], secrets.text, set())
    for line in filter(_NOT_FOUND.search, printed.split("\n")):
        for name in _IN_A_WORD[1].findall(line):
            is_module = "module named" in line
            for spelling in (name, f"{name}.py") if is_module else (name,):
                path = None if name.startswith("/") else _from(folder, spelling)
                # A word of the message may happen to be the name of a folder.
                if path and (is_module or (folder / path).is_file()) and not search.is_secret(path):
                    yield path


def located(words: Sequence[str], folder: Path, workspace: Workspace) -> tuple[str, ...]:
    """Return the words for a scratch folder: absolute paths lead to the copies in it.

    A shared program gets its own path, since many look for their files from there.
    """
    copied = {".", *workspace.folders, *workspace.files}

    def moved(word: str) -> str:
        before, path = _whole_path(word, folder) or ("", "")
        if path in copied and word.removeprefix(before).startswith("/"):
            return before + (path if path.startswith(".") else f"./{path}")
        if path in workspace.shared and "/" in word and _is_a_program(folder / path):
            return before + os.path.normpath(folder.resolve() / path)
        return word

    return tuple(map(moved, words))


def workspace_for(
    words: Sequence[str],
    folder: Path,
    secrets: Secrets,
    files: Sequence[str] = (),
    shared: Sequence[str] = (),
) -> Workspace:
    """Return what the words name and `files` lists, with `shared` as links."""
    whole = [folder / each[1] for word in words[1:] if (each := _whole_path(word, folder))]
    for secret in secrets.files:
        if any(map(secret.samefile, whole)):
            raise InputError(f"a command cannot name {secret.name}, which gives the answers away")
    named, listed = named_by(words, folder), [*_matches("files", files, folder)]
    by_name = {(folder / path).resolve() for path in (*named, *files)}
    hidden = [*secrets.files, *(f for f in secrets.revealing if f.resolve() not in by_name)]
    search = _Search(folder, hidden, secrets.text, _linked(shared, folder, hidden))
    for path in (*named, *listed):
        if not search.shared.intersection(_parents_of(path)):
            search.add(path, asked_for=path)
    return Workspace(
        folders=tuple(sorted(search.folders - {"."})),
        files=tuple(sorted(search.files)),
        shared=tuple(sorted(search.shared)),
    )


def _linked(patterns: Sequence[str], folder: Path, hidden: Sequence[Path]) -> set[str]:
    paths = set(_matches("shared", patterns, folder))
    for path, secret in product(sorted(paths), hidden):
        if secret.resolve().is_relative_to((folder / path).resolve()):
            raise InputError(f"shared: {path} would show {secret.name} to every probe")
    return {path for path in paths if paths.isdisjoint(_parents_of(path))}


@dataclass
class _Search:
    folder: Path
    hidden: Sequence[Path]
    revealed: str
    shared: set[str]
    folders: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    size: int = 0

    def add(self, path: str, asked_for: str) -> None:
        real = self.folder / path
        if path in self.shared or path in self.files or path in self.folders:
            return
        if not os.access(real, os.R_OK) or self.is_secret(path):
            return
        if real.is_dir():
            self.folders.add(path)
            for name in sorted(each.name for each in real.iterdir()):
                self.add(os.path.normpath(f"{path}/{name}"), asked_for)
        elif (real.is_symlink() or path.startswith("../")) and _is_a_program(real):
            self.shared.add(path)
        elif real.is_file():
            self.files.add(path)
            self.size += real.stat().st_size
            if Path(f"{real}-wal").is_file():  # SQLite keeps its newest rows there
                self.add(f"{path}-wal", asked_for)
        if self.size > MAX_BYTES or len(self.files) + len(self.folders) > MAX_FILES:
            raise InputError(
                f"with {asked_for}, each call would copy more than {MAX_FILES:,} files or "
                f"{MAX_BYTES:,} bytes: list what the command only reads under `shared`"
            )

    def is_secret(self, path: str) -> bool:
        real = self.folder / path
        if real.is_dir():
            return _is_stored_by_us(real / "run.json")
        if not real.is_file() or any(map(real.samefile, self.hidden)) or _is_stored_by_us(real):
            return True
        if not self.revealed or real.stat().st_size > 4 * len(self.revealed) + 100:
            return False
        return real.read_text("utf-8-sig", "replace").split() == self.revealed.split()


def _whole_path(word: str, folder: Path) -> tuple[str, str] | None:
    """Return a word's prefix, such as "--db=", and the path that all the rest of it names."""
    if path := _from(folder, word):
        return "", path
    name, equals, value = word.partition("=")
    if not (re.fullmatch(r"[\w.-]+", name) and (path := _from(folder, value))):
        return None
    # Such a folder is a setting, as in HOME=/home/me or --prefix=/usr/local.
    is_a_setting = value.startswith("/") and path.startswith("..") and Path(value).is_dir()
    return None if is_a_setting else (name + equals, path)


def _from(folder: Path, text: str) -> str | None:
    """Return the path from `folder` of what a text names, or None if it is no file of the user."""
    if not text.strip("./") or text.startswith(_NO_FILES) or not os.path.exists(folder / text):  # noqa: PTH110
        return None
    real = folder.resolve()
    if not text.startswith("/"):
        path = os.path.normpath(text)
    elif (given := Path(text)).resolve() == real:
        return "."
    else:
        path = os.path.relpath(given.parent.resolve() / given.name, real)
        is_fixed = len(given.parts) < 3 or not os.access(given, os.W_OK) or _is_a_program(given)
        if path.startswith("..") and is_fixed:
            return None
    return None if (folder / path).resolve() in real.parents else path


def _matches(key: str, patterns: Iterable[str], folder: Path) -> Iterator[str]:
    for pattern in patterns:
        is_a_name = os.path.exists(folder / pattern)  # noqa: PTH110
        found = [pattern] if is_a_name else [*iglob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207
        if not (pattern and found):
            raise InputError(f"{key}: there is no {pattern!r} in {folder}")
        for path in sorted(found):
            parent, name = os.path.split(os.path.normpath(path))
            if parent.startswith("/"):
                parent = os.path.relpath(Path(parent).resolve(), folder.resolve())
            yield os.path.normpath(Path(parent, name))


def _parents_of(path: str) -> list[str]:
    return [str(parent) for parent in Path(path).parents]


def _is_a_program(path: Path) -> bool:
    """Return whether a file can be run. On some disks, every file has the permission."""
    return os.access(path, os.X_OK) and _start_of(path).startswith(_PROGRAMS)


def _is_stored_by_us(path: Path) -> bool:
    """Return whether a file is a saved world, a journal or the like."""
    return path.suffix in (".json", ".jsonl") and bool(_STORED_BY_US.match(_start_of(path)))


def _start_of(path: Path) -> bytes:
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(64)
    return b""
