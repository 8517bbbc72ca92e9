import pytest
from support.aliencode import world_with
from support.common import CASES, cases, world_named

CASE_LIST = cases("aliencode.jsonl")


def run(program, world="manual", **limits):
    return world_named(f"aliencode:{world}").run(program, **limits)


@pytest.mark.parametrize("world", ["manual", "demo"])
@pytest.mark.parametrize("case", CASE_LIST, ids=lambda case: case["id"])
def test_recorded_case(case, world):
    result = run(case["program"], world)
    assert {"output": result.output.strip(), "ok": result.ok} == case[world]


@pytest.mark.parametrize("name", ["collatz", "editdist", "sieve"])
def test_heavy_program_needs_a_larger_budget_and_then_finishes(name):
    program = (CASES / "heavy" / f"{name}.alien").read_text(encoding="utf-8")
    expected = (CASES / "heavy" / f"{name}.out").read_text(encoding="utf-8").strip()
    assert "used up its 1,000,000 steps" in run(program).text
    assert run(program, max_steps=10**9).output == expected


@pytest.mark.parametrize(
    ("program", "output"),
    [
        ('EMIT(\'single\', "a\\tb", "q\\"", "\\u00e9", "\\d")', 'single a\tb q" é \\d'),
        ("EMIT(1e3, .5, 5., -0.0, 0.0, 007)", "1000.0 0.5 5.0 -0.0 0.0 7"),
        ("EMIT(STRAND(1, 2,), (3))", "[1, 2] 3"),
        ("SET class, é, print AS 1, 2, 3\nEMIT(class, é, print)", "1 2 3"),
        ("SET m, t, c0, v0 AS 1, 2, 3, 4\nEMIT(BOND(m, t), c0, v0)", "2 3 4"),
        ("\ufeffUPON YES:\r\n\tEMIT(1)\r\n", "1"),
        ("    SET x AS 1\n    EMIT(x)", "1"),
        ("UPON NO: EMIT(1)\nDEFAULT: EMIT(2)", "2"),
        ("CRAFT f(\n  a,\n  b,\n):\n  DELIVER\nEMIT(f(1, 2), f)", "None <function f>"),
        ("CRAFT f():\n  CRAFT g(x):\n    DELIVER x\n  DELIVER g\nEMIT(f()(4))", "4"),
        ("SWEEP x IN STRAND(1):\n  IDLE\nEMIT(x)\nEMIT()\nEMIT(x)", "1\n\n1"),
        ('SET a, b AS "xy"\nEMIT(b, a)', "y x"),
        (
            "SET a AS STRAND()\nSET t AS KNOT(a)\nANNEX(a, t)\nEMIT(t, AKIN(t, t))",
            "([(...)],) True",
        ),
        ("EMIT(GAUGE(FUSE(COIL(10, 5000))))", "5001"),
        ("EMIT(COIL(-1, COIL(10, 30)), PARE(STRAND(), COIL(10, 30)))", "1 []"),
        ('EMIT(CARVE("abc", -2, COIL(10, 30)))', "bc"),
        ("UPON NO: IDLE\n" + "LEST NO: IDLE\n" * 3000 + "DEFAULT: EMIT(1)", "1"),
    ],
    ids=lambda text: repr(text[:25]),
)
def test_detail(program, output):
    assert run(program).text == output


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ('\nEMIT(SHATTER("a", STRAND()))', "line 2: SHATTER cannot take a string and a list"),
        ("EMIT(1,\n  FRACTURE(1, 0),\n  2)", "line 2: FRACTURE has no result for 1 and 0"),
        ("CRAFT f():\n  DELIVER nope\nf()", "line 2: nope is not defined"),
        (
            "CRAFT f():\n  CRAFT g(): DELIVER y\n  g()\n  SET y AS 1\nf()",
            "line 2: y is not defined",
        ),
        ('EMIT(RESIDUE("%s", 1))', "line 1: RESIDUE cannot take a string and an integer"),
        ("EMIT(COIL(-8, 0.5))", "line 1: COIL has no result for -8 and 0.5"),
        ("EMIT(STRAIN(1, STRAND(1)))", "line 1: STRAIN cannot take an integer and a list"),
        ("SET f AS 3\nf(1)", "line 2: an integer cannot be called"),
        (
            "SWEEP x IN 5:\n  IDLE",
            "line 1: SWEEP needs a list, a tuple or a string, not an integer",
        ),
        ("SET x AS 1, 2", "line 1: 2 values cannot be given to 1 name"),
        ("EMIT(1 + 2)", "line 1: unexpected character '+': there are no operators"),
        ("x = 1", "line 1: unexpected character '=': assign with SET"),
        ('EMIT("a)', "line 1: a string is not closed on its line"),
        ("EMIT(SHATTER(1))", "line 1: SHATTER takes 2 arguments, not 1"),
        ("EMIT(EXTENT())", "line 1: EXTENT takes 1 or 2 arguments, not 0"),
        ("EMIT(NADIR())", "line 1: NADIR takes at least 1 argument, not 0"),
        ("STRAIN(NEGATE, s)", "line 1: NEGATE is an operation, not a value"),
        ("SET PAIR AS 1", "line 1: PAIR is a reserved word"),
        ("EMIT(1)\n  EMIT(2)", "line 2: the indentation matches no open block"),
        ("DEFAULT:\n  IDLE", "line 1: DEFAULT must follow an UPON or LEST block"),
        ("CRAFT f(a, a):\n  IDLE", "line 1: f has two parameters of one name"),
        ("WHILE YES:\n  CRAFT f():\n    CEASE", "line 3: CEASE is outside a loop"),
        ('EMIT("\\ud800")', "line 1: the string '\\ud800' is not valid Unicode"),
    ],
)
def test_error_gives_line_and_cause(program, message):
    result = run(program)
    assert not result.ok
    assert result.text.startswith(f"Error on {message}")


