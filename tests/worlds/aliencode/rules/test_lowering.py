"""Inverses and lowering give the manual's meaning. The oracles are those of the bank."""

from copy import deepcopy
from functools import cache
from itertools import product
from random import Random

import pytest
from support.aliencode import dialect

from alienbench.core.names import Level
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import LoadedProgram
from alienbench.worlds.aliencode.language.lexicon import USUAL
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import ITEMS, LAZY, SLOTS
from alienbench.worlds.aliencode.levels.config import LEVELS
from alienbench.worlds.aliencode.levels.drawing import draw_dialect
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.effects import EFFECTS, WRAPPERS
from alienbench.worlds.aliencode.rules.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.rules.named import named_rules
from alienbench.worlds.aliencode.rules.trees import Step, always, effect_of
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS
from alienbench.worlds.aliencode.tasks.records import same
from alienbench.worlds.aliencode.tasks.solving import lowered_solution


@cache
def slots_of(name):
    (template,) = (each for each in FUNCTIONS if each.name == name)
    return compile_program(template.a_solution).slots | {"DELIVER"}


def keeps_its_meaning(template, lower):
    """Return None if the solution cannot be lowered."""
    values, rng = next(template.choices()), Random(0)
    try:
        loaded = LoadedProgram(
            lowered_solution(template, values, lower), lower.dialect, Machine(50_000)
        )
    except InexpressibleError:
        return None
    loaded.start()
    for arguments in [*template.edges, template.draw(rng), template.draw(rng)]:
        expected = template.oracle(*deepcopy(arguments), **values)
        try:
            if not same(loaded.call(template.name, deepcopy(arguments)), expected):
                return False
        except ProgramError:
            return False
    return True


def lowered_call(rules, source, *arguments, result=int, sequences=list):
    lower = Lowering(rules)
    text = source_of(lower(parse(source), "f", result, sequences))
    loaded = LoadedProgram(text, rules, Machine())
    loaded.start()
    return loaded.call("f", deepcopy(arguments))


@pytest.mark.parametrize("slot", [slot for slot in SLOTS if slot not in ("EMIT", "DELIVER", *LAZY)])
def test_each_named_rule_and_each_wrapper_can_be_undone(slot):
    rules = [[*choices.values()][-1] for choices in named_rules(slot).values()]
    wrappers = (Step(family, family.parameters[0]) for family in WRAPPERS.get(slot, ()))
    rules += [always(effect_of(slot, None, step)) for step in wrappers]
    using = [each for each in FUNCTIONS if slot in slots_of(each.name) and each.depth == "step"]
    if SLOTS[slot].operands == ITEMS:  # an offset cannot be taken off a string or a tuple
        using = [each for each in using if each.data == "flat"]
    rng, verdicts = Random(slot), {}
    for rule in rules:
        lower = Lowering(Dialect([rule]))
        # The inverse of a wrapper makes a list, and so cannot give a string back.
        able = [t for t in using if t.data != "strings" or not rule.cases[0].effect.wrapper]
        for template in rng.sample(able, min(len(able), 3)):
            verdicts[rule.formula, template.name] = keeps_its_meaning(template, lower)
    assert not [case for case, verdict in verdicts.items() if verdict is False]
    assert sum(map(bool, verdicts.values())) > len(verdicts) / 2


@pytest.mark.parametrize("slot", LAZY)
def test_each_connective_can_be_undone_for_booleans_and_stays_lazy(slot):
    for family in (each for each in EFFECTS[slot] if each.inverses):
        rules, settled = dialect(f"{slot} {family.name}"), slot == "RIFT"
        for a, b in product((False, True), repeat=2):
            delivered = lowered_call(rules, f"CRAFT f(a, b): DELIVER {slot}(a, b)", a, b)
            assert delivered is (a or b if slot == "RIFT" else a and b), family.name
        assert lowered_call(rules, f"CRAFT f(a): DELIVER {slot}(a, undefined)", settled) is settled


DELIVERED = {
    "int": [-3, 0, 41],
    "list": [[7], [1, 2], [3, 1, 4, 1, 5]],
    "str": ["a", "ab", "Orbit"],
}


@pytest.mark.parametrize("family", EFFECTS["DELIVER"], ids=lambda family: family.name)
def test_each_effect_of_deliver_can_be_undone(family):
    step = Step(family, family.parameters[0])
    for kind in {inverse.meaning.removeprefix("DELIVER_") for inverse in family.inverses}:
        rules = dialect(f"DELIVER {kind}: {step.name}; manual")
        for value in DELIVERED[kind]:
            assert lowered_call(rules, "CRAFT f(x): DELIVER x", value, result=type(value)) == value


@pytest.mark.parametrize(
    "rules",
    [
        ["SHATTER a_above_5: offset=2; b_odd: negated; second_twice"],
        ["SHATTER in_loop: multiplies; offset=1, then_scaled=3"],
        ["SHATTER larger: offset=2; manual", "OVER less", "integer n_odd: offset=2; manual"],
        ["function_integer in_loop: negated; xor=9", "SWEEP odd_length: reversed; drops_first"],
        ["SHATTER subtracts", "WEAVE adds", "DELIVER int: mirrored=4; manual", "SWEEP every_other"],
    ],
)
def test_guards_and_wrappers_are_undone_in_every_case(rules):
    source = """
CRAFT f(a, s):
    SET total AS SHATTER(a, 3)
    SWEEP x IN s:
        SET total AS SHATTER(SHATTER(total, total), SHATTER(x, 4))
    DELIVER total"""
    for a in (-9, 2, 5, 6):
        for s in ([], [1, -8], [2, 7, 11]):
            expected = (a + 3) * 2 ** len(s) + sum((x + 4) * 2**n for n, x in enumerate(s[::-1]))
            assert lowered_call(dialect(*rules), source, a, s) == expected


def test_a_meaning_that_nothing_gives_is_refused():
    lower = Lowering(dialect("SHATTER multiplies"), usable=["SHATTER"])
    with pytest.raises(InexpressibleError):
        lower(parse("CRAFT f(a): DELIVER SHATTER(a, a)"), "f", float, list)


@pytest.mark.parametrize("level", [Level.FULL, Level.HARD2])
def test_inverses_work_together(level):
    """They hold for everyday operands only, which is why the builder runs each reference."""
    verdicts = []
    for rng in map(Random, range(3)):
        lower = Lowering(draw_dialect(LEVELS[level], USUAL, rng))
        verdicts += [keeps_its_meaning(each, lower) for each in rng.sample(FUNCTIONS, 40)]
    assert verdicts.count(True) > max(20, 9 * verdicts.count(False))
