"""Reading what users give, up to a size, so that a huge or endless file is refused at once."""

import re
from pathlib import Path
from typing import BinaryIO

from alienbench.core.errors import InputError
from alienbench.core.files import decode
from alienbench.core.wording import clipped

MB = 10**6
_CHUNK = 2**16
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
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
    data = bytearray()
    while chunk := stream.read(_CHUNK):
        data += chunk
        if len(data) > most_bytes:
            raise InputError(f"{source} is too large: the limit is {most_bytes:,} bytes")
    return "".join(decode([bytes(data)], source))


def require_few_values(json_text: str, most: int, source: object) -> None:
    """Refuse JSON before it is parsed: a value of two bytes can take hundreds in memory."""
    if len(json_text) <= most:
        return
    structure = _JSON_STRING.sub("", json_text, count=2 * most)  # a key is a string too
    if sum(map(structure.count, ",[{")) > most:
        raise InputError(f"{source} is too large: the limit is {most:,} JSON values")
