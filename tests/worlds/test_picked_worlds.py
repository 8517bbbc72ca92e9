import json

import pytest
from support.common import ROOT, alienbench, summary_of, world_named

from alienbench import InputError, load_world, save_world

pytestmark = pytest.mark.usefixtures("quick_runs")

EXAMPLE = ROOT / "examples" / "off_by_one.toml"


def recipe(folder, kind, *rules, more=""):
    path = folder / "my world.toml"
    path.write_text(f'kind = "{kind}"\nrules = {json.dumps(rules)}\n{more}', encoding="utf-8")
    return path


def test_the_example_pins_its_rules_in_a_full_size_world_that_verifies(tmp_path):
    world = world_named(EXAMPLE)
    rules = {rule.id: [case.effect.name for case in rule.cases] for rule in world.rules}
    assert [rules[slot] for slot in ("PLUCK", "IMPRINT", "CARVE")] == [["offset=-1"]] * 3
    assert rules["GAUGE"] == []
    save_world(world, tmp_path / "w.json")
    assert (len(rules), len(world.tasks), load_world(tmp_path / "w.json").verify()) == (31, 70, [])
    assert world.name != "aliencode:1"


def test_a_recipe_saved_on_windows_gives_the_same_world_and_runs(tmp_path):
    path = tmp_path / "é w.toml"
    path.write_text(EXAMPLE.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    options = ["--agent", "scientist", "--arm", "open-book", "--trajectories", 1, "--answers", 1]
    options += ["--rounds", 0]  # or the report's ceiling would explore the whole world
    assert alienbench("run", "--world", path, *options, "--out", tmp_path / "run").returncode == 0
    (row,) = summary_of(tmp_path / "run")
    assert (row["fingerprint"], row["milestones"]) == (world_named(EXAMPLE).fingerprint, [100])


def test_a_logic_world_keeps_its_pinned_conditions(tmp_path):
    pinned = [rule.id for rule in world_named("alienlogic:demo").rules]
    world = load_world(recipe(tmp_path, "alienlogic", *pinned, more="seed = 3"))
    assert {rule.id for rule in world.rules} > set(pinned)
    assert (len(world.rules), len(world.tasks), world.verify()) == (24, 70, [])


@pytest.mark.parametrize(("kind", "least"), [("aliencode", 200), ("alienlogic", 120)])
def test_rules_lists_the_catalog_by_the_names_of_a_recipe(kind, least, tmp_path):
    names = [line.split("  ")[0] for line in alienbench("rules", kind).stdout.splitlines()]
    assert len(set(names)) == len(names) >= least
    # Names are read in order, so the refusal of the last shows that the first is known.
    for name in names:
        with pytest.raises(InputError, match=r"unknown (slot|rule) '~"):
            load_world(recipe(tmp_path, kind, name, "~"))


@pytest.mark.parametrize(
    ("kind", "rules", "more", "told"),
    [
        ("aliencode", ["pluck.offset"], "", "did you mean 'PLUCK'?"),
        ("aliencode", ["PLUCK.ofset"], "", "did you mean 'offset'?"),
        ("aliencode", ["PLUCK.offset=9"], "", "takes one of -2, -1, 1, 2, not '9'"),
        ("aliencode", ["PLUCK.halved=2"], "", "takes no parameter"),
        ("aliencode", ["PLUCK.halved", "PLUCK.manual"], "", "two rules for PLUCK"),
        ("aliencode", ["DELIVER.manual"], "", "DELIVER cannot be a decoy"),
        ("aliencode", ["PLUCK.halved"], "sead = 1", "unknown key 'sead': did you mean 'seed'?"),
        ("aliencode", ["PLUCK.halved"], "version = 2", "newer version"),
        ("aliencode", ["PLUCK.halved"], "seed = ", "not valid TOML"),
        ("aliencode", [], "", "at least 1 item"),
        ("aliencod", ["PLUCK.halved"], "", "did you mean 'aliencode'?"),
        ("alienlogic", ["and_e2.switch.of"], "", "did you mean 'and_e2.switch.off'?"),
    ],
)
def test_a_bad_recipe_gets_one_line(kind, rules, more, told, tmp_path):
    done = alienbench("world", "verify", recipe(tmp_path, kind, *rules, more=more))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "my world.toml" in done.stderr
    assert told in done.stderr


def test_the_kind_may_have_capitals(tmp_path):
    with pytest.raises(InputError, match="only in hard worlds"):
        load_world(recipe(tmp_path, "AlienLogic", "and_i.parts.shared_atom"))


def test_a_logic_recipe_must_leave_room_for_opposing_conditions(tmp_path):
    rules = ("and_i", "and_e1", "and_e2", "or_i1", "or_i2", "impl_e", "or_e", "dne", "lem")
    with pytest.raises(InputError, match="no room for two opposing"):
        load_world(recipe(tmp_path, "alienlogic", *(f"{rule}.depth.top" for rule in rules)))
