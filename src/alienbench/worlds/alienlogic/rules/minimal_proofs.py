"""Minimal proofs: short proofs that each test one step, written in one way.

A minimal proof is an inference rule, a **shape** (the formulas that the step is about) and a
**layout** (how it is written). Guards on shape see only the first, and guards on context only the
second. So the minimal proofs of a rule form a grid, and those that a condition refuses are a bit
set over it.

They show that no condition hides behind another, tell rivals apart, make the quiz, and are the
scientist's experiments.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product
from operator import or_
from random import Random
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.conditions import Condition, Guard, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    BINARY,
    BOT,
    Formula,
    Sequent,
    atom,
    compound,
    negation,
)
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kernel.proofs import TAKE_APART, Line, Proof, Trail, write_proof
from alienbench.worlds.alienlogic.rules.grammar import BINARY_RULES, USED_ONCE

Shape = tuple[Formula, Formula]

_SPARE, _EITHER_WAY = atom("t"), atom("u")
_IN_EVERY_GRID = frozenset({"premise", "assume", "reit"})
_ATOM = re.compile(r"\b[a-z]\b")
_ATOM_NAMES = "abcdeghkmnpqrsuwxyz"


class StepLayout(NamedTuple):
    """How a step is written.

    `sources` say where each cited line comes from: it is a `premise`, the box's `assume`, a `reit`
    of a premise, or such a copy `outside` the box. `gap` lines stand before the step.
    """

    sources: tuple[str, ...] = ()
    depth: int = 0
    gap: int = 0
    lines_reversed: bool = False
    citations_reversed: bool = False
    twice: bool = False
    box: str = "idle"  # or `cited`, if it cites its assumption, or `one_line`


class Instance(NamedTuple):
    """What a step cites and gives, what its boxes assume, and what they end in."""

    needs: tuple[Formula, ...]
    result: Formula
    assumed: tuple[Formula, ...] = ()
    end: Formula = BOT


class MinimalProof(NamedTuple):
    rule: str
    shape: Shape
    layout: StepLayout

    def write(self, trail: Trail, premises: dict[Formula, int] | None = None) -> None:
        """Add its lines to `trail`. It reuses the lines in `premises`, and states the rest."""
        for _ in range(2 if self.layout.twice and self.rule in USED_ONCE else 1):
            self._write_once(trail, premises or {})

    def _write_once(self, trail: Trail, premises: dict[Formula, int]) -> None:
        def premise(formula: Formula) -> int:
            return premises.get(formula) or trail.add(0, formula, "premise")

        needs, result, assumed, end = instance_of(self.rule, *self.shape)
        sources, depth, gap, lines_reversed, citations_reversed, twice, box = self.layout
        if box == "one_line" and self.rule == "OR_E":
            result = end = assumed[0]
        order = sorted(range(len(needs)), reverse=lines_reversed)
        cites = {i: premise(needs[i]) for i in order if sources[i] != "assume"}
        end_line = premise(end) if assumed and (box != "one_line" or len(assumed) > 1) else 0
        cites |= {i: trail.copy(0, cites[i]) for i in order if sources[i] == "outside"}
        for level in range(1, depth + 1):
            if level == depth and "assume" in sources:
                index = sources.index("assume")
                cites[index] = trail.add(level, needs[index], "assume")
            else:
                trail.add(level, _SPARE, "assume")
        ranges = {}
        for index in sorted(range(len(assumed)), reverse=lines_reversed):
            first = last = trail.add(depth + 1, assumed[index], "assume")
            if box == "cited":
                trail.copy(depth + 1, first)
            if box != "one_line" or index:
                last = trail.copy(depth + 1, end_line)
            ranges[index] = first, last
        cites |= {i: trail.copy(depth, cites[i]) for i in order if sources[i] == "reit"}
        for _ in range(gap):
            trail.copy(depth, len(trail.lines))
        cited = tuple(cites[i] for i in sorted(cites, reverse=citations_reversed))
        for _ in range(2 if twice and self.rule not in USED_ONCE else 1):
            trail.add(depth, result, self.rule, cited, tuple(ranges[i] for i in sorted(ranges)))


def pack(proofs: Iterable[MinimalProof]) -> Proof:
    """Join `proofs`, in order, into one proof that the manual accepts."""
    trail = Trail()
    for proof in proofs:
        proof.write(trail)
    return as_a_proof(trail.lines)


def as_a_proof(lines: list[Line]) -> Proof:
    """Return the lines as a proof with a matching header, adding a line to close an open box."""
    if lines[-1].depth:
        lines = [*lines, Line(len(lines) + 1, 0, _SPARE, "premise")]
    premises = tuple(line.formula for line in lines if line.rule == "premise")
    return Proof(Sequent(premises, lines[-1].formula), lines)


def with_random_atoms(rng: Random, proof: Proof) -> str:
    """Write a proof with its atoms renamed, so that nothing in a quiz ties it to another."""
    text = write_proof(proof)
    atoms = sorted(set(_ATOM.findall(text)))
    names = dict(zip(atoms, rng.sample(_ATOM_NAMES, len(atoms)), strict=True))
    return _ATOM.sub(lambda match: names[match[0]], text)


class Grid:
    """The minimal proofs of one rule. A set of them is an integer, shortest in the low bits."""

    def __init__(self, rule: str) -> None:
        self.rule = rule
        self.shapes = _shapes(rule)
        written = {layout: self._written(layout) for layout in _layouts(rule)}
        self._lengths = {way: len(as_a_proof(each.lines).lines) for way, each in written.items()}
        self.layouts = sorted(written, key=self._lengths.__getitem__)
        self._trails = [written[layout] for layout in self.layouts]
        self._principals = [_principal(rule, shape) for shape in self.shapes]
        self._row = (1 << len(self.shapes)) - 1
        self._column = self._rows(True for _ in self.layouts) // self._row
        self._by_shape: dict[tuple[Guard, ...], int] = {}
        self._by_context: dict[tuple[tuple[str, ...], tuple[Guard, ...]], int] = {}
        # A box of one line proves only that a formula implies itself.
        self.all = self._rows(rule != "IMPL_I" or s.box != "one_line" for s in self.layouts)
        self.all |= self._columns(a == b for a, b in self.shapes)

    def refused_by(self, condition: Condition) -> int:
        rules, shapes, contexts = condition.rules, condition.shapes, condition.contexts
        if self.rule not in rules and _IN_EVERY_GRID.isdisjoint(rules):
            return 0
        if shapes not in self._by_shape:
            self._by_shape[shapes] = self.all & self._columns(map(condition.fits, self._principals))
        if (rules, contexts) not in self._by_context:
            self._by_context[rules, contexts] = self._rows(
                any(
                    line.rule in rules and all(guard.holds(line, trail) for guard in contexts)
                    for line in trail.lines
                )
                for trail in self._trails
            )
        return self._by_shape[shapes] & self._by_context[rules, contexts]

    def refused_by_any(self, conditions: Iterable[Condition]) -> int:
        return reduce(or_, map(self.refused_by, conditions), 0)

    def within(self, lines: int) -> int:
        """Return the set of proofs that have at most `lines` lines."""
        rows = bisect_right(self.layouts, lines, key=self._lengths.__getitem__)
        return self.all & ((1 << rows * len(self.shapes)) - 1)

    def beside(self, index: int) -> int:
        """Return the set of proofs with the same shape or the same layout as this one."""
        row, column = divmod(index, len(self.shapes))
        return self._row << row * len(self.shapes) | self._column << column

    def proof_at(self, index: int) -> MinimalProof:
        row, column = divmod(index, len(self.shapes))
        return MinimalProof(self.rule, self.shapes[column], self.layouts[row])

    def length(self, proof: MinimalProof) -> int:
        return self._lengths[proof.layout]

    def sample(self, rng: Random, proofs: int, plain: bool = False) -> int:
        """Return the index of one of `proofs`. If `plain`, it has the simplest shape of its row."""
        width = len(self.shapes)
        start = rng.randrange(first(proofs) // width, (proofs.bit_length() - 1) // width + 1)
        row = (start * width + first(proofs >> start * width)) // width
        shapes = proofs >> row * width & self._row
        skipped = 0 if plain else rng.randrange(shapes.bit_length())
        return row * width + skipped + first(shapes >> skipped)

    def _written(self, layout: StepLayout) -> Trail:
        trail = Trail()
        MinimalProof(self.rule, self.shapes[0], layout).write(trail)
        return trail

    def _rows(self, chosen: Iterable[bool]) -> int:
        full, empty = "1" * len(self.shapes), "0" * len(self.shapes)
        return int("".join([full if each else empty for each in chosen][::-1]), 2)

    def _columns(self, chosen: Iterable[bool]) -> int:
        return self._column * sum(each << index for index, each in enumerate(chosen))


def first(proofs: int) -> int:
    """Return the index of the shortest and simplest of `proofs`."""
    return (proofs & -proofs).bit_length() - 1


@cache
def rule_grid(rule: str) -> Grid:
    return Grid(rule)


def grid_of(condition: Condition) -> Grid:
    """Return the grid in which a condition is tested. That of `reit` has every kind of line."""
    own = len(condition.rules) == 1 and condition.rules[0] not in ("premise", "assume")
    return rule_grid(condition.rules[0] if own else "reit")


def isolating(condition: Condition, rulebook: Rulebook, lines: int) -> int:
    """Return the set of proofs of at most `lines` lines that `condition` alone refuses."""
    grid = grid_of(condition)
    others = grid.refused_by_any(each for each in rulebook.conditions if each is not condition)
    return grid.refused_by(condition) & grid.within(lines) & ~others


def _layouts(rule: str) -> Iterator[StepLayout]:
    cites, ranges, _, _ = INFERENCES[rule]
    both = (False, True)
    ways = product(
        product(("premise", "assume", "reit", "outside"), repeat=cites),
        range(5 if rule == "reit" else 2),
        (0, 1, 4) if cites and rule != "reit" else (0,),
        both if 2 in (cites, ranges) else (False,),
        both if rule in ("IMPL_E", "NOT_E") else (False,),
        (False,) if ranges or rule == "NOT_E" else both,
        {"IMPL_I": ("idle", "cited", "one_line"), "OR_E": ("idle", "one_line")}.get(rule, ["idle"]),
    )
    for layout in map(StepLayout._make, ways):
        sources, depth, gap, lines_reversed, _, twice, _ = layout
        boxed = sources.count("assume") + sources.count("outside")
        is_possible = boxed <= min(depth, 1) and not (gap and ranges and sources != ("reit",))
        # Where the sources differ, they decide the order of the cited lines.
        if is_possible and not (lines_reversed and len(set(sources)) == 2) and not (twice and gap):
            yield layout


def _shapes(rule: str) -> list[Shape]:
    p, q, r, s = map(atom, "pqrs")
    lefts, rights = _shaped(p, r), _shaped(q, s)
    if rule not in BINARY_RULES:
        return [(a, q) for a in ([p] if rule in ("reit", "NOT_E") else lefts)]
    pairs = [
        *product(lefts, rights),
        *product(lefts, _shaped(p, s)),
        *zip(lefts, lefts, strict=True),
    ]
    nested_lefts, nested_rights = _nested(p, r), _nested(q, s)
    pairs += [*product(nested_lefts, rights[:2]), *product(lefts[:2], nested_rights)]
    pairs += zip(nested_lefts, nested_rights, strict=True)
    return sorted(dict.fromkeys(pairs), key=lambda pair: "".join(pair).count("("))


def _shaped(inner: Formula, other: Formula) -> list[Formula]:
    return [inner, negation(inner), *(compound(op, inner, other) for op in BINARY)]


def _nested(name: Formula, other: Formula) -> list[Formula]:
    return [outer for inner in _shaped(name, other)[1:] for outer in _shaped(inner, other)[1:]]


def _principal(rule: str, shape: Shape) -> Formula:
    needs, result, _, _ = instance_of(rule, *shape)
    return needs[0] if rule in TAKE_APART else result


@cache
def instance_of(rule: str, a: Formula, b: Formula) -> Instance:
    whole = compound(rule.partition("_")[0], a, b) if rule in BINARY_RULES else negation(a)
    return {
        "reit": Instance((a,), a),
        "AND_I": Instance((a, b), whole),
        "AND_E1": Instance((whole,), a),
        "AND_E2": Instance((whole,), b),
        "OR_I1": Instance((a,), whole),
        "OR_I2": Instance((b,), whole),
        "OR_E": Instance((whole,), _EITHER_WAY, (a, b), _EITHER_WAY),
        "IMPL_I": Instance((), whole, (a,), b),
        "IMPL_E": Instance((whole, a), b),
        "NOT_I": Instance((), whole, (a,)),
        "NOT_E": Instance((whole, a), BOT),
        "BOT_E": Instance((BOT,), a),
        "DNE": Instance((negation(whole),), a),
        "LEM": Instance((), compound("OR", a, whole)),
    }[rule]
