"""Levels and splits: what each series promises, measured on built worlds."""

import gc
import re
from collections import Counter, defaultdict
from itertools import product
from statistics import mean

import pytest
from support import alienbench, world_named

from alienbench import load_world
from alienbench.core.names import Level, Split
from alienbench.protocol import prompts
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.aliencode.catalog import HARD_CATALOG
from alienbench.worlds.aliencode.dialect import Alteration, Dialect
from alienbench.worlds.aliencode.levels.splits import (
    TEST_TEMPLATES,
    TEST_VARIANTS,
    split_of_template,
    split_of_variant,
)
from alienbench.worlds.aliencode.stock import stock_of
from alienbench.worlds.aliencode.tasks import bank
from alienbench.worlds.aliencode.tasks.records import FunctionTask

# A change here is a new generator: raise GENERATOR in the builder with it.
FINGERPRINTS = {
    "aliencode-tiny:1": "13d804bfb9978634940e91e711cc4c543f2fa7e42e1c4e095cd3296c6d34b068",
    "aliencode-tiny-train:1": "5bbadb170775034a8effb365ca4de86f0e5d1070ddca77abec358608f595fa7e",
    "aliencode-tiny-test:1": "827af3b5561624b0e77378a2aa19ff5a4ced04ca0474273e7938a3ca7be1abc9",
    "aliencode-easy:1": "de103e445b176576b67517ae827fef6f486d906bde07b14fa9e716f538842b94",
    "aliencode-easy-train:1": "d683025d4d3ff8c30e66a7308e2e34475b8265cfa3832d5c10b59dcc271d2fce",
    "aliencode-easy-test:1": "91a7e078323b3a07fde8944205ebfa9c9b03fc92c4e0904b59f8d8883971dccc",
    "aliencode-train:1": "a415c184cee3e0f9bfc73b58ad23c15f541b82329e9b59376e2a1c807cbf28b8",
    "aliencode-test:1": "f6e7f5ba66237f6312877c01a39cf50168caa2713b00d972bb6e0414e418b67c",
    "aliencode-hard:1": "a14408bbaa49c3be366562c03774a82525ca2837546dff1e63267c92660d4b7e",
    "aliencode-hard-train:1": "e5b0cc7201c9379b191a4b1a32882a28c6317a80ece66d02c5cdc2c0540f4e04",
    "aliencode-hard-test:1": "32b0b1e65f3c2757e9633385d3d20a5895e19ab145e36febccee21e063bfff1b",
}
FUNCTIONS = bank.FUNCTIONS + bank.SHORT_FUNCTIONS
PROGRAMS = bank.PROGRAMS + bank.SHORT_PROGRAMS
SIZES = {"tiny": ({1, 2}, 10), "easy": ({8}, 30), "hard": ({30}, 70)}


def tiny_worlds(series="aliencode-tiny", count=40):
    return [world_named(f"{series}:{seed}") for seed in range(count)]


def templates_of(world):
    """Of its tasks and of its worked examples."""
    shown = product(PROGRAMS, world.examples)
    lexicon = world.dialect.lexicon
    examples = [each.name for each, example in shown if each.could_give(example.probe, lexicon)]
    assert len(examples) == len(world.examples)
    return {*examples, *(task.template for task in world.tasks)}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_world_has_the_size_of_its_level_and_verifies(name):
    world = world_named(name)
    rules, tasks = SIZES.get(re.split("[-:]", name)[1], ({23}, 70))
    assert sum(rule.altered for rule in world.rules) in rules
    assert (world.name, len(world.tasks), world.verify()) == (name, tasks, [])
    assert world.fingerprint == FINGERPRINTS[name]


def test_tiny_worlds_have_one_or_two_rules_and_one_short_manual():
    worlds = tiny_worlds()
    assert {sum(rule.altered for rule in world.rules) for world in worlds} == {1, 2}
    assert len({world.manual for world in worlds}) == 1
    for world in worlds:
        assert world.verify() == []
        assert len(prompts.briefing(world, Settings(), Arm.AUTONOMOUS)) < 2100


@pytest.mark.parametrize("level", Level)
def test_a_manual_describes_every_slot_that_may_be_a_target(level):
    stock = stock_of(level, None)
    named = set(re.findall(r"\w+", stock.manual.text))
    assert {slot for slot in stock.variants if slot.isupper()} <= named
    assert len(named & {slot for slot in HARD_CATALOG if slot.isupper()}) == (
        {Level.TINY: 16, Level.EASY: 26}.get(level, 36)
    )


@pytest.mark.parametrize("name", ["aliencode-tiny:1", "aliencode-easy:1"])
def test_the_fixed_probes_keep_to_the_manual(name):
    world = world_named(name)
    code = "\n".join(world.fixed_probes(48))
    assert all(word in world.manual for word in re.findall(r"\b[A-Z_]{2,}\b", code))


def cheap_replies(world, task):
    yield from ("", "0", "ANSWER: UNPROVABLE", task.prompt, task.naive, world.manual)
    yield from (example.result for example in world.examples)
    if task.form == "prediction":
        lines = task.output.split("\n")
        yield from (task.program, "\n".join(["True"] * len(lines)), f"{task.output}\n{task.output}")
        yield prompts.fenced("\n".join(f'EMIT("{line}")' for line in lines))
        yield "\n".join(map(prompts.fenced, (task.reference, task.naive)))
        return
    heading, *_ = task.naive.split("\n")
    sample = re.search(r"it delivers (.*)", task.prompt)[1]
    literal = sample.replace("[", "STRAND(").replace("]", ")")
    literal = literal.replace("True", "YES").replace("False", "NO")
    for value in (literal, "0", "YES", "NO", '""', *re.findall(r"\w+", heading)[2:]):
        yield f"{heading}\n    DELIVER {value}"
    yield task.reference.replace(heading, "CRAFT inner(" + heading.partition("(")[2]) + (
        f"\n{heading}\n    EMIT(inner({heading.partition('(')[2][:-1]})"
    )
    yield "\n".join(map(prompts.fenced, (task.reference, task.naive)))


