import json
import subprocess
import sys

import pytest
from support.common import alienbench, alienbench_process, world_named

from alienbench import InputError, load_world, save_world
from alienbench.core.world import fingerprint_of

pytestmark = pytest.mark.usefixtures("remembered_worlds")


def assert_one_line(done, cause):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["world", "show", "aliencod:7"],
            "unknown kind of world 'aliencod': did you mean 'aliencode'?",
        ),
        (["world", "verify", "aliencode:clasic"], "did you mean 'classic'?"),
        (["world", "new", "aliencode:-1"], "a whole number"),
        (["world", "show", "alienlogic:classic"], "unknown seed 'classic'"),
        (["world", "show", "gone.json"], "cannot read gone.json"),
        (["probe", "aliencode:demo", "gone.alien"], "cannot read gone.alien"),
        (["run", "--world", "AlienCode:1"], "did you mean 'aliencode'?"),
        (["run", "--world", "aliencode:manual"], "has no tasks"),
        (["run", "--agent", "scientst"], "did you mean 'scientist'?"),
        (["run", "--arm", "openbook"], "did you mean 'open-book'?"),
        (["run", "--milestones", "0,9"], "there is no milestone 9"),
        (["run", "--milestones", "last"], "takes numbers"),
        (["run", "--base-url", "http://127.0.0.1:1/v1"], "--base-url needs --model"),
        *(
            (["run", *given.split()], f"{given.split()[0]} needs --model")
            for given in (
                "--api-key-env KEY",
                "--max-tokens 9",
                "--temperature 0",
                "--effort low",
                "--tools native",
                "--price 1,2",
                "--max-cost 5",
                "--retries 8",
                "--deadline 9",
                "--same-model",
            )
        ),
        (["run", "--replay", "each"], "--replay needs --arm replay"),
        (["run", "--from", "earlier"], "--from needs --arm replay or no-feedback or"),
        (["run", "--model", "openai:a", "--same-model"], "--same-model needs --out or --from"),
        (["run", "--model", "openai:a", "--model", "openai:b", "--price", "1,2"], "one --price"),
        (
            ["run", "--model", "openai:a", "--model", "google:b", "--api-key-env", "KEY"],
            "one key to several providers",
        ),
        (["run", "--agent", "trusting", "--model", "trusting"], "both an --agent and a --model"),
        (["run", "--model", "openai:a", "--max-cost", "inf"], "takes a number of dollars"),
        (["run", "--agent", "a:B", "--deadline", "nan"], "--deadline takes seconds"),
        (["run", "--model", "m", "--price", "1,2", "--price=3,4"], "--price is given 2 times"),
        (["run", "--rule-reports", "--no-rule-reports"], "--no-rule-reports is given 2 times"),
        (["check", "--model", "a", "--model", "b"], "--model is given 2 times"),
        (["world", "new", "aliencode:demo", "-o", "a", "--out", "b"], "is given 2 times"),
        (["run", "--rounds", 10**9], "rounds must be at most 200"),
        (["run", "--probes", 10**9], "probes must be at most 10,000"),
        (["run", "--answers", 10**9], "answers must be at most 1,000"),
        (["run", "--tasks", 10**9], "tasks must be at most 1,000,000"),
        (["run", "--rounds", 100, "--probes", 1000], "rounds x probes must be at most 10,000"),
        (["run", "--rounds", 100, "--answers", 100], "exams x answers must be at most 1,000"),
        (["run", "--world", "aliencode:0-999", "--trajectories", 1000], "limit is 200,000"),
        (["run", "--trajectories", 1000, "--answers", 200], "limit is 3,000,000"),
        (["run", "--trajectories", 999, "--concurrency", 4000], "limit is 32,000"),
        (["run", "--answers", 200], "12 trajectories under way x exams x --answers is 12,000"),
        (["play", "aliencode:demo", "--rounds", 10**9], "rounds must be at most 200"),
    ],
    ids=str,
)
def test_bad_input_gets_one_line_and_leaves_nothing(arguments, cause, tmp_path):
    assert_one_line(alienbench(*arguments, cwd=tmp_path), cause)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("option", ["--trajectories", "--concurrency", "--retries", "--jobs"])
def test_a_count_past_its_limit_is_refused(option, tmp_path):
    done = alienbench("run", option, 10**9, cwd=tmp_path)
    assert (done.returncode, [*tmp_path.iterdir()]) == (2, [])
    assert f"'{option}'" in done.stderr


def test_a_cap_that_is_no_number_is_refused(tmp_path):
    done = alienbench("run", "--model", "openai:a", "--max-cost", "nan", cwd=tmp_path)
    assert (done.returncode, "--max-cost" in done.stderr) == (2, True)


@pytest.fixture
def world_file(tmp_path):
    save_world(world_named("aliencode:demo"), tmp_path / "world.json")
    return tmp_path / "world.json"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged world file: it is not valid JSON"),
        (lambda text: "", "not valid JSON"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: "[]", "is not an alienbench world file"),
        (
            lambda text: text.replace('["constant",7]', '["constant",8]'),
            "does not match its fingerprint",
        ),
        (lambda text: text.replace('"version":2', '"version":3'), "from a newer version"),
        (lambda text: text.replace('"version":2', '"version":"2"'), "no format version"),
        (lambda text: text.replace('"kind":"aliencode"', '"kind":"x"'), "unknown kind 'x'"),
        (lambda text: text.replace('"world":', '"word":'), "its content is missing"),
    ],
)
def test_a_damaged_or_newer_world_file_gets_one_line(damage, cause, world_file):
    world_file.write_text(damage(world_file.read_text(encoding="utf-8")), encoding="utf-8")
    assert_one_line(alienbench("world", "verify", world_file), cause)


