"""Seeded random programs, each written twice: in AlienCode, and in Python as the oracle."""

import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.aliencode import first_of, world_with
from support.common import cases, world_named

from alienbench.worlds.aliencode.language import interpreter
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.slots import OPERATIONS

# Each operation: the kinds of argument that suit it, and what it is in Python.
PYTHON = {
    "SHATTER": ("nn", "({} + {})"),
    "WEAVE": ("nn", "({} - {})"),
    "PARE": ("nn", "({} * {})"),
    "FRACTURE": ("nn", "({} / {})"),
    "COIL": ("ni", "({} ** {})"),
    "RESIDUE": ("nn", "(+{} % {})"),
    "HALVE": ("nn", "({} // {})"),
    "AKIN": ("aa", "({} == {})"),
    "APART": ("aa", "({} != {})"),
    "OVER": ("nn", "({} > {})"),
    "UNDER": ("nn", "({} < {})"),
    "ATOP": ("nn", "({} >= {})"),
    "BENEATH": ("nn", "({} <= {})"),
    "BOND": ("aa", "({} and {})"),
    "RIFT": ("aa", "({} or {})"),
    "NEGATE": ("a", "(not {})"),
    "PLUCK": ("si", "{}[{}]"),
    "GAUGE": ("s", "len({})"),
    "NADIR": ("nnn", "min({}, {}, {})"),
    "APEX": ("s", "max({})"),
    "SOME_OF": ("s", "any({})"),
    "EVERY_OF": ("s", "all({})"),
    "STRAND": ("nnn", "[{}, {}, {}]"),
    "KNOT": ("nn", "({}, {})"),
    "CARVE": ("sii", "{}[{}:{}]"),
    "ORDER": ("s", "sorted({})"),
    "GATHER": ("s", "list({})"),
    "FUSE": ("aa", "(str({}) + str({}))"),
    "EXTENT": ("ii", "list(range({}, {}))"),
    "INDEX": ("s", "list(enumerate({}))"),
    "PAIR": ("ss", "list(zip({}, {}))"),
    "ANNEX": ("la", "list.append({}, {})"),
    "EXPEL": ("l", "list.pop({})"),
    "IMPRINT": ("lin", "list.__setitem__({}, {}, {})"),
}
NAMES = list(PYTHON)
OF_KIND = {"n": NAMES[:22], "s": NAMES[22:31], "a": NAMES}
LEAVES = {
    "i": ["0", "1", "2", "-1"],
    "n": ["x", "y", "3", "-7", "2.5", "11", "4611686018427387904"],
    "s": ["xs", "xs", '"abc"'],
    "l": ["xs"],
}


def expression(rng, kind, depth):
    if kind != "i" and rng.random() < 0.02:
        kind = "a"
    if kind not in OF_KIND or not depth or rng.random() < 0.3:
        leaf = rng.choice(LEAVES.get(kind) or LEAVES[rng.choice("ns")])
        return leaf, f"({leaf})"
    name = rng.choice(OF_KIND[kind])
    kinds, form = PYTHON[name]
    alien, python = zip(*(expression(rng, k, depth - 1) for k in kinds), strict=True)
    return f"{name}({', '.join(alien)})", form.format(*python)


def block(rng, depth):
    for _ in range(rng.randint(1, 4)):
        choice = rng.randrange(6 if depth else 4)
        a, p = expression(rng, "annasa"[choice] if choice != 4 else "s", 2)
        if choice in (0, 3):
            yield f"EMIT({a}, x)", f"show({p}, x)"
        elif choice == 1:
            yield f"SET x AS {a}", f"x = {p}"
        elif choice == 2:
            yield f"SET x, y AS y, {a}", f"x, y = y, {p}"
        else:
            loop = (f"SWEEP y IN GATHER({a}):", f"for y in list({p}):")
            yield loop if choice == 4 else (f"UPON {a}:", f"if {p}:")
            yield from ((f"  {a}", f"  {p}") for a, p in block(rng, depth - 1))


