"""Drives a world's scientist through a conversation. It is given text, and never the world."""

from collections.abc import Callable
from dataclasses import dataclass, field

from alienbench.agents.plain import briefing_of, evidence_of, forced_turn, probing_turn
from alienbench.core.world import Scientist
from alienbench.protocol.messages import Conversation, Turn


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
        return forced_turn(conversation) or probing_turn(conversation, belief.scientist.propose())

    def _belief(self, conversation: Conversation) -> _Belief:
        briefing = briefing_of(conversation)
        if briefing not in self._roots:
            self._roots[briefing] = _Belief(self._beginning(briefing))
        belief = self._roots[briefing]
        for evidence in evidence_of(conversation):
            if evidence not in belief.after:
                belief.after[evidence] = _Belief(belief.scientist.after(*evidence))
            belief = belief.after[evidence]
        return belief
