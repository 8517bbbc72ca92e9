"""Listing the files that a command needs, without those that would give the answers away."""

import filecmp
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from glob import iglob
from itertools import product
from pathlib import Path

from alienbench.core.bounded import MB
from alienbench.core.errors import InputError
from alienbench.core.recipes import MAX_BYTES as MAX_RECIPE_BYTES
from alienbench.worlds.blackbox.mentions import (
    arguments_among,
    is_compiled,
    named_by,
    relative,
    start_of,
)
from alienbench.worlds.blackbox.workspace import Workspace

MAX_BYTES = 200 * MB
MAX_FILES = 10_000
_STORED_BY_US = re.compile(rb'\{\s*"format":\s*"alienbench-')
_KEYS_OF_A_RECIPE = re.compile(r"^\s*(manual|command|inputs)\s*=", re.MULTILINE)
_LEAST_WORDS_OF_A_NOTE = 4


@dataclass(frozen=True)
class Secrets:
    """What no call may find in its folder."""

    files: Sequence[Path] = ()  # the recipe and the inputs
    revealing: Sequence[Path] = ()  # those that `reveal` names: the program may be one of them
    text: str = ""  # what `reveal` prints

    def hold(self, path: Path) -> bool:
        """Return whether a file or folder is one of these, or another world's recipe or answers."""
        if path.is_dir():
            return _is_stored_by_us(path / "run.json")
        if any(map(path.samefile, self.revealing)) or _is_stored_by_us(path) or _is_a_recipe(path):
            return True
        if any(filecmp.cmp(path, secret, shallow=False) for secret in self.files):
            return True
        if not self.text or path.stat().st_size > 4 * len(self.text) + 100:
            return False
        words, told = path.read_text("utf-8-sig", "replace").split(), self.text.split()
        is_a_part = len(words) >= _LEAST_WORDS_OF_A_NOTE and " ".join(words) in " ".join(told)
        return is_a_part or words == told


def workspace_for(
    words: Sequence[str],
    folder: Path,
    secrets: Secrets,
    files: Sequence[str] = (),
    shared: Sequence[str] = (),
) -> Workspace:
    """Return what the words name and `files` lists, with `shared` as links."""
    named, listed = named_by(words, folder), [*_matches("files", files, folder)]
    by_name = {relative(name, folder) for name in files}.intersection(listed)
    needed = {(folder / path).resolve() for path in (*named, *by_name)}
    secrets = replace(
        secrets, revealing=[f for f in secrets.revealing if f.resolve() not in needed]
    )
    for path in sorted({*arguments_among(words, folder), *by_name}):
        if any(map((folder / path).samefile, secrets.files)):
            raise InputError(f"no call may have {path}, which gives the answers away")
        if path in named and path not in by_name and secrets.hold(folder / path):
            raise InputError(
                f"the command names {path}, which would give answers away if a probe read it. "
                "If none can, list it under `files`"
            )
    search = _Search(folder, secrets, by_name, _linked(shared, folder, secrets))
    for path in (*named, *listed):
        if search.shared.isdisjoint(_parents_of(path)):
            search.add(path, asked_for=path)
    return Workspace(
        folders=tuple(sorted(search.folders - {"."})),
        files=tuple(sorted(search.files)),
        shared=tuple(sorted(search.shared)),
    )


def _linked(patterns: Sequence[str], folder: Path, secrets: Secrets) -> set[str]:
    paths = set(_matches("shared", patterns, folder))
    for path, secret in product(sorted(paths), [*secrets.files, *secrets.revealing]):
        if secret.resolve().is_relative_to((folder / path).resolve()):
            raise InputError(f"shared: {path} would show {secret.name} to every probe")
    return {path for path in paths if paths.isdisjoint(_parents_of(path))}


@dataclass
class _Search:
    folder: Path
    secrets: Secrets
    by_name: set[str]  # the user has listed these themselves, so they are copied in any case
    shared: set[str]
    folders: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    size: int = 0

    def add(self, path: str, asked_for: str) -> None:
        real, is_listed = self.folder / path, path in self.by_name
        if path in self.shared or path in self.files or path in self.folders:
            return
        if not (os.access(real, os.R_OK) and (real.is_dir() or real.is_file())):
            return
        if not is_listed and self.secrets.hold(real):
            return
        if real.is_dir():
            self.folders.add(path)
            for name in sorted(each.name for each in real.iterdir()):
                self.add(os.path.normpath(f"{path}/{name}"), asked_for)
        elif not is_listed and (real.is_symlink() or path.startswith("../")) and is_compiled(real):
            self.shared.add(path)
        elif real.name == ".git" and start_of(real).startswith(b"gitdir: /"):
            raise InputError(f"a copy of {path} would write to its real repository: use a clone")
        else:
            self.files.add(path)
            self.size += real.stat().st_size
            self.add(f"{path}-wal", asked_for)  # SQLite keeps its newest rows there
        if self.size > MAX_BYTES or len(self.files) + len(self.folders) > MAX_FILES:
            raise InputError(
                f"with {asked_for}, each call would copy more than {MAX_FILES:,} files or "
                f"{MAX_BYTES:,} bytes: list what the command only reads under `shared`"
            )


def _matches(key: str, patterns: Iterable[str], folder: Path) -> Iterator[str]:
    def exists(path: str) -> bool:
        return bool(path) and os.path.exists(folder / path)  # noqa: PTH110

    for pattern in patterns:
        matching = iglob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        if not (found := [pattern] if exists(pattern) else sorted(filter(exists, matching))):
            raise InputError(f"{key}: there is no {pattern!r} in {folder}")
        yield from (relative(path, folder) for path in found)


def _parents_of(path: str) -> list[str]:
    return [str(parent) for parent in Path(path).parents]


def _is_a_recipe(path: Path) -> bool:
    if path.suffix.lower() != ".toml" or path.stat().st_size > MAX_RECIPE_BYTES:
        return False
    keys = _KEYS_OF_A_RECIPE.findall(path.read_text("utf-8-sig", "replace"))
    return {*keys} == {"manual", "command", "inputs"}


def _is_stored_by_us(path: Path) -> bool:
    """Return whether a file is a saved world, a journal or the like."""
    return path.suffix in (".json", ".jsonl") and bool(_STORED_BY_US.match(start_of(path)))
