"""`cache.json`: the slow results of a report, kept in the run's folder for the next report.

An entry's key holds all that it depends on, and the file names the code that wrote it, so no
entry is ever stale. A file that is missing, damaged or from other code counts as empty.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from alienbench.core.errors import InputError
from alienbench.core.files import read_text, write_text
from alienbench.core.formats import Format
from alienbench.core.release import VERSION, source_digest
from alienbench.core.world import fingerprint_of
from alienbench.runs.storage.folder import RunFolder

CACHE = Format("cache", 1)
# Taken on import, since the package's files may be updated while a long run goes on.
_CODE = {"alienbench": VERSION, "source": source_digest()}
_T = TypeVar("_T")


class _CacheFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: dict[str, Any] = {}
        self.is_changed = False
        with suppress(InputError):
            document = CACHE.parse(read_text(path), path)
            entries = document.pop("entries", None)
            if isinstance(entries, dict) and document == _seal(entries):
                self.entries = entries

    def save(self) -> None:
        """Write what is new, if the folder allows it.

        No lock is taken: the file is replaced whole, and a lost entry is only computed again.
        """
        if self.is_changed:
            document = CACHE.stamp() | _seal(self.entries) | {"entries": self.entries}
            with suppress(OSError):
                write_text(self._path, json.dumps(document, separators=(",", ":")) + "\n")


def _seal(entries: dict[str, Any]) -> dict[str, str]:
    return _CODE | {"checksum": fingerprint_of(entries)}


@dataclass(frozen=True)
class Cache:
    """The caches of the runs that need the same entries. Each of them gets every entry."""

    files: tuple[_CacheFile, ...]

    def has(self, **key: object) -> bool:
        name = fingerprint_of(key)
        return any(name in file.entries for file in self.files)

    def fetch(self, shape: TypeAdapter[_T], compute: Callable[[], _T], **key: object) -> _T:
        """Return the entry for `key`, which is JSON data. Compute it if no run has it."""
        name = fingerprint_of(key)
        value = self._stored(name, shape, compute)
        for file in self.files:
            if name not in file.entries:
                file.entries[name] = shape.dump_python(value, mode="json")
                file.is_changed = True
        return value

    def _stored(self, name: str, shape: TypeAdapter[_T], compute: Callable[[], _T]) -> _T:
        for file in self.files:
            with suppress(KeyError, ValidationError):
                return shape.validate_python(file.entries[name])
        return compute()


@contextmanager
def open_caches() -> Iterator[Callable[[Iterable[RunFolder]], Cache]]:
    """Yield a function from runs to their cache. Save at the end, also after an interruption."""
    files: dict[RunFolder, _CacheFile] = {}

    def cache_of(folders: Iterable[RunFolder]) -> Cache:
        distinct = dict.fromkeys(folders)
        for folder in distinct.keys() - files.keys():
            files[folder] = _CacheFile(folder.path / "cache.json")
        return Cache(tuple(files[folder] for folder in distinct))

    try:
        yield cache_of
    finally:
        for file in files.values():
            file.save()
