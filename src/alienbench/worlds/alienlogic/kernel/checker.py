"""The proof checker. It reads the text, checks the inferences, then the side conditions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from alienbench.core.world import Result
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import Sequent
from alienbench.worlds.alienlogic.kernel.inferences import first_mistake
from alienbench.worlds.alienlogic.kernel.proofs import Proof
from alienbench.worlds.alienlogic.kernel.reader import MAX_LINES, UnreadableError, read_proof

ACCEPTED = "ACCEPTED"


@dataclass(frozen=True)
class Verdict(Result):
    """The result of checking a proof.

    `line` is the first refused line, and `hidden` says that a side condition refused it. Text that
    is not `readable` had no line checked.
    """

    line: int | None = None
    hidden: bool = False
    readable: bool = True


class Checker:
    """The checker of a world, given its conditions and their codes.

    When several conditions refuse one line and codes are shown, that of the first is.
    """

    def __init__(
        self, coded: Iterable[tuple[Condition, str]] = (), shows_codes: bool = True
    ) -> None:
        self._codes = dict(coded)
        self._shows_codes = shows_codes
        self.rulebook = Rulebook(self._codes)

    def check(
        self, text: str, theorem: Sequent | None = None, max_lines: int = MAX_LINES
    ) -> Verdict:
        """Check any text: as a proof of `theorem` if one is given, else of its own header."""
        try:
            proof = read_proof(text, theorem, max_lines)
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
            code = f" {self._codes[refusing[0]]}" if self._shows_codes else ""
            text = f"REFUSED at line {line.number}: side condition{code}"
            return Verdict(False, text, line.number, hidden=True)
        if mistake:
            return Verdict(False, f"REFUSED at line {mistake.line}: {mistake.reason}", mistake.line)
        return Verdict(True, ACCEPTED)
