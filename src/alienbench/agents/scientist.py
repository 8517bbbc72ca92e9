"""Drives a world's scientist through a conversation. It is given text, and never the world."""

from collections.abc import Callable
from dataclasses import dataclass, field

from alienbench.core.world import Scientist
from alienbench.protocol.messages import Conversation, Prompt, ToolCall, ToolResult, Turn


@dataclass
class _Belief:
    """A node in the tree of all evidence seen, so that no belief is worked out twice."""

    scientist: Scientist
    after: dict[tuple[str, str], "_Belief"] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)


class ScientistAgent:
    def __init__(self, beginning: Callable[[str], Scientist]) -> None:
        self._beginning = beginning
        self._roots: dict[str, _Belief] = {}

    async def respond(self, conversation: Conversation) -> Turn:
        belief = self._belief(conversation)
        if question := conversation.question:
            if question.text not in belief.answers:
                belief.answers[question.text] = belief.scientist.answer(question.text)
            return Turn(text=belief.answers[question.text])
        if conversation.tool is None:
            return Turn(text="Without probes there is nothing to learn.")
        if conversation.tool.argument is None:
            return Turn(text="Show me all of this round's probes.", ends_round=True)
        if not conversation.probes_left:
            return Turn(text="I have used this round's probes.", ends_round=True)
        if (probe := belief.scientist.propose()) is None:
            return Turn(text="I have nothing left to ask.", ends_round=True)
        return Turn(calls=(ToolCall(id=f"call_{len(conversation.messages)}", probe=probe),))

    def _belief(self, conversation: Conversation) -> _Belief:
        messages = conversation.messages
        told = [m.text for m in messages if isinstance(m, Prompt) and m.role == "rules"]
        briefing = "\n\n".join([conversation.briefing, *told])
        if briefing not in self._roots:
            self._roots[briefing] = _Belief(self._beginning(briefing))
        belief = self._roots[briefing]
        for message in messages:
            if isinstance(message, ToolResult) and message.probe and message.result:
                evidence = (message.probe, message.result)
                if evidence not in belief.after:
                    belief.after[evidence] = _Belief(belief.scientist.after(*evidence))
                belief = belief.after[evidence]
        return belief
