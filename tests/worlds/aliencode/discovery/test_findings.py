"""Findings, against an oracle that runs every probe in full for every rival."""

from math import log2

import pytest
from support.aliencode import dialect, world_with
from support.common import world_named

from alienbench.core.world import Example
from alienbench.worlds.aliencode import probing
from alienbench.worlds.aliencode.discovery import findings
from alienbench.worlds.aliencode.discovery.observations import ObservedOutput
from alienbench.worlds.aliencode.discovery.rivals import rivals_of
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.levels.config import NAMED_WORLDS

GRAMMAR = NAMED_WORLDS["manual"].grammar
AWKWARD = [
    "EMIT(",
    'EMIT(GAUGE("a"))\n' * 41,
    "SET x AS GAUGE(STRAND(1, 2))",
    'EMIT(PLUCK("ab", 40))',
    'SWEEP c IN "abcdefghijklmnopqrst":\n    EMIT(c)\nEMIT(GAUGE("abc"))',
    "CRAFT f():\n    DELIVER 5\nEMIT(f())",
    "SET a, b AS 1, 2\nEMIT(a, b)",
    "EMIT(100)",
    "EMIT(100)",
]


@pytest.fixture(scope="module")
def world():
    return world_with(
        "integer n_odd: offset=7; manual",
        "DELIVER int: mirrored=9; manual",
        "UNDER at_most",
        "STRAND",
        "PLUCK in_function: offset=1; manual",
        "GAUGE scaled=2",
    )


def oracle(world, probes):
    """For the examples and then each probe: the rules exposed, and the rivals left."""
    true = world.dialect
    left = {
        rule.id: [true.changed(rule.id, each) for each in rivals_of(rule.id, true, GRAMMAR)]
        for rule in world.rules
    }
    examples = [compile_program(example.probe) for example in world.examples]
    views = [lambda other: [run(program, other).text for program in examples]]
    views += [lambda other, p=p: probing.probe(p, other, world.limits).text for p in probes]
    for view in views:
        shown = view(true)
        left = {slot: [d for d in rivals if view(d) == shown] for slot, rivals in left.items()}
        exposed = {slot for slot in left if view(true.without(slot)) != shown}
        yield exposed, {slot: len(rivals) for slot, rivals in left.items()}


def test_findings_are_those_of_the_oracle(world):
    example = Example(probe='EMIT(GAUGE("ab"), 3, 4)', result="4 10 4", ok=True)
    world = world.model_copy(update={"examples": (example,)})
    probes = [*AWKWARD, *world.fixed_probes(3)]
    found = [(finding.exposed, finding.rivals) for finding in world.findings(probes)]
    assert found == list(oracle(world, probes))
    assert found[0][0] == {"GAUGE", "integer"}
    assert sum(found[-1][1].values()) < sum(found[0][1].values())


def test_rivals_are_the_manual_and_the_trees_one_edit_away():
    def rivals(rule):
        slot = rule.split()[0]
        return [each and each.formula for each in rivals_of(slot, dialect(rule), GRAMMAR)]

    found = rivals("SHATTER a_above_5: multiplies; subtracts")
    assert found[0] is None
    assert len(set(found)) == len(found)
    one_edit = {
        "a * b if a > 10 else a - b",
        "b - a if a > 5 else a - b",
        "a * b if a > 5 else a + b",
    }
    assert one_edit <= set(found)
    alike = rivals("SHATTER in_loop: multiplies; subtracts")
    assert len({"a - b", "a - b if in_loop else a - b"}.intersection(alike)) == 1
    assert {"a * b if a > 5 else a - b", "b - a if a > 10 else a - b"}.isdisjoint(found)
    assert None not in rivals("SHATTER")


def test_a_long_run_never_claims_more_than_the_oracle():
    world = world_with("UNDER at_most", "STRAND", "GAUGE scaled=2")
    waiting = f'SET s AS "{"a" * 150}"\nSWEEP i IN s:\n    SWEEP j IN s: IDLE\n'
    probes = [
        f'{waiting}EMIT(UNDER("a", "a"))',
        f'EMIT(GAUGE("abc"))\n{waiting}EMIT(STRAND("a", "b"))',
    ]
    found = world.findings(probes)
    for finding, (exposed, rivals) in zip(found, oracle(world, probes), strict=True):
        assert finding.exposed <= exposed
        assert all(finding.rivals[slot] >= count for slot, count in rivals.items())
    assert [finding.exposed for finding in found[1:]] == [set(), {"GAUGE"}]


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        (ObservedOutput("1"), ObservedOutput("1\n2"), True),
        (ObservedOutput("1", is_whole=False), ObservedOutput("1\n2"), False),
        (ObservedOutput("1", is_whole=False), ObservedOutput("12"), True),
        (ObservedOutput("1\n2", is_whole=False), ObservedOutput("1"), True),
        (ObservedOutput("1\n2", is_whole=False), ObservedOutput("1", is_whole=False), False),
        (ObservedOutput("", is_whole=False), ObservedOutput("1"), False),
    ],
)
def test_a_stopped_run_counts_only_for_what_it_printed(first, second, differ):
    assert first.contradicts(second) is second.contradicts(first) is differ


def test_what_the_agent_was_not_shown_is_no_evidence(world):
    start, *found = world.findings([*AWKWARD[:3], AWKWARD[4]])
    for finding in found:
        assert (finding.exposed, finding.bits, finding.contrast) == (frozenset(), 0, None)
        assert finding.rivals == start.rivals


def test_bits_and_contrast(world):
    start, first, again = world.findings(['EMIT(GAUGE("banana"))'] * 2)
    assert first.exposed == again.exposed == {"GAUGE"}
    assert first.bits == pytest.approx(
        log2((start.rivals["GAUGE"] + 1) / (first.rivals["GAUGE"] + 1))
    )
    assert first.bits > 0 == again.bits
    assert first.contrast.kept == world.dialect.get("GAUGE").statement
    assert first.contrast.ruled_out == "GAUGE(s) follows the manual."
    assert again.contrast is None


def test_the_outer_integer_rule_is_no_rival_of_an_unaltered_inner_one():
    world = world_with("integer offset=7", "function_integer")
    last = world.findings([f"CRAFT f(): EMIT({n})\nf()" for n in (100, 47, -13, 8)])[-1]
    assert last.rivals["function_integer"] == 0
    assert last.exposed == {"integer"}


def test_later_probes_change_no_earlier_finding():
    demo = world_named("aliencode:demo")
    probes = demo.fixed_probes(4)
    assert demo.findings(probes)[:3] == demo.findings(probes[:2])


def test_endless_probes_take_a_bounded_number_of_steps(world, monkeypatch):
    steps = []

    def counting(*arguments):
        ran = probing.metered_run(*arguments)
        steps.append(ran.steps)
        return ran

    monkeypatch.setattr(findings, "metered_run", counting)
    endless = 'EMIT("{}")\nWHILE YES:\n    SET x AS 1'
    assert len(world.findings([endless.format(n) for n in range(48)])) == 49
    each = findings.TRUE_STEPS + findings.BUDGET_FOR_A_PROBE
    assert 48 * findings.TRUE_STEPS < sum(steps) <= findings.BUDGET + 48 * each
