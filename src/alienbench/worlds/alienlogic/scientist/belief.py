"""What the evidence says of each condition that the grammar has for a level.

A line that passes rules out every condition that would refuse it. A refusal leaves a set of
suspects, of which at least one is in force. The chances come from belief propagation over those
sets, so a refusal that a known condition explains casts no suspicion on the others.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Self

from alienbench.worlds.alienlogic.discovery.evidence import Evidence
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.rules.grammar import all_conditions, exclude_each_other

_SWEEPS = 4
_ALMOST_ONE = 1 - 1e-9
_SUREST = 0.95  # sets that overlap are counted twice, which would make a guess look certain


@dataclass(frozen=True, eq=False)
class Belief:
    """A posterior over the conditions.

    `priors` has the conditions that are still possible, by id. `suspects` has a set for each code,
    and for each refusal that showed none.
    """

    priors: Mapping[str, float]
    suspects: Mapping[object, frozenset[str]] = field(default_factory=dict)

    @cached_property
    def possible(self) -> Rulebook:
        return Rulebook(all_conditions()[name] for name in self.priors)

    def after(self, evidence: Evidence) -> Self:
        cleared, refusing = evidence.judge(self.possible)
        suspects, ids = dict(self.suspects), frozenset(each.id for each in refusing)
        if ids:
            key = evidence.code or ids
            suspects[key] = suspects.get(key, ids) & ids
        return replace(self, suspects=suspects).without(cleared)._settled()

    def without(self, cleared: Collection[str]) -> Self:
        priors = {name: prior for name, prior in self.priors.items() if name not in cleared}
        left = ((key, ids.difference(cleared)) for key, ids in self.suspects.items())
        return replace(self, priors=priors, suspects={key: ids for key, ids in left if ids})

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(name for ids in self.suspects.values() if len(ids) == 1 for name in ids)

    @cached_property
    def open_sets(self) -> list[frozenset[str]]:
        """Return the sets of suspects that no known condition and no smaller set explains."""
        sets: list[frozenset[str]] = []
        for key, ids in sorted(self.suspects.items(), key=lambda item: len(item[1])):
            is_implied = not isinstance(key, str) and any(other <= ids for other in sets)
            if ids.isdisjoint(self.known) and not is_implied:
                sets.append(ids)
        return sets

    @cached_property
    def chances(self) -> dict[str, float]:
        odds = {name: prior / (1 - prior) for name, prior in self.priors.items()}
        messages = [dict.fromkeys(sorted(ids), 1.0) for ids in self.open_sets]
        for _ in range(_SWEEPS):
            for sent in messages:
                absent = {name: 1 / (1 + odds[name] / factor) for name, factor in sent.items()}
                all_absent = prod(absent.values())
                for name, old in sent.items():
                    sent[name] = 1 / (1 - min(all_absent / absent[name], _ALMOST_ONE))
                    odds[name] *= sent[name] / old
        chances = {name: min(each / (1 + each), _SUREST) for name, each in odds.items()}
        return chances | dict.fromkeys(self.known, 1.0)

    def risk(self, refusing: Collection[str]) -> float:
        """Return the chance that at least one of these conditions is in force."""
        if any(ids.issubset(refusing) for ids in self.open_sets):
            return 1.0
        return 1 - prod(1 - self.chances[name] for name in refusing)

    def likeliest(self) -> list[Condition]:
        """Return the known conditions, and the likeliest of each set that they leave open."""
        chosen = set(self.known)
        for ids in self.open_sets:
            if ids.isdisjoint(chosen):
                chosen.add(max(sorted(ids), key=self.chances.__getitem__))
        return [each for each in self.possible.conditions if each.id in chosen]

    def _settled(self) -> Self:
        """Return the belief narrowed by what is known, until nothing changes.

        A known condition has one code, and rules out those that no world has beside it.
        """
        known = [all_conditions()[name] for name in self.known]
        excluded = {
            each.id
            for one in known
            for each in self.possible.by_rule[one.rules[0]]
            if each.id not in self.known and exclude_each_other(each, one)
        }
        coded = {key: ids for key, ids in self.suspects.items() if isinstance(key, str)}
        named = {name for ids in coded.values() if len(ids) == 1 for name in ids}
        narrowed: dict[object, frozenset[str]] = {
            code: ids - named or ids for code, ids in coded.items()
        }
        if not excluded and narrowed == coded:
            return self
        return replace(self, suspects={**self.suspects, **narrowed}).without(excluded)._settled()
