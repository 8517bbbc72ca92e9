"""Seeded random programs, each written twice: in AlienCode, and in Python as the oracle."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cases, world_named

from alienbench.worlds.aliencode.language import interpreter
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
    for seed in range(1500):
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
    assert finished > 700


@pytest.mark.parametrize("name", ["manual", "1"])
def test_inlining_changes_neither_output_nor_steps_nor_messages(name, monkeypatch):
    world = world_named(f"aliencode:{name}")
    programs = [case["program"] for case in cases("aliencode.jsonl")]
    programs += [program(seed)[0] for seed in range(300)]
    # The output stops where the steps do, so it shows how many the program left.
    counted = [f'{source}\nWHILE "yes!":\n  EMIT()' for source in programs]

    def results(steps_before_inlining):
        monkeypatch.setattr(interpreter, "_STEPS_BEFORE_INLINING", steps_before_inlining)
        return [
            world.run(source, max_steps=steps) for source in counted for steps in (40, 901, 902)
        ]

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


@settings(max_examples=600)
@given(text=ANY_TEXT, name=st.sampled_from(["demo", "1", "classic"]))
def test_any_text_gets_a_result_or_a_refusal(text, name):
    world = world_named(f"aliencode:{name}")
    result = world.run(text, max_steps=20_000)
    assert result.ok or re.match(r"Error on line \d+: \S", result.error)
    assert 0 < len(world.probe(text).text.encode("utf-8")) < 3000
    for form in ("function", "prediction"):
        task = next(task for task in world.tasks if task.form == form)
        heading = f"CRAFT {task.template}(x):\n  "
        assert not world.grade(task, text).correct
        assert not world.grade(task, f"```\n{heading}{text}\n```").correct
