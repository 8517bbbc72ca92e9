"""A verdict: the reader, then the kernel, then the side conditions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from alienbench.core.world import Result
from alienbench.worlds.alienlogic.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.formulas import Sequent
from alienbench.worlds.alienlogic.kernel import first_mistake
from alienbench.worlds.alienlogic.proofs import Proof
from alienbench.worlds.alienlogic.reader import UnreadableError, read_proof

ACCEPTED = "ACCEPTED"
_REFUSED = re.compile(r"REFUSED at line ([0-9]{1,9}): (?:side condition (\w+)$)?")


@dataclass(frozen=True)
class Verdict(Result):
    """`line` is the first refused line, and `hidden` says that a side condition refused it.
    Text that is not `readable` had no line checked."""

    line: int | None = None
    hidden: bool = False
    readable: bool = True


class Checker:
    """The checker of a world with these conditions, each under its code.

    When several refuse one line, the first of them is shown.
    """

    def __init__(self, coded: Iterable[tuple[Condition, str]] = ()) -> None:
        self._codes = dict(coded)
        self.rulebook = Rulebook(self._codes)

    def check(self, text: str, theorem: Sequent | None = None) -> Verdict:
        """Check any text: as a proof of `theorem` if one is given, else of its own header."""
        try:
            proof = read_proof(text, theorem)
        except UnreadableError as error:
            place = f" at line {error.line}" if error.line else ""
            return Verdict(False, f"NOT CHECKED{place}: {error}", error.line, readable=False)
        if theorem:
            if proof.sequent.goal != theorem.goal:
                return Verdict(False, "REFUSED: the header changes the goal")
            if Counter(proof.sequent.premises) - Counter(theorem.premises):
                return Verdict(False, "REFUSED: the header adds or repeats a premise")
            proof = Proof(theorem, proof.lines)
        mistake = first_mistake(proof)
        sound = proof.lines[: mistake.sound_lines] if mistake else proof.lines
        for line, refusing in self.rulebook.refusals(sound):
            text = f"REFUSED at line {line.number}: side condition {self._codes[refusing[0]]}"
            return Verdict(False, text, line.number, hidden=True)
        if mistake:
            return Verdict(False, f"REFUSED at line {mistake.line}: {mistake.reason}", mistake.line)
        return Verdict(True, ACCEPTED)


def read_refusal(text: str) -> tuple[int, str | None] | None:
    """The line that a verdict's text refuses, and the code if a side condition did it."""
    match = _REFUSED.match(text.strip())
    return (int(match[1]), match[2]) if match else None
