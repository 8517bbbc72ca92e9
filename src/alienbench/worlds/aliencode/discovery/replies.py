"""Parsing a reply to the rule report: what it says of each target, whatever its Markdown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from alienbench.core.answers import split
from alienbench.worlds.aliencode.discovery.claims import Claim
from alienbench.worlds.aliencode.discovery.vocabulary import FUNCTIONS
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.notation.reader import NotationError, read
from alienbench.worlds.aliencode.language.slots import SLOTS, Place

MAX_LINE_CHARACTERS = 1000


class Phrase(Enum):
    AS_THE_MANUAL = auto()
    UNKNOWN = auto()
    MALFORMED = auto()


Said = Claim | Phrase

_HEADING = r"""[\s>*`|#•+-]*+ (?:[0-9]++[.)][\s*`]*+)?
    (?P<slot>{names}) (?:\sliterals?)? [*`]*+
    (?:\s?\( (?P<operands>[^()]*+) \))? (?:[*`]|\s(?!-\s))*+
    (?::=|=>|->|=(?!=)|[:\uff1a\uff1d|→—\u2013]|\s-\s)"""
_OPERAND = re.compile(r"\*?[a-z_]\w*|\.\.\.|…|")
_AS_THE_MANUAL = re.compile(
    r"((same )?as( in| per)?|per|follows|matches)? ?(the )?manual( says)?|unchanged|as documented"
)
_AS_INTEGER = re.compile(r"((same )?as |follows )?integer(\(n\))?")
_UNKNOWN = re.compile(r"unknown|unsure|not sure|untested|\?+")
_REMARK = re.compile(
    r"""\s(?: \# | \( | — | \u2013 | --\s
      | (?://|-) \s [A-Za-z]{3,}+ \s \w  # one word alone would be an operand
      | \| [^|]*+ \| \s*+ $  # the last cell of a table
    ) | (?<=[^\s*])` \**+ (?: [\s,.:;-]++ [A-Za-z]{2} | \s*+ \| )
    | (?<=manual) \s*+ [-,.:;]""",
    re.VERBOSE,
)
# With one of these, the words after an expression change it, and are not a remark on it.
_QUALIFIER = re.compile(
    r"\b(but|except|unless|if|when|only|or|then|else|otherwise|mod|modulo|plus|minus|rounded)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _ReportLine:
    said: Said
    fenced: bool
    is_whole: bool  # `EXTENT(n) = ...` is not: it is about one form of call

    def gives_way_to(self, later: "_ReportLine") -> bool:
        explains_it = self.fenced and not later.fenced and later.said is Phrase.MALFORMED
        return not explains_it and later.is_whole >= self.is_whole


def said_in(reply: str, lexicon: Lexicon = USUAL) -> dict[str, Said]:
    """Return what a reply says of each slot. The last line counts, unless it is only an aside."""
    slots = {lexicon.name(slot).lower(): slot for slot in SLOTS}
    any_name = "|".join(name.replace("_", "[_ ]") for name in slots)
    pattern = re.compile(_HEADING.format(names=any_name), re.VERBOSE | re.IGNORECASE)
    lines: dict[str, _ReportLine] = {}
    for part in split(reply):
        for text in part.text.split("\n"):
            if not (heading := _heading_of(text, pattern)) or (names := _operands(heading)) is None:
                continue
            slot = slots[heading["slot"].lower().replace(" ", "_")]
            own = SLOTS[slot].names
            said = _said(slot, names if len(names) == len(own) else own, text[heading.end() :])
            line = _ReportLine(said, part.fenced, is_whole=len(names) in (0, len(own)))
            if slot not in lines or lines[slot].gives_way_to(line):
                lines[slot] = line
    return {slot: line.said for slot, line in lines.items()}


def _heading_of(line: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Match a line's heading. If it is repeated, as in `PLUCK: PLUCK(s, i) = ...`, the second."""
    first = pattern.match(line)
    second = first and pattern.match(line, first.end())
    return second if first and second and second["slot"] == first["slot"] else first


def _operands(heading: re.Match[str]) -> list[str] | None:
    """Return the operands' names, or None for a call on values, such as `SHATTER(2, 3) = 6`."""
    operands = [each.strip() for each in (heading["operands"] or "").lower().split(",")]
    if not all(_OPERAND.fullmatch(each) and each not in ("yes", "no") for each in operands):
        return None
    names = [each.lstrip("*") for each in operands]
    return names if all(name.isidentifier() for name in names) else []


def _said(slot: str, names: Sequence[str], text: str) -> Said:
    if len(text) > MAX_LINE_CHARACTERS:
        return Phrase.MALFORMED
    known = {*FUNCTIONS, *Place._fields, *SLOTS[slot].names, *names}
    for candidate in _without_remarks(text):
        bare = _without_markup(candidate)
        words = " ".join(bare.lower().strip("\"'_*").split())
        if _AS_THE_MANUAL.fullmatch(words):
            return Phrase.AS_THE_MANUAL
        if slot == "function_integer" and _AS_INTEGER.fullmatch(words):
            return Phrase.AS_THE_MANUAL
        if _UNKNOWN.fullmatch(words):
            return Phrase.UNKNOWN
        with suppress(NotationError):
            return Claim(read(bare, known), names)
    return Phrase.MALFORMED


def _without_remarks(text: str) -> Iterator[str]:
    """Yield the whole text, then each prefix that ends before a possible remark, longest first."""
    yield text
    for end in reversed([remark.start() for remark in _REMARK.finditer(text)][:5]):
        if text[end:].lstrip().startswith("#") or not _QUALIFIER.search(text[end:]):
            yield text[:end]


def _without_markup(text: str) -> str:
    """Remove Markdown and punctuation with which no expression begins or ends."""
    return text.replace("`", "").lstrip(" \t*").rstrip(" \t*|.,")
