import pytest
from support.aliencode import world_with

from alienbench.worlds.aliencode.limits import PrintPrice

USED_UP = "the program used up its 16 operations"


def probe(program, *rules, **limits):
    world = world_with(*rules)
    changed = world.limits.model_copy(update=limits)
    return world.model_copy(update={"limits": changed}).probe(program)


def priced_in_the_source(program):
    """Probe under the limits that the first world files have."""
    return probe(program, operations=None, printing=PrintPrice(units=5, in_a_loop=3))


@pytest.mark.parametrize(
    ("program", "units"),
    [
        ('SET x, y AS 1, "a"\nSWEEP c IN y: IDLE', 0),
        ("EMIT(1, 2, 3, 4, 5, 6, 7, 8)", 1),
        ("EMIT(SHATTER(1, GAUGE(STRAND())))", 4),
        ('EMIT("GAUGE(s)")  # EMIT(1)', 1),
        ("CRAFT never(): EMIT(1)\nUPON NO: EMIT(2)", 0),
        ("CRAFT f(x): DELIVER x\nEMIT(f(f(f(1))))", 1),
        ("CRAFT f(x): DELIVER NEGATE(x)\nEMIT(f(f(f(1))))", 4),
        ("SWEEP i IN EXTENT(5): EMIT(NEGATE(i))", 11),
        ("SET n AS 3\nWHILE n: SET n AS WEAVE(n, 1)", 3),
        ("CRAFT f(x): DELIVER NEGATE(x)\nSTRAIN(f, KNOT(1, 2, 3))", 5),
        ("BOND(NO, NEGATE(1))", 1),
        ("BOND(YES, NEGATE(1))", 2),
        ("EMIT(1)\nEMIT(HALVE(1, 0))\nEMIT(2)", 2),
    ],
)
def test_units_are_the_operations_that_are_executed(program, units):
    seen = probe(program)
    assert (seen.ran, seen.units) == (True, units)


def test_the_price_tells_nothing_of_a_rule():
    program = 'CRAFT f(s):\n  SWEEP c IN s: DELIVER GAUGE(s)\nEMIT(f("ab"))'
    rules = [
        "GAUGE long: offset=1; scaled=2, then_negated",
        "SWEEP reversed",
        "DELIVER int: offset=1; manual",
    ]
    assert probe(program, *rules).units == probe(program).units == 2


def test_the_last_operation_that_is_paid_for_runs_and_the_next_does_not():
    fifteen = "NEGATE(1)\n" * 15
    assert probe(f"{fifteen}EMIT(1)").text == "1"
    assert probe(f"{fifteen}EMIT(NEGATE(1))").text == f"Error on line 16: {USED_UP}"


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        ("CRAFT p(x): EMIT(NEGATE(x))\n" + "p(0)\n" * 30, 8),
        ("WHILE YES: EMIT(NEGATE(0))", 8),
        ("CRAFT p():\n  EMIT(NEGATE(0))\n  p()\np()", 8),
        ("CRAFT p(x): EMIT(NEGATE(0))\nSTRAIN(p, EXTENT(60))", 7),
        ("CRAFT p(x): DELIVER NEGATE(x)\nEMIT(STRAIN(p, EXTENT(60)))", 0),
        ("SET s AS STRAND()\nSWEEP i IN EXTENT(60): ANNEX(s, NEGATE(i))\nEMIT(s)", 0),
    ],
)
def test_no_wrapper_gets_past_the_meter_and_what_was_printed_is_shown(program, shown):
    seen = probe(program)
    *lines, last = seen.text.split("\n")
    assert (lines, seen.ran, seen.units) == (["True"] * shown, True, 16)
    assert last.endswith(USED_UP)


def test_the_meter_holds_in_a_run_that_is_long_enough_to_be_compiled_again():
    waiting = f'SWEEP a IN "{"a" * 150}":\n  SWEEP b IN "{"b" * 150}": IDLE\n'
    assert probe(waiting + "WHILE YES: SHATTER(1, 1)").text.endswith(USED_UP)


def test_running_outside_a_probe_is_not_metered():
    assert world_with().run("SWEEP i IN EXTENT(40): EMIT(i)").output.split() == [
        *map(str, range(40))
    ]


@pytest.mark.parametrize(
    ("program", "units"),
    [
        ("SET x AS 1", 0),
        ("EMIT(1, 2, 3)\nEMIT(STRAND(1, 2, 3), 4)", 5),
        ('EMIT("a, b, EMIT(1, 2)")  # EMIT(1, 2, 3)', 1),
        ("SWEEP i IN EXTENT(2):\n  UPON i:\n    EMIT(i)\nEMIT(1, 2)", 5),
        ("WHILE EMIT(1):\n  IDLE", 3),
        ("SWEEP i IN STRAND(EMIT(1)):\n  IDLE", 1),
        ("CRAFT never():\n  EMIT(1, 2)", 2),
    ],
)
def test_a_price_on_printing_is_counted_from_the_source(program, units):
    seen = priced_in_the_source(program)
    assert (seen.ran, seen.units) == (True, units)


@pytest.mark.parametrize(
    ("program", "why"),
    [
        ("EMIT(101, 2, 3, 4, 5, 6)", "costs 6 units, and a call may cost 5"),
        ("SWEEP i IN EXTENT(1):\n  EMIT(101, i)", "costs 6 units"),
        ("EMIT(101)\n" + "IDLE\n" * 40, "has 41 lines, and a call may have 40"),
    ],
)
def test_a_call_over_a_cap_runs_nothing_and_says_why(program, why):
    seen = priced_in_the_source(program)
    assert not seen.ran
    assert why in seen.text
    assert "101" not in seen.text


def test_forty_lines_run_and_no_more():
    assert not probe("IDLE\n" * 41).ran
    assert probe("IDLE\n\n" * 39 + "EMIT(1)\n").text == "1"


def test_output_is_cut_with_a_notice_and_an_error_still_shows():
    notice = "[output cut at 15 lines or 600 characters]"
    counting = "SWEEP i IN EXTENT({}):\n  EMIT(i)\n"
    fifteen = [str(i) for i in range(15)]
    assert probe(counting.format(15)).text.split("\n") == fifteen
    assert probe(counting.format(16) + "f()", operations=99).text.split("\n") == [
        *fifteen,
        notice,
        "Error on line 3: f is not defined",
    ]
    assert probe('EMIT(PARE("a", 600))').text == "a" * 600
    assert probe('EMIT(PARE("a", 601))').text == "a" * 600 + "\n" + notice


def test_no_state_lasts_between_calls():
    assert probe("SET x AS 1").text == "(no output)"
    assert probe("EMIT(x)").text == "Error on line 1: x is not defined"
