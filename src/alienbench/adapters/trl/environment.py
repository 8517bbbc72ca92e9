"""A rollout as tool calls alone, since TRL ends a conversation at the first reply without one.

TRL offers the model every public method but `reset` and `get_reward`, with its docstring as the
description. So whatever is for the trainer is a property, or is private.
"""

from collections.abc import Callable
from numbers import Integral

from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.training.supply import WorldSupply
from alienbench.agents.chat.calls import CallIds, SentCall, native_call
from alienbench.agents.chat.redaction import encodable
from alienbench.core.errors import InputError
from alienbench.core.wording import counted
from alienbench.protocol import prompts
from alienbench.protocol.messages import Turn
from alienbench.protocol.settings import Settings

_ROUND_END = "you call\n`end_round`"
_EXAM_TERMS = (
    "# The exam\n\nAfter the last round comes one exam of {tasks}, shown one at a time. Give your "
    "whole reply to each with the tool `answer`. Call a tool in every turn: a turn without a call "
    "ends the episode, and the tasks that are left count as wrong."
)
_EXAM = "The exam begins, and probing is closed. Reply to each task with the tool `answer`."
_PROBING_CLOSED = "Not run: probing is closed. Reply to the task with the tool `answer`."
_NO_TASK_YET = "Not taken: the exam begins after the last round. End a round with `end_round`."
_NOT_TEXT = "Not taken: the argument reply must be a string."
_OVER = "The exam is over. Make no more calls."
_FAILED = "The environment has failed. Make no more calls."


class Environment:
    """One rollout at a time. A subclass adds the tool of each kind of world, by its own name."""

    def __init__(self, supply: WorldSupply, settings: Settings) -> None:
        self._training_supply, self._settings = supply, settings
        self._supply = supply
        self._current: Rollout | None = None
        self._error: Exception | None = None
        self._is_scored = False

    @property
    def _rollout(self) -> Rollout:
        if self._current is None:
            raise RuntimeError("no episode is under way: call reset")
        return self._current

    @property
    def world_name(self) -> str:
        """The world's name, for the trainer's logs."""
        return self._rollout.world.name

    @property
    def info(self) -> dict[str, float]:
        """The probes used, the floor and the score, for the trainer's logs."""
        return self._rollout.summary

    def reset(self, seed: object = None, world: str | None = None, **columns: object) -> str:
        """Start an episode in the world of a data set's row, and return the briefing."""
        self._current, self._error, self._is_scored = None, None, False
        # TRL repeats a row for each generation of a group, and tells nothing else of groups.
        if not isinstance(seed, Integral) or int(seed) < 0:
            raise InputError(
                f"each row of the data set needs a `seed`, a whole number from 0, not {seed!r}: "
                "it gives the generations of a group one world"
            )
        self._supply = self._training_supply if world is None else WorldSupply(world)
        chosen = self._supply.world_at(int(seed))
        if not hasattr(self, chosen.tool.name):
            raise InputError(f"{chosen.name} is not of a kind that the factory was given")
        self._current = rollout = Rollout(chosen, self._settings, _ROUND_END)
        terms = _EXAM_TERMS.format(tasks=counted(rollout.task_count, "task"))
        return encodable(f"{rollout.conversation.briefing}\n\n{terms}\n\n{self._next()}")

    def get_reward(self) -> float:
        """Return the share of the whole exam that is right, and close the episode."""
        if self._error:
            raise self._error
        if not self._is_scored:
            self._is_scored = True
            self._supply.record(self._rollout, self._rollout.reward)
        return self._rollout.reward

    def end_round(self) -> str:
        """End this round of probing. Ending the last one opens the exam."""
        return self._guarded(self._end_round)

    def answer(self, reply: str) -> str:
        """Give your final reply to the current task of the exam, and get the next task.

        Args:
            reply: The whole reply, in the form that the task asks for.
        """
        return self._guarded(lambda: self._answer(reply))

    def _probe(self, tool: str, arguments: dict[str, object]) -> str:
        return self._guarded(lambda: self._run(SentCall(None, tool, arguments)))

    def _guarded(self, move: Callable[[], str]) -> str:
        """Make a move, and keep any error for `get_reward` to raise.

        TRL would show the error to the model, perhaps with a seed in it, and score the rollout.
        """
        if self._rollout.finished or self._is_scored:
            return _OVER
        try:
            return _FAILED if self._error else encodable(move())
        except Exception as error:
            self._error = error
            return _FAILED

    def _run(self, sent: SentCall) -> str:
        # Calls come one by one, so a refused call must not end a round or forfeit a task: the
        # rest of its turn would then spend a round, or answer a task, that it has not been shown.
        rollout = self._rollout
        if not rollout.exploring:
            return _PROBING_CLOSED
        conversation = rollout.conversation
        if not conversation.probes_left:
            return f"{prompts.OVER_BUDGET} Call `end_round`."
        call = native_call(CallIds(conversation).claim(), sent, conversation.tool)
        rollout.take(Turn(calls=(call,)))
        return rollout.conversation.messages[-1].text

    def _end_round(self) -> str:
        if not self._rollout.exploring:
            return _PROBING_CLOSED
        self._rollout.take(Turn(ends_round=True))
        return self._next()

    def _answer(self, reply: object) -> str:
        if self._rollout.exploring:
            return _NO_TASK_YET
        if not isinstance(reply, str):
            return _NOT_TEXT
        self._rollout.take(Turn(text=encodable(reply)))
        return self._next()

    def _next(self) -> str:
        """Return the opening of the round, or the task, that has just been reached."""
        rollout = self._rollout
        if rollout.finished:
            return _OVER
        text = rollout.conversation.messages[-1].text
        if rollout.exploring:
            return text
        task = f"{rollout.task_heading}\n\n{text}"
        return task if rollout.answered else f"{_EXAM}\n\n{task}"
