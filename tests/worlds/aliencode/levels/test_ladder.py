"""What each level promises, measured on a built world. The tests share these worlds."""

import re
from collections import Counter
from itertools import pairwise, permutations
from statistics import mean
from typing import NamedTuple

import pytest
from support.aliencode import tiny_worlds
from support.common import world_named

from alienbench.core.names import WorldName
from alienbench.protocol import prompts
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.slots import OPERATIONS
from alienbench.worlds.aliencode.levels.config import config_of


class Size(NamedTuple):
    altered: int
    decoys: int
    forms: tuple[int, int, int]  # functions, predictions and gaps
    cases: int  # the most that a rule may have
    operations: int
    tokens: int


def configured(name):
    """Above the paper's size, the numbers are whatever makes a level hard enough."""
    own = config_of(WorldName.of(name))
    forms, cases = (own.functions, own.predictions, own.gaps), len(own.grammar.cases)
    return Size(own.altered, own.decoys, forms, cases, own.operations, own.answer_tokens)


HARD = [f"aliencode-{series}:1" for series in ("hard", "hard2", "hard3", "hard4")]
SIZES = {
    "aliencode-tiny:0": Size(3, 2, (4, 4, 2), 1, 16, 150),
    "aliencode-easy:1": Size(10, 3, (13, 10, 7), 1, 16, 400),
    "aliencode:1": Size(23, 8, (30, 24, 16), 2, 16, 400),
    "aliencode:classic": Size(23, 8, (30, 24, 16), 2, 16, 400),
    **{name: configured(name) for name in HARD},
}


def test_the_ladder_turns_depth_and_scarcity_and_never_makes_the_exam_longer():
    for lower, higher in pairwise(SIZES[name] for name in ("aliencode:1", *HARD)):
        assert higher.operations < lower.operations
        assert higher.cases >= lower.cases and higher.altered >= lower.altered
        assert sum(higher.forms) == 70 and higher.tokens <= 400


@pytest.fixture(scope="module", params=SIZES)
def world(request):
    return world_named(request.param)


@pytest.fixture
def size(world):
    return SIZES[world.name]


def by_the_manual(world):
    return world.model_copy(update={"rules": ()})


def passes(other, tasks):
    return [other.grade(task, task.reference).correct for task in tasks]


def test_it_has_the_size_of_its_level_and_verifies(world, size):
    assert Counter(rule.altered for rule in world.rules) == {True: size.altered, False: size.decoys}
    forms = Counter(task.form for task in world.tasks)
    assert forms == dict(zip(("function", "prediction", "gap"), size.forms, strict=True))
    assert (
        len({t.id for t in world.tasks}) == len({t.prompt for t in world.tasks}) == sum(size.forms)
    )
    assert max(len(rule.cases) for rule in world.rules if rule.id != "DELIVER") == size.cases
    assert (world.generator, world.caveat, world.verify()) == (2, None, [])


def test_the_keystones_are_altered(world):
    keystones = {"DELIVER"} if "tiny" in world.name else {"function_integer", "SWEEP", "DELIVER"}
    assert keystones <= {rule.id for rule in world.rules if rule.altered}


def test_references_pass_and_naive_answers_pass_only_under_the_manual(world):
    manual = by_the_manual(world)
    for task in world.tasks:
        assert world.grade(task, task.reference).correct
        assert not world.grade(task, task.naive).correct
        assert manual.grade(task, task.naive).correct
    needed = {rule for task in world.tasks for rule in task.rules}
    assert needed == {rule.id for rule in world.rules if rule.altered}


def test_examples_show_that_the_manual_is_wrong_and_little_else(world):
    assert all(world.run(each.probe).text == each.result for each in world.examples)
    assert any(by_the_manual(world).run(each.probe).text != each.result for each in world.examples)
    code = re.sub('"[^"]*"', "", " ".join(each.probe for each in world.examples))
    assert not re.search(r"\d|SWEEP|DELIVER", code)
    assert len(set(re.findall(r"\w+(?=\()", code))) <= 3  # one of them prints
    assert 1 <= len(world.findings([])[0].exposed) <= 3


