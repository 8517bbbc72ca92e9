"""Study files: as people type them, and as a run writes them."""

import shutil
import tomllib

import pytest
from support import blackbox
from support.common import alienbench, summary_of, world_named
from support.loopback import ChatServer, HttpError, Reply
from support.models import KEY
from support.providers import serving

import alienbench as package
from alienbench.api.studies.layers import options_from

pytestmark = pytest.mark.usefixtures("quick_runs")

CLEAN = """\
worlds = ["aliencode-tiny:1", "alienlogic-tiny:1"]
arms = ["autonomous", "direct"]
trajectories = 1
max_cost = 2.5
rule_reports = false

[[models]]
model = "big"
label = "Ours"
base_url = "http://localhost:8000/v1"
effort = "high"
price = "0.2,0.6"
"""
SMALL = 'worlds = "aliencode-tiny:1"\ntrajectories = 1\nrounds = 0\nanswers = 1\ntasks = 2\n'


def saved(folder, text, encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    (path := folder / "mine.toml").write_bytes(text.encode(encoding))
    return path


def entry(model, server, **keys):
    keys = {"model": model, "base_url": server.url} | keys
    return "[[models]]\n" + "".join(f"{key} = {value!r}\n" for key, value in keys.items())


def knows(*names):
    missing = HttpError(404, "The model does not exist", code="model_not_found")
    return lambda body: Reply("No idea.") if body["model"] in names else missing


def files_in(folder):
    kept = (path for path in folder.rglob("*") if path.is_file() and path.name != "report.html")
    return {path.relative_to(folder): path.read_bytes() for path in kept}


@pytest.mark.parametrize(
    ("was", "typed"),
    [
        ("\n", "\r\n"),
        ("worlds", "\ufeff# Mine\n\n  Worlds"),
        ("worlds", "world"),
        ("[[models]]", "[[Model]]"),
        ("[[models]]", "[models]"),
        ("base_url", "Base-URL"),
        ("max_cost = 2.5", 'max-cost = "2.5"'),
        ("trajectories = 1", 'trajectories = "1"'),
        ("trajectories = 1", "trajectories = 1.0"),
        ("2.5", '"$2.5"'),
        ("false", '"False"'),
        ('["autonomous", "direct"]', '"Autonomous, direct"'),
        ('["aliencode-tiny:1", "alienlogic-tiny:1"]', '"AlienCode-tiny:1, alienlogic-tiny:1"'),
        ('"high"', '"High "'),
        ('"0.2,0.6"', "[0.2, 0.6]"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_as_people_type_it_gives_the_same_study(was, typed, encoding, tmp_path):
    clean = options_from(saved(tmp_path, CLEAN))
    text = CLEAN.replace(was, typed)
    text = text if encoding == "utf-8" else text.removeprefix("\ufeff")
    assert options_from(saved(tmp_path, text, encoding)) == clean
    assert (clean.models[0].label, clean.max_cost, clean.rule_reports) == ("Ours", 2.5, False)


@pytest.mark.parametrize(
    ("was", "typed", "told"),
    [
        ("trajectories", "trajectorys", "did you mean 'trajectories'"),
        ("base_url", "baseurl", "model 1: unknown key 'baseurl': did you mean 'base_url'"),
        ("label", "api_key", "did you mean 'api_key_env'"),
        ('label = "Ours"', "answers = 1", "move it above the first [[models]]"),
        ("max_cost = 2.5", "Trajectories = 2", "trajectories is given twice"),
        ('"high"', "\u201chigh\u201d", "use straight quotes"),
        ('"high"', "high", "put text between quotes"),
        ("2.5", "2,5", "write a decimal point"),
        ("trajectories = 1", "trajectories = true", "valid integer"),
        ("trajectories = 1", "version = 2", "reads version 1"),
        ('label = "Ours"', 'api_key_env = "NO_SUCH_KEY"', "set NO_SUCH_KEY"),
        ('base_url = "http://localhost:8000/v1"', "", "--model takes provider:name"),
        ("aliencode-tiny", "aliencod-tiny", "did you mean 'aliencode'"),
        ("trajectories = 1", "generators = { aliencode = 1 }", "--world RUN/worlds"),
        (CLEAN, "# nothing", "it has no keys"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(was, typed, told, tmp_path):
    ran = alienbench("run", "--study", saved(tmp_path, CLEAN.replace(was, typed)), cwd=tmp_path)
    assert (ran.returncode, [path.name for path in tmp_path.iterdir()]) == (2, ["mine.toml"])
    assert told in ran.stderr


def test_an_option_overrides_the_file_and_its_models(tmp_path):
    path = saved(tmp_path, CLEAN)
    options = options_from({"study": path, "trajectories": 2, "effort": "low"})
    assert (options.trajectories, options.effort, options.models[0].effort) == (2, "low", None)
    assert options.models[0].price == "0.2,0.6"
    path = saved(tmp_path, CLEAN + '[[models]]\nmodel = "b"')
    with pytest.raises(package.InputError, match="have their own price"):
        options_from({"study": path, "price": "1,1"})
    (chosen,) = options_from({"study": path, "models": ["Ours"], "price": "1,1"}).models
    assert (chosen.model, chosen.effort, chosen.price) == ("big", "high", None)


def test_models_keep_their_own_servers_keys_and_prices_and_the_run_repeats(tmp_path):
    with ChatServer(knows("big")) as ours, ChatServer(knows("other")) as theirs:
        ours.listed, theirs.listed = ["big"], ["other"]
        models = (
            entry("big", ours, label="cold", temperature=0, api_key_env="OURS", price="0,1e5")
            + entry("big", ours, label="hot", temperature=1, api_key_env="OURS", price="0,2e5")
            + entry("other", theirs, base_url=f"{theirs.url}?key=hunter2")
        )
        path, first = saved(tmp_path, f"{SMALL}rule_reports = false\n{models}"), tmp_path / "first"
        ran = alienbench("run", "--study", path, "--fresh", "--out", first, env={"OURS": KEY})
        assert ran.returncode == 0
        sent = [(r.body["temperature"], r.headers["authorization"]) for r in ours.requests]
        assert sorted(sent) == [(0, f"Bearer {KEY}")] * 2 + [(1, f"Bearer {KEY}")] * 2
        assert not any("authorization" in r.headers for r in theirs.requests + theirs.lookups)
        costs = {row["agent"]: row["tally"]["cost"] for row in summary_of(first)}
        assert (costs["cold"], costs["hot"]) == (2, 4)
        record, again = first / "study.toml", tmp_path / "again"
        assert not any(secret in record.read_text(encoding="utf-8") for secret in (KEY, "hunter2"))
        assert (
            alienbench("run", "--study", record, "--out", again, env={"OURS": KEY}).returncode == 0
        )
    assert files_in(first / "journals").keys() == files_in(again / "journals").keys()
    assert files_in(first / "worlds") == files_in(again / "worlds")
    assert [r["agent_settings"] for r in summary_of(first)] == [
        r["agent_settings"] for r in summary_of(again)
    ]


def test_an_extended_run_of_files_repeats_after_it_has_moved(tmp_path):
    package.save_world(world_named("aliencode-tiny:1"), tmp_path / "home" / "one.json")
    blackbox.recipe(tmp_path / "home")
    keys = 'worlds = ["one.json", "tool.toml"]\nout = "run"\nrounds = 0\nanswers = 1\ntasks = 2\n'
    path = saved(tmp_path / "home", keys)
    package.run({"study": path, "agents": "trusting", "trajectories": 2})
    first = package.run({"study": path, "agents": "declining", "trajectories": 2})
    moved = shutil.move(tmp_path / "home", tmp_path / "moved")
    (moved / "one.json").unlink()
    again = package.run(moved / "run" / "study.toml", out=tmp_path / "again")
    assert len(again["trajectories"]) == 8
    for key in ("world", "agent", "index", "milestones"):
        assert [row[key] for row in again["trajectories"]] == [
            row[key] for row in first["trajectories"]
        ]


def test_under_another_generator_the_record_points_to_the_stored_worlds(tmp_path):
    package.run(saved(tmp_path, f'{SMALL}agents = "declining"'), out=tmp_path / "run")
    record = tmp_path / "run" / "study.toml"
    text = record.read_text(encoding="utf-8")
    assert tomllib.loads(text)["generators"] == {"aliencode": 2}
    record.write_text(text.replace("aliencode = 2", "aliencode = 1"), encoding="utf-8")
    command = ["run", "--study", record, "--out", tmp_path / "again"]
    refused = alienbench(*command)
    assert (refused.returncode, f"--world {record.parent / 'worlds'}" in refused.stderr) == (
        2,
        True,
    )
    assert alienbench(*command, "--world", record.parent / "worlds").returncode == 0


@pytest.mark.parametrize("others", [0, 2])
def test_a_mistyped_model_is_caught_before_any_paid_call(others, tmp_path):
    with ChatServer(knows("a", "b", "checkpoint")) as server:
        server.listed = ["a", "b", "checkpoint"]
        models = "".join(entry(name, server) for name in [*"ab"[:others], "chekpoint"])
        path = saved(tmp_path, f'{SMALL}agents = "trusting"\n{models}')
        ran = alienbench("run", "--study", path, cwd=tmp_path)
    assert (ran.returncode, "chekpoint: no such model" in ran.stderr) == (2, True)
    assert {request.body["model"] for request in server.requests} == {"chekpoint"}
    assert [*tmp_path.iterdir()] == [path]


@pytest.mark.parametrize(
    ("listed", "status"), [(None, 404), (None, 401), (["m"], 401)], ids=["name", "key", "open list"]
)
def test_a_mistake_that_no_list_shows_is_caught_by_an_empty_call(listed, status, tmp_path):
    with ChatServer(knows("m")) as good, ChatServer(lambda body: HttpError(status)) as bad:
        good.listed = bad.listed = listed
        bad.why_not_empty = lambda request: HttpError(status)
        models = entry("m", good, label="good", api_key_env="K") + entry("m", bad, api_key_env="K")
        path = saved(tmp_path, SMALL + models)
        ran = alienbench("run", "--study", path, cwd=tmp_path, env={"K": KEY})
    assert (ran.returncode, good.calls, [*tmp_path.iterdir()]) == (2, 0, [path])


def test_a_refused_key_leaves_an_earlier_run_as_it_was(tmp_path):
    path, out = saved(tmp_path, f'{SMALL}agents = "trusting"\n'), tmp_path / "run"
    package.run(path, out)
    before = files_in(out)
    with ChatServer(lambda body: HttpError(401, "Incorrect API key")) as server:
        more = {"worlds": "aliencode-tiny:0-1", "models": "m", "base_url": server.url}
        with pytest.raises(package.InputError, match="m: access was refused"):
            package.run({"study": path} | more, out)
    assert files_in(out) == before


def test_where_no_server_shows_a_mistake_for_free_one_call_is_paid_and_kept(tmp_path):
    out = tmp_path / "run"
    with ChatServer(knows("a", "b")) as server:
        text = f"{SMALL}rule_reports = false\n{entry('a', server)}"
        ran = alienbench(
            "run", "--study", saved(tmp_path, text + entry("bb", server)), "--out", out
        )
        assert (ran.returncode, "The calls of a are kept" in ran.stderr) == (2, True)
        assert [each.model for each in options_from(out / "study.toml").models] == ["a"]
        summary = package.run(saved(tmp_path, text + entry("b", server)), out)
    assert [request.body["model"] for request in server.requests].count("a") == 2
    assert (summary["complete"], [row["agent"] for row in summary["trajectories"]]) == (
        True,
        ["a", "b"],
    )


@pytest.mark.parametrize(
    ("provider", "path", "header"),
    [
        ("anthropic", "/v1/models/claude-sonnet-5", "x-api-key"),
        ("google", "/v1beta/models/gemini-3-flash-preview", "x-goog-api-key"),
        ("responses", "/v1/models", "authorization"),
    ],
)
def test_a_hosted_model_is_looked_up_with_its_own_key(provider, path, header, tmp_path):
    with (
        serving(lambda body: Reply("No idea."), provider) as (hosted, options),
        ChatServer(knows()) as local,
    ):
        hosted.listed, hosted.list_needs_key = [options.name.partition(":")[2]], True
        text = f'{SMALL}[[models]]\nmodel = "{options.name}"\n{entry("typo", local)}'
        assert alienbench("run", "--study", saved(tmp_path, text), cwd=tmp_path).returncode == 2
    lookup = hosted.lookups[0]
    assert (lookup.path, KEY in lookup.headers[header], hosted.calls) == (path, True, 0)
