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
    """No condition refuses any of `lines`, but for the last if it `is_refused`."""

    lines: Sequence[Line] = ()
    is_refused: bool = False
    code: str | None = None

    def judge(self, hypotheses: Rulebook) -> tuple[set[str], list[Condition]]:
        """Return the ids of those that refuse a passing line, and those that refuse the refused.

        The refused line clears none: no agent is told which of two refusals is shown.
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
