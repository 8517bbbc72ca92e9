"""What becomes of a run when its names and recipes begin to build other worlds."""

from dataclasses import replace

import pytest
from support.common import alienbench, summary_of, world_named

from alienbench import save_world
from alienbench.adapters.interactive.session import SessionOptions, open_session
from alienbench.core.names import WorldName
from alienbench.core.recipes import Picks
from alienbench.worlds.kinds import kind_named

pytestmark = pytest.mark.usefixtures("quick_runs")

STUDY = ["--agent", "trusting", "--rounds", 1, "--tasks", 1, "--trajectories", 1, "--jobs", 1]
NAME, RECIPE = "alienlogic:1", "picks.toml"


@pytest.fixture(autouse=True)
def install(monkeypatch, tmp_path):
    """Give a function that installs a generator. The first is installed already."""
    kind, demo = kind_named("alienlogic"), world_named("alienlogic:demo")

    def install(generator):
        def build(name):
            return demo.model_copy(update={"name": str(name), "generator": generator})

        def from_recipe(recipe):
            return build(WorldName(recipe.kind, recipe.checked(Picks).full_seed))

        installed = replace(kind, build=build, from_recipe=from_recipe, generator=generator)
        monkeypatch.setattr("alienbench.worlds.alienlogic.kind.KIND", installed)

    install(1)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("alienbench.analysis.report.page.as_page", lambda results: "")
    (tmp_path / RECIPE).write_text('kind = "alienlogic"\nrules = ["a"]', encoding="utf-8")
    return install


def run(world, *options, status=0):
    done = alienbench("run", "--world", world, *STUDY, *options)
    assert done.returncode == status, done.stderr
    return done


def fingerprints(folder):
    return {row["fingerprint"] for row in summary_of(folder)}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("world", [NAME, RECIPE])
def test_the_stored_world_wins_in_its_run_and_in_one_that_draws_on_it(world, install, tmp_path):
    run(world, "--out", "old")
    stored = fingerprints(tmp_path / "old")
    install(2)
    run(world, "--arm", "direct", "--out", "old")
    run(world, "--arm", "replay", "--from", "old", "--out", "control")
    run(world, "--out", "new")
    assert fingerprints(tmp_path / "old") == fingerprints(tmp_path / "control") == stored
    assert fingerprints(tmp_path / "new") != stored


@pytest.mark.parametrize("world", [NAME, RECIPE])
def test_the_stored_world_wins_in_a_session(world, install, tmp_path):
    options = SessionOptions(world, "me", tmp_path / "run")
    with open_session(options, "mcp", "you say so") as session:
        session.end_round(1)
    install(2)
    with open_session(options, "mcp", "you say so") as session:
        assert session.round == 2


@pytest.mark.parametrize("added", ["alienlogic:2", "alienlogic-tiny", RECIPE, "new.json"])
def test_a_run_is_not_extended_with_another_generators_worlds(added, install, tmp_path):
    run(NAME, "--out", "old")
    before = files_in(tmp_path / "old")
    install(2)
    alienbench("world", "new", "alienlogic:3", "--out", "new.json")
    refusal = run(added, "--out", "old", status=2).stderr
    assert "cannot hold both alienlogic:1, of generator 1, and alienlogic" in refusal
    assert files_in(tmp_path / "old") == before


def test_another_kind_may_have_another_generator(tmp_path):
    save_world(world_named("aliencode:demo").model_copy(update={"generator": 7}), "code.json")
    run(NAME, "--out", "run")
    run("code.json", "--out", "run")
    assert len(fingerprints(tmp_path / "run")) == 2


def test_a_new_run_takes_one_generator_of_a_kind(install, tmp_path):
    alienbench("world", "new", NAME, "--out", "old.json")
    install(2)
    run("old.json", "--world", "alienlogic:2", "--out", "run", status=2)
    assert not (tmp_path / "run").exists()


def test_the_default_folder_follows_the_generator_of_the_worlds(install, tmp_path):
    run(NAME)
    (old,) = (tmp_path / "runs").iterdir()
    run(NAME, "--arm", "replay", "--from", old)
    before = {*(tmp_path / "runs").iterdir()}
    install(2)
    run(NAME, "--arm", "replay", "--from", old)
    assert {*(tmp_path / "runs").iterdir()} == before
    run(NAME)
    (new,) = {*(tmp_path / "runs").iterdir()} - before
    assert fingerprints(new).isdisjoint(fingerprints(old))


@pytest.mark.parametrize("names", [NAME, "alienlogic:1-2"])
def test_world_new_neither_keeps_nor_replaces_another_generators_file(names, install, tmp_path):
    alienbench("world", "new", NAME)
    before = files_in(tmp_path)
    install(2)
    assert alienbench("world", "new", names).returncode == 2
    assert files_in(tmp_path) == before
