import gc
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise

import pytest
from support.alienlogic import brief, world, world_with
from support.logic_oracles import entails

from alienbench import InputError, load_world, save_world
from alienbench.protocol.episode import Episode
from alienbench.worlds.alienlogic.kernel.formulas import Formula
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kind import KIND

FINGERPRINTS = {
    "tiny:1": "672a7ef1cb6b7f6e",
    "tiny-train:1": "dd3c017a2b9aee14",
    "tiny-test:1": "512be7c507abc012",
    "easy:1": "aaf2e32592745b55",
    "easy-train:1": "77d0b4d87a728aba",
    "easy-test:1": "6b3ab3cd5853e273",
    "train:1": "f245d86a2f6a662a",
    "test:1": "459d6bc675848d8d",
    "hard:1": "2dce0bb461cc3b35",
    "hard2-test:1": "1c4a88db0488ffd8",
    "hard4:1": "4ebcd6a76bf7b1b0",
    "hard2-train:1": "37de7bf7e138ee1e",
    "hard3:1": "336c8cb82e7f201a",
}
# Conditions, those with two guards, lines of a probe, theorems, and unprovable theorems.
SIZES = {
    "tiny": (3, 0, 20, 10, 3),
    "easy": (8, 0, 20, 30, 11),
    "hard": (30, 4, 16, 70, 25),
    "hard2": (32, 7, 14, 70, 25),
    "hard3": (36, 12, 10, 70, 25),
    "hard4": (44, 19, 8, 70, 25),
}
TINY = [f"tiny{split}:{seed}" for split in ("", "-train", "-test") for seed in range(8)]


def level_of(name):
    return name.partition(":")[0].partition("-")[0]


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_each_series_has_its_size_and_right_answers(name):
    built = world(name)
    conditions, pairs, lines, theorems, unprovable = SIZES.get(level_of(name), (24, 0, 20, 70, 25))
    assert built.name == f"alienlogic-{name}"
    assert built.verify() == []
    assert (len(built.rules), len(built.tasks)) == (conditions, theorems)
    assert sum(not task.provable for task in built.tasks) == unprovable
    assert sum(built.grade(task, task.naive).correct for task in built.tasks) <= max(
        3, theorems / 10
    )
    for task in built.tasks:
        assert entails(task.premises, task.goal)
        assert built.grade(task, task.reference).correct
    assert Counter(len(rule.guards) for rule in built.rules)[2] == pairs
    assert built.limits.lines == lines
    for rule in built.rules:
        assert "side condition" in built.probe(rule.witness).text


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_world_is_pinned_and_survives_a_file(name, tmp_path):
    """A change here needs a new generator version."""
    save_world(world(name), tmp_path / "world.json")
    copy = load_world(tmp_path / "world.json")
    assert copy == world(name)
    assert copy.fingerprint[:16] == FINGERPRINTS[name]


def test_hash_order_and_earlier_builds_make_no_difference():
    names = ["hard:1", "easy-train:1", *TINY[::-3]]
    code = (
        "import sys, alienbench\n"
        "for name in sys.argv[1:]:\n"
        "    print(alienbench.load_world(f'alienlogic-{name}').fingerprint)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "3"}
    printed = subprocess.check_output([sys.executable, "-c", code, *names], env=environment)
    assert printed.decode().split() == [world(name).fingerprint for name in names]


def test_the_series_of_one_seed_are_unrelated():
    for one, other in combinations(map(world, FINGERPRINTS), 2):
        assert not {rule.code for rule in one.rules} & {rule.code for rule in other.rules}
        assert len({task.prompt for task in one.tasks} & {task.prompt for task in other.tasks}) <= 1


def test_neighbouring_seeds_share_no_more_than_distant_ones():
    def shared(seeds, field, key):
        sets = [{getattr(each, key) for each in getattr(world(f"tiny:{s}"), field)} for s in seeds]
        return sum(len(one & other) for one, other in pairwise(sets))

    near, far = range(20), [7**power for power in range(10, 30)]
    assert shared(near, "tasks", "prompt") <= shared(far, "tasks", "prompt")
    assert shared(near, "rules", "id") <= shared(far, "rules", "id") + 2


def test_a_tiny_briefing_is_short_and_says_the_same_of_every_world():
    for name in TINY:
        assert len(Episode(world(name)).briefing) <= 2_000  # under 800 tokens
        assert world(name).manual == world("tiny:1").manual
        assert all(example.ok for example in world(name).examples)
    assert all(rule in world("tiny:1").manual for rule in INFERENCES)


def test_tiny_worlds_leave_no_formulas_behind():
    def formulas_after(seeds):
        for seed in seeds:
            load_world(f"alienlogic-tiny:{seed}")
        gc.collect()
        return sum(isinstance(each, Formula) for each in gc.get_objects())

    # The tasks of one world have about 100. What is cached for a condition adds a few.
    before = formulas_after(range(100, 115))
    assert formulas_after(range(115, 135)) - before < 500


def renamed(name, series):
    return world(name).model_copy(update={"name": f"alienlogic-{series}"})


def with_rule(name, condition):
    rules = (*world_with(condition).rules, *world(name).rules[1:])
    return world(name).model_copy(update={"rules": rules})


def with_a_long_example():
    example = world("tiny:1").examples[0].model_copy(update={"probe": brief("p; " * 20 + "p")})
    return world("tiny:1").model_copy(update={"examples": (example,)})


def without_boxed_conditions():
    rules = tuple(rule for rule in world("hard:1").rules if ".boxed." not in rule.id)
    return world("hard:1").model_copy(update={"rules": rules})


DAMAGE = {
    "not those of alienlogic-easy:1": lambda: renamed("tiny:1", "easy:1"),
    "not those of alienlogic-hard:7": lambda: renamed(7, "hard:7"),
    "manual are not those": lambda: world("tiny:1").model_copy(update={"manual": world(7).manual}),
    "example 1: it is not a proof of at most 5": with_a_long_example,
    "0 boxed conditions, not 4": without_boxed_conditions,
    "conditions, not": lambda: with_rule("easy:1", "and_i.parts.shared_atom"),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_verify_holds_a_world_to_its_level(words):
    assert any(words in line for line in DAMAGE[words]().verify())


def test_the_listing_gives_the_split_and_marks_hard_conditions():
    listing = KIND.catalog()
    assert listing["and_e2.switch.off"].startswith("(shape, test) ")
    assert listing["and_i.boxed.left_no_and"].startswith("(boxed, train, hard only) ")


def test_a_recipe_cannot_pin_a_hard_condition(tmp_path):
    path = tmp_path / "picked.toml"
    path.write_text('kind = "alienlogic"\nrules = ["and_i.parts.shared_atom"]', encoding="utf-8")
    with pytest.raises(InputError, match="only in hard worlds"):
        load_world(path)
