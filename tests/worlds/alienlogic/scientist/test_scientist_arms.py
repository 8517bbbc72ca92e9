import asyncio
from functools import cache
from typing import NamedTuple

import pytest
from support.alienlogic import world

from alienbench import Outcome
from alienbench.agents.scientist import ScientistAgent
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Report, Script
from alienbench.protocol.messages import ToolResult
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.alienlogic.kind import KIND

SEED = 7


class Trajectory(NamedTuple):
    """Its last exam, and what came before."""

    replies: list
    correct: int
    stated: dict
    description: str
    messages: tuple

    @property
    def probes(self):
        return tuple(each.probe for each in self.messages if isinstance(each, ToolResult))


@cache
def play(arm, probes=48):
    settings = Settings(rounds=1, probes=probes, answers=1, milestones=(1,))
    episode = Episode(world(SEED), settings, arm)
    if arm is Arm.REPLAY:
        episode.record(Script(probes=(play(Arm.AUTONOMOUS, probes).probes,)))
    if arm is Arm.OPEN_BOOK_AFTER:
        episode.record(Script(messages=play(Arm.AUTONOMOUS, probes).messages))
    events = asyncio.run(drive(episode, ScientistAgent(KIND.scientist, episode.world.rules)))
    *answers, draft, report = events
    assert all(isinstance(answer, Answer) for answer in answers)
    assert isinstance(report, Report)
    return Trajectory(
        [each.reply for each in (*answers, report)],
        sum(answer.outcome is Outcome.CORRECT for answer in answers),
        report.stated,
        draft.turn.text,
        episode.conversation.messages,
    )


async def drive(episode, agent):
    while episode.exploring:
        episode.record(episode.step() or await agent.respond(episode.conversation))
    events = []
    for question in episode.questions():
        while not episode.is_answered(question):
            events.append(episode.judge(question, await agent.respond(episode.copy_for(question))))
            episode.record(events[-1])
    return events


@pytest.mark.parametrize("probes", [8, 48])
def test_replay_equals_autonomous(probes):
    assert play(Arm.REPLAY, probes).replies == play(Arm.AUTONOMOUS, probes).replies


def test_no_feedback_equals_direct():
    assert play(Arm.NO_FEEDBACK).replies == play(Arm.DIRECT).replies


@pytest.mark.parametrize(
    ("arm", "probes"), [(Arm.AUTONOMOUS, 48), (Arm.OPEN_BOOK, 48), (Arm.OPEN_BOOK_AFTER, 8)]
)
def test_knowing_the_conditions_it_states_and_solves_everything(arm, probes):
    trajectory, rules = play(arm, probes), world(SEED).rules
    assert trajectory.correct == 70
    assert trajectory.stated == {rule.id: True for rule in rules}
    assert set(trajectory.description.splitlines()) == {f"- {rule.statement}" for rule in rules}


def test_it_learns_from_the_fixed_probes():
    direct, fixed = play(Arm.DIRECT), play(Arm.FIXED)
    assert direct.correct < fixed.correct
    assert sum(direct.stated.values()) < sum(fixed.stated.values())


def test_no_probe_rules_out_the_truth():
    explored, scientist = world(SEED), KIND.scientist(world(SEED).manual, ())
    naive = [task.naive for task in explored.tasks]
    mistaken = [proof.replace("\n4. ", "\n4. | ") for proof in naive[:20]]
    for probe in (*mistaken, *explored.fixed_probes(48), *naive):
        scientist = scientist.after(probe, explored.probe(probe).text)
        belief = scientist.belief
        for rule in explored.rules:
            assert rule.id in belief.priors
            assert rule.id in belief.suspects.get(rule.code, [rule.id])
    assert len(belief.suspects) > 12


def test_its_own_probes_expose_and_pin_every_condition():
    findings = world(SEED).findings(play(Arm.AUTONOMOUS).probes)
    assert set().union(*(each.exposed for each in findings)) == set(findings[-1].rivals)
    assert set(findings[-1].rivals.values()) == {0}
