"""Kinds of world that other packages add: the example, really installed, and broken ones."""

import json
import re
import subprocess
import sys

import gymnasium
import pytest
from support.common import CASES, ROOT, alienbench, cases, summary_of
from support.loopback import ChatServer, Reply, is_exam
from uv import find_uv_bin

import alienbench as ab
from alienbench.worlds.kinds import installed_kinds

pytestmark = pytest.mark.usefixtures("quick_runs")

EXAMPLE = ROOT / "examples" / "tariff"
SOURCE = (EXAMPLE / "alienbench_tariff.py").read_text(encoding="utf-8")
SMALL = {"rounds": 1, "answers": 1, "trajectories": 1, "jobs": 1}


class Surveyor:
    """It knows the form of a tariff, and finds its numbers by probing alone."""

    def probe(self, briefing, evidence):
        seen = {probe: int(result) for probe, result in evidence}
        for parcel in ("near 1", "near 2", "far 1", "abroad 1", "near 99"):
            if parcel not in seen:
                return parcel
        light, heavy = self.bracket(seen)
        return f"near {(light + heavy) // 2}" if heavy - light > 1 else None

    def answer(self, briefing, evidence, task):
        if not (seen := {probe: int(result) for probe, result in evidence}):
            return "ANSWER: 0"
        zone, kilos = re.search(r"`(\w+) (\d+)`", task).groups()
        price = seen[f"{zone} 1"] + (seen["near 2"] - seen["near 1"]) * (int(kilos) - 1)
        is_heavy = int(kilos) > self.bracket(seen)[0]
        return f"ANSWER: {price + self.surcharge(seen, 99) * is_heavy}"

    def surcharge(self, seen, kilos):
        rate = seen["near 2"] - seen["near 1"]
        return seen[f"near {kilos}"] - seen["near 1"] - rate * (kilos - 1)

    def bracket(self, seen):
        tried = [kilos for kilos in range(1, 100) if f"near {kilos}" in seen]
        light = max(kilos for kilos in tried if not self.surcharge(seen, kilos))
        return light, min(kilos for kilos in tried if kilos > light)


SURVEYOR = "worlds.test_plugins:Surveyor"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = ["pip", "install", "--python", sys.executable, "--target", folder, EXAMPLE]
    subprocess.run([find_uv_bin(), *install], check=True, capture_output=True)
    return folder


@pytest.fixture(autouse=True)
def installed(site, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(site)
    monkeypatch.chdir(tmp_path)
    installed_kinds.cache_clear()
    yield
    installed_kinds.cache_clear()


@pytest.fixture
def add_package(monkeypatch, tmp_path):
    """Give a function that adds a package with one kind, as an installer would leave it."""
    modules = []

    def add(source, kind="broken", package="acme"):
        info = tmp_path / package / f"{package}-1.0.dist-info"
        info.mkdir(parents=True)
        for path, text in {
            info / "METADATA": f"Name: {package}\nVersion: 1.0\n",
            info / "entry_points.txt": f"[alienbench.kinds]\n{kind} = {package}_kind:KIND\n",
            info.parent / f"{package}_kind.py": source.replace('"tariff"', f'"{kind}"'),
        }.items():
            path.write_text(text, encoding="utf-8")
        modules.append(f"{package}_kind")
        monkeypatch.syspath_prepend(info.parent)

    yield add
    for module in modules:
        sys.modules.pop(module, None)


def changed(old, new):
    assert SOURCE.count(old) == 1
    return SOURCE.replace(old, new)


def test_the_example_is_short_and_uses_only_public_names():
    files = [path for path in EXAMPLE.iterdir() if path.is_file()]
    assert sum(len(path.read_text(encoding="utf-8").splitlines()) for path in files) <= 100
    assert set(re.findall(r"\bab\.(\w+)", SOURCE)) <= set(ab.__all__)
    assert re.findall(r"(?m)^\w+ alienbench\S*", SOURCE) == ["import alienbench"]


def test_it_is_run_on_workers_and_reported_and_its_score_takes_exploring(tmp_path):
    agents = ["--agent", SURVEYOR, "--agent", "trusting", "--agent", "scientist"]
    study = ["--world", "tariff:0-2", "--rounds", 1, "--answers", 1, "--trajectories", 1]
    done = alienbench("run", *agents, *study, "--arm", "all", "--jobs", 2, "--out", "run")
    assert done.returncode == 0, done.stderr
    assert "left out: the scientist needs a catalog" in done.stderr
    assert "left out: the fixed arm needs" in done.stderr
    curves = {
        (row["agent"], row["arm"], *row["milestones"]) for row in summary_of(tmp_path / "run")
    }
    assert {curve for curve in curves if curve[1] in ("autonomous", "replay", "direct")} == {
        (SURVEYOR, "autonomous", 0, 100),
        (SURVEYOR, "replay", 0, 100),
        (SURVEYOR, "direct", 0),
        ("trusting", "autonomous", 0, 0),
        ("trusting", "replay", 0, 0),
        ("trusting", "direct", 0),
    }

    assert alienbench("report", "run", "--out", "report").returncode == 0
    groups = json.loads((tmp_path / "report/summary.json").read_text(encoding="utf-8"))["groups"]
    assert {(g["kind"], g["level"], g["baselines"]["ceiling"]) for g in groups} == {
        ("tariff", None, None)
    }
    assert "tariff:2" in (tmp_path / "report/report.html").read_text(encoding="utf-8")
    assert "0 changed" in alienbench("regrade", "run").stdout
    assert alienbench("export", "run", "--arm", "direct", "--out", "data").returncode == 0


def test_it_is_an_environment_of_gymnasium():
    env = gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world="tariff", rounds=1)
    said, info = env.reset(seed=5)
    assert "<quote>" in said
    agent, evidence = Surveyor(), []
    while probe := agent.probe("", evidence):
        said, *_ = env.step(f"<quote>{probe}</quote>")
        evidence.append((probe, said.splitlines()[1]))
    while info["phase"] != "over":
        reply = agent.answer("", evidence, said) if info["phase"] == "exam" else "Done."
        said, reward, _, _, info = env.step(reply)
    assert (env.unwrapped.world_name, reward) == ("tariff:5", 1)


