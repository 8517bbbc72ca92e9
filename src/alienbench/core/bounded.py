"""Reading what users give, up to a size, so that a huge or endless file is refused at once."""

from pathlib import Path
from typing import BinaryIO

from alienbench.core.errors import InputError
from alienbench.core.files import decode
from alienbench.core.wording import clipped

MB = 10**6
_LONGEST_PATH_SHOWN = 500


def read_file(path: Path, most_bytes: int) -> str:
    """Return a file's text, as `decode` gives it."""
    shown = clipped(str(path), _LONGEST_PATH_SHOWN)
    if "\0" in str(path):
        raise InputError(f"cannot read {shown!r}: a path cannot hold a NUL")
    try:
        with path.open("rb") as file:
            return read_stream(file, most_bytes, shown)
    except OSError as error:
        raise InputError(f"cannot read {shown}: {error.strerror}") from None


def read_stream(stream: BinaryIO, most_bytes: int, source: str) -> str:
    if len(data := stream.read(most_bytes + 1)) > most_bytes:
        raise InputError(f"{source} is too large: the limit is {most_bytes:,} bytes")
    return decode(data, source)
