"""Rules as trees. The oracle is Python's own `eval` of the formula that a statement prints."""

import json
from functools import cache
from itertools import product
from random import Random
from string import ascii_lowercase, ascii_uppercase

import pytest
from support.aliencode import rule, world_with

from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.machine import Function, Machine
from alienbench.worlds.aliencode.language.notation.printer import text_of
from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.notation.storage import term_from_json, term_to_json
from alienbench.worlds.aliencode.language.slots import PLACES, SLOTS, TOP
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.effects import EFFECTS, WRAPPERS
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.guards import GUARDS
from alienbench.worlds.aliencode.rules.records import CodeRule, rules_of
from alienbench.worlds.aliencode.rules.samples import calls_of
from alienbench.worlds.aliencode.rules.trees import Step, effect_named, effect_of, steps_of

each_slot = pytest.mark.parametrize("slot", SLOTS)
DEEP = Grammar(cases=(0, 0.3, 0.7), composed=0.5, delivered=3)

NUMBERS = [-13, -4, 0, 1, 2, 3, 5, 6, 10, 11]
LISTS = [
    [],
    [3],
    [5, 0, 9, 9, 2, 7],
    [0, 0, 4],
    [4, 0, 0],
    [1, 6],
    [8, 3, 5, 1, 0],
    [0, 0],
    [2, 9, 4, 1],
]
SEQUENCES = [*LISTS, "Orbit", (7, 1)]
OPERANDS = {
    "n": [*NUMBERS, 8, 9, 100, 47, -26],
    "x": [-1.5, -0.5, 0.0, 0.75, 1.0, 6.25],
    "s": SEQUENCES,
    **dict.fromkeys(["a", "b"], NUMBERS),
    **dict.fromkeys(["args", "items"], LISTS),
    **dict.fromkeys(["i", "lo", "hi", "start", "stop"], range(-2, 7)),
    "v": [1, 77],
    "f": [Function("f", 1, lambda x: x in (1, 5, 9, "b"))],
}
SPECIAL = {
    "FUSE": [[*LISTS, ["ab", "Cd", 12, "e"]]],
    "string": [["", "a", "Planet Z", "Orbit"]],
    "boolean": [[True, False]],
    **dict.fromkeys(["BOND", "RIFT"], [[False, True, 0, 5, "a"]] * 2),
    "DELIVER": [[*NUMBERS, *SEQUENCES, True, 2.5]],
    "PAIR": [SEQUENCES, SEQUENCES],
    **dict.fromkeys(
        ["AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH"], [[*NUMBERS, "a", "b"]] * 2
    ),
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


@cache
def inputs_of(slot):
    pools = SPECIAL.get(slot) or [OPERANDS[name] for name in SLOTS[slot].names]
    inputs = list(product(*pools))
    return Random(slot).sample(inputs, min(len(inputs), 64))


def operands_of(slot, values):
    copies = (value.copy() if isinstance(value, list) else value for value in values)
    return dict(zip(SLOTS[slot].names, copies, strict=True))


def shown(result, lines, operands):
    return repr((result, lines, [each for each in operands.values() if isinstance(each, list)]))


@cache
def by_python(slot, text, place=TOP):
    code, results = compile(text, "formula", "eval"), []
    for values in inputs_of(slot):
        operands, lines = operands_of(slot, values), []
        given = {name: getattr(value, "body", value) for name, value in operands.items()}
        try:
            result = eval(code, {**NOTATION, "print": lines.append, **place._asdict(), **given})
            results.append(shown(result, lines, operands))
        except (TypeError, ValueError, IndexError, ArithmeticError):
            results.append("error")
    return tuple(results)


def by_the_engine(slot, behaviour):
    results = []
    for values in inputs_of(slot):
        operands, machine = operands_of(slot, values), Machine()
        try:
            result = behaviour(machine, *operands.get("args", operands.values()))
            results.append(shown(result, machine.lines, operands))
        except ProgramError:
            results.append("error")
    return tuple(results)


def effects_of(slot):
    """List every effect and every wrapper alone, and each pair of their families."""
    bases, wrappers = EFFECTS[slot], WRAPPERS.get(slot, ())
    pairs = [
        (Step(b, b.parameters[0]), Step(w, w.parameters[0])) for b, w in product(bases, wrappers)
    ]
    pairs += [(step, None) for step in steps_of(bases)] + [
        (None, step) for step in steps_of(wrappers)
    ]
    return [effect_of(slot), *(effect_of(slot, *pair) for pair in pairs)]


@each_slot
def test_every_effect_does_what_its_formula_says(slot):
    for effect in effects_of(slot):
        expected = by_python(slot, text_of(effect.term))
        assert by_the_engine(slot, effect.behaviour) == expected, effect.name
        assert set(expected) != {"error"} or effect.name.startswith("swapped"), effect.name


@each_slot
def test_the_printed_formula_is_the_declared_one_with_its_parameter_and_its_wrapper(slot):
    for effect in effects_of(slot)[::3]:
        base, wrapper = effect.base, effect.wrapper
        text = f"(lambda k: {base.family.formula})({base.k!r})" if base else SLOTS[slot].manual
        if wrapper:
            text = f"(lambda r, k: {wrapper.family.formula})({text}, {wrapper.k!r})"
        assert by_python(slot, text_of(effect.term)) == by_python(slot, text), effect.name


@each_slot
def test_the_effects_of_a_slot_differ_from_each_other_and_from_the_manual(slot):
    effects = [effect for effect in effects_of(slot) if not effect.wrapper]
    assert len({by_python(slot, text_of(effect.term)) for effect in effects}) == len(effects)


@each_slot
def test_every_guard_holds_where_its_formula_and_its_test_in_aliencode_do(slot):
    for guard in GUARDS[slot]:
        code, verdicts = compile(text_of(guard.term), "guard", "eval"), set()
        for values, place in zip(inputs_of(slot) * 2, PLACES * 50, strict=False):
            operands = operands_of(slot, values)
            holds = bool(eval(code, place._asdict() | operands))
            assert guard.holds(operands, place) is holds, (guard.name, values)
            verdicts.add(holds)
        assert verdicts == {True, False}, guard.name
        if guard.test:
            (names, world) = sorted(guard.reads - {"len", "type", "int"}), world_with()
            usable = [
                operands_of(slot, v)
                for v in inputs_of(slot)[:20]
                if "type" not in text_of(guard.term) or str not in map(type, v)
            ]
            calls = (f"EMIT(test({', '.join(spelt(each[n]) for n in names)}))" for each in usable)
            program = f"CRAFT test({', '.join(names)}): DELIVER NEGATE(NEGATE({guard.test}))\n"
            printed = world.run(program + "\n".join(calls)).text.split()
            assert printed == [str(guard.holds(each, TOP)) for each in usable], guard.name


def spelt(value):
    if isinstance(value, list | tuple):
        return f"STRAND({', '.join(map(spelt, value))})"
    return repr(value)


@each_slot
def test_every_part_is_read_back_from_its_text_its_json_and_its_name(slot):
    effects = effects_of(slot)
    for part in (*effects, *GUARDS[slot]):
        stored = json.loads(json.dumps(term_to_json(part.term)))
        assert repr(formula(text_of(part.term))) == repr(part.term)
        assert repr(term_from_json(stored, [*SLOTS[slot].names, *TOP._fields])) == repr(part.term)
    assert all(effect_named(slot, effect.name) is effect for effect in effects)


@cache
def drawn_rules(slot):
    rng = Random(slot)
    return [DEEP.draw(slot, rng) for _ in range(3)]


@each_slot
def test_a_drawn_rule_does_at_each_place_what_its_statement_says(slot):
    for drawn, place in product(drawn_rules(slot), PLACES):
        stated = drawn.statement.split("`")[-2]
        assert by_the_engine(slot, drawn.behaviour(place)) == by_python(slot, stated, place), stated


@each_slot
def test_a_drawn_rule_is_the_same_once_stored(slot):
    for drawn in drawn_rules(slot):
        (stored,) = rules_of(Dialect([drawn]), [])
        assert CodeRule.model_validate_json(stored.model_dump_json()).alteration == drawn


def outcome(effect, call):
    machine = Machine()
    given = [each.copy() if isinstance(each, list) else each for each in call.arguments]
    try:
        return repr((effect.behaviour(machine, *given), given, machine.lines))
    except ProgramError:
        return None


@each_slot
def test_a_drawn_rule_has_no_dead_case_and_no_two_cases_alike(slot):
    for drawn in drawn_rules(slot):
        effects = [case.effect for case in drawn.cases]
        assert [case.guard is None for case in drawn.cases] == [False] * (len(effects) - 1) + [True]
        assert not any(effect.is_manual for effect in effects[: -1 if effects[1:] else None])
        # DELIVER has a case for each type, and two types may share an effect.
        for n, effect in enumerate(effects[:-1] if slot == "DELIVER" else effects):
            calls = [c for c in calls_of(slot) if drawn.case_for(c.arguments, c.place) == n]
            others = [] if slot == "DELIVER" else effects[:n] + effects[n + 1 :]
            for other in others + [effect_of(slot)] * (not effect.is_manual):
                differing = (
                    c for c in calls if outcome(effect, c) not in (None, outcome(other, c))
                )
                assert next(differing, None), drawn.formula


def test_a_statement_gives_the_cases_in_order_in_words_and_as_a_formula():
    assert rule("GAUGE long: scaled=2, then_negated; in_loop: offset=-1; manual").statement == (
        "GAUGE(s): if the length of s is above 3, it gives 2 times the length, and then changes "
        "the sign of the result; else if it is written in the block of a loop, it gives the "
        "length, changed by -1; else it follows the manual: "
        "`-(len(s) * 2) if len(s) > 3 else len(s) - 1 if in_loop else len(s)`."
    )


def test_emit_never_changes_a_value():
    """The worked examples, the findings and the scientist all rely on it."""
    for step in steps_of(EFFECTS["EMIT"]):
        apply, machine = effect_of("EMIT", step).behaviour, Machine()
        apply(machine, [1, "a b"])
        assert machine.lines == ["[1, 'a b']"]
        apply(machine, 101, 202, 303, 404)
        assert [" ".join(machine.lines).count(n) for n in ("101", "202", "303", "404")] == [1] * 4
