import hashlib
import re
from collections import defaultdict
from itertools import permutations, product
from random import Random

import pytest
from support.alienlogic import GRAMMAR, world

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import parse_sequent
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.levels.splits import condition_split, theorem_split
from alienbench.worlds.alienlogic.prover.prover import find_proof
from alienbench.worlds.alienlogic.tasks.forms import TEMPLATE_SPLITS, forms_of
from alienbench.worlds.alienlogic.tasks.theorems import _match, draw_sketch
from alienbench.worlds.migration.alienlogic.catalog import CATALOG


def worlds_of(split):
    names = [f"{split}:1", f"easy-{split}:1", f"hard2-{split}:1"]
    return [world(name) for name in (*names, *(f"tiny-{split}:{seed}" for seed in range(8)))]


def spellings(theorem):
    """With the premises in each order, and the atoms numbered as they come."""
    for premises in permutations(theorem.premises):
        atoms = {}
        text = f"{', '.join(premises)} |- {theorem.goal}"
        yield re.sub(r"[a-z]", lambda m, atoms=atoms: str(atoms.setdefault(m[0], len(atoms))), text)


def contents(worlds):
    tasks = [task for each in worlds for task in each.tasks]
    examples = [example for each in worlds for example in each.examples]
    theorems = [task.theorem for task in tasks] + [read_proof(e.probe).sequent for e in examples]
    return (
        {rule.id for each in worlds for rule in each.rules},
        {template for each in (*tasks, *examples) for template in each.templates},
        {min(spellings(theorem)) for theorem in theorems if len(theorem.premises) <= 4},
    )


def test_built_worlds_share_no_condition_no_template_and_no_theorem():
    for train, test in zip(*map(contents, map(worlds_of, Split)), strict=True):
        assert min(len(train), len(test)) >= 25
        assert not train & test


def test_a_task_records_the_form_that_it_is_an_instance_of():
    singles = [e for built in worlds_of("test") for e in built.examples]
    for example in singles:
        (template,) = example.templates
        assert is_instance(read_proof(example.probe).sequent, parse_sequent(template))
    tasks = [task for built in worlds_of("train") for task in built.tasks]
    chained = sum(len(task.templates) > 1 for task in tasks)
    direct = sum(is_instance(task.theorem, parse_sequent(task.templates[0])) for task in tasks)
    assert min(chained, direct) > len(tasks) / 10


def is_instance(theorem, form):
    if len(theorem.premises) != len(form.premises):
        return False
    for premises in permutations(theorem.premises):
        pairs, binding = zip(form.formulas, (*premises, theorem.goal), strict=True), {}
        if all(_match(*pair, binding) for pair in pairs):
            return True
    return False


def test_no_form_is_an_instance_of_one_in_the_other_split():
    for train, test in product(*map(forms_of, Split)):
        assert not is_instance(train, test)
        assert not is_instance(test, train)


def test_the_partition_is_pinned():
    """A new entry changes the digest. No old entry may change sides."""
    sides = {name: condition_split(name) for name in GRAMMAR}

    def digest(names):
        pairs = sorted(({name: sides[name] for name in names} | TEMPLATE_SPLITS).items())
        text = " ".join(f"{name}={side}" for name, side in pairs)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    assert (digest(CATALOG), digest(GRAMMAR)) == ("9f26f5229410e5e5", "a1338108381195a7")


def test_numbers_mirror_images_and_opposites_stay_together():
    sides = defaultdict(set)
    for name in GRAMMAR:
        kin = re.sub(r"\d|boxed\.|(left|right)[._]|first|second|above|below|top$|\bbox$", "", name)
        sides[kin].add(condition_split(name))
    assert len(sides) < len(GRAMMAR) * 0.6
    assert all(len(each) == 1 for each in sides.values())


def test_conditions_that_refuse_much_the_same_steps_stay_together():
    rng, everything, refused = Random(0), Rulebook(GRAMMAR.values()), defaultdict(set)
    for number in range(1_500):
        theorem = draw_sketch(rng, forms_of(None), number % 3).theorem
        if proof := find_proof(theorem, MANUAL_RULES, 80):
            for line, refusing in everything.refusals(proof.lines):
                for condition in refusing:
                    refused[condition.id].add((number, line.number))
    sides = ([name for name in refused if condition_split(name) is split] for split in Split)
    for train, test in product(*sides):
        overlap = len(refused[train] & refused[test]) / len(refused[train] | refused[test])
        assert overlap < 0.8, (train, test)


def test_a_theorem_keeps_its_split_under_renaming_and_reordering():
    one, other = "IMPL(p, q), p |- q", "wet, IMPL(wet, p) |- p"
    assert theorem_split(parse_sequent(one)) is theorem_split(parse_sequent(other)) is Split.TRAIN
    assert theorem_split(parse_sequent("AND(p, q) |- p")) is Split.TEST


@pytest.mark.parametrize(
    "words",
    [
        r"condition \S+: it is not a test condition",
        r"task t01: .* is not a test template",
        r"task t01: its theorem is not a test theorem",
        r"example 1: .* is not a test template",
        r"example 1: its theorem is not a test theorem",
    ],
)
def test_verify_finds_a_part_of_the_other_split(words):
    mislabelled = world("easy-train:1").model_copy(update={"name": "alienlogic-easy-test:1"})
    assert any(re.fullmatch(words, line) for line in mislabelled.verify())


def test_verify_needs_the_templates():
    mislabelled = world("easy:1").model_copy(update={"name": "alienlogic-easy-test:1"})
    assert "task t01: it records no template" in mislabelled.verify()
