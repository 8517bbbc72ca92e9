"""Source text to logical lines of tokens. A call with an open bracket spans physical lines."""

import re
from dataclasses import dataclass

from alienbench.core.typography import plain
from alienbench.core.wording import clipped
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.limits import (
    MAX_NUMBER_CHARACTERS,
    MAX_SOURCE_CHARACTERS,
)

# (kind, text, line). The kind is "word", "number", "string", "end", or the mark itself.
Token = tuple[str, str, int]

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<word>[^\W\d]\w*)
    | (?P<mark>[(),:])
    | (?P<number>-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | (?P<comment>\#.*)
    | (?P<stray>\S).*  # the rest too, or each of many open quotes would search the line again
    )""",
    re.VERBOSE,
)
_STRING_OR_CODE = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|\#.*)|[^"'#]++"""
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\\": "\\", '"': '"', "'": "'"}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class LogicalLine:
    indent: int
    tokens: list[Token]  # the last is "end"


def physical_lines(source: str) -> list[str]:
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def tokenize(source: str) -> list[LogicalLine]:
    if len(source) > MAX_SOURCE_CHARACTERS:
        raise ProgramError(f"the program is longer than {MAX_SOURCE_CHARACTERS:,} characters")
    lines: list[LogicalLine] = []
    open_brackets: list[int] = []
    tokens: list[Token] = []
    indent = 0
    for number, text in enumerate(physical_lines(source), 1):
        text = _plain_outside_strings(text).rstrip()
        if not tokens:
            indent = len(text[: len(text) - len(text.lstrip())].expandtabs(4))
        for word, mark, digits, string, _comment, stray in _TOKEN.findall(text):
            if word:
                tokens.append(("word", word, number))
            elif mark:
                tokens.append((mark, mark, number))
                if mark == "(":
                    open_brackets.append(number)
                elif mark == ")" and open_brackets:
                    open_brackets.pop()
            elif digits:
                tokens.append(("number", digits, number))
            elif string:
                tokens.append(("string", string, number))
            elif stray:
                raise ProgramError(_about_stray(stray), number)
        if tokens and not open_brackets:
            lines.append(LogicalLine(indent, [*tokens, ("end", "", number)]))
            tokens = []
    if open_brackets:
        raise ProgramError("a '(' is never closed", open_brackets[0])
    return lines


def _plain_outside_strings(line: str) -> str:
    if line.isascii():
        return line
    return _STRING_OR_CODE.sub(lambda match: match["string"] or plain(match[0]), line)


def count_tokens(source: str) -> int:
    """Count the words, literals and marks of a program."""
    return sum(len(line.tokens) - 1 for line in tokenize(source))


def number_value(text: str, line: int) -> int | float:
    if len(text) > MAX_NUMBER_CHARACTERS:
        raise ProgramError(f"a number is longer than {MAX_NUMBER_CHARACTERS} characters", line)
    return int(text) if text.lstrip("-").isdigit() else float(text)


def string_value(text: str, line: int) -> str:
    value = _ESCAPE.sub(_unescape, text[1:-1])
    if _SURROGATE.search(value):
        raise ProgramError(f"the string {clipped(ascii(value))} is not valid Unicode", line)
    return value


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])


def _about_stray(character: str) -> str:
    if character in "\"'":
        return "a string is not closed on its line"
    hint = ""
    if character in "+-*/%<>!&|^~":
        hint = ": there are no operators, only calls of operations"
    elif character == "=":
        hint = ": assign with SET name AS value, and compare with a call"
    elif character in "[]{}":
        hint = ": sequences are made and read with calls of operations"
    return f"unexpected character {character!r}{hint}"
