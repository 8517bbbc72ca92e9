import copy
import itertools
import re
from random import Random
from string import ascii_lowercase, ascii_uppercase
from types import SimpleNamespace

import pytest

from alienbench.core.names import WorldName
from alienbench.worlds.aliencode.catalog import CATALOG, HARD_CATALOG
from alienbench.worlds.aliencode.dialect import MANUAL, Alteration, Dialect
from alienbench.worlds.aliencode.fitness import slots_in
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import Session, run
from alienbench.worlds.aliencode.language.machine import Function, Machine
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.lowering import Lowering
from alienbench.worlds.aliencode.routes import is_complete
from alienbench.worlds.aliencode.rules import dialect_of, draw_rules
from alienbench.worlds.aliencode.shapes import shape_of
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS, PROGRAMS
from alienbench.worlds.aliencode.tasks.records import same

VARIANTS = [(slot, variant) for slot, variants in HARD_CATALOG.items() for variant in variants]
EACH_VARIANT = pytest.mark.parametrize(
    ("slot", "variant"), VARIANTS, ids=[f"{slot}-{variant.name}" for slot, variant in VARIANTS]
)

NUMBERS = [-13, -4, 0, 1, 2, 3, 4, 7, 18, 59]
LISTS = [[], [3], [5, 0, 9, 9, 2, 7], [0, 0, 4], [4, 0, 0], [1, 6], [8, 3, 5, 1, 0], [0, 0]]
OPERANDS = {
    "n": [*NUMBERS, 100, 47, -26],
    "x": [-1.5, 0.0, 0.75, 6.25],
    "a": NUMBERS,
    "b": NUMBERS,
    **dict.fromkeys(["s", "args", "items"], LISTS),
    **dict.fromkeys(["i", "lo", "hi", "start", "stop"], range(-3, 6)),
    "v": [1, 77],
    "f": [lambda x: x % 2],
}
SPECIAL = {
    "FUSE": [[*LISTS, ["ab", "Cd", 12, "e"]]],
    "string": [["", "a", "Planet Z", "Orbit"]],
    "boolean": [[True, False]],
    "PAIR": [LISTS, LISTS],
}


def shift(text, places):
    def moved(letter):
        for letters in (ascii_lowercase, ascii_uppercase):
            if letter in letters:
                return letters[(letters.index(letter) + places) % 26]
        return letter

    return "".join(map(moved, text))


# The notation's functions in plain Python, with no meter.
NOTATION = {
    "append": lambda s, *values: list.extend(s, values),
    "count": lambda s: sum(1 for item in s if item),
    "distinct": lambda s: list(dict.fromkeys(s)),
    "enumerate": lambda s: list(enumerate(s)),
    "insert": list.insert,
    "join": lambda values, separator: separator.join(map(str, values)),
    "pop": list.pop,
    "put": list.__setitem__,
    "range": lambda start, stop: list(range(start, stop)),
    "shift": shift,
    "swapcase": str.swapcase,
    "zip": lambda a, b: list(zip(a, b, strict=False)),
}


def inputs_of(slot):
    pools = SPECIAL.get(slot) or [OPERANDS[name] for name in SLOTS[slot].names]
    return list(itertools.product(*pools))


def by_python(slot, formula):
    code, results = compile(formula, "formula", "eval"), []
    for values in inputs_of(slot):
        operands, lines = dict(zip(SLOTS[slot].names, copy.deepcopy(values), strict=True)), []
        try:
            result = eval(code, {**NOTATION, "print": lines.append, **operands})
            results.append(repr((result, lines, operands.get("s"))))
        except (TypeError, ValueError, IndexError, ArithmeticError):
            results.append("error")
    return tuple(results)


def by_the_interpreter(slot, behaviour):
    results = []
    for values in inputs_of(slot):
        operands, machine = (
            dict(zip(SLOTS[slot].names, copy.deepcopy(values), strict=True)),
            Machine(),
        )
        given = [Function("f", 1, v) if callable(v) else v for v in operands.values()]
        try:
            result = behaviour(machine, *operands.get("args", given))
            results.append(repr((result, machine.lines, operands.get("s"))))
        except ProgramError:
            results.append("error")
    return tuple(results)


def test_the_catalog_is_large_and_covers_every_slot():
    assert CATALOG.keys() == SLOTS.keys()
    assert len(CATALOG) >= 36
    assert len({(slot, variant.name) for slot, variant in VARIANTS}) == len(VARIANTS) >= 200


@EACH_VARIANT
def test_a_variant_does_what_its_statement_says(slot, variant):
    for k in variant.parameters:
        alteration = Alteration(slot, variant, k)
        assert by_the_interpreter(slot, alteration.behaviour) == by_python(slot, alteration.formula)