def test_its_world_file_needs_its_package_and_says_so(site, monkeypatch, tmp_path):
    assert alienbench("world", "new", "tariff:3", "--out", "w.json").returncode == 0
    assert ab.load_world("w.json").fingerprint == ab.load_world("tariff:3").fingerprint
    assert "Verified" in alienbench("world", "verify", "w.json").stdout
    sys.path.remove(str(site))
    installed_kinds.cache_clear()
    with pytest.raises(ab.InputError, match="'tariff': install the package that adds it"):
        ab.load_world("w.json")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tariff-hard:1", "no levels and no splits"),
        ("tariff:demo", "give a whole number"),
        ("tarif:1", "did you mean 'tariff'"),
    ],
)
def test_a_name_that_it_does_not_have_is_refused(name, cause):
    with pytest.raises(ab.InputError, match=cause):
        ab.load_world(name)


def with_member(line):
    return changed("    tariff: dict[str, int]\n", f"    tariff: dict[str, int]\n    {line}\n")


BROKEN = {
    "No module named 'no_such_library'": "import no_such_library",
    "SyntaxError": "def (",
    "SystemExit": "raise SystemExit(3)",
    "has no attribute 'KIND'": "",
    "must be an alienbench.Kind": "KIND = 7",
    'must have kind: ClassVar.* = "broken"': changed(
        'kind: ClassVar[str] = "tariff"', 'kind: ClassVar[str] = "other"'
    ),
    "must have probe, grade, and tool": changed("def grade(", "def mark("),
    r"ZeroDivisionError.*acme_kind.py, line": changed("    rng = Random(name)", "    1 / 0"),
    "must return a world named broken:1": changed("name=name,", 'name="mine",'),
    "when built twice": changed("Random(name)", "Random()"),
    "have one id": changed('id=f"{zone}-{kilos}"', "id=zone"),
    "is not graded correct": changed("== task.reference", "== task.naive"),
    "the naive answer is correct": changed("naive=price(PRINTED, zone, kilos)", "naive=right"),
    "the worked example 'moon 1'": changed("result=NOT_RUN", 'result="7"'),
    "_notes would not be stored": with_member("_notes: int = 0"),
    "zones holds a set": with_member('zones: dict[str, set[str]] = {"a": {"b"}}'),
    "cannot be named answer": changed('Tool("quote"', 'Tool("answer"'),
    "one word of ASCII": changed('Tool("quote"', 'Tool("get a quote"'),
    "shows agents the world's name": changed("manual=MANUAL", "manual=name + MANUAL"),
    "not among its rules": changed("id=key", "id=key.upper()"),
    "must return an Observation": changed("ab.Observation(NOT_RUN, ran=False)", "NOT_RUN"),
    "must return a Grade": changed("ab.Outcome.NO_ANSWER", "False"),
    "empty reply is graded correct": changed("Outcome.NO_ANSWER", "Outcome.CORRECT"),
    "from 0 to 100": with_member("def floors(self, tasks): return {'guessing': 500}"),
    "KeyError": with_member("def fixed_probes(self, count): return {}[count]"),
    "its own promise": with_member("def verify(self): return ['its own promise']"),
    "change the world": changed(
        "        if parcel :=", "        self.tariff['n'] = 1\n        if parcel :="
    ),
    "tasks is not the same once stored": changed("return ab.Task(", "return Parcel(weight=1,")
    + "class Parcel(ab.Task):\n    weight: int\n",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_one_is_named_and_stops_nothing_else(cause, add_package, tmp_path):
    add_package(BROKEN[cause])
    done = alienbench("run", "--world", "broken:1", "--agent", "trusting", "--out", "run")
    assert done.returncode == 2
    assert re.fullmatch(f"error: the kind broken of the package acme .*{cause}.*\n", done.stderr)
    assert not (tmp_path / "run").exists()
    assert ab.load_world("tariff:1").tasks
    assert ab.load_world(CASES / "stored/aliencode-demo.json").tasks


def test_a_package_is_found_though_it_was_installed_after_the_first_look(add_package):
    assert "late" not in installed_kinds()
    add_package(SOURCE, kind="late")
    assert ab.load_world("late:1").tasks


def test_what_it_prints_stays_out_of_the_protocol_of_serve(add_package, monkeypatch):
    add_package(changed("    rng = Random(name)", "    print('building')\n    rng = Random(name)"))
    monkeypatch.setattr("mcp.server.mcpserver.MCPServer.run", lambda *_: None)
    monkeypatch.setattr("alienbench.adapters.interactive.mcp_server.SECONDS_BEFORE_SERVING", None)
    done = alienbench("serve", "broken:1", "--out", "run")
    assert (done.returncode, done.stdout, "building" in done.stderr) == (0, "", True)


def test_no_package_takes_a_built_in_name_and_two_cannot_share_one(add_package):
    add_package("raise SystemExit", kind="aliencode", package="usurper")
    add_package(SOURCE, kind="tariff", package="rival")
    add_package(SOURCE, kind="two-words", package="hyphen")
    assert ab.load_world("aliencode:demo").run("EMIT(1)").ok
    with pytest.raises(ab.InputError, match="alienbench-tariff and rival each offer"):
        ab.load_world("tariff:1")
    with pytest.raises(ab.InputError, match=r"package hyphen.*small letters, digits and under"):
        ab.load_world("two-words:1")


def test_a_probe_that_raises_costs_only_its_own_trajectory(add_package, capsys):
    add_package(
        changed("        if parcel :=", "        1 / (text != 'near 2')\n        if parcel :=")
    )
    summary = ab.run(SMALL | {"worlds": ["broken:1", "tariff:1"], "agents": SURVEYOR}, out="run")
    curves = {row["world"]: row["milestones"] for row in summary["trajectories"]}
    assert (summary["complete"], curves["broken:1"][-1], curves["tariff:1"]) == (
        False,
        None,
        [0, 100],
    )
    assert "package acme failed: ZeroDivisionError" in capsys.readouterr().err
    for command in (["probe", "broken:1", "-"], ["play", "broken:1"]):
        done = alienbench(*command, stdin="near 2")
        assert (done.returncode, "package acme failed" in done.stderr) == (2, True)


def test_a_grader_that_raises_is_never_a_score_and_wastes_only_the_calls_in_flight(add_package):
    add_package(
        changed("        if (answer :=", "        assert reply != 'Hm.'\n        if (answer :=")
    )
    with ChatServer(lambda body: Reply("Hm." if is_exam(body) else "Done.")) as server:
        model = {"model": "m", "base_url": server.url, "price": [1, 1]}
        study = {"worlds": "broken:1", "models": [model], "arms": "direct", "concurrency": 2}
        (row,) = ab.run(SMALL | study, out="run")["trajectories"]
    assert (row["milestones"], row["answers_given"]) == ([None], [0])
    assert 1 <= len(server.requests) == row["tally"]["calls"] <= 3


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("42", "42"),
        ("ANSWER\uff1a \u221242", "-42"),
        ("```\n42\n```", "42"),
        ("It is 6 times 7.\n\n**ANSWER:** `42`\nI hope that helps.", "42"),
        ("**Answer: 42**", "42"),
        ("ANSWER:\n```\n42\n```", "42"),
        ("ANSWER: 41\nWait, I misread.\nANSWER: 42", "42"),
        ("<think>ANSWER: 41</think><answer>42</answer>", "42"),
        ("So it is $\\boxed{42}$.", "42"),
        ("<think>ANSWER: 42", None),
        ("ANSWER: 42\nWait, that is wrong.", None),
        ("ANSWER: 41\nor maybe\nANSWER: 42", None),
        ("I am not sure.\nIt could be anything.", None),
        ("", None),
    ],
)
def test_final_answer(reply, answer):
    assert ab.final_answer(reply) == answer


def test_final_answer_reads_leaked_tokens_as_the_built_in_kinds_do():
    for case in cases("replies_with_markers.jsonl"):
        reply = case["reply"].replace("@RIGHT@", "ANSWER: 1").replace("@WRONG@", "ANSWER: 2")
        assert (ab.final_answer(reply) == "1") == case["correct"], reply
