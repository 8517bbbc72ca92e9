"""Reading what users give, up to a size, so that a huge or endless file is refused at once."""

import re
import tomllib
from pathlib import Path
from typing import Any, BinaryIO

from alienbench.core.errors import InputError
from alienbench.core.files import decode
from alienbench.core.names import MAX_SEED_DIGITS
from alienbench.core.wording import clipped

MB = 10**6
_CHUNK = 2**16
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_LONGEST_PATH_SHOWN = 500
# `tomllib` needs time and memory by the square of a key's parts.
MAX_DOTS = 200  # in a line
_MOST_SQUARED_DOTS = 320 * MAX_DOTS**2  # in a file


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


def read_toml(path: Path, most_bytes: int) -> dict[str, Any]:
    text = read_file(path, most_bytes)
    lines, squares = text.split("\n"), 0
    for number, line in enumerate(lines, 1):
        if (dots := line.count(".")) > MAX_DOTS:
            raise InputError(f"{path}, line {number}: a line has at most {MAX_DOTS} dots")
        if (squares := squares + dots**2) > _MOST_SQUARED_DOTS:
            raise InputError(f"{path}, line {number}: too many lines are full of dots")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line ([0-9]+)", str(error))
        advice = _advice_on(lines[int(place[1]) - 1] if place else lines[-1])
        raise InputError(f"{path} is not valid TOML: {error}{advice}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except ValueError:  # Python's own limit on the digits of a number
        raise InputError(f"{path}: a number has at most {MAX_SEED_DIGITS} digits") from None


def _advice_on(line: str) -> str:
    """Name a common slip in a line of TOML. The line is not quoted, as it may hold a password."""
    slips = {
        "^```": "delete the lines with backticks",
        "[\u2018\u2019\u201c\u201d]": "use straight quotes, not curly ones",
        "[\u00a0\u200b\u202f]": "it has a special space: type a plain one",
        r'"[^"]*\\': "write a path with /, and other text with \\ between single quotes",
        r"^\s*[\w-]+\s*:": "write = after a key, not a colon",
        r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
        r"=\s*[0-9]+,[0-9]": "write a decimal point, and a list between [ and ]",
        r"=[\s\[]*(?!true|false)[A-Za-z$]": "put text between quotes",
    }
    return next((f": {advice}" for slip, advice in slips.items() if re.search(slip, line)), "")


def require_few_values(json_text: str, most: int, source: object) -> None:
    """Refuse JSON before it is parsed: a value of two bytes can take hundreds in memory."""
    if len(json_text) <= most:
        return
    structure = _JSON_STRING.sub("", json_text, count=2 * most)  # a key is a string too
    if sum(map(structure.count, ",[{")) > most:
        raise InputError(f"{source} is too large: the limit is {most:,} JSON values")
