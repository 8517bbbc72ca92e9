"""Reading text files in common encodings, and writing them atomically."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

import webencodings

from alienbench.core.errors import InputError


def read_text(path: Path) -> str:
    try:
        return "".join(decode([path.read_bytes()], str(path)))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def decode(chunks: Iterable[bytes], source: str) -> Iterator[str]:
    """Yield text as its bytes arrive, with every line end as a newline.

    It is UTF-8, or UTF-16 with a byte-order mark.
    """
    line_ends, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    try:
        for text in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
            line += text.count("\n")
            yield line_ends.decode(text)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(f"{source} is not UTF-8 text (line {line}): save it as UTF-8") from None
    yield line_ends.decode("", final=True)


def write_text(path: Path, text: str) -> None:
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with naming(path):
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` in any `OSError`. A failed write would name no file, or a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def making_folder(path: Path) -> Iterator[None]:
    """Make a folder and its parents. At the end, remove those that are new and still empty."""
    new = list(takewhile(lambda folder: not folder.exists(), [path, *path.parents]))
    try:
        path.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for folder in new:
            with suppress(OSError):
                folder.rmdir()


def is_unused(folder: Path) -> bool:
    """Return whether a folder is absent, or holds only our lock and temporary files."""
    entries = folder.iterdir() if folder.exists() else ()
    return all(entry.name == ".lock" or entry.match(".*.[0-9]*.tmp") for entry in entries)
