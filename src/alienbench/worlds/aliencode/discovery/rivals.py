"""The rivals of a rule: the manual, and the trees one edit away that behave in another way."""

from functools import lru_cache

from alienbench.worlds.aliencode.rules import samples
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.trees import Alteration, always, effect_of

Hypothesis = Alteration | None  # None: as the manual


def rivals_of(slot: str, dialect: Dialect, grammar: Grammar) -> list[Hypothesis]:
    """List a slot's rivals, with the manual first if it is wrong.

    Rivals that agree on every sampled call count once.
    """
    return _rivals(slot, dialect.in_force(slot), dialect.without(slot).in_force(slot), grammar)


@lru_cache(maxsize=256)
def _rivals(slot: str, true: Hypothesis, undone: Hypothesis, grammar: Grammar) -> list[Hypothesis]:
    distinct: dict[tuple[int, ...], Hypothesis] = {_outcomes(slot, true): true}
    distinct.setdefault(_outcomes(slot, undone), None)
    for tree in grammar.neighbours(true or always(effect_of(slot))):
        distinct.setdefault(_outcomes(slot, tree), Alteration(slot, tree.cases))
    return list(distinct.values())[1:]


def _outcomes(slot: str, rule: Hypothesis) -> tuple[int, ...]:
    return tuple(samples.outcomes_of_rule(rule or always(effect_of(slot))))
