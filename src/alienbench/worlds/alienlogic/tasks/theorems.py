"""Random valid theorems, and their near-twins.

A sketch is a skeleton, made by chaining argument forms, with a small formula for each of its
holes. Any filling leaves it valid, but decides which shapes a proof meets. So a small change can
take a theorem from provable to unprovable, or back.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain, count
from random import Random
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BINARY,
    Formula,
    Sequent,
    atom,
    compound,
    subformulas,
)

_NEAR = 0.8
_WORD = re.compile(r"(\w+)\(|\w+")
_ATOMS = tuple(map(atom, "pqrsuvwx"))
FILLINGS: tuple[str, ...] = (ATOM, ATOM, ATOM, ATOM, "NOT", *BINARY)

Binding = dict[Formula, Formula]


class Sketch(NamedTuple):
    skeleton: Sequent
    filling: Mapping[Formula, Formula]
    forms: tuple[Sequent, ...]
    theorem: Sequent


class Aim(NamedTuple):
    """What a sketch is to be built from, so that it is likely to trigger a condition.

    It starts from one of the forms `first`, and has one of `also` too, if one can be joined on. The
    main connective of each hole is one of `fillings`.
    """

    first: Sequence[Sequent]
    also: Sequence[Sequent] = ()
    fillings: Sequence[str] = FILLINGS


def draw_sketch(
    rng: Random, forms: Sequence[Sequent], links: int, aim: Aim | None = None
) -> Sketch:
    """Draw a sketch that starts from `aim`, or else any of `forms`, and grow it `links` times."""
    first, also, fillings = aim or Aim(forms)
    growth = _Chain(rng, forms)
    skeleton = growth.instance(rng.choice(first), {})
    if also:
        skeleton = growth.join(skeleton, also)
    for _ in range(links):
        skeleton = growth.grow(skeleton)
    return fill(rng, skeleton, tuple(growth.used), fillings)


def fill(
    rng: Random, skeleton: Sequent, forms: tuple[Sequent, ...], fillings: Sequence[str]
) -> Sketch:
    premises = list(dict.fromkeys(skeleton.premises))
    rng.shuffle(premises)
    holes = [formula for formula in skeleton.subformulas() if formula.op == ATOM]
    names = rng.sample(_ATOMS, len(_ATOMS))
    filling = {
        hole: _shaped(rng, rng.choice(fillings), names[index % len(names)])
        for index, hole in enumerate(holes)
    }
    skeleton = Sequent(tuple(premises), skeleton.goal)
    return Sketch(skeleton, filling, forms, _replace_in(skeleton, filling))


def reshaped(rng: Random, sketch: Sketch, op: str) -> Iterator[Sketch]:
    """Yield the sketch with each hole in turn given the main connective `op`."""
    for hole in rng.sample(list(sketch.filling), len(sketch.filling)):
        name = subformulas([sketch.filling[hole]])[0]
        filling = {**sketch.filling, hole: _shaped(rng, op, name)}
        yield Sketch(sketch.skeleton, filling, sketch.forms, _replace_in(sketch.skeleton, filling))


def vary(rng: Random, sketch: Sketch) -> Sketch:
    """Return the sketch with a small change.

    Each change is as likely as its reverse, so neither twin tends to be larger.
    """
    skeleton, filling = sketch.skeleton, dict(sketch.filling)
    holes = list(filling)
    symmetric = [each for each in skeleton.subformulas() if each.op in ("AND", "OR")]
    binary = [hole for hole in holes if filling[hole].op in BINARY]
    change = rng.randrange(4)
    if change == 0 and symmetric:
        old = rng.choice(symmetric)
        skeleton = _replace_in(skeleton, {old: compound(old.op, old.right, old.left)})
    elif change == 1 and binary:
        hole = rng.choice(binary)
        op = rng.choice([op for op in BINARY if op != filling[hole].op])
        filling[hole] = compound(op, *filling[hole].parts)
    elif len(holes) > 1:
        one, other = rng.sample(holes, 2)
        filling[one], filling[other] = filling[other], filling[one]
    return Sketch(skeleton, filling, sketch.forms, _replace_in(skeleton, filling))


def count_connectives(sequent: Sequent) -> int:
    return "".join(sequent.formulas).count("(")


def are_as_large(one: Sequent, other: Sequent) -> bool:
    """Return whether they have as many premises, and connective counts that differ by at most 4."""
    if len(one.premises) != len(other.premises):
        return False
    ours, theirs = " ".join(one.formulas), " ".join(other.formulas)
    return sum(abs(ours.count(f"{op}(") - theirs.count(f"{op}(")) for op in ("NOT", *BINARY)) <= 4


def are_near_twins(one: Sequent, other: Sequent) -> bool:
    """Return whether they look alike, whatever their atoms and the order of their premises."""
    if not are_as_large(one, other):
        return False
    first, second = sorted(map(_outline, (one, other)))  # the ratio depends on which comes first
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _NEAR


def _outline(sequent: Sequent) -> list[str]:
    """Return the connectives and atoms in the order of the text, with one word for all atoms."""
    *premises, goal = (_WORD.findall(formula) for formula in sequent.formulas)
    return [*chain.from_iterable(sorted(premises)), "|-", *goal]


class _Chain:
    """Grows a sequent by chaining argument forms onto it. Each way of growing keeps it valid."""

    def __init__(self, rng: Random, forms: Sequence[Sequent]) -> None:
        self.used: list[Sequent] = []
        self._rng = rng
        self._forms = forms
        self._holes = (atom(f"h{number}") for number in count())

    def instance(self, schema: Sequent, binding: Binding) -> Sequent:
        self.used.append(schema)
        for formula in subformulas(schema.formulas):
            if formula.op == ATOM and formula not in binding:
                binding[formula] = next(self._holes)
        return _replace_in(schema, binding)

    def grow(self, sequent: Sequent) -> Sequent:
        way = self._rng.random()
        if way < 0.25 or not sequent.premises:
            return self._go_on(sequent)
        rest = list(sequent.premises)
        premise = rest.pop(self._rng.randrange(len(rest)))
        if way < 0.4:
            return Sequent(tuple(rest), compound("IMPL", premise, sequent.goal))
        rest += self._grounds_for(premise)
        if way < 0.55:  # a second route, which may be allowed when the first is refused
            rest += self._grounds_for(premise)
        return Sequent(tuple(rest), sequent.goal)

    def join(self, sequent: Sequent, forms: Sequence[Sequent]) -> Sequent:
        """Make the goal of one side a premise of the other, with the first of `forms` that fits.

        One of the two is a hole. Otherwise a step would often just undo the one before it.
        """
        for schema in self._rng.sample(forms, len(forms)):
            other = self.instance(schema, {})
            joints = [
                (before, after, premise)
                for before, after in ((sequent, other), (other, sequent))
                for premise in after.premises
                if ATOM in (premise.op, before.goal.op)
            ]
            if joints:
                before, after, premise = self._rng.choice(joints)
                further = [each for each in after.premises if each != premise]
                binding = {premise: before.goal} if premise.op == ATOM else {before.goal: premise}
                return _replace_in(Sequent((*before.premises, *further), after.goal), binding)
            self.used.pop()
        return sequent

    def _grounds_for(self, goal: Formula) -> tuple[Formula, ...]:
        while True:
            schema, binding = self._rng.choice(self._forms), Binding()
            if _match(schema.goal, goal, binding):
                return self.instance(schema, binding).premises

    def _go_on(self, sequent: Sequent) -> Sequent:
        """Use the goal as a premise of another form."""
        while True:
            schema, binding = self._rng.choice(self._forms), Binding()
            if _match(self._rng.choice(schema.premises), sequent.goal, binding):
                premises, goal = self.instance(schema, binding)
                further = [premise for premise in premises if premise != sequent.goal]
                return Sequent((*sequent.premises, *further), goal)


def _shaped(rng: Random, op: str, name: Formula) -> Formula:
    if op == ATOM:
        return name
    if op == "NOT":
        return compound(op, name)
    parts = [name, rng.choice([other for other in _ATOMS if other != name])]
    rng.shuffle(parts)
    return compound(op, *parts)


def _match(pattern: Formula, formula: Formula, binding: Binding) -> bool:
    if pattern.op == ATOM:
        return binding.setdefault(pattern, formula) == formula
    return pattern.op == formula.op and all(
        _match(*pair, binding) for pair in zip(pattern.parts, formula.parts, strict=True)
    )


def _replace_in(sequent: Sequent, binding: Mapping[Formula, Formula]) -> Sequent:
    premises = [_replaced(premise, binding) for premise in sequent.premises]
    return Sequent(tuple(premises), _replaced(sequent.goal, binding))


def _replaced(formula: Formula, binding: Mapping[Formula, Formula]) -> Formula:
    if formula in binding:
        return binding[formula]
    if formula.op == ATOM:
        return formula
    if formula.op == "NOT":
        return compound("NOT", _replaced(formula.left, binding))
    return compound(formula.op, _replaced(formula.left, binding), _replaced(formula.right, binding))
