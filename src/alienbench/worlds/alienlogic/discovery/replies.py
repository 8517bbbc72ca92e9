"""Reading a reply to the quiz, without the answer key. Each proof gets at most one prediction."""

import re
from collections.abc import Iterator

from alienbench.core.answers import split
from alienbench.worlds.alienlogic.tasks.markdown import without_markup

_MAX_ROW = 5_000  # characters

_ACCEPTS = r"accept(?:ed|s)?|pass(?:ed|es)?"
_REFUSES = r"refuse[ds]?|reject(?:ed|s)?|fail(?:ed|s)?"
_WORD = rf"(?:{_ACCEPTS}|{_REFUSES})\b"
_LEAD = r"(?:(?:so|thus|it|is|would|will|be|probably|likely|verdict|answer|result)\b\W*+){0,4}"
_PREDICTION = rf"\W*+{_LEAD}(not )?(?:({_ACCEPTS})|{_REFUSES})\b"
_BARE = re.compile(rf"{_PREDICTION}\W*+")
# A remark may follow. "Refused proofs all use DNE" and "accepted or refused" predict nothing.
_OPENING = re.compile(
    rf"{_PREDICTION}\s*+(?:$|[^\w\s/]|(?:at|as|by|on|for|due|with|under|since|because|line|code)\b)"
)
_UNDECIDED = re.compile(rf"{_WORD}\W++or\W++(?:maybe |perhaps |possibly )?{_WORD}")
_NUMBER = re.compile(r"\W*+(?:[0-9]{1,9}[.)]\s*+(?=proof\W*+[0-9]))?(proof\W*+)?([0-9]{1,9})\b")
_BETWEEN_PREDICTIONS = re.compile(rf"({_WORD})\W++(?=(?:proof )?[0-9]{{1,9}}\W++{_WORD})")
_BETWEEN_CLAUSES = re.compile(r"[|:;,.>→⇒\u2013\u2014]| - ")
_ASIDE = re.compile(r"\([^()]*+\)")


def predictions_in(reply: str) -> dict[int, bool]:
    """Return whether each numbered proof is predicted to pass. The last line about it counts."""
    predictions = {}
    heading = None  # a line such as "Proof 3" leaves its prediction to a later line
    for row in _rows(reply):
        numbered = _NUMBER.match(row)
        if numbered and (prediction := _prediction_in(row[numbered.end() :])) is not None:
            predictions[int(numbered[2])], heading = prediction, None
        elif numbered and numbered[1]:
            heading = int(numbered[2])
        elif heading and (bare := _BARE.fullmatch(row)):
            predictions[heading], heading = _accepts(bare), None
    return predictions


def _rows(reply: str) -> Iterator[str]:
    for part in split(reply):
        for row in part.text.splitlines():
            plain = without_markup(row[:_MAX_ROW]).lower().replace("_", "")
            yield from _BETWEEN_PREDICTIONS.sub("\\1\n", plain).split("\n")


def _prediction_in(text: str) -> bool | None:
    """Return the prediction that opens the text, or else the last that is a whole clause."""
    if _UNDECIDED.search(text):
        return None
    if opening := _OPENING.match(text):
        return _accepts(opening)
    for clause in reversed(_BETWEEN_CLAUSES.split(_ASIDE.sub("", text))):
        if bare := _BARE.fullmatch(clause):
            return _accepts(bare)
    return None


def _accepts(prediction: re.Match[str]) -> bool:
    return bool(prediction[2]) != bool(prediction[1])
