"""One conversation as an environment: an observation is a user's message, an action the reply."""

import os
from functools import lru_cache
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from alienbench.adapters.gymnasium import dialogue
from alienbench.adapters.gymnasium.space import AnyText
from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.training.world_source import DEFAULT_SOURCE, WorldSource, world_of
from alienbench.core.errors import InputError
from alienbench.runs.planning.defaults import one_exam


class AlienBenchEnv(gymnasium.Env[str, str]):
    def __init__(
        self,
        world: str | os.PathLike[str] = DEFAULT_SOURCE,
        *,
        rounds: int | None = None,
        probes: int | None = None,
        tasks: int | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError("there is no render mode: the observations are text already")
        self._source = WorldSource(world)
        self._settings = one_exam(rounds, probes, tasks)
        self._world_of = lru_cache(maxsize=1)(world_of)  # a group of rollouts shares its world
        self._rollout: Rollout | None = None
        self.observation_space, self.action_space = AnyText(), AnyText()

    @property
    def world_name(self) -> str | None:
        """The world's name, for the trainer's logs. It holds the seed, so `info` leaves it out."""
        return self._rollout.world.name if self._rollout else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        if options:
            raise InputError("reset takes no options: its seed chooses the world")
        super().reset(seed=seed)
        self._rollout = None
        if seed is None:
            seed = int.from_bytes(self.np_random.bytes(16), "big")
        self._rollout = Rollout(self._world_of(self._source.name_at(seed)), self._settings)
        return dialogue.opening(self._rollout), _info(self._rollout)

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        rollout = self._rollout
        if rollout is None or rollout.finished:
            raise ResetNeeded("no episode is under way: call reset")
        if not isinstance(action, str):
            raise TypeError(f"an action is a model's reply as text, not {type(action).__name__}")
        rollout.take(dialogue.turn_from(action, rollout.conversation))
        # A reward on the way would be a verdict, which later answers could use.
        reward = rollout.reward if rollout.finished else 0.0
        return dialogue.unseen_text(rollout), reward, rollout.finished, False, _info(rollout)


def _info(rollout: Rollout) -> dict[str, Any]:
    return {"phase": "exploring" if rollout.exploring else "over" if rollout.finished else "exam"}
