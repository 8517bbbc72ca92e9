"""The baseline agents, which never probe."""

from alienbench.core.discovery import rule_report_of
from alienbench.core.wording import fenced
from alienbench.core.world import World
from alienbench.protocol.messages import Conversation, Turn


class Trusting:
    """Believes the manual: it gives every task's naive answer."""

    def __init__(self, world: World) -> None:
        self._replies = {task.prompt: fenced(task.naive) for task in world.tasks}
        if report := rule_report_of(world):
            self._replies[report.prompts[-1]] = report.naive

    async def respond(self, conversation: Conversation) -> Turn:
        if question := conversation.question:
            return Turn(text=self._replies.get(question.text, "All is as the manual says."))
        return Turn(text="I trust the manual.", ends_round=True)


class Declining:
    """Calls every theorem unprovable."""

    async def respond(self, conversation: Conversation) -> Turn:
        if conversation.closed_book:
            return Turn(text="ANSWER: UNPROVABLE")
        return Turn(text="I have nothing to ask.", ends_round=True)
