import pytest
from support import world_named


def probe(program):
    return world_named("aliencode:manual").probe(program)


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
def test_units_are_counted_from_the_source(program, units):
    seen = probe(program)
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
    seen = probe(program)
    assert not seen.ran
    assert why in seen.text
    assert "101" not in seen.text


def test_forty_lines_run():
    assert probe("IDLE\n\n" * 39 + "EMIT(1)\n").text == "1"


def test_output_is_cut_with_a_notice_and_an_error_still_shows():
    notice = "[output cut at 15 lines or 600 characters]"
    counting = "SWEEP i IN EXTENT({}):\n  EMIT(i)\n"
    fifteen = [str(i) for i in range(15)]
    assert probe(counting.format(15)).text.split("\n") == fifteen
    assert probe(counting.format(16) + "f()").text.split("\n") == [
        *fifteen,
        notice,
        "Error on line 3: f is not defined",
    ]
    assert probe('EMIT(PARE("a", 600))').text == "a" * 600
    assert probe('EMIT(PARE("a", 601))').text == "a" * 600 + "\n" + notice


def test_no_state_lasts_between_calls():
    assert probe("SET x AS 1").text == "(no output)"
    assert probe("EMIT(x)").text == "Error on line 1: x is not defined"
