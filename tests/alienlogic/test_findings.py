from dataclasses import replace
from math import log2

import pytest
from alienlogic.logic_support import brief, world, world_with

from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other, hypotheses
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.discovery.rivals import rivals_of
from alienbench.worlds.alienlogic.kernel.reader import read_proof

ODD_PROBES = [
    "nonsense",
    brief("AND(p, q); p [AND_E1 1]; p [AND_E2 1]; q [AND_E2 1]"),
    brief("BOT; | p [assume]; | q [BOT_E 1]"),
    brief("p; OR(p, q) [OR_I1 1]").replace("goal: OR", "goal: AND"),
]


def by_brute_force(explored, rule, groups):
    """For each group of probes: whether it exposes `rule`, and how many rivals are then left."""
    others = [(CATALOG[each.id], each.code) for each in explored.rules if each is not rule]
    fitting = [[Checker(others)]] + [
        [Checker([(rival, rule.code), *others]), Checker([*others, (rival, rule.code)])]
        for rival in hypotheses(hard="hard" in explored.name).values()
        if rival.id != rule.id and not any(exclude_each_other(rival, c) for c, _ in others)
    ]
    yield None, len(fitting)
    for group in groups:
        shown = {probe: explored.probe(probe).text for probe in group}
        fitting = [
            orders
            for orders in fitting
            if all(any(c.check(p).text == text for c in orders) for p, text in shown.items())
        ]
        yield any(Checker(others).check(p).text != shown[p] for p in group), len(fitting)


@pytest.mark.parametrize("seed", ["demo", 7, "tiny-test:1"])
def test_agrees_with_checking_every_probe_under_every_rival(seed):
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


def test_a_code_could_stand_for_a_condition_of_another_slot():
    explored = world_with("dne.depth.top").model_copy(update={"examples": ()})
    in_a_box = brief("NOT(NOT(p)); | q [assume]; | p [DNE 1]; IMPL(q, p) [IMPL_I 2-3]")
    at_the_top = brief("NOT(NOT(p)); NOT(NOT(p)) [reit 1]; p [DNE 2]")
    far_premise = brief("NOT(NOT(p)); q; p [DNE 1]")
    findings = explored.findings([in_a_box, at_the_top, far_premise])
    # Left by the refusal: off, no atom, no premise, and only the line just above.
    rivals = [finding.rivals["dne.depth.top"] for finding in findings]
    assert rivals == [len(hypotheses(hard=False)), 4, 2, 0]
    assert [bool(finding.exposed) for finding in findings] == [False, True, False, False]
    assert findings[1].contrast.kept == CATALOG["dne.depth.top"].statement
    assert findings[1].contrast.ruled_out == "There is no such condition."


def test_a_condition_behind_the_shown_code_is_not_exposed():
    explored = world_with("dne.result.no_atom", "dne.cites.no_premise")
    assert explored.findings([brief("NOT(NOT(p)); p [DNE 1]")])[1].exposed == {"dne.result.no_atom"}


def test_one_that_cannot_differ_from_the_truth_is_no_rival():
    # The builder would not draw these: with LEM refused everywhere, nothing about it can differ.
    truth, rival = CATALOG["lem.uses.once"], "lem.depth.top"
    always = replace(CATALOG["lem.switch.off"], rules=("LEM", "DNE"))
    assert rival in rivals_of(truth, [truth])
    assert rival not in rivals_of(truth, [truth, always])


def test_a_world_with_no_conditions_has_nothing_to_find():
    assert [(f.rivals, f.bits) for f in world("manual").findings(["x"])] == [({}, 0)] * 2


def test_fixed_probes_depend_on_the_name_alone():
    probes = world(7).fixed_probes(100)
    assert world("manual").model_copy(update={"name": world(7).name}).fixed_probes(100) == probes
    assert all(world(7).fixed_probes(count) == probes[:count] for count in (0, 1, 48))
    assert len(set(probes)) == 100
    assert world(8).fixed_probes(5) != probes[:5]


@pytest.mark.parametrize("hard", [False, True])
def test_fixed_probes_follow_the_manual_and_try_all_that_the_level_can_have(hard):
    probes = world("hard-test:1" if hard else 7).fixed_probes(48)
    everything = Rulebook(hypotheses(hard).values())
    assert all(world("manual").run(probe).ok for probe in probes)
    tried = set().union(*(everything.broken_by(read_proof(probe).lines) for probe in probes))
    assert tried == set(hypotheses(hard))
