"""A verifiers task is one world, known by its name until a rollout needs it."""

import asyncio
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Self

import verifiers.v1 as vf
from pydantic import Field, field_validator, model_validator
from verifiers.v1.utils.loaders import harness_class

from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.training.world_source import DEFAULT_SOURCE, WorldSource, world_of
from alienbench.adapters.verifiers.harness import AlienBenchHarness, RolloutStatus
from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.protocol.settings import Settings
from alienbench.runs.planning.defaults import one_exam
from alienbench.worlds.curriculum import LADDER, Curriculum
from alienbench.worlds.naming import names_a_file

# Off the event loop, and one at a time, so that a group of rollouts builds its world once.
_BUILDER = ThreadPoolExecutor(1, "alienbench-worlds")
_recent_world = lru_cache(maxsize=32)(world_of)
_DEFAULTS = Settings()
_FIRST = 1  # of a kind's generators
_DRAWN = "curriculum"  # in a trace's info: the world that was drawn, and its floor


class AlienBenchConfig(vf.TasksetConfig):
    worlds: list[str] = Field([DEFAULT_SOURCE], min_length=1)
    """Names, files, folders, ranges like aliencode-tiny-train:0-999, or series, which never end."""
    curriculum: Curriculum | None = None
    """In the place of `worlds`: a series whose level rises as the learner gains."""
    rounds: int = Field(_DEFAULTS.rounds, ge=0)
    """Rounds of probing before the exam."""
    probes: int = Field(_DEFAULTS.probes, ge=1)
    """Probes in each round."""
    tasks: int | None = Field(None, ge=1)
    """Tasks in the exam (None = all of the world's)."""

    @field_validator("worlds", mode="before")
    @classmethod
    def _one_needs_no_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_source_of_worlds(self) -> Self:
        if self.curriculum and self.worlds != [DEFAULT_SOURCE]:
            raise ValueError("give either worlds or a curriculum, which has a series of its own")
        return self


class AlienBenchData(vf.TaskData):
    world: str
    rounds: int
    probes: int
    tasks: int | None = None
    # verifiers resumes by a hash of this data, and a name means another world under another
    # generator. None for a file and for a kind's first generator, whose hashes stay as they are.
    generator: int | None = None
    # With one, `world` gives only the seed. Tasks may be listed long before they are played.
    curriculum: Curriculum | None = None


class AlienBenchState(vf.State):
    rollout: Any = None  # from `setup`, until the harness takes it


class AlienBenchTask(vf.Task[AlienBenchData, AlienBenchState]):
    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Build the world here, so that the time does not count against the agent."""
        harness = trace.agent.config.harness.id
        if not issubclass(harness_class(harness), AlienBenchHarness):
            raise InputError(f"the harness {harness!r} cannot probe a world: leave it unset")
        data = self.data
        name, loop = data.world, asyncio.get_running_loop()
        if data.curriculum:
            name = await asyncio.to_thread(data.curriculum.name_at, WorldName.of(name).seed)
        world = await loop.run_in_executor(_BUILDER, _recent_world, name)
        if not names_a_file(data.world) and world.generator != (data.generator or _FIRST):
            raise InputError(f"{data.world} was another world when this task was made")
        rollout = Rollout(world, one_exam(data.rounds, data.probes, data.tasks))
        trace.state.rollout = rollout
        if data.curriculum:
            floor = await loop.run_in_executor(_BUILDER, lambda: rollout.floor)
            trace.info[_DRAWN] = {"world": name, "floor": floor}

    async def finalize(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Tell the curriculum here, and not in scoring, which a stored trace can repeat."""
        if self.data.curriculum and not (status := RolloutStatus.of(trace)).fault:
            record = self.data.curriculum.record
            await asyncio.to_thread(record, score=status.reward, **trace.info[_DRAWN])

    @vf.reward
    async def correct(self, trace: vf.Trace) -> float:
        status = RolloutStatus.of(trace)
        if status.fault:  # the rollout's time ran out while a failed call was being tried again
            raise vf.ProviderError(status.fault)
        return status.reward

    @vf.metric
    async def progress(self, trace: vf.Trace) -> dict[str, float]:
        status = RolloutStatus.of(trace)
        metrics = {"probes": status.probes, "answered": status.answered}
        if drawn := trace.info.get(_DRAWN):
            level = LADDER.index(WorldName.of(drawn["world"]).level)
            metrics |= {"floor": drawn["floor"], "level": level}
        return metrics


class AlienBenchTaskset(vf.Taskset[AlienBenchTask, AlienBenchConfig]):
    def __init__(self, config: AlienBenchConfig) -> None:
        super().__init__(config)
        listed = [config.curriculum.series] if config.curriculum else config.worlds
        self._sources = [WorldSource(source) for source in listed]
        self.INFINITE = any(source.is_endless for source in self._sources)

    def load(self) -> Iterator[AlienBenchTask]:
        """Yield a task from each source in turn, so that an endless one starves no other."""
        budget = self.config.model_dump(include={"rounds", "probes", "tasks", "curriculum"})
        waiting = deque((iter(source), source.generator) for source in self._sources)
        while waiting:
            names, generator = waiting.popleft()
            if name := next(names, None):
                waiting.append((names, generator))
                given = budget | {"generator": None if generator == _FIRST else generator}
                label = f"curriculum:{WorldName.of(name).seed}" if self.config.curriculum else name
                # verifiers runs no task without a prompt. The harness sends the briefing instead.
                data = AlienBenchData(name=label, world=name, prompt="Explore a world.", **given)
                yield AlienBenchTask(data, self.config.task)


class AlienBenchEnvConfig(vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It runs no program, so it needs no sandbox, and the default is a hosted one."""


class AlienBenchEnv(vf.Env[AlienBenchEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)
