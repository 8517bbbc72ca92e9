"""World files of version 0.1.0 do what that version recorded of them."""

import json
from functools import cache

import pytest

from alienbench import load_world, save_world

NAMES = [
    "aliencode-1",
    "aliencode-classic",
    "aliencode-demo",
    "aliencode-easy-1",
    "aliencode-hard-1",
    "aliencode-hard-test-1",
    "aliencode-tiny-train-1",
    "alienlogic-1",
    "alienlogic-demo",
    "alienlogic-tiny-test-1",
]
opened = cache(load_world)


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def world(released, name):
    return opened(released / "worlds" / f"{name}.json")


@pytest.fixture
def recorded(released, name):
    return json.loads((released / "recorded" / f"{name}.json").read_text(encoding="utf-8"))


def test_it_keeps_its_fingerprint_its_statements_and_its_tool(world, recorded):
    assert world.fingerprint == recorded["fingerprint"]
    assert {rule.id: rule.statement for rule in world.rules} == recorded["statements"]
    assert {key: getattr(world.tool, key) for key in recorded["tool"]} == recorded["tool"]


def test_it_verifies(world):
    assert world.verify() == []


def test_it_probes_as_before(world, recorded):
    for case in recorded["probes"]:
        seen = world.probe(case["probe"])
        now = {"text": seen.text, "ran": seen.ran, "units": seen.units}
        # An endless program is slow, and has just shown where its steps end.
        if not (case["uncapped"] == seen.text and seen.text.endswith("1,000,000 steps")):
            now["uncapped"] = world.run(case["probe"]).text
        assert case | now == case


def test_it_grades_as_before(world, recorded):
    tasks = {task.id: task for task in world.tasks}
    # Every function was also answered at great length, and a few of those show that no cap holds.
    padded = [case for case in recorded["grades"] if "SET padding" in case["reply"]]
    for case in [case for case in recorded["grades"] if case not in padded] + padded[:3]:
        assert world.grade(tasks[case["task"]], case["reply"]).outcome == case["outcome"], case


def test_it_asks_for_and_grades_rule_reports_as_before(world, recorded):
    report = world.rule_report()
    assert list(report.prompts) == recorded["report_prompts"]
    for case in recorded["reports"]:
        assert dict(report.grade(case["reply"])) == case["stated"], case["reply"]


def test_it_is_the_same_world_once_saved_again(world, recorded, tmp_path):
    save_world(world, tmp_path / "again.json")
    again = load_world(tmp_path / "again.json")
    assert (again.fingerprint, again.content()) == (recorded["fingerprint"], world.content())
