import json
import os
import pickle
import subprocess
import sys

import pytest
from support.alienlogic import brief, world
from support.logic_oracles import entails

from alienbench import InputError, load_world, save_world
from alienbench.core.world import fingerprint_of
from alienbench.worlds.alienlogic.kernel.reader import read_proof

SEEDS = [7, 8, 2**127 + 12345]
FINGERPRINTS = {
    "manual": "0cdbdd1a15cc1b9c",
    "demo": "25aaa9557d5c87d7",
    "7": "ee221ba2b8506a68",
    "8": "783ddb2c7386e2f0",
}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_seed_builds_a_full_world(seed):
    built = world(seed)
    tasks = built.tasks
    assert built.verify() == []
    assert (len(built.rules), len(tasks), len({task.prompt for task in tasks})) == (24, 70, 70)
    assert sorted(task.family for task in tasks) == ["provable"] * 45 + ["unprovable"] * 25
    assert sorted(example.ok for example in built.examples) == [False, True]
    assert {name for task in tasks for name in task.rules} == {rule.id for rule in built.rules}
    assert sum(built.grade(task, task.naive).correct for task in tasks) <= 7
    for task in tasks:
        assert entails(task.premises, task.goal)
        assert not entails(task.premises, "BOT")
        assert built.grade(task, task.reference).correct
        assert world("manual").run(task.naive).ok
        assert built.prove(task.premises, task.goal) == (task.reference if task.provable else None)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_condition_alone_refuses_a_short_proof(seed):
    built = world(seed)
    for rule in built.rules:
        others = tuple(other for other in built.rules if other is not rule)
        assert built.run(rule.witness).text.endswith(f"side condition {rule.code}")
        assert built.model_copy(update={"rules": others}).run(rule.witness).ok
        assert rule.witness.count("[") <= 20


@pytest.mark.parametrize("seed", SEEDS)
def test_what_an_agent_sees_gives_nothing_away(seed):
    built = world(seed)
    briefing = [built.manual, *(each.probe + each.result for each in built.examples)]
    verdicts = [built.run(rule.witness).text for rule in built.rules]
    seen = "\n".join([*briefing, *verdicts, *(task.prompt for task in built.tasks)])
    secrets = ["alienlogic", *(text for rule in built.rules for text in (rule.id, rule.statement))]
    assert not any(secret in seen for secret in secrets)
    assert built.manual == world("manual").manual
    assert [task.id for task in built.tasks] == [f"t{number:02}" for number in range(1, 71)]
    assert 5 < sum(not task.provable for task in built.tasks[:35]) < 20
    assert (
        len({task.prompt.split("```")[0] + task.prompt.split("```")[2] for task in built.tasks})
        == 1
    )


def test_neighbouring_seeds_share_little():
    for field, key, most in (("rules", "id", 12), ("rules", "code", 0), ("tasks", "prompt", 1)):
        one, other = ({getattr(each, key) for each in getattr(world(s), field)} for s in (7, 8))
        assert len(one & other) <= most


def test_the_named_worlds():
    manual, demo = world("manual"), world("demo")
    assert (manual.rules, manual.tasks, manual.verify()) == ((), (), [])
    assert (len(demo.rules), len(demo.tasks), demo.verify()) == (3, 10, [])
    assert manual.run(manual.manual.split("```")[1]).ok


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_fingerprints_are_pinned_whatever_the_hash_order(hash_seed):
    """A change here needs a new generator version."""
    code = (
        "import sys, alienbench\n"
        "for seed in sys.argv[1:]:\n"
        "    print(alienbench.load_world(f'alienlogic:{seed}').fingerprint[:16])"
    )
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    printed = subprocess.check_output([sys.executable, "-c", code, *FINGERPRINTS], env=environment)
    assert printed.decode().split() == list(FINGERPRINTS.values())


@pytest.mark.parametrize("seed", ["manual", "demo", 7])
def test_a_world_survives_a_file_and_a_pickle(seed, tmp_path):
    save_world(world(seed), tmp_path / "world.json")
    for copy in (load_world(tmp_path / "world.json"), pickle.loads(pickle.dumps(world(seed)))):
        assert copy == world(seed)
        assert copy.fingerprint == world(seed).fingerprint
        assert copy.verify() == []


@pytest.mark.parametrize(
    ("field", "change", "message"),
    [
        ("rules", {"guards": [["mood", [], False]]}, "no guard 'mood'"),
        ("rules", {"guards": [["part_is", ["__class__", "OR"], False]]}, "wrong arguments"),
        ("rules", {"guards": [["cites_beyond", ["2"], False]]}, "wrong arguments"),
        ("rules", {"guards": [["cites", [], False]]}, "wrong arguments"),
        ("rules", {"guards": [["used_before", [], False]] * 9}, "at most 8 guards"),
        ("rules", {"steps": ["MAGIC"]}, "inference rules of the manual"),
        ("rules", {"steps": []}, "inference rules of the manual"),
        ("tasks", {"goal": "AND(p"}, "cannot read 'AND.p'"),
        ("tasks", {"certificate": {"true_atoms": [], "bent": ["p q"]}}, "cannot read 'p q'"),
    ],
)
def test_a_bad_file_is_refused_in_one_line(field, change, message, tmp_path):
    path = tmp_path / "world.json"
    save_world(world("demo"), path)
    document = json.loads(path.read_text(encoding="utf-8"))
    document["world"][field][0] |= change
    document["fingerprint"] = fingerprint_of(document["world"])
    path.write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_world(path)


