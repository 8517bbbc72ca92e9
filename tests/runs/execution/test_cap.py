"""A cap on the cost buys finished, paired worlds, as `--dry-run` says."""

import asyncio
import re

import numpy as np
import pytest
from scipy.stats import ttest_ind, ttest_rel
from support.common import alienbench, summary_of
from support.loopback import ChatServer, Reply
from support.scripted_agents import Scripted

from alienbench.agents.agent import AgentSpec
from alienbench.protocol.messages import Turn, Usage
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.planning.power import smallest_difference
from alienbench.runs.storage.folder import RunFolder

pytestmark = pytest.mark.usefixtures("quick_runs")

SETTINGS = Settings(rounds=1, probes=1, answers=1, tasks=4, rule_reports=False)
CODE, LOGIC = ([f"{kind}-tiny:{s}" for s in range(4)] for kind in ("aliencode", "alienlogic"))


def paid(name, dollars, in_flight=None):
    """A model whose calls cost five times as much in AlienLogic."""

    def for_world(world):
        async def respond(conversation):
            if in_flight is not None:
                in_flight.append(world.name)
            await asyncio.sleep(0)
            cost = dollars * (5 if world.kind == "alienlogic" else 1)
            return Turn(text="No.", ends_round=True, usage=Usage(input_tokens=1, cost=cost))

        return Scripted(respond)

    return AgentSpec(name, for_world, price=lambda usage: dollars)


def finished_under(cap, study, folder):
    plan, progress = make_plan(study, RunFolder(folder)), Progress()
    plan.write()
    asyncio.run(execute(plan, CallLimits(max_cost=cap), progress))
    return make_plan(study, RunFolder(folder)).trajectories, progress.cost


@pytest.mark.parametrize(
    ("worlds", "prices", "arms", "trajectories", "replay"),
    [
        (CODE, [1, 30, 3], [Arm.AUTONOMOUS, Arm.DIRECT], 1, "each"),
        (CODE[:3] + LOGIC, [1, 2], [Arm.AUTONOMOUS, Arm.REPLAY], 1, "each"),
        (CODE[:2], [1], list(Arm), 2, "best"),
        (CODE[:1], [1, 2], [Arm.AUTONOMOUS], 3, "each"),
        (CODE[:1], [20, 1, 2], [Arm.AUTONOMOUS], 1, "each"),
    ],
)
def test_70_percent_of_the_cost_buys_half_in_order(
    worlds, prices, arms, trajectories, replay, tmp_path
):
    specs = [paid(f"model{n}", dollars) for n, dollars in enumerate(prices)]
    study = Study(worlds, specs, arms, trajectories, SETTINGS, replay=replay)
    _, whole = finished_under(None, study, tmp_path / "whole")
    planned, _ = finished_under(0.7 * whole, study, tmp_path / "capped")
    assert len(planned) / 2 <= sum(each.is_complete for each in planned) < len(planned)
    if len(worlds) > 1:
        states = [{p.is_complete for p in planned if p.world.name == name} for name in worlds]
        assert states == [{True}] * states.count({True}) + [{False}] * states.count({False})
    planned, spent = finished_under(2 * whole, study, tmp_path / "capped")
    assert (all(each.is_complete for each in planned), spent) == (True, whole)


def test_a_roomy_cap_runs_worlds_side_by_side(tmp_path):
    calls = []
    finished_under(1e6, Study(CODE, [paid("m", 1, calls)], trajectories=1), tmp_path)
    after_the_first = [name for name in calls if name != CODE[0]]
    assert set(after_the_first[:12]) == set(CODE[1:])


@pytest.mark.parametrize("jobs", [[], ["--jobs", "2"]])
def test_the_dry_run_says_what_the_cap_then_buys(jobs, tmp_path):
    """Only output is priced, and --max-tokens leaves the estimate no range."""
    with ChatServer(lambda body: Reply("No.", output_tokens=10)) as server:
        command = ["run", "--world", "aliencode-tiny:0-3", "--model", "a", "--model", "b"]
        command += ["--base-url", server.url, "--price", "0,1e5", "--max-tokens", "10"]
        command += ["--arm", "direct", "--tasks", "4", "--answers", "1", "--trajectories", "1"]
        command += ["--no-rule-reports", "--max-cost", "20", "--out", tmp_path / "run"]
        said = alienbench(*command, "--dry-run").stdout
        assert re.search(
            r"Total: 8 trajectories in 4 worlds\n  calls +32 .*\$32.00", said, re.DOTALL
        )
        assert re.search(r"whole worlds +2 of 4.*\n  complete trajectories +4 of 8", said)
        assert not server.calls
        ran = alienbench(*command, *jobs)
    assert (ran.returncode, server.calls) == (1, 16)
    assert "the last $4.00 would not finish another world" in ran.stderr
    assert [row["complete"] for row in summary_of(tmp_path / "run")] == [True] * 4 + [False] * 4


@pytest.mark.parametrize(("worlds", "trajectories"), [(10, 1), (4, 3), (1, 3), (318, 1)])
def test_the_smallest_difference_is_found_four_times_in_five(worlds, trajectories):
    gap = smallest_difference("aliencode", worlds, trajectories, answers=210)
    first, second = np.random.default_rng(0).normal(0, 22.5, (2, 3000, worlds, trajectories))
    if worlds > 1:
        test = ttest_rel(first.mean(axis=2) + gap, second.mean(axis=2), axis=1)
    else:
        test = ttest_ind(first[:, 0] + gap, second[:, 0], axis=1)
    assert np.mean(test.pvalue < 0.05) == pytest.approx(0.8, abs=0.025)


def test_the_dry_run_gives_the_power_of_each_kind():
    worlds = ["--world", "aliencode-tiny:0-3", "--world", "alienlogic-tiny:0"]
    said = alienbench("run", *worlds, "--trajectories", "1", "--dry-run").stdout
    assert re.search(r"aliencode-tiny +7[0-9]\.[0-9] points, from 4 worlds x 1 trajectory", said)
    assert re.search(
        r"alienlogic-tiny +no difference would show, from 1 world x 1 trajectory", said
    )
