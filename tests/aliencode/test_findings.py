"""Findings, against an oracle that runs every probe in full for every rival. Also fixed probes."""

from math import log2

import pytest

from alienbench import load_world
from alienbench.worlds.aliencode import probing
from alienbench.worlds.aliencode.discovery import findings
from alienbench.worlds.aliencode.discovery.hypotheses import formula_of, hypotheses_of
from alienbench.worlds.aliencode.discovery.sightings import Sighting, run_within
from alienbench.worlds.aliencode.fitness import slots_in
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import SLOTS

AWKWARD = [
    "EMIT(",
    "EMIT(1, 2, 3, 4, 5, 6)",
    "SET x AS GAUGE(STRAND(1, 2))",
    'EMIT(PLUCK("ab", 40))',
    'SWEEP c IN "abcdefghijklmnopqrst":\n    EMIT(c)\nEMIT(GAUGE("abc"))',
    "CRAFT f():\n    DELIVER 5\nEMIT(f())",
    "SET a, b AS 1, 2\nEMIT(a, b)",
    "EMIT(100)",
    "EMIT(100)",
]


@pytest.fixture(scope="module")
def demo():
    return load_world("aliencode:demo")


@pytest.fixture(scope="module")
def classic():
    return load_world("aliencode:classic")


def with_examples(world, examples=()):
    return type(world).model_validate(world.content() | {"examples": examples})


def oracle(world, probes):
    """For the examples and then each probe: the rules exposed, and the rivals left."""
    true = world.dialect
    left = {
        rule.id: [
            true.changed(rule.id, each)
            for each in hypotheses_of(rule.id)
            if formula_of(rule.id, each, true) != formula_of(rule.id, rule.alteration, true)
        ]
        for rule in world.rules
    }
    examples = [compile_program(example.probe) for example in world.examples]
    views = [lambda dialect: [run(program, dialect).text for program in examples]]
    views += [lambda dialect, probe=probe: probing.probe(probe, dialect).text for probe in probes]
    for view in views:
        shown = view(true)
        left = {slot: [d for d in rivals if view(d) == shown] for slot, rivals in left.items()}
        exposed = {slot for slot in left if view(true.without(slot)) != shown}
        yield exposed, {slot: len(rivals) for slot, rivals in left.items()}


@pytest.mark.parametrize("name", ["demo", "classic"])
def test_findings_are_those_of_the_oracle(name, request):
    world = request.getfixturevalue(name)
    # Without loops no rival runs long, so the limits on counted work lose nothing.
    plain = [e.model_dump() for e in world.examples if "WHILE" not in e.probe][:2]
    world = with_examples(world, plain)
    probes = [*AWKWARD, *world.fixed_probes(6)]
    found = [(finding.exposed, finding.rivals) for finding in world.findings(probes)]
    assert found == list(oracle(world, probes))
    assert sum(found[-1][1].values()) < sum(found[0][1].values())


def test_a_long_run_never_claims_more_than_the_oracle(demo):
    world = with_examples(demo)
    probes = [
        'SWEEP i IN EXTENT(12000):\n    IDLE\nEMIT(UNDER("a", "a"))',
        'EMIT(GAUGE("abc"))\nSWEEP i IN EXTENT(12000):\n    IDLE\nEMIT(STRAND("a", "b"))',
    ]
    found = world.findings(probes)
    for finding, (exposed, rivals) in zip(found, oracle(world, probes), strict=True):
        assert finding.exposed <= exposed
        assert all(finding.rivals[slot] >= count for slot, count in rivals.items())
    assert [finding.exposed for finding in found[1:]] == [set(), {"GAUGE"}]


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        (Sighting("1"), Sighting("1\n2"), True),
        (Sighting("1", is_whole=False), Sighting("1\n2"), False),
        (Sighting("1", is_whole=False), Sighting("12"), True),
        (Sighting("1\n2", is_whole=False), Sighting("1"), True),
        (Sighting("1\n2", is_whole=False), Sighting("1", is_whole=False), False),
        (Sighting("", is_whole=False), Sighting("1"), False),
    ],
)
def test_a_stopped_run_counts_only_for_what_it_printed(first, second, differ):
    assert first.contradicts(second) is second.contradicts(first) is differ


def test_what_the_agent_was_not_shown_is_no_evidence(demo):
    start, *found = with_examples(demo).findings([*AWKWARD[:3], AWKWARD[4]])
    for finding in found:
        assert (finding.exposed, finding.bits, finding.contrast) == (frozenset(), 0, None)
        assert finding.rivals == start.rivals


def test_bits_and_contrast(demo):
    start, first, again = with_examples(demo).findings(['EMIT(GAUGE("banana"))'] * 2)
    assert first.exposed == again.exposed == {"GAUGE"}
    assert first.bits == pytest.approx(
        log2((start.rivals["GAUGE"] + 1) / (first.rivals["GAUGE"] + 1))
    )
    assert first.bits > 0 == again.bits
    assert first.contrast.kept == demo.dialect.get("GAUGE").statement
    assert first.contrast.ruled_out == "GAUGE(s) follows the manual."
    assert again.contrast is None


def test_the_outer_integer_rule_is_no_rival_of_an_unaltered_inner_one(demo):
    decoy = {"id": "function_integer", "altered": False, "statement": "It is like any other."}
    content = demo.content()
    world = type(demo).model_validate(content | {"rules": [*content["rules"], decoy]})
    probes = [f"CRAFT f():\n    DELIVER {n}\nEMIT(f())" for n in (100, 47, -13, 8)]
    last = world.findings(probes)[-1]
    assert last.rivals["function_integer"] == 0
    assert last.exposed == {"integer"}


def test_later_probes_change_no_earlier_finding(classic):
    probes = classic.fixed_probes(8)
    assert classic.findings(probes)[:4] == classic.findings(probes[:3])


def test_endless_probes_take_a_bounded_number_of_steps(classic, monkeypatch):
    classic.findings([])
    steps = []

    def counting(*arguments):
        ran = run_within(*arguments)
        steps.append(ran.steps)
        return ran

    monkeypatch.setattr(findings, "run_within", counting)
    endless = 'EMIT("{}")\nWHILE YES:\n    SET x AS STRAND(1, GAUGE("abc"))'
    assert len(classic.findings([endless.format(n) for n in range(48)])) == 49
    each = findings.TRUE_STEPS + findings.PURSE_FOR_A_PROBE
    assert 48 * findings.TRUE_STEPS < sum(steps) <= findings.PURSE + 48 * each


def test_fixed_probes_all_run_and_cover_the_manual(demo):
    probes = demo.fixed_probes(300)
    assert len(probes) == 300
    assert all(demo.probe(probe).ran for probe in probes)
    for start in (0, 250):
        used = set().union(*(slots_in(parse(probe)) for probe in probes[start : start + 24]))
        assert used == set(SLOTS)


def test_fixed_probes_depend_on_the_name_alone(demo, classic):
    renamed = classic.model_copy(update={"name": demo.name})
    assert renamed.fixed_probes(48) == demo.fixed_probes(48) != classic.fixed_probes(48)
    assert all(demo.fixed_probes(n) == demo.fixed_probes(48)[:n] for n in (0, 1, 13))
