"""Version 0.1.0 recorded no server and no source, had another token cap, and had no limits."""

import sys
import tarfile

import pytest
from support.common import CASES, alienbench, summary_of
from support.loopback import ChatServer, Reply

pytestmark = pytest.mark.usefixtures("quick_runs")

STUDY = "--world aliencode:demo --model m --agent early:Agent --rounds 1 --probes 2000 --tasks 2"


@pytest.fixture(autouse=True)
def unpacked(tmp_path, monkeypatch):
    with tarfile.open(CASES / "stored" / "0.1.0-agents.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("early", None)


def run(server, *options, trajectories=1):
    given = [*STUDY.split(), "--trajectories", trajectories, "--base-url", server.url, *options]
    return alienbench("run", *given)


def caps_sent(server):
    return {request.body["max_tokens"] for request in server.requests}


def test_the_command_that_began_a_run_resumes_it_as_one_system(tmp_path):
    with ChatServer(lambda _: Reply("Perhaps.")) as server:
        assert "max_tokens was 16384" in run(server, "--out", "run", "--max-tokens", 99).stderr
        done = run(server, "--out", "run")
        assert done.returncode == 0, done.stderr
        assert "did not record the server of m" in done.stderr
        assert "did not record the source of early:Agent" in done.stderr
        assert run(server, "--out", "run", trajectories=2).returncode == 0
        assert run(server, "--arm", "replay", "--from", "run", "--out", "control").returncode == 0
    assert caps_sent(server) == {16_384}
    rows = summary_of(tmp_path / "run") + summary_of(tmp_path / "control")
    assert len({(row["agent"], str(row["agent_settings"])) for row in rows}) == 2

    with ChatServer(lambda _: Reply("Perhaps.")) as other:
        assert "--same-model" in run(other, "--out", "run").stderr
        (tmp_path / "early.py").write_bytes((tmp_path / "early.py").read_bytes() + b"X = 1")
        del sys.modules["early"]
        assert "source changed" in run(other, "--out", "run", "--same-model").stderr


def test_a_regraded_run_resumes_with_the_same_cap():
    assert alienbench("regrade", "run").returncode == 0
    with ChatServer(lambda _: Reply("Perhaps.")) as server:
        assert run(server, "--out", "run-regraded").returncode == 0
    assert caps_sent(server) == {16_384}


def test_a_run_past_todays_limits_still_has_a_report(tmp_path):
    for path in [tmp_path / "run" / "run.json", *tmp_path.glob("run/journals/*")]:
        path.write_bytes(path.read_bytes().replace(b'"tasks": 2,', b'"tasks": 9999999,'))
    assert alienbench("report", "run", "--out", "report").returncode == 1
    assert {row["settings"]["tasks"] for row in summary_of(tmp_path / "report")} == {9_999_999}
