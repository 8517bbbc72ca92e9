import gc
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise

import pytest
from alienlogic.logic_oracles import entails
from alienlogic.logic_support import brief, world, world_with

from alienbench import InputError, load_world, save_world
from alienbench.protocol.episode import Episode
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.tasks.floors import with_copies
from alienbench.worlds.alienlogic.kernel.formulas import Formula
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES
from alienbench.worlds.alienlogic.kind import KIND
from alienbench.worlds.alienlogic.kernel.proofs import Proof, write_proof
from alienbench.worlds.alienlogic.kernel.reader import read_proof

FINGERPRINTS = {
    "tiny:1": "54659a25afdad5e8",
    "tiny-train:1": "79a03933b5e89016",
    "tiny-test:1": "dfd89ad4d6515526",
    "easy:1": "4e106cf936c8ae41",
    "easy-train:1": "de7218b3c6cc1791",
    "easy-test:1": "c64c737f3067fa6b",
    "train:1": "8d254e598acf2ebe",
    "test:1": "aea19a898ee0cb2d",
    "hard:1": "b4446c23caa76eb5",
    "hard-train:1": "95c342076dbe5731",
    "hard-test:1": "06a9d099a09216c6",
}
# Conditions, theorems, unprovable theorems, and the most naive proofs that are accepted.
SIZES = {"tiny": (2, 10, 3, 2), "easy": (8, 30, 11, 3), "hard": (32, 70, 25, 7)}
TINY = [f"tiny{split}:{seed}" for split in ("", "-train", "-test") for seed in range(8)]


def level_of(name):
    return name.partition(":")[0].partition("-")[0]


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_each_series_has_its_size_and_right_answers(name):
    built = world(name)
    conditions, theorems, unprovable, warm_ups = SIZES.get(level_of(name), (24, 70, 25, 7))
    assert built.name == f"alienlogic-{name}"
    assert built.verify() == []
    assert (len(built.rules), len(built.tasks)) == (conditions, theorems)
    assert sum(not task.provable for task in built.tasks) == unprovable
    assert sum(built.grade(task, task.naive).correct for task in built.tasks) <= warm_ups
    for task in built.tasks:
        assert entails(task.premises, task.goal)
        assert built.grade(task, task.reference).correct
    hard = Counter(CATALOG[rule.id].family for rule in built.rules if CATALOG[rule.id].is_hard)
    assert hard == ({"boxed": 4, "relation": 4} if level_of(name) == "hard" else {})


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_world_is_pinned_and_survives_a_file(name, tmp_path):
    """A change here needs a new generator version."""
    save_world(world(name), tmp_path / "world.json")
    copy = load_world(tmp_path / "world.json")
    assert copy == world(name)
    assert copy.fingerprint[:16] == FINGERPRINTS[name]


def test_hash_order_and_earlier_builds_make_no_difference():
    names = ["hard-test:1", "easy-train:1", *TINY[::-3]]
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


def copied(naive):
    proof = read_proof(naive)
    return write_proof(Proof(proof.sequent, with_copies(proof.lines)))


def test_a_floor_is_what_its_strategy_scores():
    strategies = {
        "trusting": lambda task: task.naive,
        "declining": lambda task: "ANSWER: UNPROVABLE",
        "copying": lambda task: copied(task.naive),
    }
    above = set()
    for built in map(world, [*TINY, "easy:1", 7]):
        assert all(world("manual").run(copied(task.naive)).ok for task in built.tasks)
        for tasks in (built.tasks, [task for task in built.tasks if task.provable]):
            floors = built.floors(tasks)
            for name, reply in strategies.items():
                score = 100 * sum(built.grade(t, reply(t)).correct for t in tasks) / len(tasks)
                assert score == floors[name] if name in floors else score <= floors["declining"]
            above |= {name for name in floors if floors[name] > floors["declining"]}
    assert above == {"trusting", "copying"}
    assert world(7).floors(world(7).tasks).keys() == {"declining"}


def renamed(name, series):
    return world(name).model_copy(update={"name": f"alienlogic-{series}"})


def with_rule(name, condition):
    rules = (*world_with(condition).rules, *world(name).rules[1:])
    return world(name).model_copy(update={"rules": rules})


def with_a_long_example():
    example = world("tiny:1").examples[0].model_copy(update={"probe": brief("p; " * 20 + "p")})
    return world("tiny:1").model_copy(update={"examples": (example, example)})


def without_boxed_conditions():
    rules = tuple(rule for rule in world("hard-test:1").rules if ".boxed." not in rule.id)
    return world("hard-test:1").model_copy(update={"rules": rules})


DAMAGE = {
    "not those of alienlogic-easy:1": lambda: renamed("tiny:1", "easy:1"),
    "not those of alienlogic-hard:7": lambda: renamed(7, "hard:7"),
    "its manual has more than": lambda: world("tiny:1").model_copy(
        update={"manual": world(7).manual}
    ),
    "example 1: it has more than": with_a_long_example,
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
