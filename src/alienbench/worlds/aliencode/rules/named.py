"""The rules that have a name, such as `PLUCK.offset=-1`: each effect alone, and some with a guard.

Recipes and the named worlds pick from this table, so an entry never changes its meaning.
"""

from collections.abc import Mapping
from functools import cache

from alienbench.core.errors import InputError, unknown
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.rules.effects import EFFECTS
from alienbench.worlds.aliencode.rules.effects.family import SMALL_OFFSETS, Parameter
from alienbench.worlds.aliencode.rules.guards import GUARDS, guard_named
from alienbench.worlds.aliencode.rules.trees import (
    Alteration,
    Effect,
    RuleCase,
    Step,
    always,
    effect_named,
    effect_of,
)

_Choices = Mapping[Parameter | None, str]  # for each parameter, the name of the effect


def _offsets(*values: int) -> _Choices:
    return {k: f"offset={k}" for k in values}


_EVEN = _offsets(*range(-12, 0, 2), *range(2, 13, 2))
_SMALL, _BY_ONE = _offsets(*SMALL_OFFSETS), _offsets(-1, 1)
_INTEGERS, _POSITIONS = "integer function_integer", "PLUCK IMPRINT"
_ORDERED = "string assignment STRAND KNOT FUSE"
_ARITHMETIC = "SHATTER PARE FRACTURE COIL RESIDUE"

# The slots, the name, the guard and the effect. Elsewhere each follows the manual.
_GUARDED: tuple[tuple[str, str, str, _Choices | str], ...] = (
    (_INTEGERS, "odd_negated", "n_odd", "negated"),
    (_INTEGERS, "even_offset", "n_even", _EVEN),
    (_INTEGERS, "odd_offset", "n_odd", _EVEN),
    (_INTEGERS, "positive_lowered", "n_positive", {k: f"offset={-k}" for k in range(1, 6)}),
    ("float", "negated_if_large", "large", "negated"),
    ("float", "divided_if_large", "large", "divided=2"),
    (f"{_ORDERED} GATHER INDEX PAIR", "reversed_if_odd", "odd_length", "reversed"),
    (_ORDERED, "first_to_end_if_even", "even_length", "first_to_end"),
    ("SHATTER", "subtracts_if_larger", "larger", "subtracts"),
    (f"{_ARITHMETIC} WEAVE HALVE", "offset_if_larger", "larger", _SMALL),
    (_ARITHMETIC, "negated_if_smaller", "smaller", "then_negated"),
    ("WEAVE", "second_twice_if_larger", "larger", "second_twice"),
    ("HALVE", "negated_if_odd", "a_odd", "then_negated"),
    (f"{_POSITIONS} CARVE", "offset_if_long", "long", _BY_ONE),
    (_POSITIONS, "other_end_if_odd", "odd_length", "other_end"),
    (_POSITIONS, "negated_if_odd", "i_odd", "negated"),
    ("CARVE INDEX PAIR", "swapped_if_even", "even_length", "swapped"),
    ("GAUGE", "scaled_if_long", "long", {k: f"scaled={k}" for k in (2, 3)}),
    ("GAUGE", "negated_if_odd", "odd_length", "negated"),
    ("NADIR APEX", "offset_if_many", "many", _SMALL),
    ("NADIR APEX", "negated_if_two", "two", "negated"),
    ("ORDER", "reversed_if_odd", "odd_length", "descending"),
    ("ORDER", "largest_first_if_even", "even_length", "largest_first"),
    ("GATHER", "last_to_front_if_even", "even_length", "last_to_front"),
    ("EXTENT", "reversed_if_odd", "stop_odd", "reversed"),
    ("EXTENT", "negated_if_odd", "stop_odd", "negated"),
)


@cache
def named_rules(slot: str) -> dict[str, dict[Parameter | None, Alteration]]:
    """Return the slot's rules by name, and then by parameter."""
    if slot not in SLOTS:
        raise unknown("slot", slot, SLOTS)
    named = {
        family.name: {k: _alone(effect_of(slot, Step(family, k))) for k in family.parameters}
        for family in EFFECTS[slot]
    }
    for slots, name, guard, effects in _GUARDED:
        if slot in slots.split():
            choices = {None: effects} if isinstance(effects, str) else effects
            named[name] = {k: _only_if(slot, guard, effect) for k, effect in choices.items()}
    return named


def _alone(effect: Effect) -> Alteration:
    """Return a rule with one effect. An effect of DELIVER is guarded by the types that it takes."""
    if effect.slot != "DELIVER":
        return always(effect)
    cases = [RuleCase(guard, effect) for guard in GUARDS["DELIVER"] if effect.delivers(guard.name)]
    return Alteration("DELIVER", (*cases, RuleCase(None, effect_of("DELIVER"))))


def _only_if(slot: str, guard_name: str, effect_name: str) -> Alteration:
    guard, effect = guard_named(slot, guard_name), effect_named(slot, effect_name)
    assert guard and effect
    return Alteration(slot, (RuleCase(guard, effect), RuleCase(None, effect_of(slot))))


def choices_of(slot: str, name: str) -> dict[Parameter | None, Alteration]:
    if name not in (named := named_rules(slot)):
        raise unknown(f"rule of {slot}", name, named)
    return named[name]


def rule_named(slot: str, name: str, k: Parameter | None = None) -> Alteration:
    if k not in (choices := choices_of(slot, name)):
        raise InputError(f"{k!r} is not a parameter of {slot}.{name}")
    return choices[k]