def test_error_does_not_tell_what_an_operation_does():
    result = world_with("SHATTER multiplies").run('EMIT(SHATTER("a", "b"))')
    assert result.text == "Error on line 1: SHATTER cannot take a string and a string"


@pytest.mark.parametrize(
    "program",
    [
        "print(1)",
        "EMIT(len)",
        "EMIT(True)",
        "EMIT(__builtins__)",
        '__import__("os")',
        'EMIT("".__class__)',
        "import os",
        "EMIT([1])",
        "EMIT(callee)",
        "EMIT(m)",
        "EMIT(1); EMIT(2)",
    ],
)
def test_nothing_of_python_exists(program):
    result = run(program)
    assert (result.ok, result.output) == (False, "")


def test_no_text_of_a_program_reaches_pythons_parser(monkeypatch):
    from alienbench.worlds.aliencode.language import compiler

    compiled = []

    def spy(source, *arguments, **options):
        compiled.append(source)
        return compile(source, *arguments, **options)

    world = world_named("aliencode:manual")
    monkeypatch.setattr(compiler, "compile", spy, raising=False)
    program = 'CRAFT zebra(yak):\n  SWEEP i IN EXTENT(7654): IDLE  # gnu\n  EMIT("emu")\nzebra(0)'
    assert world.run(program).output == "emu"
    assert len(compiled) == 2  # plain, and inlined
    assert not [w for w in ("zebra", "yak", "gnu", "emu", "7654") if w in "".join(compiled)]


@pytest.mark.parametrize(
    ("program", "output"),
    [
        ("EMIT(GAUGE(s))", "2"),
        ("UPON s: EMIT(GAUGE(s))", "2"),
        ("CRAFT f(): EMIT(GAUGE(s))\nf()", "4"),
        ('SWEEP c IN "a": EMIT(GAUGE(s))\nEMIT(GAUGE(s))', "3\n2"),
        ("WHILE s:\n  UPON s: EMIT(GAUGE(s))\n  CEASE", "3"),
        ("SWEEP n IN STRAND(GAUGE(s)): EMIT(n)", "2"),
        ("WHILE EMIT(GAUGE(s)): IDLE", "2"),
        ('CRAFT f():\n  SWEEP c IN "a": EMIT(GAUGE(s))\nf()', "3"),
        ('CRAFT f(): EMIT(GAUGE(s))\nSWEEP c IN "a": f()', "4"),
        ('SWEEP c IN "a":\n  CRAFT f(): EMIT(GAUGE(s))\n  f()', "4"),
    ],
)
def test_a_place_is_where_a_call_is_written_and_not_where_it_runs(program, output):
    world = world_with("GAUGE in_loop: offset=1; in_function: scaled=2; manual")
    assert world.run(f'SET s AS "ab"\n{program}').text == output


@pytest.mark.parametrize(
    ("program", "output"),
    [
        ("EMIT(f(1))", "8"),
        ("EMIT(f(f(1)))", "15"),
        ("CRAFT g(): EMIT(f(1))\ng()", "1"),
        ("CRAFT g(): DELIVER f(f(1))\nEMIT(g())", "8"),
        ("EMIT(STRAIN(f, STRAND(0, 1)))", "[1]"),
        (
            'EMIT(f("ab"), f(STRAND(1, 2)), f(KNOT(1, 2)), f(YES), f(1.5))',
            "ba [1, 2] (1, 2) True 1.5",
        ),
    ],
)
def test_deliver_is_altered_by_type_and_only_for_calls_from_the_top_level(program, output):
    world = world_with("DELIVER int: offset=7; str: reversed; manual")
    assert world.run(f"CRAFT f(x): DELIVER x\n{program}").text == output


def test_sweep_is_altered_in_the_items_and_leaves_its_sequence_alone():
    program = "SET s AS STRAND(1, 2, 3)\nSWEEP x IN s: EMIT(x)\nEMIT(s)"
    assert world_with("SWEEP first_to_end").run(program).text == "2\n3\n1\n[1, 2, 3]"


def test_integers_in_functions_follow_the_outer_rule_unless_they_have_their_own():
    program = "CRAFT f(): EMIT(1)\nf()\nEMIT(1)"
    assert world_with("integer offset=7").run(program).text == "8\n8"
    assert world_with("integer offset=7", "function_integer negated").run(program).text == "-1\n8"
