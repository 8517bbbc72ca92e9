"""How an input reaches a command: on standard input, as arguments, or in a file."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Self

from alienbench.core.wording import clipped
from alienbench.worlds.blackbox.screen import unix_lines

MAX_ARGUMENT_BYTES = 100_000  # Linux takes 128 KiB in one
_ANYWHERE = re.compile(r"(?<!\$)\{(?:input|arguments|file)\}")
_AS_A_WORD = re.compile(
    r"(?P<name>[\w.-]+=)?(?P<place>\{input\}|\{file\})(?P<suffix>(?<=file\})\.[\w.]+)?"
    r"|(?P<list>\{arguments\})"
)
_SHELLS = {"sh", "ash", "bash", "dash", "ksh", "zsh", "fish"}
_FOR_A_SCRIPT = 'a script takes it as "$1", as in ["sh", "-c", "tool \\"$1\\"", "sh", "{input}"]'


class UndeliverableError(Exception):
    """An input cannot be given in this way. The message completes "The program ..."."""


@dataclass(frozen=True)
class Call:
    words: tuple[str, ...]
    stdin: bytes = b""
    file: tuple[str, bytes] | None = None  # its name and its content


class Delivery(Enum):
    """A way to give an input, by the word that stands for it in a command."""

    STDIN = ""
    ARGUMENT = "{input}"
    ARGUMENTS = "{arguments}"
    FILE = "{file}"

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        found = filter(None, map(_AS_A_WORD.fullmatch, words))
        return cls(next((word["place"] or word["list"] for word in found), ""))

    @property
    def phrase(self) -> str:
        """What completes "The program gets the input ..."."""
        return {
            Delivery.STDIN: "as its standard input",
            Delivery.ARGUMENT: "as one argument",
            Delivery.ARGUMENTS: "as its arguments, split and quoted as in a shell but not expanded",
            Delivery.FILE: "as the content of a file",
        }[self]

    def identity(self, text: str) -> str:
        """Return a text's normal form. Two texts with the same one are the same input."""
        if self is Delivery.ARGUMENTS:
            with suppress(UndeliverableError):
                text = shlex.join(_arguments_in(text))
        return unix_lines(text).rstrip("\n")

    def call(self, words: Sequence[str], text: str) -> Call:
        data = (text if text.endswith("\n") else f"{text}\n").encode("utf-8", "replace")
        given: list[str] = []
        file = None
        for word in words:
            if not (found := _AS_A_WORD.fullmatch(word)):
                given.append(word)
            elif self is Delivery.ARGUMENTS:
                given += _arguments_in(text)
            elif self is Delivery.ARGUMENT:
                given.append((found["name"] or "") + _argument(text.rstrip("\r\n")))
            else:
                file = f"input{found['suffix'] or ''}", data
                given.append((found["name"] or "") + file[0])
        return Call(tuple(given), data if self is Delivery.STDIN else b"", file)


def is_a_placeholder(word: str) -> bool:
    return bool(_AS_A_WORD.fullmatch(word))


def check_placeholders(words: Sequence[str]) -> None:
    """Raise ValueError unless an input can only be data in this command."""
    places = [place for place, word in enumerate(words) if _ANYWHERE.search(word)]
    for place in places:
        before, word = words[:place], words[place]
        if not is_a_placeholder(word):
            raise ValueError(
                f"in {clipped(word)!r}, {_ANYWHERE.findall(word)[0]} must be a word of its own, so "
                f"that the input stays data: {_FOR_A_SCRIPT}"
            )
        if not before:
            raise ValueError(f"the first word is the program, and cannot be {word}")
        if _is_before_a_script(before):
            raise ValueError(f"a shell would run {word} as its script: {_FOR_A_SCRIPT}")
    if len(places) > 1 and len({words[place].rpartition("=")[2] for place in places}) > 1:
        raise ValueError("give the input in one way: {input}, {arguments} or {file}")


def _is_before_a_script(words: Sequence[str]) -> bool:
    """Return whether the words end with a shell and its options, among which is `-c`."""
    options = [*takewhile(lambda word: PurePosixPath(word).name not in _SHELLS, reversed(words))]
    line = " ".join(reversed(options))
    is_options = re.fullmatch(r"(?:[-+][a-zA-Z]*[oO] \w+ |[-+][\w-]* )*+", f"{line} ")
    return bool(len(options) < len(words) and is_options and re.search(r"(?<!\S)-[a-z]*c", line))


def _arguments_in(text: str) -> list[str]:
    """Return the words of a command line, or the strings of a JSON array."""
    text = _argument(text)
    with suppress(ValueError, RecursionError):
        listed = json.loads(text)
        if listed and isinstance(listed, list) and all(isinstance(word, str) for word in listed):
            return [*map(_argument, listed)]
    try:
        return shlex.split(text.rstrip("\r\n"))
    except ValueError as error:
        raise UndeliverableError(f"was not run: {str(error).lower()} in the arguments") from None


def _argument(text: str) -> str:
    data = text.encode("utf-8", "replace")
    if b"\0" in data:
        raise UndeliverableError("was not run: an argument cannot hold a NUL")
    if len(data) > MAX_ARGUMENT_BYTES:
        raise UndeliverableError(f"was not run: arguments take up to {MAX_ARGUMENT_BYTES:,} bytes")
    return data.decode("utf-8")
