"""What each level and split can draw, without building a world."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from random import Random
from statistics import mean

import pytest

from alienbench.core.names import Level, Split, WorldName
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.slots import OPERATIONS, SLOTS
from alienbench.worlds.aliencode.levels.config import config_of
from alienbench.worlds.aliencode.levels.drawing import draw_dialect
from alienbench.worlds.aliencode.levels.pools import TEST_TEMPLATES, functions_of, split_of_function
from alienbench.worlds.aliencode.rules.effects import EFFECTS, WRAPPERS
from alienbench.worlds.aliencode.rules.splits import TEST_EFFECTS
from alienbench.worlds.aliencode.tasks import bank
from alienbench.worlds.aliencode.tasks.programs import template_of

FUNCTIONS = bank.FUNCTIONS + bank.SHORT_FUNCTIONS


def config(level, split=None):
    return config_of(WorldName("aliencode", "1", level, split))


@pytest.mark.parametrize("level", Level)
def test_train_and_test_can_draw_no_effect_and_no_function_in_common(level):
    formulas, templates = [], []
    for split in Split:
        own = config(level, split)
        effects = [e for slot in own.manual.slots for e in own.grammar.effects(slot).chances]
        steps = {step for effect in effects for step in effect.steps}
        # Whatever the slot, and whatever a literal's operand is called.
        formulas.append({re.sub(r"\b[nxv]\b", "a", step.family.formula) for step in steps})
        templates.append({each.name for each in functions_of(own.manual, split)})
        assert all(own.grammar.effects(slot).chances for slot in own.keystones)
        assert len(templates[-1]) >= 3 * own.functions
    assert not set.intersection(*formulas)
    assert not set.intersection(*templates)


def test_at_hard2_two_seeds_share_at_most_5_percent_of_their_rules():
    dialects = [draw_dialect(config(Level.HARD2), USUAL, Random(seed)) for seed in range(12)]
    drawn = [{(rule.slot, rule.formula) for rule in each} for each in dialects]
    assert mean(len(a & b) / len(a) for a, b in combinations(drawn, 2)) <= 0.05


@pytest.mark.parametrize("level", Level)
def test_a_manual_describes_every_operation_that_may_be_a_target(level):
    manual = config(level).manual
    named = set(re.findall(r"\w+", manual.text)) & OPERATIONS.keys()
    assert named == OPERATIONS.keys() & set(manual.slots)
    assert len(named) == {Level.TINY: 16, Level.EASY: 26}.get(level, 36)


def test_solutions_that_differ_only_in_names_and_literals_are_on_one_side():
    sides = defaultdict(set)
    for template in FUNCTIONS:
        body = template.a_solution.partition("\n")[2]
        outline = re.sub(r'"[^"]*"|-?[\d.]+', "0", re.sub(r"\b[a-z_]\w*", "x", body))
        sides[outline].add(split_of_function(template.name))
    assert not [outline for outline, found in sides.items() if len(found) > 1]


def test_programs_that_differ_only_in_literals_or_drawn_names_have_one_template():
    template = template_of('EMIT(PLUCK(STRAND(1, 2), -1), "a")', USUAL)
    assert template_of('EMIT(PLUCK(STRAND(7, "x", YES), ???), 2.5)', USUAL) == template
    assert template_of('EMIT(ZOQ(STRAND(1), 0), "a")', Lexicon((("PLUCK", "ZOQ"),))) == template
    assert template_of('EMIT(PLUCK(KNOT(1, 2), -1), "a")', USUAL) != template


def test_the_test_side_names_only_what_exists_and_holds_half_of_each_family():
    families = (each for slot in SLOTS for each in (*EFFECTS[slot], *WRAPPERS.get(slot, ())))
    assert {each.name for each in families} >= TEST_EFFECTS
    assert {each.name for each in FUNCTIONS} >= TEST_TEMPLATES
    sizes = Counter(each.family for each in FUNCTIONS)
    held = Counter(each.family for each in FUNCTIONS if each.name in TEST_TEMPLATES)
    assert all(0.4 <= held[family] / size <= 0.6 for family, size in sizes.items())
