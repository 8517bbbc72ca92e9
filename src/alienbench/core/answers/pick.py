"""Picking the one answer of a reply. No candidate is graded here, so no hedge can pay."""

import re
from collections.abc import Iterator
from dataclasses import replace

from alienbench.core.answers import remarks
from alienbench.core.answers.forms import Answer, Form, Piece, Rank
from alienbench.core.answers.parts import Part, split

_BOXED = re.compile(
    r"(?:\${1,2}|\\[(\[])?\s?\\boxed\{((?:[^{}]|\{[^{}]*+\})*+)\}(?:\s?(?:\$+|\\[)\]]))?"
)
_LATEX = re.compile(r"\\(?:text|math)\w{0,2}\{([^{}]*+)\}")
_END_OF_VALUE = re.compile(r"\.?$|\. |, (?=[a-z]{2})| \((?=[a-z]{2})| (?=because|since|or )|\?")
_COMMENT = re.compile("[^:]*? is [a-z ]{3,}+")  # as in "The answer is correct"
_POINTS_BACK = re.compile(r"\b(?:above|as shown|as given)\b", re.IGNORECASE)


def last_answer(reply: str, form: Form) -> str | None:
    """Return the last answer, or None if there is none, or it is withdrawn or hedged."""
    if "\\boxed" not in form.data:
        reply = _BOXED.sub(_as_tags, reply)
    parts = split(reply, form.data, form.opening)
    answers: list[Answer] = []
    prose: list[list[str]] = [[]]
    for piece in _pieces(parts, form):
        if isinstance(piece, Answer):
            answers.append(piece)
            prose.append([])
        else:
            prose[-1].append(piece)
    if not answers:
        return form.unlabelled(parts[-1].text) if parts else None
    between = ["".join(pieces) for pieces in prose]
    # A bare last paragraph may replace an answer that was withdrawn.
    remark, _, ending = between[-1].rstrip().rpartition("\n\n")
    if remark.strip() and not remarks.is_a_sentence(ending) and (text := form.unlabelled(ending)):
        answers.append(Answer(text, Rank.BARE))
        between[-1:] = [f"{remark}\n", ""]
    return _last_standing(answers, between, form)


def _last_standing(answers: list[Answer], between: list[str], form: Form) -> str | None:
    """Go through the answers. `between` holds the prose before each, and that after the last."""
    best: Answer | None = None
    for place, answer in enumerate(answers):
        before, after = between[place : place + 2]
        if place > 0 and remarks.offers_another(before):
            best = None
        elif not remarks.denies(before, after):
            answer = replace(answer, rank=_rank(answer, before, form))
            if best is None or answer.rank >= best.rank:
                best = None if remarks.hedges(after) or remarks.takes_back(after) else answer
        if best and remarks.retracts(after, best.noun or form.noun, best.contrary):
            best = None
    return best.text if best else None


def _as_tags(boxed: re.Match[str]) -> str:
    inside = _LATEX.sub(r"\1", boxed[1]).replace("\\\\", "\n").replace("\\ ", " ")
    return f"<answer>{inside}</answer>"


def _rank(answer: Answer, before: str, form: Form) -> Rank:
    if remarks.is_an_aside(before):
        return Rank.BARE
    line = before.rstrip().rpartition("\n")[2]
    announced = any(m.end() == len(line) for m in remarks.announcement(form.noun).finditer(line))
    return Rank.STATED if announced else answer.rank


def _pieces(parts: list[Part], form: Form) -> Iterator[Piece]:
    """Yield all that could be an answer, and the prose between."""
    is_below_a_label = False
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        pieces = list(form.find(part))
        if part.fenced or part.tagged:
            if not any(isinstance(piece, Answer) for piece in pieces):
                pieces = [_unlabelled(part, form, is_below_a_label)]
            is_below_a_label = False
        else:
            pieces = [each for piece in pieces if piece for each in _announced(piece, form)]
            is_below_a_label = bool(following) and _ends_in_a_label(pieces)
            pieces = pieces[:-1] if is_below_a_label else pieces
        yield from pieces
        yield "\n"


def _ends_in_a_label(pieces: list[Piece]) -> bool:
    return bool(pieces) and isinstance(pieces[-1], Answer) and not pieces[-1].text.strip()


def _unlabelled(part: Part, form: Form, is_below_a_label: bool) -> Piece:
    """Read a block, or what tags hold, as an answer. Failing that, return prose in its place."""
    text = form.unlabelled(part.text)
    if text is None or (part.tagged and not part.fenced and _points_back(part.text, form)):
        return "Code." if part.fenced else f"Answer: {part.text}"
    return Answer(text, Rank.STATED if part.tagged or is_below_a_label else Rank.BLOCK)


def _points_back(text: str, form: Form) -> bool:
    return bool(_POINTS_BACK.search(text)) and text not in form.data


def _announced(piece: Piece, form: Form) -> Iterator[Piece]:
    """Find in prose the last answer that only words such as "Final answer:" mark as one."""
    found = [] if isinstance(piece, Answer) else [*remarks.announcement(form.noun).finditer(piece)]
    if not found or found[-1][0] in form.data:
        yield piece
        return
    prose, start = found[-1].string, found[-1].end()
    value, rest = remarks.until_remarks(prose[start:])
    is_inline = bool(prose[start:].partition("\n")[0].strip())
    if is_inline and (end := _END_OF_VALUE.search(value)):
        value, rest = value[: end.start()], value[end.start() :] + rest
    is_a_comment = _COMMENT.fullmatch(f"{found[-1][0]} {value}") or remarks.is_a_sentence(value)
    is_prose = _points_back(value, form) or (is_inline and is_a_comment)
    if value and not is_prose and (text := form.unlabelled(value)) is not None:
        yield from (prose[: found[-1].start()], Answer(text), rest)
    else:
        yield piece