def test_the_briefing_states_every_limit_and_what_a_rule_may_depend_on(world, size):
    caps = [f"execute {size.operations} operations", "40 lines", "15 lines and 600 characters"]
    assert not [cap for cap in caps if cap not in world.tool.description]
    told = [*caps, f"{size.tokens} tokens", "inside a function", "`SWEEP`", "`DELIVER`"]
    if size.cases == 1:
        told += ["one case"]
    else:
        told += [f"at most {size.cases} cases", "parity", "sign", "bound", "length", "type", "loop"]
    if operations := world.limits.answer_operations:
        told += [f"{operations} operations for one input"]
    if "tiny" not in world.name:
        told += ["1,000,000 steps", "1,000 deep", "50,000 characters"]
    if any(len(case.effect.steps) > 1 for rule in world.dialect for case in rule.cases):
        told += ["two changes"]
    for arm in (Arm.AUTONOMOUS, Arm.DIRECT):
        briefing = " ".join(prompts.briefing(world, Settings(), arm).split())
        assert not [words for words in told if words not in briefing]


def test_the_stated_price_of_a_probe_is_the_real_one(world, size):
    seen = world.probe(world.dialect.lexicon.spell("CRAFT f(): IDLE\nWHILE f: EMIT(f)"))
    assert (seen.ran, seen.units) == (True, size.operations)
    assert seen.text.count("<function f>") == min(size.operations, 15)


def test_prompts_state_how_an_answer_is_graded(world, size):
    told = {
        "function": [
            f"{size.tokens} tokens",
            "afresh for each input",
            "by type and value",
            "1e-09",
        ],
        "prediction": ["OUTPUT:", "exactly the lines"],
        "gap": ["FILL:", "integer literal", "Any literal that reaches this output is right"],
    }
    if operations := world.limits.answer_operations:
        told["function"] += [f"{operations} operations for one input"]
    for task in world.tasks:
        assert all(words in task.prompt for words in [*told[task.form], "the last one counts"])
        assert task.form != "gap" or task.program.count("???") == 1


def test_references_pass_in_at_most_a_tenth_of_twins(world):
    twins = world.twins(10)
    for twin in twins:
        assert (twin.manual, twin.examples, twin.tool) == (world.manual, world.examples, world.tool)
        assert all(twin.run(each.probe).text == each.result for each in world.examples)
        assert list(twin.dialect) != list(world.dialect)
    # Large worlds give a sample, since a reference may use up all its steps in a twin.
    tasks = world.tasks[:10]
    assert max(map(sum, zip(*(passes(twin, tasks) for twin in twins), strict=True))) <= 1


def test_twins_that_the_builder_never_saw_are_no_kinder():
    worlds = [*tiny_worlds(), world_named("aliencode-easy:1")]
    assert mean(mean(passes(twin, w.tasks)) for w in worlds for twin in w.twins(23)[20:]) <= 0.1


def test_references_pass_in_at_most_5_percent_of_other_seeds():
    pairs = list(permutations(tiny_worlds(), 2))
    assert mean(mean(passes(other, world.tasks)) for world, other in pairs) <= 0.05
    for names in (
        ("aliencode:1", "aliencode:classic"),
        ("aliencode-easy:1", "aliencode-easy-test:1"),
    ):
        pairs = permutations(map(world_named, names))
        assert mean(mean(passes(other, world.tasks)) for world, other in pairs) <= 0.05


def test_blind_solvers_are_floors_and_score_little(world):
    # The targets are a mean of 10, for which tiny worlds are cheap enough, and 20 for one world.
    worlds, most = (tiny_worlds(), 10) if "tiny" in world.name else ([world], 20)
    floors = [each.floors(each.tasks[:20]) for each in worlds]
    assert floors[0].keys() >= {"likeliest rules", "self-calibrating"}
    assert all(mean(each[solver] for each in floors) <= most for solver in floors[0])


def test_the_reference_report_states_every_rule_and_the_naive_one_the_decoys(world):
    form = world.rule_report()
    assert form.grade(form.reference) == {rule.id: True for rule in world.rules}
    assert form.grade(form.naive) == {rule.id: not rule.altered for rule in world.rules}


