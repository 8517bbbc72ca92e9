"""Designing a probe. Checking stops at the first refusal, so it grows one experiment at a time.

Each experiment is chosen as if all before it had passed. The best one gives the most bits: those of
its own outcome, and, if it passes, those that the remaining lines can be expected to give. So early
experiments are cheap and likely to pass, and the last is an even bet.
"""

from collections.abc import Iterator
from functools import cache
from math import log2
from random import Random
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.proofs import Line, Proof, Trail
from alienbench.worlds.alienlogic.rules.grammar import all_conditions
from alienbench.worlds.alienlogic.rules.minimal_proofs import (
    Grid,
    MinimalProof,
    as_a_proof,
    first,
    grid_of,
)
from alienbench.worlds.alienlogic.scientist.belief import Belief

_COMPARED = 50
_SAMPLES = 4  # for each uncertain condition
_LINES_AN_EXPERIMENT = 3
_LIKELY = 0.2


def design(rng: Random, belief: Belief, lines: int) -> Proof | None:
    """Return a probe of at most `lines` lines, or None if no experiment would teach anything."""
    trail = Trail()
    while best := _best(rng, belief, trail, lines):
        for line in best.lines:
            trail.push(line)
        belief = belief.without(best.refusing)
    if not trail.lines:
        return None
    proof = as_a_proof(trail.lines)
    # A proof that ends in a box is a mistake, but only once all its lines have passed.
    return Proof(proof.sequent, proof.lines[:lines])


class _Experiment(NamedTuple):
    lines: list[Line]
    refusing: set[str]  # the conditions that would refuse one of them
    bits: float  # 0 if it does not fit, or if its outcome is certain


def _best(rng: Random, belief: Belief, trail: Trail, lines: int) -> _Experiment | None:
    start, possible = len(trail.lines), belief.possible
    premises = {line.formula: line.number for line in trail.lines if line.rule == "premise"}

    @cache
    def written(proof: MinimalProof, shares_premises: bool) -> _Experiment:
        proof.write(trail, premises if shares_premises else {})
        new_lines, room = trail.lines[start:], lines - len(trail.lines)
        refusing = {each.id for line in new_lines for each in possible.refusing(line, trail)}
        trail.cut(start)
        risk, bits = belief.risk(sorted(refusing)), 0.0
        if room >= 0 and 0 < risk < 1:
            bits = _entropy(risk) + (1 - risk) * log2(1 + room / _LINES_AN_EXPERIMENT)
        return _Experiment(new_lines, refusing, bits)

    useful: list[_Experiment] = []
    for proof in _candidates(rng, belief, lines - start):
        ways = [written(proof, False)]
        if premises:
            stated = {line.formula for line in ways[0].lines if line.rule == "premise"}
            ways.append(written(proof, not stated.isdisjoint(premises)))
        useful += [each for each in ways if each.bits]
        if len(useful) >= _COMPARED:
            break
    return max(useful, key=lambda each: each.bits, default=None)


def _candidates(rng: Random, belief: Belief, room: int) -> Iterator[MinimalProof]:
    """Yield minimal proofs that an uncertain condition refuses, and no known one does.

    The more uncertain conditions tend to come first.
    """
    chances = belief.chances
    known = [all_conditions()[name] for name in belief.known]
    likely = [name for name, chance in chances.items() if chance > _LIKELY]
    likely.sort(key=chances.__getitem__, reverse=True)
    doubts = {name: _entropy(chance) for name, chance in chances.items() if 0 < chance < 1}

    @cache
    def allowed(grid: Grid) -> int:
        return grid.within(room + 1) & ~grid.refused_by_any(known)

    for name in sorted(doubts, key=lambda name: rng.expovariate(doubts[name])):
        target = all_conditions()[name]
        grid = grid_of(target)
        if proofs := grid.refused_by(target) & allowed(grid):
            fellows = sorted({other for ids in belief.open_sets if name in ids for other in ids})
            rng.shuffle(fellows)
            # A refusal by one of these would say nothing of the target.
            for other in (*likely, *fellows):
                if refused := grid.refused_by(all_conditions()[other]):
                    proofs = proofs & ~refused or proofs
            shortest = grid.length(grid.proof_at(first(proofs)))
            for number in range(_SAMPLES):
                short = proofs & grid.within(shortest + number // 2)
                yield grid.proof_at(grid.sample(rng, short, plain=number % 2 == 0))


def _entropy(chance: float) -> float:
    return -chance * log2(chance) - (1 - chance) * log2(1 - chance)
