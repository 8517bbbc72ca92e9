"""What one verdict says about the conditions of the catalog."""

from typing import NamedTuple

from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.checker import ACCEPTED, read_refusal
from alienbench.worlds.alienlogic.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel import first_mistake
from alienbench.worlds.alienlogic.reader import UnreadableError, read_proof

_EVERYTHING = Rulebook(CATALOG.values())


class Sighting(NamedTuple):
    """The `cleared` conditions would have refused a line that passed. If a `code` was shown, it
    stands for one of the `suspects`, which refuse its line."""

    cleared: frozenset[str] = frozenset()
    code: str | None = None
    suspects: frozenset[str] = frozenset()


def sighting(probe: str, verdict: str) -> Sighting:
    """The refused line clears nothing: no agent is told which of two refusals is shown."""
    refusal = read_refusal(verdict)
    if refusal is None and verdict.strip() != ACCEPTED:
        return Sighting()
    try:
        proof = read_proof(probe)
    except UnreadableError:
        return Sighting()
    refused, code = refusal or (len(proof.lines), None)
    mistake = first_mistake(proof)
    sound = proof.lines[: mistake.sound_lines] if mistake else proof.lines
    cleared: set[str] = set()
    for line, refusing in _EVERYTHING.refusals(sound[:refused]):
        ids = frozenset(condition.id for condition in refusing)
        if code and line.number == refused:
            return Sighting(frozenset(cleared), code, ids)
        cleared |= ids
    return Sighting(frozenset(cleared))
