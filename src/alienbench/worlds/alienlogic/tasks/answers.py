"""Extracting the answer from a reply: a proof, or the claim that there is none (a decline)."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from alienbench.core.answers import Part, last_answer
from alienbench.core.answers.forms import Candidate, Form, Piece, Rank
from alienbench.worlds.alienlogic.kernel.reader import find_proofs
from alienbench.worlds.alienlogic.tasks.markdown import without_markup
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE

_DECORATION = re.compile(r"\\(?:text\w{0,2}|mathrm|mathbf)\{|\\[() ]|[${}\[\]\"“”]|\b_++|_++\b")
# With a label or on a line of its own, and at most a remark follows.
_DECLINES = re.compile(
    r"(?:\b(?:answer|verdict|conclusion)(?: is)? *+[:\n]\s*+|\banswer is |^[^\w\n]*+(?=\w++\W*?$))"
    r"unprovable(?= *+(?:$|[^\w\s']|(?:because|since|as|or|unless|in this|under|here)\b))",
    re.IGNORECASE | re.MULTILINE,
)
_THEOREM = "(?:it|this|the (?:theorem|goal))"
_PROVABLE = f"(?:{_THEOREM} is provable|a proof (?:exists|does exist)|there is a proof)"
# Unless it follows a change of mind, "it is provable" may speak of the manual.
_AGAINST_A_DECLINE = (
    r"\banswer(?: is|:)\s*+provable"
    rf"|\b(?:wait|actually|in fact|again|on second thoughts?|i was wrong)\W++{_PROVABLE}"
    rf"|{_PROVABLE} after all|\b{_THEOREM} (?:may|might|could) be provable"
)
_AGAINST_A_PROOF = rf"(?:^|\n|[.,] |\bso )(?:{_THEOREM} is unprovable|no proof exists)(?:\.|$)"
_DECLINING = Candidate(DECLINE, noun="verdict", contrary=_AGAINST_A_DECLINE)


def answer_in(reply: str) -> str | None:
    """Return the proof that the reply gives, or `DECLINE`."""
    return last_answer(reply, Form("proof", r"(?i:proof\b|premises\b|answer\b|unprovable)", _find))


def _find(part: Part) -> Iterator[Piece]:
    """Find proofs and declines. Commentary can look like steps, so loose ones rank low."""
    rows = [without_markup(row) for row in part.text.splitlines()]
    is_set_off = part.fenced or part.tagged
    passages = find_proofs(rows)
    if is_headless := is_set_off and not passages:
        rows = ["PROOF", *rows]
        passages = [each for each in find_proofs(rows) if each.begins_at_one]
        rows = rows if passages else rows[1:]
    position = 0
    for passage in passages:
        yield from _declines(rows[position : passage.start])
        inside, position = rows[passage.start : passage.stop], passage.stop
        is_whole = is_set_off or passage.is_ended or len(passage.header) > 1
        rank = Rank.BLOCK if is_headless and not part.tagged else Rank.STATED
        rank = rank if is_whole else Rank.BARE
        yield from ("\n", Candidate("\n".join(inside), rank, contrary=_AGAINST_A_PROOF), "\n")
        # A proof may be given up halfway.
        strays = _declines([row for row in inside if "[" not in row and "#" not in row])
        yield from dropwhile(lambda piece: isinstance(piece, str), strays)
    yield from _declines(rows[position:])


def _declines(rows: list[str]) -> Iterator[Piece]:
    first, *others = _DECLINES.split(_DECORATION.sub("", "\n".join(rows)))
    yield first
    for prose in others:
        yield from (_DECLINING, prose)
