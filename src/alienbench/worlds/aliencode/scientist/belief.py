"""What the scientist believes of one slot: a posterior over the trees of a grammar.

The trees are not listed. For each layout of guards it keeps, for each case, the set of effects
that still fit, as the bits of an integer. A call falls under one case of a layout, so the evidence
of a call narrows one set in each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from math import prod
from random import Random
from typing import NamedTuple, Self

from alienbench.worlds.aliencode.language.behaviours import binder
from alienbench.worlds.aliencode.rules import samples
from alienbench.worlds.aliencode.rules.effects import EFFECTS
from alienbench.worlds.aliencode.rules.grammar import Grammar, Layout, Weighted
from alienbench.worlds.aliencode.rules.guards import GUARDS
from alienbench.worlds.aliencode.rules.samples import SlotCall
from alienbench.worlds.aliencode.rules.trees import (
    Alteration,
    Effect,
    RuleCase,
    effect_of,
    steps_of,
)

_PARTICLES = 64
_CHANCE_OF_ANY_EFFECT = 0.01  # also one that no seed draws
# Two trees drawn from the posterior disagree on no sampled call more often than this.
_DOUBT_WHEN_SETTLED, _DOUBT_WHEN_DONE = 0.01, 0.0005


class _Choice:
    """The effects that a case may have, as bits, with their chances."""

    def __init__(self, effects: Sequence[Effect], weighted: Weighted[Effect]) -> None:
        self.chances = {
            n: weighted.chances[e] for n, e in enumerate(effects) if e in weighted.chances
        }
        self.everything = sum(1 << n for n in self.chances)


@lru_cache(maxsize=50_000)
def _fitting(choice: _Choice, bits: int) -> tuple[list[int], float]:
    """Return the effects among some bits, the likeliest first, and their total chance."""
    found = sorted((n for n in choice.chances if bits >> n & 1), key=lambda n: -choice.chances[n])
    return found, sum(choice.chances[n] for n in found)


class _Trees(NamedTuple):
    """All the trees of one layout that fit."""

    layout: Layout
    prior: float
    choices: Sequence[_Choice]
    fitting: tuple[int, ...]

    @property
    def weight(self) -> float:
        return self.prior * prod(total for _, total in map(_fitting, self.choices, self.fitting))


class Query(NamedTuple):
    call: int  # its position in the sample
    gain: float  # how likely two trees that earlier queries left together are to differ on it
    risk: float  # how likely it is to be an error


@dataclass(frozen=True, eq=False)
class Belief:
    slot: str
    effects: Sequence[Effect]
    trees: Sequence[_Trees]
    tried: frozenset[int] = frozenset()  # sampled calls that are not to be asked again

    def after(self, call: SlotCall, fitting: int) -> Self:
        """Return the belief given that the effects in `fitting` explain a call.

        Evidence that no tree explains is ignored.
        """
        operands = binder(self.slot)(call.arguments)
        holding = {guard for guard in GUARDS[self.slot] if guard.holds(operands, call.place)}
        left = []
        for each in self.trees:
            case = next((n for n, g in enumerate(each.layout) if g in holding), len(each.layout))
            if bits := each.fitting[case] & fitting:
                narrowed = (*each.fitting[:case], bits, *each.fitting[case + 1 :])
                left.append(each._replace(fitting=narrowed))
        return replace(self, trees=left) if left and left != self.trees else self

    def having_tried(self, call: int) -> Self:
        return replace(self, tried=self.tried | {call})

    @cached_property
    def likeliest(self) -> Alteration | None:
        def best_of(trees: _Trees) -> tuple[float, list[int]]:
            picks = [found[0] for found, _ in map(_fitting, trees.choices, trees.fitting)]
            chances = (c.chances[n] for c, n in zip(trees.choices, picks, strict=True))
            return trees.prior * prod(chances), picks

        trees = max(self.trees, key=lambda each: best_of(each)[0])
        rule = self._rule(trees, best_of(trees)[1])
        return None if all(case.effect.is_manual for case in rule.cases) else rule

    @cached_property
    def is_settled(self) -> bool:
        return self.best_query is None or self.best_query.gain < _DOUBT_WHEN_SETTLED

    @cached_property
    def best_query(self) -> Query | None:
        return self._best_among(range(samples.SIZE), ())

    def queries(self, calls: tuple[int, ...]) -> Iterator[Query]:
        """Yield the most informative of these calls, then the best given that one, and so on."""
        asked: tuple[int, ...] = ()
        while True:
            if (calls, asked) not in self._known_queries:
                self._known_queries[calls, asked] = self._best_among(calls, asked)
            if (query := self._known_queries[calls, asked]) is None:
                return
            yield query
            asked += (query.call,)

    @cached_property
    def _known_queries(self) -> dict[object, Query | None]:
        """Most beliefs outlast a probe, and the next plan asks them for the same queries."""
        return {}

    def _best_among(self, calls: Collection[int], asked: Sequence[int]) -> Query | None:
        left = [n for n in calls if n not in self.tried and n not in asked and self._doubts[n]]
        if not left:
            return None
        groups, gains = [self._particles], self._doubts
        for call in asked:
            groups = [part for group in groups for part in _split(group, call) if len(part) > 1]
        if asked:
            gains = {n: sum(_disagreement(group, n) for group in groups) for n in left}
        # A call that may fail can take the rest of its probe with it.
        call = max(left, key=lambda n: gains[n] * (1 - self._risks[n] / 2))
        if gains[call] < _DOUBT_WHEN_DONE:
            return None
        return Query(call, gains[call], self._risks[call])

    @cached_property
    def _doubts(self) -> dict[int, float]:
        return {call: _disagreement(self._particles, call) for call in range(samples.SIZE)}

    @cached_property
    def _risks(self) -> list[float]:
        return [
            sum(weight for weight, seen in self._particles if seen[call] == samples.ERROR)
            for call in range(samples.SIZE)
        ]

    @cached_property
    def _particles(self) -> "list[_Particle]":
        """Trees drawn evenly from the heaviest layouts, each weighted by its chance.

        Drawing evenly keeps an unlikely tree that still fits among those that are tested.
        """
        rng = Random(len(self.trees))
        heaviest = sorted(self.trees, key=lambda each: -each.weight)[:_PARTICLES]
        total = sum(each.weight for each in heaviest)
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        for trees in heaviest:
            options = [found for found, _ in map(_fitting, trees.choices, trees.fitting)]
            count = 2 + int(_PARTICLES * trees.weight / total) if prod(map(len, options)) > 1 else 1
            shuffled = [rng.sample(found, len(found)) for found in options]
            drawn = [[found[n % len(found)] for found in shuffled] for n in range(count)]
            chances = [
                prod(c.chances[n] for c, n in zip(trees.choices, picks, strict=True))
                for picks in drawn
            ]
            for picks, chance in zip(drawn, chances, strict=True):
                seen = tuple(samples.outcomes_of_rule(self._rule(trees, picks)))
                weights[seen] += trees.weight / total * chance / sum(chances)
        return [(weight, seen) for seen, weight in weights.items()]

    def _rule(self, trees: _Trees, picks: Sequence[int]) -> Alteration:
        effects = (self.effects[n] for n in picks)
        return Alteration(self.slot, tuple(map(RuleCase, (*trees.layout, None), effects)))


_Particle = tuple[float, tuple[int, ...]]  # a weight, and the outcome of each sampled call


def _split(particles: Sequence[_Particle], call: int) -> list[list[_Particle]]:
    parts = defaultdict(list)
    for particle in particles:
        parts[particle[1][call]].append(particle)
    return list(parts.values())


def _disagreement(particles: Sequence[_Particle], call: int) -> float:
    """Return the weight of the pairs that differ on a call."""
    weights: dict[int, float] = defaultdict(float)
    for weight, seen in particles:
        weights[seen[call]] += weight
    if len(weights) == 1:
        return 0.0
    return sum(weights.values()) ** 2 - sum(weight**2 for weight in weights.values())


@cache
def prior_of(slot: str, grammar: Grammar, chance_of_manual: float) -> Belief:
    manual = Weighted({effect_of(slot): 1.0})
    anything = Weighted({effect_of(slot, step): 1.0 for step in steps_of(EFFECTS[slot])})
    altered = 1 - chance_of_manual
    options = [((), chance_of_manual, [manual]), ((), altered * _CHANCE_OF_ANY_EFFECT, [anything])]
    layouts = grammar.layouts(slot).chances.items() if altered else ()
    drawn = [(layout, altered * p, grammar.choices(slot, layout)) for layout, p in layouts]
    possible = [each for each in (*options, *drawn) if each[1]]
    weighteds = dict.fromkeys(weighted for _, _, choices in possible for weighted in choices)
    effects = list(dict.fromkeys(effect for each in weighteds for effect in each.chances))
    as_bits = {weighted: _Choice(effects, weighted) for weighted in weighteds}
    trees = []
    for layout, prior, choices in possible:
        cases = [as_bits[weighted] for weighted in choices]
        trees.append(_Trees(layout, prior, cases, tuple(case.everything for case in cases)))
    return Belief(slot, effects, trees)
