"""The file of inputs: one a line, or JSON Lines."""

import json
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.files import read_text
from alienbench.worlds.blackbox.command import unix_lines

_JSON_LINES = (".jsonl", ".ndjson")


def identity(text: str) -> str:
    """Two texts with the same identity are one input."""
    return unix_lines(text).rstrip("\n")


def read_inputs(path: Path) -> list[str]:
    """The distinct inputs, sorted, so that the order of the file does not matter."""
    inputs: dict[str, str] = {}
    for number, line in enumerate(read_prose(path).split("\n"), 1):
        line = line.removeprefix("\ufeff")  # files that were joined each bring their mark
        if line.strip():
            is_json = path.suffix.lower() in _JSON_LINES
            text = _from_json(line, f"{path}, line {number}") if is_json else line
            inputs.setdefault(identity(text), text)
    if not inputs:
        raise InputError(f"{path} holds no inputs: a run with the default budget needs 98")
    return sorted(inputs.values())


def read_prose(path: Path) -> str:
    text = read_text(path).removesuffix("\x1a")  # the end-of-file mark of Windows's `copy`
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text (it holds NUL bytes): save it as UTF-8")
    return text


def _from_json(line: str, place: str) -> str:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"{place} is not valid JSON: each input must be on one line") from None
    text = value.get("input") if isinstance(value, dict) else value
    if not isinstance(text, str):
        raise InputError(
            f'{place} must be a JSON string, or an object with a string "input". '
            "To send each line as it stands, give the file a name that ends in .txt"
        )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{place} holds half of a surrogate pair, which UTF-8 cannot carry")
    return text
