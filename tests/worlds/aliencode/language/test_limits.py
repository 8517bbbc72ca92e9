import tracemalloc

import pytest
from support.bombs import BOMBS
from support.common import world_named

from alienbench.worlds.aliencode.language import limits


def run(program, **options):
    return world_named("aliencode:manual").run(program, **options)


@pytest.mark.parametrize("program", BOMBS.values(), ids=BOMBS)
def test_bomb_runs_out_of_steps_and_keeps_its_output(program):
    steps = limits.MAX_STEPS if "kept" in program else 100_000
    result = run(f'EMIT("before")\n{program}', max_steps=steps)
    assert result.output.startswith("before")
    assert result.text.endswith(f"the program used up its {steps:,} steps")


# Its loop keeps nothing, and tracing takes long to find each line in so much code.
@pytest.mark.parametrize("name", [name for name in BOMBS if name != "many functions"])
def test_a_step_buys_a_bounded_number_of_bytes(name):
    # Tracing is slow. Only large values and large sources need more steps to get under way.
    program = BOMBS[name]
    steps = 300_000 if "kept" in program or name == "wide list" else 30_000
    tracemalloc.start()
    run(program, max_steps=steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * steps


def nested_calls(depth, call):
    return "EMIT(" + call * (depth - 1) + "1" + ")" * depth


def nested_blocks(headers, body="EMIT(1)"):
    return "".join(f"{' ' * i}{header}\n" for i, header in enumerate([*headers, body]))


@pytest.mark.parametrize("call", ["SHATTER(0, ", "BOND(1,\n", "NADIR(5, 6, ", "PARE(x,\n", "f("])
def test_every_limit_of_nesting_can_be_reached_at_once(call):
    loops = ["SWEEP i IN KNOT(1):"] * limits.MAX_LOOP_NESTING
    functions = ["CRAFT g():"] * (limits.MAX_BLOCK_NESTING - len(loops))
    calls = nested_calls(limits.MAX_CALL_NESTING, call)
    # The long loop makes it run inlined as well.
    start = "SET x AS 1\nCRAFT f(a): DELIVER a\nSWEEP i IN EXTENT(9000): IDLE\n"
    assert run(start + nested_blocks(functions + loops, calls) + calls).text == "1"


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (nested_calls(51, "NEGATE("), "calls are nested more than 50 deep"),
        ("EMIT(" + "(" * 20000 + ")" * 20001, "calls are nested more than 50 deep"),
        ("f" + "()" * 20000, "calls are nested more than 50 deep"),
        (nested_blocks(["UPON YES:"] * 41), "blocks are nested more than 40 deep"),
        (nested_blocks(["WHILE NO:"] * 17), "loops are nested more than 16 deep"),
        ('"' + '\\"' * 24000, "a string is not closed"),
        ("CRAFT f(): IDLE\n" * 301, "more than 300 functions"),
        ("IDLE\n" * 10001, "longer than 50,000 characters"),
        (f"EMIT({'9' * 5000})", "a number is longer than 600 characters"),
        ("CRAFT f(x): STRAIN(f, KNOT(1))\nf(1)", "calls are more than 1,000 deep"),
        ("SET a AS 1\nSWEEP i IN EXTENT(9000): SET a AS KNOT(a)\nEMIT(a)", "nested over 500 deep"),
        ("SET a, b AS STRAND(), STRAND()\nANNEX(a, a)\nANNEX(b, b)\nAKIN(a, b)", "contains itself"),
    ],
    ids=lambda text: text[:20],
)
def test_past_a_limit_there_is_a_plain_refusal(program, cause):
    assert cause in run(program).error


def test_depth_of_calls_does_not_depend_on_the_caller():
    program = """
SET deep AS 1
SWEEP i IN EXTENT(499): SET deep AS KNOT(deep)
CRAFT down(n):
    UPON n: DELIVER down(WEAVE(n, 1))
    DELIVER GAUGE(FUSE(deep))
EMIT(down({}))"""

    def from_depth(frames, calls):
        return from_depth(frames - 1, calls) if frames else run(program.format(calls))

    assert [from_depth(frames, 999).text for frames in (0, 700)] == ["1498", "1498"]
    assert "more than 1,000 deep" in from_depth(0, 1000).text
