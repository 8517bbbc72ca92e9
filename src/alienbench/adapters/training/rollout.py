"""An episode as a training framework takes it: one turn at a time, and one reward.

There is one exam, after the last round, with one answer to each task and no rule report.
"""

from statistics import fmean

from alienbench.core.wording import fenced
from alienbench.core.world import Outcome, World
from alienbench.protocol import prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Question
from alienbench.protocol.messages import Conversation, ToolResult, Turn
from alienbench.protocol.schedule import final_exam, require_measurable
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.kinds import blaming_plugin


class Rollout:
    def __init__(
        self, world: World, settings: Settings, round_end: str = prompts.ROUND_END
    ) -> None:
        """`round_end` completes the briefing's sentence "A round ends when"."""
        self.world = world
        briefing = prompts.briefing(world, settings, Arm.AUTONOMOUS, round_end)
        self._episode = Episode(world, settings, briefing=briefing)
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
    def task_heading(self) -> str:
        return f"Task {self.answered + 1} of {self.task_count}."

    @property
    def probes_run(self) -> int:
        return sum(result.ran for result in self._results())

    @property
    def floor(self) -> float:
        """The best reward that takes no probe, of those that a report lists for this exam."""
        world, tasks = self.world, [*self._episode.tasks.values()]
        with blaming_plugin(world.kind):
            floors = world.floors(tasks)
        shares = [percent / 100 for percent in floors.values()]
        if "trusting" not in floors:
            shares.append(fmean(world.grade(task, fenced(task.naive)).correct for task in tasks))
        return max(shares)

    @property
    def summary(self) -> dict[str, float]:
        """The probes used, also those that the world refused to run, the floor and the score."""
        used = sum(result.probe is not None for result in self._results())
        return {"probes": used, "floor": self.floor, "score": self.reward}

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

    def _results(self) -> list[ToolResult]:
        return [m for m in self._episode.conversation.messages if isinstance(m, ToolResult)]

    def _advance(self) -> None:
        while self.exploring and (move := self._episode.step()):
            self._episode.record(move)
        self._exam = self._episode.questions()
