"""The minimal proofs of generator 1's quiz: short proofs that each test one step in one way.

A plain one cites fresh copies of its lines. A shape or a twist departs from that in one respect.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise, product

from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BINARY,
    Formula,
    atom,
    compound,
    negation,
)
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kernel.proofs import Proof, Trail
from alienbench.worlds.alienlogic.rules.minimal_proofs import Instance, as_a_proof, instance_of
from alienbench.worlds.migration.alienlogic.catalog import hypotheses, is_hard

_SPARE = atom("t")


class Twist(Enum):
    NONE = auto()
    CITE_PREMISE = auto()
    CITE_ASSUMPTION = auto()
    CITE_OUTSIDE = auto()
    SHORT_GAP = auto()
    LONG_GAP = auto()
    RUNNING = auto()
    AGAIN = auto()
    ONE_LINE_BOX = auto()
    IDLE_ASSUMPTION = auto()
    REUSE_PREMISE = auto()
    REUSE_ASSUMPTION = auto()
    SHARED_ATOM = auto()


_GAPS = {Twist.SHORT_GAP: 1, Twist.LONG_GAP: 4}
_IN_A_BOX = (Twist.CITE_ASSUMPTION, Twist.CITE_OUTSIDE, Twist.REUSE_ASSUMPTION)
_RELATED = [
    *(((op, op), Twist.NONE) for op in ("NOT", *BINARY)),
    *((pair, Twist.NONE) for pair in pairwise(("NOT", *BINARY, "NOT"))),
    *((pair, Twist.SHARED_ATOM) for pair in ((ATOM, "NOT"), ("AND", ATOM))),
]


@dataclass(frozen=True)
class MinimalProofV1:
    """A test of one step. `shapes` are the main connectives of the step's two formulas."""

    rule: str
    shapes: tuple[str, str] = (ATOM, ATOM)
    twist: Twist = Twist.NONE
    depth: int = 0
    lines_reversed: bool = False
    citations_reversed: bool = False

    def write(self, trail: Trail) -> None:
        """Add its lines, from premises of its own."""
        a = _shaped(self.shapes[0], "p", "r")
        b = _shaped(self.shapes[1], "p" if self.twist is Twist.SHARED_ATOM else "q", "s")
        if self.twist is Twist.ONE_LINE_BOX:
            b = a
        instance = instance_of(self.rule, a, b)
        if self.rule == "OR_E" and a == b:
            instance = instance._replace(result=a, end=a)
        for _ in range(2 if self.twist is Twist.AGAIN else 1):
            self._write_once(trail, instance)

    def _write_once(self, trail: Trail, instance: Instance) -> None:
        needs, result, boxes, end = instance
        twist, depth = self.twist, self.depth
        cites = {index: trail.add(0, need, "premise") for index, need in enumerate(needs)}
        order = self._ordered(len(needs))  # the lines still to copy; a twist takes the first
        end_line = trail.copy(0, trail.add(0, end, "premise")) if boxes else 0
        if twist in (Twist.CITE_OUTSIDE, Twist.REUSE_PREMISE):
            outer_copy = trail.copy(0, cites[order[0]])
            if twist is Twist.CITE_OUTSIDE:
                cites[order.pop(0)] = outer_copy
        for level in range(1, depth + 1):
            if twist in (Twist.CITE_ASSUMPTION, Twist.REUSE_ASSUMPTION):
                cites[order[0]] = trail.add(level, needs[order[0]], "assume")
            else:
                trail.add(level, _SPARE, "assume")
        if twist is Twist.REUSE_ASSUMPTION:
            trail.copy(depth, cites[order[0]])
        if twist in (Twist.CITE_PREMISE, Twist.CITE_ASSUMPTION):
            order.pop(0)
        ranges = {i: self._write_box(trail, boxes[i], end_line) for i in self._ordered(len(boxes))}
        for index in order:
            cites[index] = trail.copy(depth, cites[index])
        for _ in range(_GAPS.get(twist, 0)):
            trail.copy(depth, len(trail.lines))
        cited = tuple(cites.values())[:: -1 if self.citations_reversed else 1]
        for _ in range(2 if twist is Twist.RUNNING else 1):
            trail.add(depth, result, self.rule, cited, tuple(ranges[i] for i in sorted(ranges)))

    def _write_box(self, trail: Trail, assumption: Formula, end_line: int) -> tuple[int, int]:
        depth = self.depth + 1
        first = trail.add(depth, assumption, "assume")
        if self.twist is Twist.ONE_LINE_BOX:
            return first, first
        if self.twist is not Twist.IDLE_ASSUMPTION:
            trail.copy(depth, first)
        return first, trail.copy(depth, end_line)

    def _ordered(self, count: int) -> list[int]:
        return sorted(range(count), reverse=self.lines_reversed)


