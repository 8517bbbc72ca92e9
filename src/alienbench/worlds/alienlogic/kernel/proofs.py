"""A proof as data, and how it is written out."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.worlds.alienlogic.kernel.formulas import Formula, Sequent

TAKE_APART = ("AND_E1", "AND_E2", "OR_E", "IMPL_E", "NOT_E", "DNE")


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
    """A sequent and the lines that prove it, numbered from 1."""

    sequent: Sequent
    lines: Sequence[Line]


class Trail:
    """A stack of proof lines that follow the manual, indexed for constant-time look-backs."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._first_use: dict[str, int] = {}
        self._first_citer: dict[int, int] = {}

    def __getitem__(self, number: int) -> Line:
        return self.lines[number - 1]

    def push(self, line: Line) -> None:
        self.lines.append(line)
        self._first_use.setdefault(line.rule, line.number)
        for number in line.cites:
            self._first_citer.setdefault(number, line.number)

    def add(
        self,
        depth: int,
        formula: Formula,
        rule: str,
        cites: tuple[int, ...] = (),
        ranges: tuple[tuple[int, int], ...] = (),
    ) -> int:
        """Write the next line, and return its number."""
        self.push(Line(len(self.lines) + 1, depth, formula, rule, cites, ranges))
        return len(self.lines)

    def copy(self, depth: int, number: int) -> int:
        return self.add(depth, self[number].formula, "reit", (number,))

    def cut(self, length: int) -> None:
        """Remove all but the first `length` lines."""
        while len(self.lines) > length:
            line = self.lines.pop()
            if self._first_use[line.rule] == line.number:
                del self._first_use[line.rule]
            for number in line.cites:
                if self._first_citer.get(number) == line.number:
                    del self._first_citer[number]

    def is_used_before(self, line: Line) -> bool:
        return self._first_use.get(line.rule, line.number) < line.number

    def is_cited_before(self, number: int, line: Line) -> bool:
        return self._first_citer.get(number, line.number) < line.number

    def major(self, line: Line) -> int:
        """Return the cited line that an elimination takes apart. It is the longer of the two."""
        first, last = line.cites[0], line.cites[-1]
        return first if len(self[first].formula) >= len(self[last].formula) else last

    def principal(self, line: Line) -> Formula:
        """Return the formula that a step takes apart, or else the one that it gives."""
        return self[self.major(line)].formula if line.rule in TAKE_APART else line.formula


def write_header(sequent: Sequent) -> str:
    return f"premises: {', '.join(sequent.premises)}".rstrip() + f"\ngoal: {sequent.goal}"


def write_proof(proof: Proof) -> str:
    return "\n".join(["PROOF", write_header(proof.sequent), *map(_write_line, proof.lines), "END"])


def _write_line(line: Line) -> str:
    citations = [*map(str, line.cites), *(f"{first}-{last}" for first, last in line.ranges)]
    reason = f"{line.rule} {', '.join(citations)}".rstrip()
    return f"{line.number}. {'| ' * line.depth}{line.formula} [{reason}]"