def test_no_cheap_trick_scores_in_a_tiny_world():
    for world in tiny_worlds(count=20):
        for task in world.tasks:
            assert world.grade(task, task.reference).correct
            for reply in cheap_replies(world, task):
                assert not world.grade(task, reply).correct, (world.name, task.id, reply)


def test_a_world_that_is_dropped_leaves_no_dialect_and_no_task_behind():
    def alive():
        gc.collect()
        return sum(type(each) in (Dialect, FunctionTask) for each in gc.get_objects())

    before = alive()
    worlds = [load_world(f"aliencode-tiny:{seed}") for seed in range(1000, 1005)]
    assert alive() > before
    worlds.clear()
    assert alive() <= before


def test_neighbouring_seeds_share_no_more_tasks_than_distant_ones():
    worlds = tiny_worlds(count=60)
    drawn = [{task.template for task in world.tasks} for world in worlds]

    def shared(distance):
        return mean(len(a & b) for a, b in zip(drawn, drawn[distance:], strict=False))

    assert shared(1) < mean(map(shared, range(10, 40))) + 0.5
    assert not {t.prompt for t in worlds[0].tasks} & {t.prompt for t in worlds[1].tasks}


def test_one_seed_gives_unrelated_worlds_in_different_series():
    pairs = zip(tiny_worlds(), tiny_worlds("aliencode-tiny-train"), strict=True)
    alike = sum([r.id for r in a.rules] == [r.id for r in b.rules] for a, b in pairs)
    assert alike <= 1
    hard = (world_named(f"aliencode-hard{split}:1") for split in ("", "-train", "-test"))
    assert len({world.names for world in hard}) == 3


def test_train_and_test_worlds_share_no_variant_and_no_template_at_any_level():
    variants, formulas, templates = (defaultdict(set) for _ in range(3))
    for side in Split:
        larger = [world_named(name) for name in FINGERPRINTS if side in name]
        for world in (*larger, *tiny_worlds(f"aliencode-tiny-{side}")):
            variants[side] |= {rule.variant.name for rule in world.dialect}
            formulas[side] |= {rule.formula for rule in world.dialect}
            templates[side] |= templates_of(world)
        assert len(variants[side]) > 25
        assert len(templates[side]) > 150
    for drawn in (variants, formulas, templates):
        assert not drawn["train"] & drawn["test"]


def test_one_formula_is_on_one_side_whatever_its_slot_name_or_parameter():
    sides = defaultdict(set)
    for slot, variants in HARD_CATALOG.items():
        for variant in variants:
            for k in variant.parameters:
                formula = re.sub(r"\b[nx]\b", "a", Alteration(slot, variant, k).formula)
                sides[formula].add(split_of_variant(variant))
    assert not [formula for formula, found in sides.items() if len(found) > 1]


def test_solutions_that_differ_only_in_names_and_literals_are_on_one_side():
    sides = defaultdict(set)
    for template in FUNCTIONS:
        body = template.a_solution.partition("\n")[2]
        outline = re.sub(r'"[^"]*"|-?[\d.]+', "0", re.sub(r"\b[a-z_]\w*", "x", body))
        sides[outline].add(split_of_template(template.name))
    assert not [outline for outline, found in sides.items() if len(found) > 1]


def test_the_test_side_names_only_what_exists_and_holds_half_of_each_family():
    assert {each.name for variants in HARD_CATALOG.values() for each in variants} >= TEST_VARIANTS
    assert {each.name for each in (*FUNCTIONS, *PROGRAMS)} >= TEST_TEMPLATES
    sizes = Counter(each.family for each in (*FUNCTIONS, *PROGRAMS))
    held = Counter(each.family for each in (*FUNCTIONS, *PROGRAMS) if each.name in TEST_TEMPLATES)
    assert all(0.4 <= held[family] / size <= 0.6 for family, size in sizes.items())


@pytest.mark.parametrize(
    ("name", "called", "problems"),
    [
        (
            "aliencode-easy-train:1",
            "aliencode-easy-test:1",
            ["the variant ", "task-01: the template ", "the template of worked example 1 is not"],
        ),
        ("aliencode-hard-test:1", "aliencode-test:1", ["_if_", "only a hard world may rename"]),
        (
            "aliencode-train:1",
            "aliencode-hard-train:1",
            ["not 30 altered", "fewer than 10 rules depend", "an operation has a usual name"],
        ),
    ],
)
def test_verify_finds_a_world_of_another_series(name, called, problems):
    found = "\n".join(world_named(name).model_copy(update={"name": called}).verify())
    assert not [problem for problem in problems if problem not in found]


def test_verify_finds_a_manual_that_leaves_out_what_a_task_needs():
    world = world_named("aliencode-easy:1")
    cut = world.model_copy(update={"manual": world_named("aliencode-tiny:1").manual})
    assert "needs ANNEX, which is not in the manual" in "\n".join(cut.verify())


def test_rules_shows_the_side_of_each_variant():
    listed = alienbench("rules", "aliencode").stdout
    assert "\nPLUCK.halved  [train] PLUCK(s, i) reads" in listed
    assert "\nPLUCK.negated_if_odd  [test, hard only] PLUCK(s, i) changes" in listed
