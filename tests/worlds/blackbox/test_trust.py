"""A world file runs no command until the user has said so."""

import json
import pickle
import shutil

import gymnasium
import pytest
from support.blackbox import recipe, script
from support.common import alienbench

from alienbench import InputError, load_world, save_world

pytestmark = pytest.mark.usefixtures("quick_runs")

VARIABLE = "ALIENBENCH_TRUST_COMMANDS"
BUDGET = ["--rounds", 1, "--probes", 1, "--tasks", 2]
RUN = ["run", "--agent", "trusting", "--trajectories", 1, *BUDGET]
FILE = "theirs/worlds/blackbox-tool-0.json"


@pytest.fixture(scope="module")
def stored(tmp_path_factory, quick_runs):
    folder = tmp_path_factory.mktemp("stored")
    path = recipe(folder, "abcdef", command=script(f"touch {folder}/ran\ntr a-z A-Z"))
    assert alienbench(*RUN, "--world", path, "--out", "theirs", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def ran(stored, monkeypatch):
    """The file that the command leaves when it is run."""
    monkeypatch.chdir(stored)
    monkeypatch.delenv(VARIABLE, raising=False)
    (stored / "ran").unlink(missing_ok=True)
    return stored / "ran"


@pytest.mark.parametrize(
    "command",
    [
        ["probe", FILE, "-"],
        ["probe", FILE, "-", "--as-agent"],
        ["world", "verify", FILE],
        [*RUN, "--world", FILE, "--out", "mine"],
        [*RUN, "--world", FILE, "--out", "theirs"],
        [*RUN, "--world", "theirs/worlds", "--out", "mine"],
        [*RUN, "--world", FILE, "--arm", "replay", "--from", "theirs", "--out", "mine"],
        ["play", FILE, *BUDGET, "--out", "mine"],
        ["serve", FILE, *BUDGET, "--out", "mine", "--port", 0],
    ],
)
def test_the_refusal_shows_the_command_and_the_way(ran, command):
    done = alienbench(*command, stdin="a")
    assert done.returncode == 2
    assert f"sh -c 'touch {ran}\\ntr a-z A-Z'" in done.stderr
    assert VARIABLE in done.stderr
    assert not ran.exists()
    assert not ran.with_name("mine").exists()


def test_a_client_of_serve_is_shown_the_way_but_not_the_command(ran, monkeypatch):
    monkeypatch.setattr("alienbench.adapters.interactive.mcp_server.SECONDS_BEFORE_SERVING", None)
    done = alienbench("serve", FILE, *BUDGET, "--out", "mine")
    assert (done.returncode, VARIABLE in done.stderr, "touch" in done.stderr) == (2, True, False)
    assert not ran.exists()


@pytest.mark.parametrize(
    "command",
    [
        ["report", "theirs"],
        ["regrade", "theirs"],
        ["export", "theirs"],
        ["export", FILE, *BUDGET[:4]],
    ],
)
def test_reading_needs_no_trust_and_runs_nothing(ran, command, tmp_path):
    assert alienbench(*command, "--out", tmp_path / "out").returncode == 0
    assert alienbench("world", "show", FILE).returncode == 0
    assert not ran.exists()


def test_an_export_does_not_tell_where_the_command_lay(ran, tmp_path):
    alienbench("export", "theirs", "--out", tmp_path / "out")
    (path,) = tmp_path.glob("out/worlds/*")
    assert path.read_text(encoding="utf-8").count(str(ran.parent)) == 1  # in the command itself
    assert load_world(path).fingerprint == load_world(FILE).fingerprint


def test_python_grades_but_does_not_probe(ran):
    world = load_world(FILE)
    assert world.grade(world.tasks[0], world.tasks[0].reference).correct
    env = gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world=FILE)
    for use in (lambda: world.probe("a"), lambda: world.run("a"), world.verify, env.reset):
        with pytest.raises(InputError, match=VARIABLE):
            use()
    assert not ran.exists()


def test_a_name_that_a_run_stores_cannot_lead_to_a_toml_file(ran, tmp_path):
    run = shutil.copytree("theirs", tmp_path / "run")
    shutil.copy("tool.toml", "aliencode:x.toml")
    manifest = json.loads((run / "run.json").read_bytes()) | {"fresh_worlds": ["aliencode:x.toml"]}
    (run / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    done = alienbench(*RUN, "--world", "aliencode", "--out", run)
    assert (done.returncode, ran.exists()) == (2, False)


def test_the_option_or_the_variable_says_so(ran):
    probe = ["probe", FILE, "-"]
    assert alienbench("--trust-commands", *probe, stdin="a").stdout == "A\n"
    assert alienbench(*probe, stdin="a", env={VARIABLE: "1"}).stdout == "A\n"
    assert alienbench(*probe, stdin="a", env={VARIABLE: "0"}).returncode == 2


def test_naming_a_toml_file_says_so_for_that_world_only(ran, tmp_path):
    world = load_world("tool.toml")
    assert pickle.loads(pickle.dumps(world)).probe("a").text == "A"
    save_world(world, path := tmp_path / "saved.json")
    with pytest.raises(InputError, match=VARIABLE):
        load_world(path).probe("a")
