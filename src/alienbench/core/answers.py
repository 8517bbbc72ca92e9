"""Finding the answer in a model's reply: drop the reasoning, then take the last fitting block."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent

_TAGS = "think|thinking|thought|reasoning|scratchpad"
_REASONING_TAG = re.compile(rf"<(/?)({_TAGS})>|\[(/?)(think)\]", re.IGNORECASE)
_ANSWER_TAG = re.compile(r"</?(?:answer|final_answer|final)>", re.IGNORECASE)
_OPENING_FENCE = re.compile(r"(?<!`)(`{3,})[^`]*$|^\s*(~{3,})[^~]*$")
_ONE_LINE_BLOCK = re.compile(r"\s*`{3,}([^`]+)`{3,}\s*")
_QUOTE_MARKS = re.compile(r"(?: {0,3}>)+ ?")


@dataclass(frozen=True)
class Part:
    """A stretch of a reply: the inside of a fenced block, or the prose between two."""

    text: str
    fenced: bool


def last_of(answers: Sequence[Part]) -> Part | None:
    """The answer that counts: the last fenced one, else the last bare one."""
    best = [part for part in answers if part.fenced] or answers
    return best[-1] if best else None


def split(reply: str) -> list[Part]:
    """The non-empty blocks and prose of a reply, in order, without its reasoning."""
    text = reply.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    text = _ANSWER_TAG.sub("\n", _without_reasoning(text))
    parts: list[Part] = []
    lines: list[str] = []
    fence = quote = ""

    def close(fenced: bool) -> None:
        body = dedent("\n".join(lines)).strip("\n").rstrip()
        if body:
            parts.append(Part(body, fenced))
        lines.clear()

    for line in text.split("\n"):
        if fence:
            line = "" if line == quote.rstrip() else line.removeprefix(quote)
            if line.rstrip().endswith(fence):
                lines.append(line.rstrip().rstrip(fence[0]))
                close(fenced=True)
                fence = ""
            else:
                lines.append(line)
        elif whole := _ONE_LINE_BLOCK.fullmatch(line):
            close(fenced=False)
            lines.append(whole[1])
            close(fenced=True)
        elif line.count("```") < 3 and (opening := _opening_fence(line)):
            marks = _QUOTE_MARKS.match(line)
            fence, quote = opening[1] or opening[2], marks[0] if marks else ""
            lines.append(line[len(quote) : opening.start()])
            close(fenced=False)
        else:
            lines.append(line)
    close(fenced=bool(fence))
    return parts


def _opening_fence(line: str) -> re.Match[str] | None:
    """A fence may follow prose on its line, but then only a language tag comes after it."""
    match = _OPENING_FENCE.search(line)
    if match is None:
        return None
    before, tag = line[: match.start()], match[0].strip().lstrip("`~")
    if "```" in before or (before.strip(" \t>") and not re.fullmatch(r"[\w+-]*", tag)):
        return None
    return match


def _without_reasoning(text: str) -> str:
    """A block left open takes the rest. A lone closing tag takes all before it, because some
    chat templates put the opening tag in the prompt."""
    kept: list[str] = []
    position = 0
    open_tag = None
    for match in _REASONING_TAG.finditer(text):
        closing, tag = match[1] or match[3], (match[2] or match[4]).lower()
        if open_tag is None and not closing:
            kept.append(text[position : match.start()])
            open_tag = tag
        elif open_tag is None:
            kept, position = [], match.end()
        elif closing and tag == open_tag:
            open_tag, position = None, match.end()
    if open_tag is None:
        kept.append(text[position:])
    return "\n".join(kept)
