"""The agent that runs a kind's scientist on a conversation. It sees text, never the world.

It is given the rules, as data, only if the conversation states them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from alienbench.agents.plain import evidence_of, forced_turn, probing_turn
from alienbench.core.discovery import Scientist
from alienbench.core.world import Rule
from alienbench.protocol.messages import Conversation, Prompt, Turn


@dataclass
class _EvidenceNode:
    """A node in the tree of all evidence seen, so that no belief is worked out twice."""

    scientist: Scientist
    after: dict[tuple[str, str], "_EvidenceNode"] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)


class ScientistAgent:
    def __init__(
        self, beginning: Callable[[str, Sequence[Rule]], Scientist], rules: Sequence[Rule]
    ) -> None:
        self._beginning = beginning
        self._rules = rules
        self._roots: dict[tuple[str, bool], _EvidenceNode] = {}

    async def respond(self, conversation: Conversation) -> Turn:
        belief = self._belief(conversation)
        if question := conversation.question:
            if question.text not in belief.answers:
                belief.answers[question.text] = belief.scientist.answer(question.text)
            return Turn(text=belief.answers[question.text])
        return forced_turn(conversation) or probing_turn(conversation, belief.scientist.propose())

    def _belief(self, conversation: Conversation) -> _EvidenceNode:
        is_told = any(isinstance(m, Prompt) and m.role == "rules" for m in conversation.messages)
        if (key := (conversation.briefing, is_told)) not in self._roots:
            told = self._rules if is_told else ()
            self._roots[key] = _EvidenceNode(self._beginning(conversation.briefing, told))
        belief = self._roots[key]
        for evidence in evidence_of(conversation):
            if evidence not in belief.after:
                belief.after[evidence] = _EvidenceNode(belief.scientist.after(*evidence))
            belief = belief.after[evidence]
        return belief
