"""How a form of task describes its answers, so that they can be found in a reply."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from alienbench.core.answers.parts import Part

_END_OF_LINE = re.compile(r"[^\S\n]*+$", re.MULTILINE)
# English, a heading or a rule. A line that starts with "Error" may be a predicted output.
_SENTENCE = re.compile(
    r"(?!Error\b)(?:(?=(?:\S++\s++){2})(?=.*\b(?i:the|is|and|are|of|to|that|this|it|as|my|so)\b)"
    r"|.*\b[A-Za-z][a-z]++[.:!][*)]*+$|\W*+(?i:or)\b|-{3}|#++ )"
)


class Rank(IntEnum):
    """How plainly a text is given as the answer. A lower rank never displaces a higher one."""

    BARE = 0  # in prose, where it may be a remark
    BLOCK = 1  # in a block, which may be an example
    STATED = 2


@dataclass(frozen=True)
class Candidate:
    """A text that could be the answer.

    Where a form has two kinds of answer, `noun` is what prose calls this one, and `contrary` is a
    pattern for words, in lower case, that give the other.
    """

    text: str
    rank: Rank = Rank.STATED
    noun: str = ""
    contrary: str = "(?!)"
    is_labelled: bool = True


Piece = Candidate | str


@dataclass(frozen=True)
class Form:
    """What the answers to one task look like. Nothing here tells which of them is right."""

    # A pattern for what prose calls such an answer, as "output".
    noun: str
    # A pattern for how one starts.
    opening: str
    # Cuts a part into the answers that show what they are, and the prose around them.
    find: Callable[[Part], Iterable[Piece]]
    # Reads a text in which `find` found none, if it could be an answer all the same.
    unlabelled: Callable[[str], str | None] = lambda _: None
    # The markers, tags and fences that occur in this text are no markup.
    data: str = ""


def labels(word: str, text: str) -> list[re.Match[str]]:
    """Find `WORD:` at the start of a line or a clause, or `Word:` at the start of a line.

    The group `exact` is set for capitals, and `unclosed` where emphasis runs on past the colon.
    """
    word = rf"(?:(?P<exact>{word})|(?i:{word}))"
    in_a_line = r"(?:(?<=[.,:!*] )|(?<=\b[Ss]o |\bis ))(?=\*{0,3}[A-Z]{2})"
    start = rf"(?:^(?:[^\S\n]|[#>])*+|{in_a_line})"
    colon = r"[^\S\n]?[:\uff1a]"
    end = rf"(?:(?P=marks){colon}|{colon}(?P=marks)|(?P<unclosed>){colon})"
    return list(re.finditer(rf"{start}(?P<marks>[*`_]{{0,3}}+){word}{end}", text, re.MULTILINE))


def after_label(label: re.Match[str], end: int | None = None) -> str:
    """Return the text after a label, without the end of emphasis that opened before it."""
    text = label.string[label.end() : end]
    return text if label["unclosed"] is None else text.replace(label["marks"], "", 1)


def rank_of(label: re.Match[str], part: Part) -> Rank:
    """Return the rank of a labelled answer. An `Output: 5` in prose may be a step of a trace."""
    is_heading = _END_OF_LINE.match(label.string, label.end())
    return Rank.STATED if label["exact"] or is_heading or part.fenced or part.tagged else Rank.BARE


def until_sentence(text: str) -> tuple[str, str]:
    """Cut a text before the first line of English that follows its first line."""
    lines = text.strip().split("\n")
    end = next((n for n in range(1, len(lines)) if is_a_sentence(lines[n])), len(lines))
    return "\n".join(lines[:end]), "\n".join(["", *lines[end:]])


def is_a_sentence(line: str) -> bool:
    return bool(_SENTENCE.match(line[:300].strip()))
