"""Agents with a known flaw are diagnosed as such, and the scientist's arms agree as they must."""

import pytest
from support.common import world_named
from support.scripted_agents import bad_inferrer, bad_prober, bad_user, run

from alienbench.agents.agent import AgentSpec
from alienbench.agents.builtin import agent_named
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.protocol.settings import Arm, Settings

pytestmark = pytest.mark.usefixtures("remembered_worlds")

WORLDS = ["aliencode:1", "alienlogic:1"]
SHORT = Settings(answers=1, milestones=(0, 4))
FEW_PROBES = Settings(probes=2, answers=1, tasks=20)  # so that no one round settles every rule


@pytest.fixture(scope="module", params=WORLDS)
def flawed(request, tmp_path_factory):
    agents = [AgentSpec(a.__name__, a) for a in (bad_prober, bad_inferrer, bad_user)]
    path = tmp_path_factory.mktemp("flawed")
    folder = run(path, [request.param], *agents, trajectories=1, settings=SHORT)
    return {group.agent: group for group in analyse(read_runs([folder])).summary.groups}


@pytest.mark.parametrize(
    ("agent", "cause"),
    [("bad_prober", "evidence"), ("bad_inferrer", "inference"), ("bad_user", "use")],
)
def test_most_points_are_lost_at_the_flaw(flawed, agent, cause):
    group = flawed[agent]
    lost = group.losses.model_dump()
    assert group.mean.mean + sum(lost.values()) == pytest.approx(100)
    assert lost[cause] > 0.75 * sum(lost.values()) > 50


def test_the_stages_show_the_flaw(flawed):
    prober, inferrer, user = (flawed[a] for a in ("bad_prober", "bad_inferrer", "bad_user"))
    assert prober.probe_bits.mean == 0 < inferrer.probe_bits.mean
    assert prober.stages.pinned.mean < 90 < inferrer.stages.pinned.mean
    assert (inferrer.stages.stated.mean, user.stages.stated.mean) == (0, 100)
    assert inferrer.rules_stated.mean == inferrer.baselines.stated_as_the_manual
    assert 0 < user.baselines.stated_by_guessing < 50
    assert user.with_rules_stated.percent < 10
    assert user.with_rules_unstated.answers == inferrer.with_rules_stated.answers == 0


@pytest.fixture(scope="module", params=WORLDS)
def scientist(request, tmp_path_factory):
    study = {"arms": list(Arm), "trajectories": 1, "settings": FEW_PROBES}
    folder = run(
        tmp_path_factory.mktemp("arms"), [request.param], agent_named("scientist"), **study
    )
    return analyse(read_runs([folder])).summary


def test_the_scientists_arms(scientist):
    arms = {row.arm: row for row in scientist.trajectories}
    assert arms[Arm.REPLAY].milestones == arms[Arm.AUTONOMOUS].milestones
    assert set(arms[Arm.NO_FEEDBACK].milestones) == set(arms[Arm.DIRECT].milestones)
    assert arms[Arm.OPEN_BOOK].milestones == arms[Arm.OPEN_BOOK_AFTER].milestones == (100,)
    gaps = {c.first_arm: c.difference.mean for c in scientist.comparisons}
    assert gaps["replay"] == 0 > gaps["direct"] == gaps["no-feedback"]


def test_evidence_follows_the_arm(scientist):
    arms = {row.arm: row for row in scientist.trajectories}
    own, after = arms[Arm.AUTONOMOUS], arms[Arm.OPEN_BOOK_AFTER]
    assert arms[Arm.REPLAY].probe_gains == after.probe_gains == own.probe_gains != ()
    assert after.tally.probes == 0 < own.tally.probes
    assert [r.pinned[0] for r in own.rules] == [r.pinned[0] for r in arms[Arm.DIRECT].rules]
    assert all(rule.pinned == (True,) for rule in arms[Arm.OPEN_BOOK].rules)
    assert not any(row.flags for row in arms.values())


def test_a_milestone_counts_only_the_probes_before_it(scientist, tmp_path):
    row = next(row for row in scientist.trajectories if row.arm is Arm.AUTONOMOUS)
    study = {"trajectories": 1, "settings": FEW_PROBES.model_copy(update={"rounds": 1, "tasks": 1})}
    [first_round] = read_runs([run(tmp_path, [row.world], agent_named("scientist"), **study)])
    findings = world_named(row.world).findings([probe.text for probe in first_round.evidence])
    assert {r.rule: r.pinned[1] for r in row.rules} == {
        rule: not rivals for rule, rivals in findings[-1].rivals.items()
    }
    pinned = [sum(rule.pinned[exam] for rule in row.rules) for exam in (0, 1, 4)]
    assert pinned[0] < pinned[1] < pinned[2]
