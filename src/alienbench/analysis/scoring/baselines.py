"""What a score is read against: the floors and the scientist's ceiling, measured in each world."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

from pydantic import TypeAdapter

from alienbench.agents.agent import Agent
from alienbench.agents.builtin import BUILT_IN
from alienbench.analysis.scoring.cache import Cache
from alienbench.analysis.scoring.experiments import Experiment
from alienbench.analysis.scoring.rows import is_built_in, row_of
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.discovery import rule_report_of
from alienbench.core.errors import InputError
from alienbench.core.loops import run_blocking
from alienbench.core.world import Frozen, Outcome, World
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.kinds import blaming_plugin


class Baselines(Frozen):
    """The floors and the ceiling, in percent. None means not computed."""

    floors: dict[str, float]
    ceiling: float | None = None  # the scientist's autonomous end point, with the same budget
    stated_by_guessing: float | None = None
    stated_as_the_manual: float | None = None

    @property
    def best_floor(self) -> str | None:
        """The name of the highest floor; the first, if several tie."""
        return max(self.floors, key=self.floors.__getitem__, default=None)


_BASELINES = TypeAdapter(Baselines)
_SCORE: TypeAdapter[float | None] = TypeAdapter(float | None)


class BaselinePlan:
    """The experiments that one world's baselines take, beyond what its `trajectories` show."""

    def __init__(self, trajectories: Sequence[Trajectory], cache: Cache) -> None:
        world, settings = trajectories[0].world, trajectories[0].header.settings
        key = {"world": world.fingerprint, "settings": settings.model_dump(mode="json")}
        size = len(trajectories[0].header.tasks)
        self._shown = _end_points(trajectories)
        self._blind = Experiment(partial(_without_agents, settings), size, _BASELINES, key, cache)
        self._agents = {
            name: Experiment(
                partial(_run, name, settings), size, _SCORE, key | {"agent": name}, cache
            )
            for name in ("trusting", "scientist")
        }

    @property
    def experiments(self) -> list[Experiment[Any]]:
        """The slow ones. `trusting` is quick, and only the floors tell whether it is needed."""
        if "scientist" in self._shown:
            return [self._blind]
        return [self._blind, self._agents["scientist"]]

    def measured(self, world: World) -> Baselines:
        found = self._blind.result(world)
        floors = found.floors
        can_trust = "trusting" not in floors and any(task.naive for task in world.tasks)
        if can_trust and (trusting := self._end_point("trusting", world)) is not None:
            floors = {"trusting": trusting} | floors
        ceiling = self._end_point("scientist", world)
        return found.model_copy(update={"floors": floors, "ceiling": ceiling})

    def _end_point(self, agent: str, world: World) -> float | None:
        return self._shown[agent] if agent in self._shown else self._agents[agent].result(world)


def _end_points(trajectories: Sequence[Trajectory]) -> dict[str, float]:
    """Return the built-in agents' autonomous end points. They are deterministic: one tells all."""
    found: dict[str, float] = {}
    for trajectory in trajectories:
        header = trajectory.header
        is_wanted = is_built_in(header) and header.arm is Arm.AUTONOMOUS
        if is_wanted and header.agent not in found and (curve := row_of(trajectory, None).curve):
            found[header.agent] = curve[-1]
    return found


def _without_agents(settings: Settings, world: World) -> Baselines:
    guessing = manual = None
    if settings.rule_reports and world.rules and (report := rule_report_of(world)):
        guessing = 100 * report.guessing / len(world.rules)
        manual = 100 * sum(report.grade(report.naive).values()) / len(world.rules)
    with blaming_plugin(world.kind):
        floors = world.floors(final_exam(world, settings))
    return Baselines(floors=floors, stated_by_guessing=guessing, stated_as_the_manual=manual)


def averaged(each: Sequence[Baselines]) -> Baselines:
    """Return the mean over worlds. A baseline that any world lacks is left out."""

    def mean(values: Sequence[float | None]) -> float | None:
        return None if None in values else fmean(v for v in values if v is not None)

    shared = [name for name in each[0].floors if all(name in one.floors for one in each)]
    return Baselines(
        floors={name: fmean(one.floors[name] for one in each) for name in shared},
        ceiling=mean([one.ceiling for one in each]),
        stated_by_guessing=mean([one.stated_by_guessing for one in each]),
        stated_as_the_manual=mean([one.stated_as_the_manual for one in each]),
    )


def _run(name: str, settings: Settings, world: World) -> float | None:
    """Return a built-in agent's autonomous end point, or None if the world has no such agent."""
    once = {"answers": 1, "milestones": (settings.rounds,), "rule_reports": False}
    try:
        episode = Episode(world, settings.model_copy(update=once))
        with blaming_plugin(world.kind):
            return run_blocking(_play(episode, BUILT_IN[name](world)))
    except InputError:
        return None


async def _play(episode: Episode, agent: Agent) -> float:
    while episode.exploring:
        episode.record(episode.step() or await agent.respond(episode.conversation))
    correct = 0
    for question in episode.questions():
        verdict = episode.judge(question, await agent.respond(episode.copy_for(question)))
        correct += isinstance(verdict, Answer) and verdict.outcome is Outcome.CORRECT
    return 100 * correct / len(episode.tasks)
