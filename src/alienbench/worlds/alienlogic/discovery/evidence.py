"""What one verdict says: which lines passed, and which was refused by a side condition."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.checker import ACCEPTED
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.inferences import first_mistake
from alienbench.worlds.alienlogic.kernel.proofs import Line
from alienbench.worlds.alienlogic.kernel.reader import UnreadableError, read_proof

_REFUSED = re.compile(r"REFUSED at line ([0-9]{1,9}): (?:(side condition)(?: (\w+))?$)?")


class Evidence(NamedTuple):
    """The checked lines of a probe. All passed, except the last if `is_refused`."""

    lines: Sequence[Line] = ()
    is_refused: bool = False
    code: str | None = None

    def judge(self, hypotheses: Rulebook) -> tuple[set[str], list[Condition]]:
        """Return the ids of the hypotheses ruled out, and those that explain the refusal.

        A hypothesis is ruled out if it would refuse a line that passed. The refused line rules out
        none, since no agent is told which of two refusals is shown.
        """
        cleared: set[str] = set()
        for line, refusing in hypotheses.refusals(self.lines):
            if self.is_refused and line.number == len(self.lines):
                return cleared, refusing
            cleared.update(each.id for each in refusing)
        return cleared, []


def evidence_of(probe: str, verdict: str) -> Evidence:
    refusal = _REFUSED.match(verdict.strip())
    if refusal is None and verdict.strip() != ACCEPTED:
        return Evidence()
    try:
        proof = read_proof(probe)
    except UnreadableError:
        return Evidence()
    mistake = first_mistake(proof)
    sound = proof.lines[: mistake.sound_lines] if mistake else proof.lines
    if refusal is None:
        return Evidence(sound)
    return Evidence(sound[: int(refusal[1])], bool(refusal[2]), refusal[3])
