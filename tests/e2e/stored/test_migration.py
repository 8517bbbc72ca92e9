"""What a migrated world keeps, what it says of itself, and how damage is refused."""

import copy
import hashlib
import json
import pickle

import pytest
from support.alienlogic import cases
from support.common import CASES, alienbench

from alienbench import InputError, load_world, save_world
from alienbench.core.world import fingerprint_of
from alienbench.worlds.migration import aliencode

pytestmark = pytest.mark.usefixtures("quick_runs")

CODE = CASES / "stored" / "aliencode-tiny-train-1.json"
LOGIC = CASES / "stored" / "alienlogic-tiny-test-1.json"
CAVEAT = "generator 1, in which a score could be had without exploring"


def document_of(path):
    return json.loads(path.read_text(encoding="utf-8"))


def written(document, folder):
    (folder / "w.json").write_text(json.dumps(document), encoding="utf-8")
    return folder / "w.json"


def saved_again(world, folder):
    save_world(world, folder / "w.json")
    return document_of(folder / "w.json")


def test_copies_and_pickles_keep_the_stored_fingerprint():
    world = load_world(CODE)
    copies = [copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    assert world.content() != document_of(CODE)["world"]
    assert {each.fingerprint for each in copies} == {document_of(CODE)["fingerprint"]}


@pytest.mark.parametrize("change", [{"manual": "Another."}, {"caveat": "None."}, {"tasks": ()}])
def test_a_changed_copy_has_a_fingerprint_of_its_own(change, tmp_path):
    world = load_world(CODE)
    changed = world.model_copy(update=change)
    assert changed.fingerprint != world.fingerprint
    save_world(changed, tmp_path / "w.json")
    assert load_world(tmp_path / "w.json").fingerprint == changed.fingerprint


def test_alienlogic_keeps_all_that_was_stored():
    stored, content = document_of(LOGIC)["world"], load_world(LOGIC).content()
    for rule in content["rules"]:
        del rule["steps"], rule["guards"]
    assert {key: content[key] for key in stored} == stored


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rules: rules[0].update(id="and_i.mood.good"), "unknown side condition"),
        (lambda rules: rules[0].update(id="and_i.cites.no_reit"), "unknown side condition"),
        (lambda rules: rules[0].pop("id"), "missing or malformed"),
        (lambda rules: rules.append(rules[0]), "twice"),
    ],
)
def test_a_damaged_condition_is_refused(damage, message, tmp_path):
    document = document_of(LOGIC)
    damage(document["world"]["rules"])
    document["fingerprint"] = fingerprint_of(document["world"])
    with pytest.raises(InputError, match=message):
        load_world(written(document, tmp_path))


@pytest.mark.parametrize(
    "damage",
    [
        lambda world: world.update(manual="Another."),
        lambda world: world.update(caveat="None."),
        lambda world: world.pop("alias"),
        lambda world: world.update(alias=[]),
        lambda world: world["alias"].update(fingerprint="0"),
        lambda world: world["alias"].update(checksum="0"),
    ],
)
def test_damage_to_a_world_that_was_saved_again_is_seen(damage, tmp_path):
    document = saved_again(load_world(CODE), tmp_path)
    damage(document["world"])
    with pytest.raises(InputError, match="does not match its fingerprint"):
        load_world(written(document, tmp_path))


def test_the_stored_fingerprint_is_checked_before_the_migration(tmp_path):
    document = document_of(CODE)
    document["world"]["manual"] += "."
    with pytest.raises(InputError, match="does not match its fingerprint"):
        load_world(written(document, tmp_path))


@pytest.mark.parametrize("part", ["rules", "tasks", "examples", "name"])
@pytest.mark.parametrize("value", [None, 7, [7], [{}]])
def test_malformed_content_under_a_right_fingerprint_gets_one_line(part, value, tmp_path):
    document = document_of(CODE)
    document["world"][part] = value
    document["fingerprint"] = fingerprint_of(document["world"])
    done = alienbench("world", "show", written(document, tmp_path))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "w.json is damaged" in done.stderr


@pytest.mark.parametrize("error", [InputError, ValueError, KeyError, TypeError])
def test_a_migration_that_fails_names_the_file_and_the_cause(error, monkeypatch):
    def fail(content):
        raise error("cubed")

    monkeypatch.setattr(aliencode, "migrated", fail)
    with pytest.raises(InputError, match=r"train-1\.json is damaged.*cubed"):
        load_world(CODE)


def test_world_show_states_the_caveat_where_there_is_one():
    assert CAVEAT in alienbench("world", "show", CODE).stdout
    assert CAVEAT in alienbench("world", "show", LOGIC).stdout
    assert CAVEAT not in alienbench("world", "show", "alienlogic-tiny:1").stdout


def test_a_run_states_the_caveat_before_it_begins_and_in_every_report(tmp_path):
    study = ["--agent", "trusting", "--rounds", 0, "--tasks", 1, "--jobs", 1]
    done = alienbench(
        "run", "--world", CODE, "--world", "alienlogic-tiny:1", *study, "--out", tmp_path
    )
    (warning,) = document_of(tmp_path / "summary.json")["warnings"]
    assert warning.startswith("aliencode-tiny-train: ")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for text in (done.stderr, done.stdout, warning, page, alienbench("report", tmp_path).stdout):
        assert " ".join(text.split()).count(CAVEAT) == 1


@pytest.mark.parametrize("case", cases("stored/alienlogic_quizzes.jsonl"), ids=lambda c: c["name"])
def test_a_quiz_is_derived_as_0_1_0_did(case, tmp_path):
    """`sha256` is that of the prompts and the reference of that version's rule report, joined."""
    document = document_of(LOGIC)
    rules = [document["world"]["rules"][0] | {"id": name} for name in case["conditions"]]
    document["world"] |= {"name": case["name"], "rules": rules}
    document["fingerprint"] = fingerprint_of(document["world"])
    report = load_world(written(document, tmp_path)).rule_report()
    text = "".join([*report.prompts, report.reference])
    assert hashlib.sha256(text.encode()).hexdigest() == case["sha256"]