def pack(proofs: Iterable[MinimalProofV1]) -> Proof:
    """Join `proofs`, in order, into one proof that the manual accepts."""
    trail = Trail()
    for proof in proofs:
        proof.write(trail)
    return as_a_proof(trail.lines)


@cache
def all_minimal_proofs(hard: bool) -> Mapping[MinimalProofV1, frozenset[str]]:
    """Return every minimal proof, simplest first, with the ids of the conditions that refuse it.

    The hard conditions, and the proofs that only they need, are left out unless `hard`.
    """
    everything = Rulebook(hypotheses(hard).values())
    return {proof: everything.broken_by(pack([proof]).lines) for proof in _variations(hard)}


def isolating(condition: Condition, rulebook: Rulebook) -> Iterator[MinimalProofV1]:
    """Yield the minimal proofs that `condition` refuses and no other of `rulebook` does."""
    active = {each.id for each in rulebook.conditions}
    for proof, broken in all_minimal_proofs(is_hard(rulebook.conditions)).items():
        if condition.id in broken and len(broken & active) == 1:
            yield proof


def _variations(hard: bool) -> Iterator[MinimalProofV1]:
    plain = (ATOM, ATOM)
    yield from (MinimalProofV1("reit", depth=depth) for depth in range(5))
    yield MinimalProofV1("reit", twist=Twist.REUSE_PREMISE)
    yield MinimalProofV1("reit", twist=Twist.REUSE_ASSUMPTION, depth=1)
    for rule, (cites, ranges, _, _) in INFERENCES.items():
        if rule in ("premise", "assume", "reit"):
            continue
        twists = [Twist.NONE, Twist.AGAIN]
        if cites:
            twists += [Twist.CITE_PREMISE, Twist.CITE_ASSUMPTION, Twist.CITE_OUTSIDE, *_GAPS]
            twists.append(Twist.RUNNING)
        if rule in ("IMPL_I", "OR_E"):
            twists += [Twist.ONE_LINE_BOX, Twist.IDLE_ASSUMPTION]
        shapes = [(op, ATOM) for op in ("NOT", *BINARY)]
        if rule.startswith(BINARY):
            shapes += [pair[::-1] for pair in shapes]
        # DNE and BOT_E may refuse atoms, so their twists need a second shape.
        bases = [plain, shapes[0]] if rule in ("DNE", "BOT_E") else [plain]
        ways = [*product(bases, twists), *product(shapes, [Twist.NONE])]
        if hard and rule.startswith(BINARY):
            ways += _RELATED
        line_orders = (False, True) if 2 in (cites, ranges) else (False,)
        cite_orders = (False, True) if rule in ("IMPL_E", "NOT_E") else (False,)
        for (shape, twist), depth, *orders in product(ways, (0, 1), line_orders, cite_orders):
            if depth or twist not in _IN_A_BOX:
                yield MinimalProofV1(rule, shape, twist, depth, *orders)


def _shaped(op: str, name: str, other: str) -> Formula:
    if op == ATOM:
        return atom(name)
    return negation(atom(name)) if op == "NOT" else compound(op, atom(name), atom(other))