@pytest.mark.parametrize(
    ("known", "later", "cause"),
    [
        ('"id":"integer"', '"id":"complex"', "unknown slot 'complex'"),
        ('["operator","Add"', '["operator","Cube"', "a rule's tree is not an expression over n"),
    ],
)
def test_a_rule_from_a_later_grammar_is_refused_with_its_cause(known, later, cause, world_file):
    document = json.loads(world_file.read_text(encoding="utf-8").replace(known, later, 1))
    document["fingerprint"] = fingerprint_of(document["world"])
    world_file.write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(InputError, match=f"newer version: .*{cause}"):
        load_world(world_file)


def test_a_world_file_may_be_saved_again_by_an_editor(world_file):
    document = json.loads(world_file.read_text(encoding="utf-8"))
    world_file.write_text(
        json.dumps(document, indent=2, sort_keys=True), encoding="utf-16", newline="\r\n"
    )
    assert load_world(world_file).fingerprint == document["fingerprint"]


def test_world_new_saves_a_file_that_verifies_and_overwrites_nothing_else(tmp_path):
    for _ in range(2):
        assert alienbench("world", "new", "aliencode:demo", cwd=tmp_path).returncode == 0
    verified = alienbench("world", "verify", "aliencode-demo.json", cwd=tmp_path)
    assert verified.returncode == 0
    assert world_named("aliencode:demo").fingerprint in verified.stdout
    other = alienbench(
        "world", "new", "aliencode:manual", "--out", tmp_path / "aliencode-demo.json"
    )
    assert_one_line(other, "exists and holds something else")


def test_world_verify_fails_on_a_broken_guarantee(tmp_path):
    world = world_named("aliencode:demo")
    save_world(world.model_copy(update={"tasks": world.tasks[1:]}), tmp_path / "w.json")
    done = alienbench("world", "verify", tmp_path / "w.json")
    assert done.returncode == 1
    assert "Broken: there are not 10 functions, 6 predictions, 4 gaps" in done.stdout


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ([], (False, False, False)),
        (["--tasks"], (True, False, False)),
        (["--rules"], (False, True, False)),
        (["--answers"], (True, False, True)),
        (["--reveal"], (True, True, True)),
    ],
)
def test_world_show_reveals_only_what_is_asked_for(flags, shown, world_file):
    world = world_named("aliencode:demo")
    text = " ".join(alienbench("world", "show", world_file, *flags).stdout.split())
    groups = (
        [task.prompt for task in world.tasks],
        [rule.statement for rule in world.rules],
        [task.reference for task in world.tasks],
    )
    assert "SHATTER(a, b)" in text
    for group, expected in zip(groups, shown, strict=True):
        assert {" ".join(secret.split()) in text for secret in group} == {expected}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_probe_reads_a_file_as_people_save_it(encoding, world_file, tmp_path):
    path = tmp_path / "my probe.alien"
    path.write_text('UPON YES:\n\tEMIT(1, "é")\n', encoding=encoding, newline="\r\n")
    done = alienbench_process("probe", world_file, path, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, "8 é\n")


def test_probe_shows_an_error_after_the_output_and_keeps_escapes_from_the_terminal(world_file):
    done = alienbench("probe", world_file, "-", stdin='EMIT("\\x1b[2J")\nf()')
    assert (done.returncode, done.stdout) == (1, "\\x1b[2J\nError on line 2: f is not defined\n")


def test_probe_applies_the_caps_only_when_asked(world_file):
    def shown(program, *options):
        return alienbench("probe", world_file, "-", *options, stdin=program).stdout

    limits = world_named("aliencode:demo").limits
    costly = "EMIT(1)\n" + "SET x AS STRAND()\n" * (limits.operations - 1) + "EMIT(2)"
    long = "SET x AS 1\n" * limits.lines + "EMIT(x)"
    assert (shown(costly), shown(long)) == ("8\n9\n", "8\n")
    printed, stop = shown(costly, "--as-agent").splitlines()
    assert (printed, f"used up its {limits.operations} operations" in stop) == ("8", True)
    assert "Not run" in shown(long, "--as-agent")


@pytest.mark.parametrize(
    ("script", "also_absent"),
    [
        ("from alienbench import *", ["alienbench.adapters", "alienbench.runs", "typer"]),
        ("import alienbench.cli; alienbench.load_world('aliencode:demo')", []),
    ],
)
def test_nothing_heavy_or_optional_is_imported_before_it_is_used(script, also_absent):
    optional = ["pydantic_ai", "openai", "mcp", "gymnasium", "inspect_ai", "distributed"]
    listing = [sys.executable, "-c", f"{script}; import sys; print(*sys.modules)"]
    imported = subprocess.check_output(listing, encoding="utf-8").split()
    assert "alienbench" in imported
    assert not {*optional, "scipy", "matplotlib", *also_absent}.intersection(imported)