@pytest.mark.parametrize("slot", SLOTS)
def test_the_variants_of_a_slot_differ_from_each_other_and_from_the_manual(slot):
    formulas = [Alteration(slot, v, k).formula for v in HARD_CATALOG[slot] for k in v.parameters]
    formulas.append(SLOTS[slot].manual)
    assert len({by_python(slot, formula) for formula in formulas}) == len(formulas)


@pytest.mark.parametrize(("slot", "variant"), [each for each in VARIANTS if each[1].conditional])
def test_a_conditional_variant_follows_the_manual_on_some_operands(slot, variant):
    formula = Alteration(slot, variant, variant.parameters[0]).formula
    results = zip(by_python(slot, formula), by_python(slot, SLOTS[slot].manual), strict=True)
    assert {real == told for real, told in results if told != "error"} == {True, False}


@pytest.mark.parametrize("variant", CATALOG["EMIT"], ids=lambda variant: variant.name)
def test_emit_never_changes_a_value(variant):
    dialect = Dialect([Alteration("EMIT", variant, variant.parameters[0])])
    assert run('EMIT(STRAND(1, "a"))', dialect).output == "[1, 'a']"
    shown = run("EMIT(101, 202, 303, 404)", dialect).output
    assert [shown.count(value) for value in ("101", "202", "303", "404")] == [1] * 4


SOLUTIONS = [
    (t, values, parse(t.solution_for(values)))
    for t in FUNCTIONS
    for values in itertools.islice(t.choices(), 1)
]
SOLUTION_SLOTS = [slots_in(tree) for *_, tree in SOLUTIONS]


def takes_extremes_of_others(template, tree):
    seen = []

    def spying(pick):
        def behaviour(machine, *given):
            result = pick(*given)
            seen.append(result)
            return result

        return behaviour

    spies = SimpleNamespace(semantics=Semantics({"NADIR": spying(min), "APEX": spying(max)}))
    session = Session(source_of(tree), spies)
    session.start()
    for seed in range(5):
        session.call(template.name, template.draw(Random(seed)))
    return not all(isinstance(result, int | float) for result in seen)


def assert_lowering_keeps_the_meaning(dialect, solutions, programs):
    lower, rng = Lowering(dialect), Random(0)
    # Such a world has no smallest string or tuple, so the builder leaves those tasks out.
    extremes = (rule for rule in dialect if rule.slot in ("NADIR", "APEX"))
    if any(rule.variant.name.startswith(("offset", "negated")) for rule in extremes):
        solutions = [s for s in solutions if not takes_extremes_of_others(s[0], s[2])]
        programs = [t for t in programs if not re.search("NADIR|APEX", t.program)]
    for template, values, tree in solutions:
        session = Session(source_of(lower(tree)), dialect)
        session.start()
        for arguments in [*template.edges, template.draw(rng), template.draw(rng)]:
            expected = template.oracle(*copy.deepcopy(arguments), **values)
            result = session.call(template.name, copy.deepcopy(arguments))
            assert same(result, expected), (template.name, arguments)
    for template in programs:
        program = template.program_for(template.draw(rng))
        # Arithmetic has antidotes for numbers only, and rounding may differ in the last place.
        if not slots_in(parse(program)) & {"SHATTER", "PARE", "FRACTURE", "COIL", "BOND", "RIFT"}:
            lowered = source_of(lower(parse(program)))
            assert run(lowered, dialect).text == run(program, MANUAL).text, program


@EACH_VARIANT
def test_each_variant_can_be_undone(slot, variant):
    alteration = Alteration(slot, variant, variant.parameters[-1])
    # Where a variant leaves its own meaning to no one, another slot has to supply it.
    partners = ([Alteration(other, v, v.parameters[0])] for other, v in VARIANTS if other != slot)
    dialects = (Dialect([alteration, *partner]) for partner in itertools.chain([[]], partners))
    dialect = next(filter(is_complete, dialects))
    using = [s for s, slots in zip(SOLUTIONS, SOLUTION_SLOTS, strict=True) if slot in slots]
    assert using or slot == "EMIT"
    programs = PROGRAMS if slot in ("EMIT", "integer") else []
    assert_lowering_keeps_the_meaning(dialect, using[:: len(using) // 12 + 1], programs)


@pytest.mark.parametrize(
    ("series", "seed"),
    [*(("aliencode", n) for n in range(12)), *(("aliencode-hard", n) for n in range(4))],
)
def test_antidotes_work_together(series, seed):
    dialect = dialect_of(draw_rules(shape_of(WorldName.of(series)), Random(seed)))
    assert_lowering_keeps_the_meaning(dialect, SOLUTIONS[seed % 2 :: 2], PROGRAMS)
