"""Hard worlds: the drawn names hold everywhere, and the usual ones nowhere."""

import re
from itertools import product

import pytest
from support.common import alienbench, world_named

from alienbench import InputError, load_world, save_world
from alienbench.protocol import prompts
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.aliencode.generator.random_names import HEADS, TAILS
from alienbench.worlds.aliencode.language.parser import KEYWORDS
from alienbench.worlds.aliencode.language.slots import OPERATIONS
from alienbench.worlds.aliencode.levels.manual import lexicon_in
from alienbench.worlds.description import describe

# As an operation, or in the name of a reference's helper.
USUAL = re.compile("|".join(rf"\b{name}\b|\b_{name.lower()}(?![a-z])" for name in OPERATIONS))


@pytest.fixture(scope="module")
def world():
    return world_named("aliencode-hard:1")


@pytest.fixture(scope="module")
def spell(world):
    """Of text in braces only, so that a test can hold usual names too."""
    return lambda text: text.format(**dict(world.names))


def test_no_usual_name_is_shown_anywhere(world):
    probes, report = world.fixed_probes(24), world.rule_report()
    texts = [
        describe(world, tasks=True, rules=True, answers=True),
        *(prompts.briefing(world, Settings(), arm) for arm in Arm),
        *(task.naive for task in world.tasks),
        *(world.grade(task, task.naive).reason for task in world.tasks[:15]),
        *probes,
        *(world.probe(probe).text for probe in probes),
        *(*report.prompts, report.reference, report.naive, *report.grade("")),
        repr(world.findings(probes[:3])),
    ]
    assert not USUAL.findall("\n".join(texts))
    assert all(world.probe(probe).ran for probe in probes)
    assert USUAL.search(" ".join(task.reference for task in world_named("aliencode:demo").tasks))


def test_the_usual_names_are_ordinary_names(world, spell):
    for usual in OPERATIONS:
        assert world.run(f"{usual}(1, 2)").text == f"Error on line 1: {usual} is not defined"
    program = spell("CRAFT PLUCK(EMIT): DELIVER EMIT\n{EMIT}(PLUCK(PLUCK))")
    assert world.run(program).text == "<function PLUCK>"


def test_strings_and_output_are_never_rewritten(world, spell):
    plain = world.model_copy(update={"rules": ()})
    assert plain.run(spell('{EMIT}("PLUCK {PLUCK}")')).text == spell("PLUCK {PLUCK}")
    assert plain.run('SET x AS 1 "GAUGE"').text.endswith("found '\"GAUGE\"'")


@pytest.mark.parametrize(
    ("program", "told"),
    [
        ("{GAUGE}(1)", "{GAUGE} cannot take an integer"),
        ("{GAUGE}(1, 2)", "{GAUGE} takes 1 argument, not 2"),
        ("{HALVE}(1, 0)", "{HALVE} has no result for 1 and 0"),
        ("SET x AS {GAUGE}", "{GAUGE} is an operation, not a value"),
        ("SET {GAUGE} AS 1", "{GAUGE} is a reserved word"),
    ],
)
def test_messages_use_the_drawn_names(world, spell, program, told):
    assert spell(told) in world.model_copy(update={"rules": ()}).probe(spell(program)).text


def test_answers_and_reports_count_only_with_the_drawn_names(world, spell):
    def with_usual_names(text):
        usual = {drawn: name for name, drawn in world.names}
        return re.sub(r"\w+", lambda word: usual.get(word[0], word[0]), text)

    for task in world.tasks:
        if task.form == "function" and USUAL.search(with_usual_names(task.reference)):
            assert not world.grade(task, with_usual_names(task.reference)).correct
        elif task.form == "prediction":
            trial = prompts.fenced(spell("{EMIT}(1)"))
            assert world.grade(task, f"{prompts.fenced(task.output)}\n{trial}").correct
    report = world.rule_report()
    assert report.grade(report.reference) == {rule.id: True for rule in world.rules}
    stated = report.grade(with_usual_names(report.reference))
    assert all(right is (rule not in dict(world.names).values()) for rule, right in stated.items())


def test_the_names_can_be_read_from_the_briefing(world):
    assert lexicon_in(prompts.briefing(world, Settings(), Arm.DIRECT)).renamed == world.names


def test_no_name_holds_a_usual_name_or_is_a_keyword():
    names = {head + tail for head, tail in product(HEADS, TAILS)}
    assert len(names) == len(HEADS) * len(TAILS)
    assert names.isdisjoint(KEYWORDS)
    assert not re.search("|".join(OPERATIONS), " ".join(names))
    assert all(re.fullmatch("[A-Z]{5}[BDJQVX]", name) for name in names)


def test_a_world_file_holds_the_names(world, spell, tmp_path):
    save_world(world, tmp_path / "w.json")
    opened = load_world(tmp_path / "w.json")
    assert (opened.fingerprint, opened.names, opened.tool) == (
        world.fingerprint,
        world.names,
        world.tool,
    )
    done = alienbench("probe", tmp_path / "w.json", "-", stdin=spell("{EMIT}(1)"))
    assert done.stdout.strip() == world.run(spell("{EMIT}(1)")).output != ""


@pytest.mark.parametrize("name", ["SET", "WEAVE", "two words"])
def test_a_file_whose_names_cannot_be_told_apart_is_refused(world, name, tmp_path):
    save_world(world.model_copy(update={"names": (("PARE", name),)}), tmp_path / "w.json")
    with pytest.raises(InputError, match="a name of its own"):
        load_world(tmp_path / "w.json")


def test_verify_finds_a_usual_name(world):
    leaky = world.model_copy(
        update={"manual": f"{world.manual}\nIt was once called PLUCK.", "tasks": ()}
    )
    assert "the usual name PLUCK is shown" in leaky.verify()


def test_findings_name_rules_as_the_world_does(world):
    _, *findings = world.findings(world.fixed_probes(3))
    ids = {rule.id for rule in world.rules}
    assert findings[-1].rivals.keys() == ids
    assert set() < set().union(*(finding.exposed for finding in findings)) <= ids
