"""The grammar of rules: how likely each part is, and drawing a tree from it.

A rule is a layout, which is its guards in order, and an effect for each case. What is drawn is in
normal form: every case decides a fair share of the sample, and differs there from the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, permutations
from math import prod
from random import Random
from typing import Generic, TypeVar

from alienbench.core.names import Split
from alienbench.worlds.aliencode.rules import samples
from alienbench.worlds.aliencode.rules.effects import EFFECTS, WRAPPERS
from alienbench.worlds.aliencode.rules.guards import GUARDS, CaseGuard
from alienbench.worlds.aliencode.rules.splits import split_of_effect
from alienbench.worlds.aliencode.rules.trees import (
    Alteration,
    Effect,
    RuleCase,
    Step,
    always,
    effect_of,
    steps_of,
)
from alienbench.worlds.aliencode.rules.writing import can_write_all

Layout = tuple[CaseGuard, ...]
_T = TypeVar("_T")

# In these slots every parameter is as likely as any other effect, so that no guess is a good one.
WIDE = ("integer", "function_integer", "DELIVER")
_SHARE_OF_MANUAL = 0.4  # in the last case of a rule with guards
_SMALLEST_REGION = samples.SIZE // 12
_CALLS_TO_TELL_APART = 16
_DRAWS = 60


class Weighted(Generic[_T]):
    """Items, each with its probability."""

    def __init__(self, weights: Mapping[_T, float]) -> None:
        total = sum(weights.values())
        self.chances = {item: weight / total for item, weight in weights.items() if weight}
        self._items, self._sums = list(self.chances), list(accumulate(self.chances.values()))

    def draw(self, rng: Random) -> _T:
        return rng.choices(self._items, cum_weights=self._sums)[0]


@dataclass(frozen=True)
class Grammar:
    cases: tuple[float, ...] = (1.0,)  # how likely a rule is to have 1, 2, ... cases
    composed: float = 0.0  # how likely an effect is to have a wrapper, where its slot has any
    delivered: int = 1  # how many types DELIVER alters, a case each: integers, lists, strings
    split: Split | None = None

    def layouts(self, slot: str) -> Weighted[Layout]:
        return _layouts(slot, self.cases, self.delivered)

    def effects(self, slot: str) -> Weighted[Effect]:
        return _effects(slot, self.composed, self.split)

    def choices(self, slot: str, layout: Layout) -> list[Weighted[Effect]]:
        """List the effects that each case of a layout may have."""
        if slot == "DELIVER":
            typed = (_delivering(guard.name, self.split) for guard in layout)
            return [*typed, _only_the_manual(slot)]
        last = _or_the_manual(slot, self.composed, self.split) if layout else self.effects(slot)
        return [*[self.effects(slot)] * len(layout), last]

    def draw(self, slot: str, rng: Random) -> Alteration:
        for _ in range(_DRAWS):
            layout = self.layouts(slot).draw(rng)
            effects = (each.draw(rng) for each in self.choices(slot, layout))
            rule = Alteration(slot, tuple(map(RuleCase, (*layout, None), effects)))
            if not layout or slot == "DELIVER" or (is_normal(rule) and can_write_all(rule)):
                return rule
        return always(self.effects(slot).draw(rng))

    def chance_of(self, rule: Alteration) -> float:
        """Return how likely one draw is to give this tree, before it is put in normal form."""
        choices = zip(self.choices(rule.slot, rule.layout), rule.cases, strict=True)
        effects = prod(each.chances.get(case.effect, 0) for each, case in choices)
        return self.layouts(rule.slot).chances.get(rule.layout, 0) * effects

    def neighbours(self, rule: Alteration) -> Iterator[Alteration]:
        """Yield the trees one edit away: a guard or an effect changed, or a case dropped."""
        slot, cases = rule.slot, rule.cases
        for n, (guard, effect) in enumerate(cases):
            before, after = cases[:n], cases[n + 1 :]
            for other in self._near(effect):
                yield Alteration(slot, (*before, RuleCase(guard, other), *after))
            if guard:
                yield Alteration(slot, (*before, *after))
                for other_guard in GUARDS[slot]:
                    yield Alteration(slot, (*before, RuleCase(other_guard, effect), *after))
            elif before:
                yield Alteration(slot, (*before[:-1], RuleCase(None, before[-1].effect)))

    def _near(self, effect: Effect) -> Iterator[Effect]:
        slot = effect.slot
        for base in (None, *steps_of(EFFECTS[slot])):
            yield effect_of(slot, base, effect.wrapper)
        if self.composed or effect.wrapper:
            for wrapper in (None, *steps_of(WRAPPERS.get(slot, ()))):
                yield effect_of(slot, effect.base, wrapper)


def is_normal(rule: Alteration) -> bool:
    """Return whether each case mostly has a result that differs from the others and the manual."""
    effects = [case.effect for case in rule.cases]
    for n, region in enumerate(samples.regions(rule.slot, rule.layout)):
        own = samples.outcomes(effects[n])
        defined = [call for call in region if own[call] != samples.ERROR]
        manual = [] if effects[n].is_manual else [effect_of(rule.slot)]
        if 2 * len(defined) < len(region):
            return False
        for other in map(samples.outcomes, [*effects[:n], *effects[n + 1 :], *manual]):
            if 5 * sum(own[call] != other[call] for call in defined) < len(region):
                return False
    return True


@cache
def _layouts(slot: str, cases: tuple[float, ...], delivered: int) -> Weighted[Layout]:
    if slot == "DELIVER":
        return Weighted({tuple(GUARDS[slot][:delivered]): 1.0})
    weights: dict[Layout, float] = {}
    fair: list[Layout] = [()]
    for count, share in enumerate(cases):
        layouts = permutations(GUARDS[slot], count)
        # A slot with too few guards gives the share to its deepest layouts.
        fair = [layout for layout in layouts if _is_fair(slot, layout)] or fair
        for layout in fair:
            weights[layout] = weights.get(layout, 0) + share / len(fair)
    return Weighted(weights)


def _is_fair(slot: str, layout: Layout) -> bool:
    # If the first of several guards tests the place, the rule has only one case in that place.
    if len(layout) > 1 and layout[0].is_of_place and not all(g.is_of_place for g in GUARDS[slot]):
        return False
    return not layout or min(map(len, samples.regions(slot, layout))) >= _SMALLEST_REGION


@cache
def _effects(slot: str, composed: float, split: Split | None) -> Weighted[Effect]:
    plain = _weighted([effect_of(slot, step) for step in _bases(slot)], split)
    wrapped = _weighted(_wrapped(slot) if composed else [], split)
    weights = {effect: (1 - composed) * chance for effect, chance in plain.chances.items()}
    return Weighted(weights | {e: composed * chance for e, chance in wrapped.chances.items()})


def _weighted(effects: Sequence[Effect], split: Split | None) -> Weighted[Effect]:
    """Weight a split's effects so that families are equally likely, except in the `WIDE` slots."""
    weights = {}
    for effect in effects:
        if all(split in (None, split_of_effect(step.family)) for step in effect.steps):
            weights[effect] = 1.0
            for step in effect.steps if effect.slot not in WIDE else ():
                weights[effect] /= len(step.family.parameters)
    return Weighted(weights)


