"""Picking the one answer of a reply. No candidate is graded here, so hedging gains nothing."""

import re
from collections.abc import Iterator
from itertools import pairwise

from alienbench.core.answers import remarks
from alienbench.core.answers.forms import (
    Candidate,
    Form,
    Piece,
    Rank,
    is_a_sentence,
    until_sentence,
)
from alienbench.core.answers.parts import Part, split

_BOXED = re.compile(r"\${0,2}\\boxed\{((?:[^{}]|\{[^{}]*+\})*+)\}\${0,2}")
_LATEX = re.compile(r"\\(?:text|math)\w{0,2}\{([^{}]*+)\}")
_STRUCK_OUT = re.compile(r"(?<!~)~~[^~]++~~(?!~)")
# "Final answer:", a heading "Answer", or "the answer is" before a number or a colon.
_ANNOUNCEMENT = re.compile(
    r"(?:^|(?<=[.,] ))[ *#]{0,9}+(?:(?:so|here is|my|the|final|correct|corrected) ){0,4}"
    r"(?:answer|correction|corrected(?: output)?)(?: is)?\**+(?:[:\uff1a]|$)\**+"
    r"|\b(?:the|my|final) answer is(?::\**+| (?=\W?\W?\d))",
    re.IGNORECASE | re.MULTILINE,
)
_END_OF_VALUE = re.compile(r"\.?$|\. |, (?=[a-z]{2})| (?=\([a-z]{2}|because|since|or )")


def last_answer(reply: str, form: Form) -> str | None:
    """Return the last answer, or None if there is none, or it is withdrawn or hedged."""
    reply = reply if "\\boxed" in form.data else _BOXED.sub(_as_tags, reply)
    reply = reply if "~~" in form.data else _STRUCK_OUT.sub("", reply)
    parts = split(reply, form.data, form.opening)
    answers: list[Candidate] = []
    prose: list[list[str]] = [[]]  # before each answer, and after the last
    for piece in _pieces(parts, form):
        if isinstance(piece, Candidate):
            answers.append(piece)
            prose.append([])
        else:
            prose[-1].append(piece)
    if not answers:
        return form.unlabelled(parts[-1].text) if parts else None
    return _last_standing(answers, ["".join(pieces) for pieces in prose], form)


def _last_standing(answers: list[Candidate], prose: list[str], form: Form) -> str | None:
    """Return the last answer that counts. Withdrawing one does not restore the one before."""
    best: Candidate | None = None
    for place, (answer, (before, after)) in enumerate(zip(answers, pairwise(prose), strict=True)):
        if best and remarks.is_an_aside(before):
            continue
        is_weaker = best and (answer.rank < best.rank or _restates(answer, best))
        if place > 0 and remarks.is_a_second_guess(before):
            best = None
        elif not is_weaker and not remarks.is_only_mentioned(before, after):
            best = None if remarks.takes_back(after) else answer
        if best and remarks.retracts(after, best.noun or form.noun, best.contrary):
            best = None
    return best.text if best else None


def _as_tags(boxed: re.Match[str]) -> str:
    inside = _LATEX.sub(r"\1", boxed[1]).replace("\\\\", "\n").replace("\\ ", " ")
    return f"<answer>{inside}</answer>"


def _restates(answer: Candidate, earlier: Candidate) -> bool:
    """Return whether an answer only repeats another's lines on one, as in "17 and then False"."""
    if answer.is_labelled or "\n" in answer.text or len(answer.text) < len(earlier.text):
        return False
    said, meant = (set(re.findall(r"-?\w+", each.text)) for each in (answer, earlier))
    return "\n" in earlier.text.strip() and meant <= said


def _pieces(parts: list[Part], form: Form) -> Iterator[Piece]:
    """Yield all that could be an answer, and the prose between."""
    rank = Rank.BLOCK
    for part in parts:
        pieces = [piece for piece in form.find(part) if piece]
        if not (part.fenced or part.tagged):
            pieces = [each for piece in pieces for each in _announced(piece, form)]
        elif not any(isinstance(piece, Candidate) for piece in pieces):
            answer = _unlabelled(part.text, form, Rank.STATED if part.tagged else rank)
            pieces = [answer or ("Code." if part.fenced else f"Answer: {part.text}")]
        # A label or an announcement with nothing after it applies to the next block.
        is_a_label = pieces[-1:] == [Candidate("")] and not part.fenced and part is not parts[-1]
        announces = any(each.end() == len(part.text) for each in _ANNOUNCEMENT.finditer(part.text))
        rank = Rank.STATED if is_a_label or announces else Rank.BLOCK
        yield from (*pieces[: -1 if is_a_label else None], "\n")


def _announced(piece: Piece, form: Form) -> list[Piece]:
    """Find in prose the last answer that only words such as "Final answer:" mark as one."""
    found = [] if isinstance(piece, Candidate) else [*_ANNOUNCEMENT.finditer(piece)]
    if not found or found[-1][0] in form.data:
        return [piece]
    before, after = found[-1].string[: found[-1].start()], found[-1].string[found[-1].end() :]
    value, rest = until_sentence(after)
    if after.partition("\n")[0].strip() and (end := _END_OF_VALUE.search(value)):
        value, rest = value[: end.start()], value[end.start() :] + rest
    answer = value and not is_a_sentence(value) and _unlabelled(value, form, Rank.STATED)
    return [before, answer, rest] if answer else [piece]


def _unlabelled(text: str, form: Form, rank: Rank) -> Candidate | None:
    """Read a text as an answer, unless it only points to one "above"."""
    answer = None if "above" in text and "above" not in form.data else form.unlabelled(text)
    return None if answer is None else Candidate(answer, rank, is_labelled=False)
