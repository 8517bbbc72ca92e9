"""The form of answer that any kind of world can use: one line, `ANSWER: ...`."""

from collections.abc import Iterator

from alienbench.core.answers.forms import Candidate, Form, Piece, after_label, labels, rank_of
from alienbench.core.answers.parts import Part
from alienbench.core.answers.pick import last_answer
from alienbench.core.typography import plain

_WORD = "ANSWER"


def final_answer(reply: str) -> str | None:
    """Return what follows the last `ANSWER:` of a reply, or a bare answer of one line.

    Reasoning is left out, and spaces, minus signs and punctuation are in ASCII. Return None if
    there is no answer, or it is withdrawn or hedged.
    """
    form = Form("result", rf"(?i:{_WORD})\**[:\uff1a]", _lines, _one_line)
    return plain(last_answer(reply, form) or "").strip("`* \t") or None


def _one_line(text: str) -> str | None:
    return None if "\n" in text.strip() else text


def _lines(part: Part) -> Iterator[Piece]:
    found = labels(_WORD, part.text)
    starts = [*(label.start() for label in found), None]
    yield part.text[: starts[0]]
    for label, end in zip(found, starts[1:], strict=True):
        line, _, rest = after_label(label, end).strip().partition("\n")
        yield from (Candidate(line, rank_of(label, part)), f"\n{rest}")
