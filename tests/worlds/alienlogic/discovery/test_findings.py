from dataclasses import replace
from functools import cache
from math import log2

import pytest
from support.alienlogic import GRAMMAR, brief, world, world_with

from alienbench.core.names import Level, WorldName
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.levels.config import LEVELS, hypotheses

ODD_PROBES = [
    "nonsense",
    brief("AND(p, q); p [AND_E1 1]; p [AND_E2 1]; q [AND_E2 1]"),
    brief("BOT; | p [assume]; | q [BOT_E 1]"),
    brief("p; OR(p, q) [OR_I1 1]").replace("goal: OR", "goal: AND"),
]


def by_brute_force(explored, rule, groups):
    """For each group of probes: whether it exposes `rule`, and how many rivals are then left."""
    others = [(each.condition, each.code) for each in explored.rules if each is not rule]
    level, limits = WorldName.of(explored.name).level, explored.limits
    truth = next(each for each in explored.checker.rulebook.conditions if each.id == rule.id)

    def checker(coded):
        check = Checker(coded, limits.shows_codes).check
        return lambda probe: check(probe, max_lines=limits.lines).text

    absent = checker(others)
    fitting = [[absent]] + [
        [checker([(rival, rule.code), *others]), checker([*others, (rival, rule.code)])]
        for rival in rivals_of(truth, explored.checker.rulebook, level, limits.lines)
    ]
    yield None, len(fitting)
    for group in groups:
        shown = {probe: explored.probe(probe).text for probe in group}
        fitting = [
            orders
            for orders in fitting
            if all(any(check(p) == text for check in orders) for p, text in shown.items())
        ]
        yield any(absent(p) != shown[p] for p in group), len(fitting)


@pytest.mark.parametrize("seed", ["demo", 7, "tiny-test:1", "hard4:1"])
def test_agrees_with_checking_every_probe_under_every_rival(seed, monkeypatch):
    monkeypatch.setattr("alienbench.worlds.alienlogic.kernel.checker.read_proof", cache(read_proof))
    explored = world(seed)
    naive = [task.naive for task in explored.tasks[:3]]
    probes = [*ODD_PROBES, *naive, *explored.fixed_probes(3), explored.rules[0].witness, naive[0]]
    groups = [[example.probe for example in explored.examples], *([probe] for probe in probes)]
    findings, bits = explored.findings(probes), [0.0] * len(groups)
    for rule in explored.rules:
        (_, before), *expected = by_brute_force(explored, rule, groups)
        assert [(rule.id in f.exposed, f.rivals[rule.id]) for f in findings] == expected
        for index, (_, after) in enumerate(expected):
            bits[index] += log2((before + 1) / (after + 1))
            before = after
    assert [finding.bits for finding in findings] == pytest.approx(bits)
    assert [finding.contrast is None for finding in findings] == [not each for each in bits]
    assert findings[-1].bits == 0


def test_rivals_fall_to_a_refusal_and_to_passes():
    explored = world_with("dne.depth.top").model_copy(update={"examples": ()})
    in_a_box = brief("NOT(NOT(p)); | q [assume]; | p [DNE 1]; IMPL(q, p) [IMPL_I 2-3]")
    at_the_top = brief("NOT(NOT(p)); NOT(NOT(p)) [reit 1]; p [DNE 2]")
    far_premise = brief("NOT(NOT(p)); q; p [DNE 1]")
    findings = explored.findings([in_a_box, at_the_top, far_premise])
    # At first: its absence, off, five shapes, four on citations, and used once.
    # Left by the refusal: off, no atom, no premise, and only the line just above.
    assert [finding.rivals["dne.depth.top"] for finding in findings] == [12, 4, 2, 0]
    assert [bool(finding.exposed) for finding in findings] == [False, True, False, False]
    assert findings[1].contrast.kept == explored.rules[0].statement
    assert findings[1].contrast.ruled_out == "There is no such condition."


def test_a_rival_is_one_edit_away():
    truth = GRAMMAR["and_i.boxed.left_no_or"]
    rivals = {each.id for each in rivals_of(truth, Rulebook([truth]), Level.HARD4, 10)}
    dropped = {"and_i.left.no_or", "and_i.depth.top"}
    changed = {"and_i.boxed.right_no_not", "and_i.left+cites.no_or+no_reit"}
    assert dropped | changed <= rivals
    assert not rivals & {"and_i.right.no_not", "and_i.right+cites.no_or+no_reit", truth.id}


def test_a_probe_over_the_cap_shows_nothing():
    explored = world_with("dne.switch.off")
    short, long = (brief("q; " * n + f"NOT(NOT(p)); p [DNE {n + 1}]") for n in (18, 19))
    assert [bool(each.exposed) for each in explored.findings([long, short])[1:]] == [False, True]


def test_a_condition_behind_the_shown_code_is_not_exposed():
    explored = world_with("dne.result.no_atom", "dne.cites.no_premise")
    assert explored.findings([brief("NOT(NOT(p)); p [DNE 1]")])[1].exposed == {"dne.result.no_atom"}


def test_one_that_cannot_differ_from_the_truth_is_no_rival():
    # The builder would not draw these: with LEM refused everywhere, nothing about it can differ.
    truth, rival, off = (GRAMMAR[f"lem.{n}"] for n in ("uses.once", "depth.top", "switch.off"))
    always = replace(off, rules=("LEM", "DNE"))
    assert rival in rivals_of(truth, Rulebook([truth]), Level.FULL, 20)
    assert rival not in rivals_of(truth, Rulebook([truth, always]), Level.FULL, 20)


def test_a_world_with_no_conditions_has_nothing_to_find():
    assert [(f.rivals, f.bits) for f in world("manual").findings(["x"])] == [({}, 0)] * 2


def test_fixed_probes_depend_on_the_name_alone():
    probes = world(7).fixed_probes(100)
    assert world("manual").model_copy(update={"name": world(7).name}).fixed_probes(100) == probes
    assert all(world(7).fixed_probes(count) == probes[:count] for count in (0, 1, 48))
    assert len(set(probes)) == 100
    assert world(8).fixed_probes(5) != probes[:5]


@pytest.mark.parametrize(("level", "count"), [(Level.FULL, 48), (Level.HARD3, 500)])
def test_fixed_probes_fit_the_cap_and_try_all_that_the_level_can_have(level, count):
    named = world("manual").model_copy(update={"name": str(WorldName("alienlogic", "1", level))})
    probes, everything = named.fixed_probes(count), Rulebook(hypotheses(level))
    assert all(Checker().check(probe, max_lines=LEVELS[level].limits.lines).ok for probe in probes)
    tried = set().union(*(everything.broken_by(read_proof(probe).lines) for probe in probes))
    assert tried == {each.id for each in everything.conditions}
