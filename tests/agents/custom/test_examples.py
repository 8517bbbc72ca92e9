"""The agents in `examples` that keep a state."""

import re
import shutil

import pytest
from support.common import ROOT, alienbench, summary_of, world_named
from support.loopback import ChatServer, Reply
from support.loopback.chat import last_text
from support.own_agents import run_tiny

pytestmark = pytest.mark.usefixtures("quick_runs")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_agent_learns_what_has_changed(tmp_path):
    agent = ["--agent", "cmd:node examples/stock/agent.mjs", "--world", "examples/stock/stock.toml"]
    sizes = ["--rounds", 1, "--tasks", 6, "--answers", 1, "--trajectories", 1]
    done = alienbench("run", *agent, *sizes, "--out", tmp_path, cwd=ROOT)
    assert (done.returncode, summary_of(tmp_path)[0]["milestones"]) == (0, [50, 100]), done.stderr


def test_the_notebook_carries_what_was_probed_into_the_exams(tmp_path):
    world = world_named("aliencode-tiny:1")

    def model(body):
        """It answers rightly only from a notebook that covers both rounds."""
        known, _, request = last_text(body).partition("# Your notebook")[2].rpartition("# Now")
        probes = sum(map(int, re.findall(r"noted (\d+)", known))) + known.count("Probe:\nEMIT(5)")
        if task := next((task for task in world.tasks if task.prompt in request), None):
            return Reply(text=task.reference if known.strip() == "noted 4" else "No idea.")
        assert not any(task.prompt in known for task in world.tasks)
        return Reply(text="Try:\n```\nEMIT(5)\n```" if "Choose" in request else f"noted {probes}")

    with ChatServer(model) as server:
        settings = ["--agent-setting", "model=m", "--agent-setting", f"base_url={server.url}"]
        name = "examples.notebook_agent:NotebookAgent"
        done = run_tiny(name, ROOT, *settings, "--price", "1,1", "--max-cost", 1, out=tmp_path)
    (row,) = summary_of(tmp_path)
    assert (done.returncode, row["milestones"]) == (0, [0, 0, 100]), done.stderr
    tally = row["tally"]
    assert tally["calls"] == server.calls == 12
    assert tally["cost"] == pytest.approx((tally["input_tokens"] + tally["output_tokens"]) / 1e6)
    assert tally["input_tokens"] > 0


def test_the_notebook_needs_its_key_before_the_run(tmp_path):
    name = "examples.notebook_agent:NotebookAgent"
    done = run_tiny(name, ROOT, "--agent-setting", "model=anthropic:m", out=tmp_path)
    assert (done.returncode, "ANTHROPIC_API_KEY" in done.stderr) == (2, True)