def program(seed):
    start = ("SET x, y, xs AS 5, -2, STRAND(4, 1, 9)", "x, y, xs = 5, -2, [4, 1, 9]")
    return tuple(map("\n".join, zip(start, *block(Random(seed), 2), strict=True)))


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_programs_do_what_their_python_twins_do():
    finished = 0
    for seed in range(700):
        alien, python = program(seed)
        result = world_named("aliencode:manual").run(alien, max_steps=5000)
        if "steps" in result.error or "contains itself" in result.error:
            continue
        lines, ok = [], True
        try:
            exec(python, {"show": lambda *values, to=lines: to.append(" ".join(map(str, values)))})
        except (TypeError, ValueError, IndexError, ArithmeticError):
            ok = False
        assert (result.output, result.ok) == ("\n".join(lines), ok), alien
        finished += ok
    assert finished > 330


ALTERED = (
    "integer in_loop: offset=2; n_odd: negated; manual",
    "function_integer xor=53",
    "assignment reversed",
    "SWEEP odd_length: drops_first; reversed",
    "DELIVER int: offset=7; list: reversed; manual",
    "SHATTER larger: multiplies; in_function: subtracts, then_scaled=2; manual",
    "UNDER a_odd: at_least; manual",
    "BOND in_loop: either; implies",
    "PLUCK str: offset=1; manual",
    "APEX many: then_negated; manual",
)


@pytest.mark.parametrize("rules", [(), ALTERED], ids=["manual", "altered"])
def test_inlining_changes_neither_output_nor_steps_nor_messages(rules, monkeypatch):
    world = world_with(*rules)
    programs = [case["program"] for case in cases("aliencode.jsonl")]
    programs += [program(seed)[0] for seed in range(100)]
    # The output stops where the steps do, so it shows how many the program left.
    compiled = []
    for source in programs:
        with suppress(ProgramError):
            compiled.append(compile_program(f'{source}\nWHILE "yes!":\n  EMIT()'))
    assert len(compiled) > 200

    def results(steps_before_inlining):
        monkeypatch.setattr(interpreter, "_STEPS_BEFORE_INLINING", steps_before_inlining)
        return [world.run(each, max_steps=steps) for each in compiled for steps in (40, 301, 302)]

    assert results(0) == results(10**9)


WORDS = [
    *OPERATIONS,
    *["SET", "AS", "UPON", "LEST", "DEFAULT", "SWEEP", "IN", "WHILE", "CRAFT", "DELIVER", "CEASE"],
    *[
        "(",
        "(",
        ")",
        ")",
        ",",
        ":",
        "\n",
        "\n  ",
        " ",
        "x",
        "f",
        "1",
        "-2.5",
        '"',
        '"a"',
        "#",
        "YES",
    ],
    *[
        "```",
        "```\n",
        "<think>",
        "</think>",
        "OUTPUT:",
        "FILL:",
        "???",
        "\\",
        "\0",
        "\ud800",
        "\x0c",
        "\u2028",
        "²",
        "٣",
    ],
]
SOURCES = [case["program"] for case in cases("aliencode.jsonl")]


@st.composite
def damaged_programs(draw):
    pieces = re.findall(r"\w+|\s+|.", draw(st.sampled_from(SOURCES)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(pieces)))
        pieces[at : at + draw(st.integers(0, 2))] = [draw(st.sampled_from(WORDS))]
    return "".join(pieces)


ANY_TEXT = st.text() | st.lists(st.sampled_from(WORDS)).map("".join) | damaged_programs()


@pytest.fixture(scope="module")
def altered():
    return world_with(*ALTERED)


@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@settings(max_examples=300)
@given(text=ANY_TEXT)
def test_any_text_gets_a_result_or_a_refusal(altered, text):
    result = altered.run(text, max_steps=20_000)
    assert result.ok or re.match(r"Error on line \d+: \S", result.error)
    assert 0 < len(altered.probe(text).text.encode("utf-8")) < 3000
    demo = world_named("aliencode:demo")
    for form in ("function", "prediction", "gap"):
        task = first_of(demo, form)
        heading = f"CRAFT {task.template}(x):\n  "
        assert not demo.grade(task, f"```\n{heading}{text}\n```").correct
        # A number alone may happen to be an output or a filling.
        assert not demo.grade(task, text).correct or re.fullmatch(r"\W*\d+\W*", text)
