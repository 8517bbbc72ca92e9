"""An episode as a training framework takes it: one turn at a time, and one reward.

There is one exam, after the last round, with one answer to each task and no rule report.
"""

from alienbench.core.world import Outcome, World
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Question
from alienbench.protocol.messages import Conversation, ToolResult, Turn
from alienbench.protocol.schedule import final_exam, require_measurable
from alienbench.protocol.settings import Settings


class Rollout:
    def __init__(self, world: World, settings: Settings) -> None:
        self.world = world
        self._episode = Episode(world, settings)
        self._exam: list[Question] = []
        self.task_count = len(final_exam(world, settings))
        self.answered = 0
        self._correct = 0
        require_measurable(world)
        self._advance()

    @property
    def exploring(self) -> bool:
        return self._episode.exploring

    @property
    def finished(self) -> bool:
        return self.answered == self.task_count

    @property
    def conversation(self) -> Conversation:
        """What the next turn replies to. In the exam, the closed-book copy for one task."""
        if self.exploring:
            return self._episode.conversation
        return self._episode.copy_for(self._exam[self.answered])

    @property
    def reward(self) -> float:
        """The share of all tasks, asked or not, that are correct: stopping early gains nothing."""
        return self._correct / self.task_count

    @property
    def probes_run(self) -> int:
        messages = self._episode.conversation.messages
        return sum(isinstance(message, ToolResult) and message.ran for message in messages)

    def take(self, turn: Turn) -> None:
        if self.exploring:
            self._episode.record(turn)
            self._advance()
            return
        verdict = self._episode.judge(self._exam[self.answered], turn)
        self._episode.record(verdict)
        if isinstance(verdict, Answer):
            self.answered += 1
            self._correct += verdict.outcome is Outcome.CORRECT

    def _advance(self) -> None:
        while self.exploring and (move := self._episode.step()):
            self._episode.record(move)
        self._exam = self._episode.questions()
