"""Generator 1's quiz: for each condition, proofs that it alone refuses, and twins that pass.

Pairs are added until every rival of the condition would predict one of the verdicts wrongly. A twin
is as unusual as its refused proof, where it can be, so that oddness is no sign of refusal.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import ATOM
from alienbench.worlds.alienlogic.rules.grammar import SWITCHED, exclude_each_other
from alienbench.worlds.alienlogic.rules.minimal_proofs import with_random_atoms
from alienbench.worlds.alienlogic.tasks.records import QuizItem
from alienbench.worlds.migration.alienlogic.catalog import CATALOG, hypotheses, is_hard
from alienbench.worlds.migration.alienlogic.minimal_proofs import (
    MinimalProofV1,
    Twist,
    all_minimal_proofs,
    isolating,
    pack,
)

_PAIRS = 2  # for a condition: more if its rivals need them, fewer if it has no more proofs
_BALANCE = 2  # the weight, against distance, of having a twist pass as often as it is refused


def draw_quiz(world_name: str, rulebook: Rulebook) -> list[QuizItem]:
    rng = stream(world_name, "rule quiz")
    chooser = _Chooser(rng, rulebook)
    items = [
        QuizItem(
            condition=condition.id, proof=with_random_atoms(rng, pack([proof])), accepted=accepted
        )
        for condition in rulebook.conditions
        for pair in chooser.pairs(condition)
        for proof, accepted in zip(pair, (False, True), strict=True)
    ]
    rng.shuffle(items)
    return items


class _Chooser:
    def __init__(self, rng: Random, rulebook: Rulebook) -> None:
        self._rng = rng
        self._rulebook = rulebook
        self._broken = all_minimal_proofs(is_hard(rulebook.conditions))
        self._used: set[MinimalProofV1] = set()
        self._surplus: Counter[Twist] = Counter()  # of passing proofs over refused ones
        active = {each.id for each in rulebook.conditions}
        passing = [proof for proof, broken in self._broken.items() if not broken & active]
        self._passing = rng.sample(passing, len(passing))

    def pairs(self, condition: Condition) -> Iterator[tuple[MinimalProofV1, MinimalProofV1]]:
        """Yield pairs of a refused proof and its passing twin."""
        refused = list(isolating(condition, self._rulebook))
        if not refused:
            raise ValueError(f"no short proof is refused by {condition.id} alone")
        self._rng.shuffle(refused)
        standing = _rivals(condition, self._rulebook.conditions)
        for proof in refused[:_PAIRS]:
            twin = self._twin(proof, self._twin_candidates(condition, proof), standing)
            standing = self._surviving(standing, proof, twin)
            yield proof, twin
        while standing:
            proof, twin = self._pair_against(min(standing), refused, standing)
            standing = self._surviving(standing, proof, twin)
            yield proof, twin

    def _pair_against(
        self, rival: str, refused: list[MinimalProofV1], standing: frozenset[str]
    ) -> tuple[MinimalProofV1, MinimalProofV1]:
        """Return a pair that rules out `rival`, which differs from the truth on some proof."""
        broken = self._broken
        if missed := [proof for proof in refused if rival not in broken[proof]]:
            proof = min(missed, key=lambda each: len(standing & broken[each]))
            return proof, self._twin(proof, self._passing, standing)
        twins = [proof for proof in self._passing if rival in broken[proof]]
        proof = min(refused, key=lambda each: (each in self._used, _distance(each, twins[0])))
        return proof, self._twin(proof, twins, standing)

    def _twin_candidates(self, condition: Condition, proof: MinimalProofV1) -> list[MinimalProofV1]:
        """Return passing proofs by the same rule, or, if it is off, by one that might have been."""
        rules = (proof.rule,) if condition.guards else SWITCHED
        return [each for each in self._passing if each.rule in rules] or self._passing

    def _twin(
        self, proof: MinimalProofV1, choices: list[MinimalProofV1], standing: frozenset[str]
    ) -> MinimalProofV1:
        def rank(twin: MinimalProofV1) -> tuple[bool, int, int]:
            cost = _distance(proof, twin) + _BALANCE * self._surplus[twin.twist]
            return twin in self._used, cost, len(self._surviving(standing, proof, twin))

        self._surplus[proof.twist] -= 1
        twin = min(choices, key=rank)
        self._surplus[twin.twist] += 1
        self._used |= {proof, twin}
        return twin

    def _surviving(
        self, rivals: frozenset[str], refused: MinimalProofV1, twin: MinimalProofV1
    ) -> frozenset[str]:
        return (rivals & self._broken[refused]) - self._broken[twin]


def _rivals(condition: Condition, conditions: Sequence[Condition]) -> frozenset[str]:
    """Return the ids of the conditions that could replace it, and would change some verdict."""
    hard = is_hard(conditions)
    others = [each for each in conditions if each is not condition]
    excluded = frozenset[str]().union(*map(_excluded_by, others))
    refused_anyway = frozenset[MinimalProofV1]().union(
        *(_refused_by(each.id, hard) for each in others)
    )
    truth = _refused_by(condition.id, hard)
    return frozenset(
        name
        for name in hypotheses(hard)
        if name not in excluded and not _refused_by(name, hard) ^ truth <= refused_anyway
    )


@cache
def _excluded_by(condition: Condition) -> frozenset[str]:
    return frozenset(name for name, each in CATALOG.items() if exclude_each_other(condition, each))


@cache
def _refused_by(name: str, hard: bool) -> frozenset[MinimalProofV1]:
    return frozenset(proof for proof, broken in all_minimal_proofs(hard).items() if name in broken)


def _distance(one: MinimalProofV1, other: MinimalProofV1) -> int:
    """Return how unlike two proofs are. A visible difference weighs more than any other."""
    differences = sum(a != b for a, b in zip(vars(one).values(), vars(other).values(), strict=True))
    looks = sum(abs(a - b) for a, b in zip(_looks(one), _looks(other), strict=True))
    return 10 * (one.rule != other.rule) + 2 * differences + looks


@cache
def _looks(proof: MinimalProofV1) -> tuple[int, int, int]:
    is_shaped, is_twisted = proof.shapes != (ATOM, ATOM), proof.twist is not Twist.NONE
    return len(pack([proof]).lines), 3 * is_shaped, 3 * is_twisted
