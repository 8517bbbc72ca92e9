"""The quiz: for each condition, drills that it alone refuses, each with a similar one that passes.

Pairs are added until every rival of the condition would call one of the proofs wrongly. The two of
a pair are about as long and as complex, so that oddness is no sign of refusal.
"""

from collections.abc import Iterator
from random import Random

from alienbench.core.names import Level
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.levels.config import PLANS
from alienbench.worlds.alienlogic.rules.drills import (
    Drill,
    Grid,
    disguised,
    grid,
    grid_of,
    isolating,
    pack,
)
from alienbench.worlds.alienlogic.rules.grammar import SWITCHED
from alienbench.worlds.alienlogic.tasks.records import QuizItem

_PAIRS = 2  # for a condition, unless its rivals need more
_SHORT = 7  # lines; a longer drill is taken only where no short one will do
_SAMPLES = 8


def draw_quiz(rng: Random, rulebook: Rulebook, level: Level) -> tuple[QuizItem, ...]:
    items = [
        QuizItem(condition=condition.id, proof=disguised(rng, pack([drill])), accepted=accepted)
        for condition in rulebook.conditions
        for pair in _pairs(rng, condition, rulebook, level)
        for drill, accepted in zip(pair, (False, True), strict=True)
    ]
    rng.shuffle(items)
    return tuple(items)


def _pairs(
    rng: Random, condition: Condition, rulebook: Rulebook, level: Level
) -> Iterator[tuple[Drill, Drill]]:
    """Yield a refused drill with a passing one. A rival is the set of drills that it refuses."""
    home, lines = grid_of(condition), PLANS[level].limits.lines
    refused, passing = isolating(condition, rulebook, lines), _passing(home, rulebook, lines)
    rivals = [home.refused_by(each) for each in rivals_of(condition, rulebook, level, lines)]
    pairs = 0
    while rivals or pairs < _PAIRS:
        # A rival lets a refused drill pass, or refuses a passing one.
        missed = refused & ~rivals[0] if rivals else refused
        samples = _samples(rng, home, missed or refused)
        index = min(samples, key=lambda each: sum(rival >> each & 1 for rival in rivals))
        rivals = [rival for rival in rivals if rival >> index & 1]
        drill = home.drill(index)
        if choices := passing if missed else passing & rivals[0]:
            samples = _samples(rng, home, choices & home.beside(index) or choices)
            twin = min(samples, key=lambda each: _distance(drill, home.drill(each)))
            rivals = [rival for rival in rivals if not rival >> twin & 1]
            yield drill, home.drill(twin)
        else:
            yield drill, _by_another_rule(rng, drill, rulebook, lines)
        pairs += 1


def _by_another_rule(rng: Random, drill: Drill, rulebook: Rulebook, lines: int) -> Drill:
    """Nothing passes by a rule that is off, so its twins use one that might have been."""
    for rule in (*rng.sample(SWITCHED, len(SWITCHED)), "reit"):
        if passing := _passing(other := grid(rule), rulebook, lines):
            break
    twins = map(other.drill, _samples(rng, other, passing))
    return min(twins, key=lambda twin: _distance(drill, twin))


def _passing(home: Grid, rulebook: Rulebook, lines: int) -> int:
    return home.within(lines) & ~home.refused_by_any(rulebook.conditions)


def _samples(rng: Random, home: Grid, drills: int) -> list[int]:
    drills = drills & home.within(_SHORT) or drills
    return [home.sample(rng, drills) for _ in range(_SAMPLES)]


def _distance(one: Drill, other: Drill) -> int:
    sizes = [
        ("".join(each.shape).count("("), grid(each.rule).length(each)) for each in (one, other)
    ]
    return sum(abs(a - b) for a, b in zip(*sizes, strict=True))
