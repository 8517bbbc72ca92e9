"""A rule as a tree: a slot and its cases, each a guard and an effect. The first match decides.

The rule's statement and its behaviour are derived here, and its inverse in `inverses`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from alienbench.worlds.aliencode.language.behaviours import Behaviour, behaviour, binder
from alienbench.worlds.aliencode.language.notation.printer import text_of
from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.notation.terms import Term, constant
from alienbench.worlds.aliencode.language.slots import BOUNDS, SLOTS, Place
from alienbench.worlds.aliencode.rules.effects import EFFECTS, WRAPPERS
from alienbench.worlds.aliencode.rules.effects.family import Family, Parameter
from alienbench.worlds.aliencode.rules.guards import CaseGuard

MANUAL = "manual"


class Step(NamedTuple):
    """One effect of a family, with its parameter filled in."""

    family: Family
    k: Parameter | None

    @property
    def name(self) -> str:
        return self.family.name if self.k is None else f"{self.family.name}={self.k}"

    def term(self, text: str) -> Term:
        return formula(text).with_names({"k": constant(self.k)})


@dataclass(frozen=True, eq=False)
class Effect:
    """What a slot does in one case: its `base` or the manual's meaning, then a `wrapper` if any.

    A stored effect that the grammar lacks has neither, and only its term.
    """

    slot: str
    name: str
    term: Term
    words: str
    base: Step | None = None
    wrapper: Step | None = None

    @cached_property
    def is_manual(self) -> bool:
        return self.term == SLOTS[self.slot].term

    @cached_property
    def behaviour(self) -> Behaviour:
        return behaviour(self.slot, self.term)

    @property
    def steps(self) -> list[Step]:
        return [step for step in (self.base, self.wrapper) if step]

    def delivers(self, type_name: str) -> bool:
        """Return whether it is an effect of DELIVER on this type."""
        inverses = self.base.family.inverses if self.base else ()
        return any(inverse.meaning == f"DELIVER_{type_name}" for inverse in inverses)


def effect_of(slot: str, base: Step | None = None, wrapper: Step | None = None) -> Effect:
    """Return the one object that stands for these steps, so that effects compare by identity."""
    return _effect(slot, base, wrapper)


@cache
def _effect(slot: str, base: Step | None, wrapper: Step | None) -> Effect:
    term = base.term(base.family.formula) if base else SLOTS[slot].term
    words = base.family.words.format(k=base.k) if base else "follows the manual"
    if wrapper:
        term = wrapper.term(wrapper.family.formula).with_names({"r": term})
        words += f", and then {wrapper.family.words.format(k=wrapper.k)}"
    name = ", ".join(step.name for step in (base, wrapper) if step) or MANUAL
    return Effect(slot, name, term, words, base, wrapper)


def steps_of(families: Sequence[Family]) -> list[Step]:
    return [Step(family, k) for family in families for k in family.parameters]


def effect_named(slot: str, name: str) -> Effect | None:
    """Look up a name such as `offset=3` or `swapped, then_negated`."""
    names = [] if name == MANUAL else name.split(", ")
    base, wrapper = (
        next((step for step in steps_of(families) if step.name in names), None)
        for families in (EFFECTS[slot], WRAPPERS.get(slot, ()))
    )
    effect = effect_of(slot, base, wrapper)
    return effect if effect.name == name else None


class RuleCase(NamedTuple):
    guard: CaseGuard | None  # None in the last case alone
    effect: Effect


@dataclass(frozen=True)
class Alteration:
    slot: str
    cases: tuple[RuleCase, ...]

    @cached_property
    def term(self) -> Term:
        return _term_of(self.cases)

    @property
    def layout(self) -> tuple[CaseGuard, ...]:
        return tuple(case.guard for case in self.cases if case.guard)

    @property
    def formula(self) -> str:
        return text_of(self.term)

    @property
    def statement(self) -> str:
        *guarded, last = self.cases
        subject = SLOTS[self.slot].subject
        if SLOTS[self.slot].operands == BOUNDS:
            subject += ", where start is 0 if it is left out,"
        if not guarded:
            return f"{subject} {last.effect.words}: `{self.formula}`."
        ifs = "; else ".join(f"if {g.words}, it {effect.words}" for g, effect in guarded if g)
        return f"{subject.rstrip(',')}: {ifs}; else it {last.effect.words}: `{self.formula}`."

    def cases_at(self, place: Place) -> list[RuleCase]:
        """List the cases that are left once the guards on the place are settled."""
        cases = []
        for guard, effect in self.cases:
            if guard and not guard.is_of_place:
                cases.append(RuleCase(guard, effect))
            elif guard is None or guard.holds({}, place):
                return [*cases, RuleCase(None, effect)]
        raise AssertionError("the last case has a guard")

    def case_for(self, arguments: Sequence[Any], place: Place) -> int:
        """Return the position of the case that decides a call."""
        operands = binder(self.slot)(arguments)
        holding = (guard is None or guard.holds(operands, place) for guard, _ in self.cases)
        return next(position for position, holds in enumerate(holding) if holds)

    def behaviour(self, place: Place) -> Behaviour:
        if place not in self._behaviours:
            first, *others = cases = self.cases_at(place)
            made = behaviour(self.slot, _term_of(cases)) if others else first.effect.behaviour
            self._behaviours[place] = made
        return self._behaviours[place]

    @cached_property
    def _behaviours(self) -> dict[Place, Behaviour]:
        return {}


def always(effect: Effect) -> Alteration:
    return Alteration(effect.slot, (RuleCase(None, effect),))


def _term_of(cases: Sequence[RuleCase]) -> Term:
    (guard, effect), *others = cases
    return Term("if", (guard.term, effect.term, _term_of(others))) if guard else effect.term