def changed(field, wanted=lambda _: True, **update):
    """World 7, with the first wanted item of one field changed."""
    items = list(getattr(world(7), field))
    index = next(index for index, item in enumerate(items) if wanted(item))
    values = {key: new(items[index]) if callable(new) else new for key, new in update.items()}
    items[index] = items[index].model_copy(update=values)
    return whole(**{field: tuple(items)})


def whole(**update):
    return world(7).model_copy(update=update)


def with_tasks(wanted):
    return whole(tasks=tuple(filter(wanted, world(7).tasks)))


def hard(task):
    return task.provable and task.rules


def shut(task):
    return not task.provable


def unbent(task):
    return task.certificate.model_copy(update={"bent": ()})


def lines(task):
    return task.reference.count("[")


def with_a_near_twin():
    """Give an unprovable task a provable one's theorem, with other atoms and premises reversed."""
    other = next(task for task in world(7).tasks if task.provable and len(task.premises) > 1)
    *premises, goal = (text.replace("p", "z") for text in (*other.premises[::-1], other.goal))
    return changed("tasks", shut, premises=tuple(premises), goal=goal)


DAMAGE = {
    "23 conditions": lambda: whole(rules=world(7).rules[1:]),
    "0 form conditions": lambda: whole(rules=()),
    "different codes": lambda: changed("rules", code=world(7).rules[1].code),
    "69 theorems": lambda: whole(tasks=world(7).tasks[1:]),
    "different task ids": lambda: changed("tasks", id="t02"),
    "0 unprovable": lambda: with_tasks(lambda task: task.provable),
    "0 accepted examples": lambda: whole(examples=()),
    "0 refused examples": lambda: whole(examples=()),
    "it alone refuses": lambda: changed("rules", witness=world(7).rules[1].witness),
    "its witness is not": lambda: changed("rules", witness="p"),
    "matters to no": lambda: with_tasks(lambda task: world(7).rules[0].id not in task.rules),
    "gives it away": lambda: whole(manual=world(7).rules[0].statement),
    "its family": lambda: changed("tasks", hard, family="unprovable"),
    "its prompt": lambda: changed("tasks", prompt="Prove it."),
    "inconsistent": lambda: changed("tasks", premises=("p", "NOT(p)")),
    "the manual refuses": lambda: changed("tasks", naive=brief("p")),
    "reference proof is refused": lambda: changed("tasks", hard, reference=lambda t: t.naive),
    "certificate is invalid": lambda: changed("tasks", shut, certificate=unbent),
    "its reference is not": lambda: changed("tasks", shut, reference="no"),
    "its rules are not": lambda: changed("tasks", hard, rules=()),
    "repeats an earlier": lambda: whole(tasks=world(7).tasks[:1] * 2),
    "near-twins with opposite labels": with_a_near_twin,
    "the style 'copying' proves": lambda: whole(rules=()),
    "no two conditions oppose": lambda: whole(rules=()),
    "not the grammar's condition": lambda: changed("rules", lambda rule: rule.guards, guards=()),
    "not that of its guards": lambda: changed("rules", statement="It is refused."),
    "the quiz lacks": lambda: whole(quiz=()),
    "does not ask for the proofs": lambda: whole(report_prompts=()),
    "of the quiz: the world gives": lambda: changed("quiz", accepted=lambda i: not i.accepted),
    "limits or manual": lambda: whole(limits=world("hard4:1").limits),
    "naive proofs are accepted": lambda: whole(rules=()),
    "at most 5 lines": lambda: with_tasks(lambda task: lines(task) > 5),
    "at least 25 lines": lambda: with_tasks(lambda task: lines(task) < 25),
    "another verdict": lambda: changed("examples", result="REFUSED"),
    "theorem of a task": lambda: changed("examples", probe=world(7).tasks[0].naive),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_verify_finds_each_broken_guarantee(words):
    assert any(words in line for line in DAMAGE[words]().verify())


@pytest.mark.parametrize("seed", [7, 8])
def test_knowing_a_tasks_rules_is_enough_to_prove_it(seed):
    built = world(seed)
    for task in (task for task in built.tasks if task.provable):
        known = tuple(rule for rule in built.rules if rule.id in task.rules)
        proof = built.model_copy(update={"rules": known}).prove(task.premises, task.goal)
        assert built.grade(task, proof).correct, task.id


def test_the_stored_guards_decide_and_not_the_id():
    off = next(rule for rule in world("demo").rules if rule.id == "and_e2.switch.off")
    moved = off.model_copy(update={"steps": ("AND_E1",)})
    edited = world("demo").model_copy(update={"rules": (moved,)})
    assert edited.run(brief("AND(p, q); q [AND_E2 1]")).ok
    assert edited.run(brief("AND(p, q); p [AND_E1 1]")).hidden
    assert edited.fingerprint != world("demo").fingerprint


@pytest.mark.parametrize("seed", [7, 8, "hard4:1"])
def test_the_worked_examples_are_quiet(seed):
    built = world(seed)
    assert len(built.findings([])[0].exposed) <= 1
    for example in built.examples:
        theorem = read_proof(example.probe).sequent
        assert example.probe == world("manual").prove(theorem.premises, theorem.goal)
