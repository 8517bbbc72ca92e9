"""A proof as data, and how it is written out."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.worlds.alienlogic.formulas import Formula, Sequent


@dataclass(slots=True)
class Line:
    """One step. `cites` are line numbers, and `ranges` the first and last lines of boxes."""

    number: int
    depth: int
    formula: Formula
    rule: str
    cites: tuple[int, ...] = ()
    ranges: tuple[tuple[int, int], ...] = ()


@dataclass(slots=True)
class Proof:
    """Its lines are numbered 1, 2, 3 and so on."""

    sequent: Sequent
    lines: Sequence[Line]


def write_header(sequent: Sequent) -> str:
    return f"premises: {', '.join(sequent.premises)}".rstrip() + f"\ngoal: {sequent.goal}"


def write_proof(proof: Proof) -> str:
    return "\n".join(["PROOF", write_header(proof.sequent), *map(_write_line, proof.lines), "END"])


def _write_line(line: Line) -> str:
    citations = [*map(str, line.cites), *(f"{first}-{last}" for first, last in line.ranges)]
    reason = f"{line.rule} {', '.join(citations)}".rstrip()
    return f"{line.number}. {'| ' * line.depth}{line.formula} [{reason}]"