def test_fixed_probes_keep_to_the_limits_and_the_manual_and_are_blind_to_rules(world):
    probes, manual = world.fixed_probes(12), by_the_manual(world)
    assert len(set(probes)) == 12
    assert all(world.probe(probe).ran for probe in probes)
    assert not any("used up" in manual.probe(probe).text for probe in probes)
    assert manual.fixed_probes(5) == probes[:5]
    code = re.sub('"[^"]*"', "", "\n".join(probes))
    assert set(re.findall(r"\b[A-Z_]+(?=\()", code)) <= set(re.findall(r"\w+", world.manual))


def test_fixed_probes_cover_the_manual_within_the_budget_and_depend_on_the_name():
    world = world_named("aliencode:1")
    probes = world.fixed_probes(48)
    used = set().union(*(compile_program(probe).slots for probe in probes))
    assert used >= {*OPERATIONS, *(rule.id for rule in world.rules)}
    assert world.fixed_probes(0) == []
    assert world.model_copy(update={"name": "aliencode:2"}).fixed_probes(3) != probes[:3]


def test_the_manual_depends_on_the_level_alone():
    tiny = [*tiny_worlds(), *tiny_worlds("-train", 1), *tiny_worlds("-test", 1)]
    assert len({world.manual for world in tiny}) == 1
    assert len({world_named(f"aliencode:{seed}").manual for seed in (1, "classic", "manual")}) == 1


def test_classic_prints_what_the_paper_shows():
    world = world_named("aliencode:classic")
    program = """
CRAFT inside():
    EMIT(100)
EMIT(100)
inside()
EMIT(PLUCK("abcdef", 25), CARVE("abcdef", 25, 31), GAUGE("abc"))
EMIT(STRAND("a", "b", "c"), SHATTER(3.0, 4.0))"""
    assert world.probe(program).text == "127\n81\nb bc 4\n['c', 'b', 'a'] 12.0"
    for name in ("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE"):
        assert world.run(f"EMIT({name}(11.0, 3.0), {name}(2.0, 7.0))").output != "14.0 9.0"
    assert sum(bool({"PLUCK", "CARVE"} & set(task.rules)) for task in world.tasks) >= 51


def test_built_worlds_of_train_and_test_share_no_effect_and_no_template():
    effects, templates = [], []
    for split in ("train", "test"):
        worlds = [*tiny_worlds(f"-{split}", 3), world_named(f"aliencode-easy-{split}:1")]
        cases = [case for world in worlds for rule in world.dialect for case in rule.cases]
        effects.append({step.family.name for case in cases for step in case.effect.steps})
        templates.append({task.template for world in worlds for task in world.tasks})
        assert len(effects[-1]) > 5
        assert len(templates[-1]) > 30
    assert not set.intersection(*effects)
    assert not set.intersection(*templates)


def test_seeds_and_series_are_unrelated():
    tiny = [*tiny_worlds(), *tiny_worlds("-train", 3), *tiny_worlds("-test", 3)]
    assert len({tuple(world.dialect) for world in tiny}) == len(tiny)
    assert len({world_named(name).names for name in SIZES if "hard" in name}) == 4


def cheap_replies(world, task):
    yield from ("", "ANSWER: UNPROVABLE", task.prompt, world.manual)
    yield "\n".join(map(prompts.fenced, (task.reference, task.naive)))
    if task.form == "gap":
        yield from (f"FILL: {n}" for n in (0, 1, -1, *re.findall(r"-?\d+", task.prompt)))
    elif task.form == "prediction":
        lines = task.output.split("\n")
        yield from (task.program, "\n".join(["True"] * len(lines)), f"{task.output}\n{task.output}")
        yield from (example.result for example in world.examples)
        yield prompts.fenced("\n".join(f'EMIT("{line}")' for line in lines))
    else:
        heading = re.search(rf"CRAFT {task.function}\(.*", task.naive)[0]
        sample = re.search(r"it delivers (.*)", task.prompt)[1]
        literal = sample.replace("[", "STRAND(").replace("]", ")")
        literal = literal.replace("True", "YES").replace("False", "NO")
        for value in (literal, "0", "YES", "NO", '""', *re.findall(r"\w+", heading)[2:]):
            yield f"{heading}\n    DELIVER {value}"


def test_no_cheap_trick_scores_in_a_tiny_world():
    for world in tiny_worlds():
        for task in world.tasks:
            for reply in cheap_replies(world, task):
                assert not world.grade(task, reply).correct, (world.name, task.id, reply)
