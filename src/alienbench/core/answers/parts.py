"""Cutting a reply into blocks and prose, at its fences and at the tags around its answers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from alienbench.core.answers.tokens import is_mentioned, without_reasoning, without_tokens

_TAG = re.compile(
    r"""(?: <(?P<slash>/)? | \[(?P<bracket_slash>/)?(?=(?:answer|solution|code)\]) )
    (?P<name>[a-z][\w:-]{0,30}+(?:\ answer)?) (?:\ \w++="[^"<>\n]*+")*+ [>\]]
    | <\| (?:begin|(?P<end>end)) _of_ (?:box|solution) \|>""",
    re.IGNORECASE | re.VERBOSE,
)
_ANSWER_TAG = re.compile(r"(?:final[_ -]?)?(?:answer|solution)|final")
_FENCE = re.compile(r"`{3,}+|^ *+~{3,}+")
_ONE_LINE_BLOCK = re.compile(r"([^`]*?:[\s*]*+|\s*+)`{3,}+([^`]++)`{3,}+[\s.]*+")
_LABEL = re.compile(r"\b[A-Z]++:.*")  # in the place of a language, as in ```OUTPUT:


@dataclass(frozen=True)
class Part:
    """A fenced block's inside, or prose. It is `tagged` if answer tags hold it and nothing else."""

    text: str
    fenced: bool
    tagged: bool = False


def split(reply: str, data: str = "", opening: str = "(?!)") -> list[Part]:
    """Return the non-empty blocks and prose of a reply, in order, without its reasoning.

    A token, a tag or a fence that occurs in `data` is text. A tag of any name is an answer tag if
    what follows it matches `opening`.
    """
    text = reply.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    text = without_tokens(without_reasoning(text, data), data)
    parts: list[Part] = []
    data_lines = set(data.split("\n"))
    for stretch, is_in_tags in _between_tags(text, data, re.compile(rf"[\s*]*+(?:{opening})")):
        found = [each for each in _blocks(stretch, data_lines) if each[0].strip()]
        for body, fenced in found:
            body = dedent(body).strip("\n").rstrip()
            parts.append(Part(body, fenced, tagged=is_in_tags and len(found) == 1))
    return parts


def _between_tags(text: str, data: str, opening: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """Yield the stretches between answer tags, each with whether it follows an opening tag."""
    position, is_in_tags = 0, False
    opened: set[str] = set()
    for tag in _TAG.finditer(text):
        name = (tag["name"] or "answer").lower()
        closes = tag["slash"] or tag["bracket_slash"] or tag["end"]
        wraps = name in opened if closes else opening.match(text, tag.end())
        if tag[0] not in data and (
            wraps or (_ANSWER_TAG.fullmatch(name) and not is_mentioned(tag))
        ):
            opened.add(name)
            yield text[position : tag.start()], is_in_tags
            position, is_in_tags = tag.end(), not closes
    yield text[position:], is_in_tags


def _blocks(text: str, data: set[str]) -> Iterator[tuple[str, bool]]:
    """Yield each stretch with whether it is fenced. Fences may be nested, unequal or left open."""
    fences = Counter(re.findall("`{3,}", text))
    held: list[str] = []
    fence, quote, may_close_an_outer_block = "", "", False
    for line in text.split("\n"):
        line = "" if line == quote.rstrip() else line.removeprefix(quote)
        before, marks, after = (line, "", "") if line in data else _around_fence(line, fence)
        if not fence and (whole := _ONE_LINE_BLOCK.fullmatch(line)) and line not in data:
            yield from (("\n".join([*held, whole[1]]), False), (whole[2], True))
            held = []
        elif not marks or (held and not marks.startswith(fence)):
            held.append(line)
        elif fence and held and not re.fullmatch("[a-z]+", after):
            yield "\n".join([*held, before]), True
            held, fence, quote = [after], "", ""
        else:
            quote = before if re.fullmatch("[> ]*+", before) and ">" in before else ""
            yield "\n".join([*held, before.removeprefix(quote)]), bool(fence)
            may_close_an_outer_block = held == [""] and line == marks
            held = _LABEL.findall(after)
            is_paired = fences[marks] > 1 and after not in ("markdown", "md")
            fence = marks if is_paired else marks[:3]
    yield "\n".join(held), bool(fence) and not may_close_an_outer_block


def _around_fence(line: str, open_fence: str) -> tuple[str, str, str]:
    """Partition a line at its fence. One in the middle of a sentence is text."""
    if len(found := _FENCE.findall(line)) == 1:
        before, marks, after = line.rstrip().partition(found[0].strip())
        if not before.strip(" \t>") or re.fullmatch(r"| .*" if open_fence else r"[\w+-]*+", after):
            return before, marks, after
    return line, "", ""
