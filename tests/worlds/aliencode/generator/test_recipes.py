import json

import pytest
from support.common import alienbench

from alienbench import InputError, load_world


@pytest.fixture
def picked(tmp_path):
    def load(*rules):
        path = tmp_path / "w.toml"
        path.write_text(f'kind = "aliencode"\nrules = {json.dumps(rules)}', encoding="utf-8")
        return load_world(path)

    return load


def test_a_recipe_pins_guarded_rules_parameters_and_decoys_and_the_seed_draws_the_rest(picked):
    world = picked("GAUGE.scaled_if_long=3", "SWEEP.reversed", "integer.offset", "FUSE.manual")
    formulas = {rule.id: rule.alteration and rule.alteration.formula for rule in world.rules}
    assert formulas["GAUGE"] == "len(s) * 3 if len(s) > 3 else len(s)"
    assert (formulas["SWEEP"], formulas["FUSE"]) == ("s[::-1]", None)
    assert formulas["integer"].startswith(("n + ", "n - "))
    assert formulas["DELIVER"] and formulas["function_integer"]
    assert (len(formulas), len(world.tasks), world.verify()) == (31, 70, [])
    for twin in world.twins(3):
        assert all(twin.run(each.probe).text == each.result for each in world.examples)


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        (["DELIVER.manual"], "DELIVER cannot be a decoy"),
        (["SWEEP.reversed", "SWEEP.manual"], "two rules for SWEEP"),
        (["GAUGE.scaled_if_long=4"], "takes one of 2, 3, not '4'"),
        (["GAUGE.scaled_if_lung"], "did you mean 'scaled_if_long'"),
        (["GAUGE.manual=1"], "unknown rule of GAUGE"),
        (
            [
                f"{slot}.manual"
                for slot in (
                    "AKIN",
                    "APART",
                    "OVER",
                    "UNDER",
                    "ATOP",
                    "BOND",
                    "RIFT",
                    "KNOT",
                    "FUSE",
                )
            ],
            "only 23 altered rules and 8 decoys",
        ),
    ],
)
def test_a_recipe_that_cannot_be_a_world_is_refused(picked, rules, told):
    with pytest.raises(InputError, match=told):
        picked(*rules)


def test_the_list_of_rules_shows_the_side_of_each():
    listed = alienbench("rules", "aliencode").stdout
    assert "\nPLUCK.halved  [train] PLUCK(s, i) reads" in listed
    assert "\nPLUCK.negated_if_odd  [test] PLUCK(s, i): if i is odd" in listed
