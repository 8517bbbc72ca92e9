"""What a score is read against: the floors and the scientist's ceiling, measured in each world."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import TypeAdapter

from alienbench.agents.agent import Agent
from alienbench.agents.builtin import BUILT_IN
from alienbench.analysis.scoring.cache import Cache
from alienbench.analysis.scoring.rows import Row, is_built_in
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


def measured(world: World, settings: Settings, rows: Sequence[Row], cache: Cache) -> Baselines:
    """Return one world's baselines. Reuse built-in agents' `rows` of this world and settings."""
    key = {"world": world.fingerprint, "settings": settings.model_dump(mode="json")}

    def end_point(agent: str) -> float | None:
        # The built-in agents are deterministic, so one trajectory and one pass tell all.
        for row in filter(is_built_in, rows):
            if row.agent == agent and row.arm is Arm.AUTONOMOUS and row.curve:
                return row.curve[-1]
        return cache.fetch(_SCORE, lambda: _run(agent, world, settings), agent=agent, **key)

    found = cache.fetch(_BASELINES, lambda: _without_agents(world, settings), **key)
    floors = found.floors
    can_trust = "trusting" not in floors and any(task.naive for task in world.tasks)
    if can_trust and (trusting := end_point("trusting")) is not None:
        floors = {"trusting": trusting} | floors
    return found.model_copy(update={"floors": floors, "ceiling": end_point("scientist")})


def _without_agents(world: World, settings: Settings) -> Baselines:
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


def _run(name: str, world: World, settings: Settings) -> float | None:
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
