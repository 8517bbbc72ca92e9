"""Reading a reply to the quiz. It is read without the key, and a proof gets one call at most."""

import re
from collections.abc import Iterator

from alienbench.core.answers import split
from alienbench.worlds.alienlogic.tasks.markdown import without_markup

_MAX_ROW = 5_000  # characters

_ACCEPTS = r"accept(?:ed|s)?|pass(?:ed|es)?"
_REFUSES = r"refuse[ds]?|reject(?:ed|s)?|fail(?:ed|s)?"
_WORD = rf"(?:{_ACCEPTS}|{_REFUSES})\b"
_LEAD = r"(?:(?:so|thus|it|is|would|will|be|probably|likely|verdict|answer|result)\b\W*+){0,4}"
_CALL = rf"\W*+{_LEAD}(not )?(?:({_ACCEPTS})|{_REFUSES})\b"
_BARE_CALL = re.compile(rf"{_CALL}\W*+")
# A remark may follow. "Refused proofs all use DNE" and "accepted or refused" are no calls.
_OPENING_CALL = re.compile(
    rf"{_CALL}\s*+(?:$|[^\w\s/]|(?:at|as|by|on|for|due|with|under|since|because|line|code)\b)"
)
_BOTH_CALLS = re.compile(rf"{_WORD}\W++or\W++(?:maybe |perhaps |possibly )?{_WORD}")
_NUMBER = re.compile(r"\W*+(?:[0-9]{1,9}[.)]\s*+(?=proof\W*+[0-9]))?(proof\W*+)?([0-9]{1,9})\b")
_BETWEEN_CALLS = re.compile(rf"({_WORD})\W++(?=(?:proof )?[0-9]{{1,9}}\W++{_WORD})")
_BETWEEN_CLAUSES = re.compile(r"[|:;,.>→⇒\u2013\u2014]| - ")
_ASIDE = re.compile(r"\([^()]*+\)")


def calls_in(reply: str) -> dict[int, bool]:
    """For each number, whether the last line about it calls the proof accepted."""
    calls = {}
    heading = None  # a line such as "Proof 3" leaves its call to a later line
    for row in _rows(reply):
        numbered = _NUMBER.match(row)
        if numbered and (call := _call_in(row[numbered.end() :])) is not None:
            calls[int(numbered[2])], heading = call, None
        elif numbered and numbered[1]:
            heading = int(numbered[2])
        elif heading and (bare := _BARE_CALL.fullmatch(row)):
            calls[heading], heading = _accepts(bare), None
    return calls


def _rows(reply: str) -> Iterator[str]:
    for part in split(reply):
        for row in part.text.splitlines():
            plain = without_markup(row[:_MAX_ROW]).lower().replace("_", "")
            yield from _BETWEEN_CALLS.sub("\\1\n", plain).split("\n")


def _call_in(text: str) -> bool | None:
    """The call that opens the text, or else the last clause that is nothing but a call."""
    if _BOTH_CALLS.search(text):
        return None
    if opening := _OPENING_CALL.match(text):
        return _accepts(opening)
    for clause in reversed(_BETWEEN_CLAUSES.split(_ASIDE.sub("", text))):
        if bare := _BARE_CALL.fullmatch(clause):
            return _accepts(bare)
    return None


def _accepts(call: re.Match[str]) -> bool:
    return bool(call[2]) != bool(call[1])