def _bases(slot: str) -> list[Step]:
    return [step for step in steps_of(EFFECTS[slot]) if step.family.is_drawn]


@cache
def _wrapped(slot: str) -> list[Effect]:
    """List the effects with a wrapper, except those that behave as a simpler one does."""
    calls = samples.calls_of(slot)[:_CALLS_TO_TELL_APART]
    distinct: dict[tuple[int, ...], Effect] = {}
    for wrapper in (None, *steps_of(WRAPPERS.get(slot, ()))) if slot in WRAPPERS else ():
        for base in (None, *_bases(slot)):
            effect = effect_of(slot, base, wrapper)
            shown = tuple(samples.outcome(slot, effect.behaviour, c.arguments) for c in calls)
            distinct.setdefault(shown, effect)
    return [effect for shown, effect in distinct.items() if effect.wrapper and any(shown)]


@cache
def _or_the_manual(slot: str, composed: float, split: Split | None) -> Weighted[Effect]:
    chances = _effects(slot, composed, split).chances
    weights = {effect: (1 - _SHARE_OF_MANUAL) * chance for effect, chance in chances.items()}
    return Weighted({effect_of(slot): _SHARE_OF_MANUAL} | weights)


@cache
def _only_the_manual(slot: str) -> Weighted[Effect]:
    return Weighted({effect_of(slot): 1.0})


@cache
def _delivering(type_name: str, split: Split | None) -> Weighted[Effect]:
    effects = (effect_of("DELIVER", step) for step in _bases("DELIVER"))
    return _weighted([effect for effect in effects if effect.delivers(type_name)], split)
