"""A result belongs to the system that earned it, and a default folder to one study."""

import json

import pytest
from support.common import alienbench, summary_of
from support.loopback import ChatServer
from support.scripted_model import command, knows_half

from alienbench.core.release import VERSION

pytestmark = pytest.mark.usefixtures("quick_runs")

TINY = ["--rounds", 1, "--probes", 1, "--tasks", 1, "--answers", 1, "--no-rule-reports"]


@pytest.fixture
def servers():
    with ChatServer(knows_half) as first, ChatServer(knows_half) as second:
        yield first, second


def run(server, out, *options, trajectories=1):
    return alienbench(*command(server, out, *TINY, "--trajectories", trajectories, *options))


def labels(*runs, out):
    assert alienbench("report", *runs, "--out", out).returncode == 0
    summary = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    return [group["label"] for group in summary["groups"]]


def test_another_server_is_another_system(servers, tmp_path):
    for server in servers:
        url = server.url.replace("//", "//me:secret@") + "?key=hidden"
        study = ["--world", "aliencode-tiny:1", *TINY, "--model", "m", "--base-url", url]
        assert alienbench("run", *study, cwd=tmp_path).returncode == 0
    assert servers[0].calls == servers[1].calls > 0
    found = labels(*(tmp_path / "runs").iterdir(), out=tmp_path / "report")
    assert found == sorted(f'm [server="{server.url}"]' for server in servers)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"secret" not in stored
    assert b"key=hidden" not in stored


def test_a_resume_at_another_address_takes_the_users_word_once(servers, tmp_path):
    (first, second), out = servers, tmp_path / "run"
    run(first, out)
    refused = run(second, out, trajectories=2)
    assert (refused.returncode, second.calls) == (2, 0)
    assert all(word in refused.stderr for word in (first.url, second.url, "--same-model"))
    changed = run(second, out, "--same-model", "--temperature", 1)
    assert "temperature was not set" in changed.stderr

    assert run(second, out, "--same-model", trajectories=2).returncode == 0
    assert run(second, out, trajectories=3).returncode == 0
    assert run(first, out, trajectories=4).returncode == 0
    assert first.calls == second.calls
    assert [row["agent_settings"]["server"] for row in summary_of(out)] == [first.url] * 4
    manifest = json.loads((out / "run.json").read_text(encoding="utf-8"))
    assert [each["server"] for each in manifest["systems"]["m"]["accepted"]] == [
        first.url,
        second.url,
    ]
    assert (manifest["version"], manifest["alienbench"], len(manifest["due"])) == (2, [VERSION], 4)


def test_a_control_arm_at_another_address_is_of_its_sources_system(servers, tmp_path):
    (first, second), source, control = servers, tmp_path / "source", tmp_path / "control"
    run(first, source)
    replay = ["--arm", "replay", "--from", source]
    assert "--same-model" in run(second, control, *replay).stderr
    assert "reusing stored results" in run(second, control, *replay, "--same-model").stderr
    assert run(second, control, *replay).returncode == 0
    assert labels(source, control, out=tmp_path / "report") == ["m", "m"]


def test_the_default_folder_depends_on_all_that_is_measured(tmp_path):
    def folders_after(*options):
        study = ["--agent", "trusting", *TINY, "--jobs", 1, *options]
        assert alienbench("run", *study, cwd=tmp_path).returncode == 0
        return len([*(tmp_path / "runs").iterdir()])

    one, two = ["--world", "alienlogic-tiny:1"], ["--world", "alienlogic-tiny:2"]
    fresh = ["--world", "alienlogic-tiny"]
    studies = [one, two, one + two, [*one, "--arm", "direct"], [*one, "--trajectories", 1], fresh]
    assert [folders_after(*study) for study in studies] == [1, 2, 3, 4, 5, 6]
    same = [two + one, ["--world", "alienlogic-tiny:1-2"], [*one, "--concurrency", 2], fresh]
    assert [folders_after(*study) for study in same] == [6] * 4
    assert sum(len(summary_of(folder)) for folder in (tmp_path / "runs").iterdir()) == 19
