"""The file of inputs: one a line, JSON Lines, or a JSON array.

A file that could be read in two ways is refused, since its punctuation would become part of tasks.
"""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from alienbench.core.bounded import MB, read_file
from alienbench.core.errors import InputError
from alienbench.worlds.blackbox.delivery import Delivery

MAX_BYTES = 8 * MB
MAX_LINES = 500_000  # or items of an array
_JSON_LINES = (".jsonl", ".ndjson")
_OTHER_FORMATS = (".csv", ".tsv", ".yaml", ".yml", ".toml", ".xml")
_ITEM_OF_A_LIST = re.compile(r"""\[?\s*(".*"|'.*'|\{.*\}),""")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_NOT_JSON = object()
_AS_LINES = "To send each line as it stands, give the file a name that ends in .txt"
_AS_STRINGS = "To send such lines as they stand, write each as a JSON string in a .jsonl file"


def read_inputs(path: Path, delivery: Delivery) -> list[str]:
    """Return the distinct inputs, sorted, so that the order of the file does not matter."""
    inputs: dict[str, str] = {}
    for text in _texts(path, delivery is Delivery.ARGUMENTS):
        inputs.setdefault(delivery.identity(text), text)
    if not inputs:
        raise InputError(f"{path} holds no inputs: a run with the default budget needs 98")
    return sorted(inputs.values())


def read_prose(path: Path, most_bytes: int) -> str:
    text = read_file(path, most_bytes).removesuffix("\x1a")  # Windows's `copy` ends a file so
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text (it holds NUL bytes): save it as UTF-8")
    return text


def _texts(path: Path, takes_lists: bool) -> list[str]:
    content, suffix = read_prose(path, MAX_BYTES), path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path} would be read as lines, with its header and quotes. {_AS_LINES}")
    _require_few(path, content.count("\n"))
    whole = _parsed(content)
    if isinstance(whole, list):
        _require_few(path, len(whole))
        return [
            _input_in(item, takes_lists, f"{path}, item {n}") for n, item in enumerate(whole, 1)
        ]
    if suffix == ".json":
        raise InputError(
            f"{path} is not a JSON array{_syntax_error(content)}. For a JSON string on each "
            f"line, give the file a name that ends in .jsonl. {_AS_LINES}"
        )
    # Files that were joined each bring their byte-order mark.
    lines = [line.removeprefix("\ufeff") for line in content.split("\n")]
    if suffix in _JSON_LINES:
        numbered = ((n, line) for n, line in enumerate(lines, 1) if line.strip())
        return [_from_json(line, takes_lists, f"{path}, line {n}") for n, line in numbered]
    lines = [line for line in lines if line.strip()]
    if doubt := _doubt([line.strip() for line in lines], whole, content):
        raise InputError(f"{path} {doubt}. {_AS_STRINGS}")
    return lines


def _require_few(path: Path, count: int) -> None:
    if count > MAX_LINES:
        raise InputError(f"{path} is too large: the limit is {MAX_LINES:,} lines or items")


def _doubt(lines: Sequence[str], whole: object, content: str) -> str | None:
    """Return why these lines look like JSON rather than inputs, or None."""
    if not lines:
        return None
    if isinstance(whole, dict):
        return "is one JSON object: give an array, or one input a line"
    items = sum(bool(_ITEM_OF_A_LIST.fullmatch(line)) for line in lines)
    if 2 * items >= len(lines) or (lines[0] == "[" and "]" in lines[-1]):
        return f"looks like a JSON array, and is not a valid one{_syntax_error(content)}"
    if all(_text_in(_parsed(line)) is not None for line in lines):
        return "looks like JSON Lines: if it is, give it a name that ends in .jsonl"
    return None


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOT_JSON


def _syntax_error(text: str) -> str:
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return f" ({error})"
    return ""


def _from_json(line: str, takes_lists: bool, place: str) -> str:
    if (value := _parsed(line)) is _NOT_JSON:
        raise InputError(f"{place} is not valid JSON: each input must be on one line")
    return _input_in(value, takes_lists, place, f". {_AS_LINES}")


def _text_in(value: object) -> str | None:
    text = value.get("input") if isinstance(value, dict) else value
    return text if isinstance(text, str) else None


def _input_in(value: object, takes_lists: bool, place: str, advice: str = "") -> str:
    listed = value.get("input") if isinstance(value, dict) else value
    if isinstance(listed, list) and all(isinstance(word, str) for word in listed):
        if not takes_lists:
            raise InputError(f'{place} is a list, which needs "{{arguments}}" in `command`{advice}')
        value = shlex.join(listed)
    if (text := _text_in(value)) is None:
        raise InputError(
            f'{place} must be a JSON string, or an object with a string "input"{advice}'
        )
    if _HALF_A_PAIR.search(text):
        raise InputError(f"{place} holds half of a surrogate pair, which UTF-8 cannot carry")
    return text
