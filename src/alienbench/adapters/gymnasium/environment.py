"""One conversation as an environment: an observation is a user's message, an action the reply."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from alienbench.adapters.gymnasium import dialogue
from alienbench.adapters.gymnasium.space import AnyText
from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.training.supply import Worlds, WorldSupply
from alienbench.adapters.training.world_source import DEFAULT_SOURCE
from alienbench.core.errors import InputError
from alienbench.runs.planning.defaults import one_exam


class AlienBenchEnv(gymnasium.Env[str, str]):
    def __init__(
        self,
        world: Worlds = DEFAULT_SOURCE,
        *,
        rounds: int | None = None,
        probes: int | None = None,
        tasks: int | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError("there is no render mode: the observations are text already")
        self._supply = WorldSupply(world)
        self._settings = one_exam(rounds, probes, tasks)
        self._rollout: Rollout | None = None
        self._is_in_play = False  # from an episode's first step until its last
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
        if self._rollout and self._is_in_play:
            # Or a curriculum would judge a learner by the episodes that it finishes.
            self._supply.record(self._rollout, 0.0)
        self._rollout, self._is_in_play = None, False
        if seed is None:
            seed = int.from_bytes(self.np_random.bytes(16), "big")
        self._rollout = Rollout(self._supply.world_at(seed), self._settings)
        return dialogue.opening(self._rollout), _info(self._rollout)

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        rollout = self._rollout
        if rollout is None or rollout.finished:
            raise ResetNeeded("no episode is under way: call reset")
        if not isinstance(action, str):
            raise TypeError(f"an action is a model's reply as text, not {type(action).__name__}")
        rollout.take(dialogue.turn_from(action, rollout.conversation))
        self._is_in_play = not rollout.finished
        reward = 0.0  # on the way it would be a verdict, which later answers could use
        if rollout.finished:
            reward = rollout.reward
            self._supply.record(rollout, reward)
        return dialogue.unseen_text(rollout), reward, rollout.finished, False, _info(rollout)


def _info(rollout: Rollout) -> dict[str, Any]:
    if rollout.finished:
        return {"phase": "over", **rollout.summary}
    return {"phase": "exploring" if rollout.exploring else "exam"}
