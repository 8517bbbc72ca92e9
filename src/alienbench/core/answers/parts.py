"""Cutting a reply into blocks and prose, at its fences and at the tags around its answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate
from textwrap import dedent

from alienbench.core.answers.tokens import is_mentioned, without_reasoning, without_tokens

_TAG = re.compile(
    r"""< (?P<slash>/)? (?P<name>[a-z][\w:-]{0,30}+(?:\ answer)?) (?:\ \w++="[^"<>\n]*+")*+ >
    | \[ (?P<bracket_slash>/)? (?P<bracketed>answer|solution|code) \]
    | <\| (?:begin|(?P<end>end)) _of_ (?:box|solution) \|>""",
    re.IGNORECASE | re.VERBOSE,
)
_ANSWER_TAG = re.compile(r"(?:final[_ -]?)?(?:answer|solution)|final")
_OPENING_FENCE = re.compile(r"(?<!`)(`{3,}+)[^`]*+$|^\s*+(~{3,}+)[^~]*+$")
_ONE_LINE_BLOCK = re.compile(r"([^`]*?:[\s*]*+|\s*+)`{3,}+([^`]++)`{3,}+[\s.]*+")
_QUOTE_MARKS = re.compile(r"(?: {0,3}>)++ ?")
_LABEL = re.compile(r"\b[A-Z]++:.*")  # in the place of a language, as in ```OUTPUT:
_LANGUAGE = re.compile(r"[\w+-]*+")


@dataclass(frozen=True)
class Part:
    """The inside of a fenced block, or the prose between two.

    It is `tagged` if it is all that a pair of answer tags holds.
    """

    text: str
    fenced: bool
    tagged: bool = False


class _Edge(Enum):
    OPENING_TAG = auto()
    CLOSING_TAG = auto()


def split(reply: str, data: str = "", opening: str = "(?!)") -> list[Part]:
    """Return the non-empty blocks and prose of a reply, in order, without its reasoning.

    A token, a tag or a fence that occurs in `data` is text. A tag of any name is an answer tag if
    what follows it matches `opening`.
    """
    text = reply.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    text = without_tokens(without_reasoning(text, data), data)
    lines = list(_lines(text, data, re.compile(rf"[\s*]*+(?:{opening})")))
    parts: list[Part] = []
    first_in_tags = None
    for item in [*_blocks(lines, set(data.split("\n"))), _Edge.CLOSING_TAG]:
        if item is _Edge.OPENING_TAG:
            first_in_tags = len(parts)
        elif item is _Edge.CLOSING_TAG:
            if first_in_tags == len(parts) - 1:
                parts[-1] = replace(parts[-1], tagged=True)
            first_in_tags = None
        elif body := dedent(item.text).strip("\n").rstrip():
            parts.append(Part(body, item.fenced))
    return parts


def _lines(text: str, data: str, opening: re.Pattern[str]) -> Iterator[str | _Edge]:
    """Yield the lines of a text, and each answer tag as if it had a line of its own."""
    position = 0
    opened: set[str] = set()
    for tag in _TAG.finditer(text):
        name = (tag["name"] or tag["bracketed"] or "answer").lower()
        closes = tag["slash"] or tag["bracket_slash"] or tag["end"]
        wraps = name in opened if closes else opening.match(text, tag.end())
        if not (wraps or (_ANSWER_TAG.fullmatch(name) and not is_mentioned(tag))):
            continue
        if tag[0] not in data:
            opened.add(name)
            yield from text[position : tag.start()].split("\n")
            yield _Edge.CLOSING_TAG if closes else _Edge.OPENING_TAG
            position = tag.end()
    yield from text[position:].split("\n")


def _blocks(lines: list[str | _Edge], data: set[str]) -> Iterator[Part | _Edge]:
    """Join lines into parts, forgiving fences that are nested, unequal or left open."""
    lengths = [_backticks_ending(line) for line in reversed(lines)]
    longest_to_come = [*accumulate(lengths, max, initial=0)][-2::-1]
    held: list[str] = []
    fence = quote = outer = ""
    is_markdown = is_in_tags = False

    def part(last_line: str = "") -> Part:
        text = "\n".join([*held, last_line])
        held.clear()
        return Part(text, fenced=bool(fence))

    for line, longest in zip(lines, longest_to_come, strict=True):
        if isinstance(line, _Edge):
            yield from (part(), line)
            # A closing tag also ends a block that was opened after the opening tag.
            fence = "" if is_in_tags and line is _Edge.CLOSING_TAG else fence
            is_in_tags = line is _Edge.OPENING_TAG and not fence
            continue
        if fence:
            line = "" if line == quote.rstrip() else line.removeprefix(quote)
        bare = line.strip()
        if line in data:
            held.append(line)
        elif fence and (around := _around_closing_fence(line, fence)):
            last, rest = around
            yield part(last)
            if not (rest.islower() and _LANGUAGE.fullmatch(rest)):  # else a new block opens here
                fence = ""
                held.append(rest)
        elif fence and bare.startswith("```") and (is_markdown or not held):
            yield part()
            outer, fence, is_markdown = fence, "```", False
        elif fence:
            held.append(line)
        elif outer and bare == outer:
            outer = ""
        elif whole := _ONE_LINE_BLOCK.fullmatch(line):
            yield from (part(whole[1]), Part(whole[2], fenced=True))
        elif opening := _opening_fence(line):
            quote = marks[0] if (marks := _QUOTE_MARKS.match(line)) else ""
            yield part(line[len(quote) : opening.start()])
            fence = opening[2] or (opening[1] if len(opening[1]) <= longest else "```")
            is_markdown = bare.endswith(("markdown", "md"))
            if label := _LABEL.search(opening[0]):
                held.append(label[0])
        else:
            held.append(line)
    yield part()


def _around_closing_fence(line: str, fence: str) -> tuple[str, str] | None:
    """Return what stands before and after the fence, if the line closes a block."""
    before, found, after = line.rstrip().rpartition(fence)
    before = before.rstrip(fence[0])
    is_before_a_remark = after.startswith(" ") and fence not in before
    return (
        (before, after)
        if found and (is_before_a_remark or not after or not before.strip())
        else None
    )


def _backticks_ending(line: str | _Edge) -> int:
    return len(line.rstrip()) - len(line.rstrip().rstrip("`")) if isinstance(line, str) else 0


def _opening_fence(line: str) -> re.Match[str] | None:
    """Find a fence. It may follow prose on its line, but then only a language comes after it."""
    match = _OPENING_FENCE.search(line)
    if match is None:
        return None
    before, language = line[: match.start()], match[0].strip().lstrip("`~")
    if "```" in before or (before.strip(" \t>") and not _LANGUAGE.fullmatch(language)):
        return None
    return match
