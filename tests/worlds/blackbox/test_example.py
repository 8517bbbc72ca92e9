import pytest
from support.blackbox import carry_out, plan_of, results_of
from support.common import ROOT

from alienbench.agents.custom.options import AgentOptions
from alienbench.agents.custom.spec import custom_spec
from alienbench.core.recipes import Recipe
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.blackbox.builder import Builder

EXAMPLE = ROOT / "examples" / "parser"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.mark.parametrize("index", range(12))
def test_every_seed_leaves_enough_inputs_of_both_families(index):
    from examples.parser.agent import CHANGES, output

    inputs = Builder(Recipe.read(EXAMPLE / "parser.toml"), index).inputs[48:]
    change = list(CHANGES)[index % len(CHANGES)]
    differing = sum(output(line, change) != output(line, None) for line in inputs)
    assert 25 <= differing <= len(inputs) - 25


def test_the_example_agent_gains_only_with_feedback(tmp_path):
    for name in ("spec.md", "inputs.txt", "tool.py", "parser.toml"):
        extra = b"reserve = 9\n" if name == "parser.toml" else b""
        (tmp_path / name).write_bytes((EXAMPLE / name).read_bytes() + extra)
    plan = plan_of(
        tmp_path / "parser.toml",
        tmp_path / "run",
        [custom_spec(AgentOptions("examples.parser.agent:Tester"))],
        arms=[Arm.AUTONOMOUS, Arm.NO_FEEDBACK, Arm.OPEN_BOOK],
        settings=Settings(rounds=1, probes=2, answers=1, tasks=2),
    )
    carry_out(plan)
    rows = results_of(tmp_path / "run").summary.trajectories
    assert [row.milestones for row in rows] == [(50, 100), (50, 50), (100,)]
