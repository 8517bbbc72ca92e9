"""What a user's own agent implements."""

from collections.abc import Sequence
from typing import Protocol


class Explorer(Protocol):
    """An agent for `alienbench run --agent package.module:Class`.

    The class is made afresh for every call, with the agent's settings as keyword arguments, and
    calls may run at once in several threads. Any method may be `async`. `evidence` is every
    (probe, result) so far.

    With `stateful = True`, one instance explores each trajectory, and each answer gets a copy of
    it. Such a class may add `reflect(briefing, evidence)`, which is called at the end of a round.
    """

    def probe(self, briefing: str, evidence: Sequence[tuple[str, str]]) -> str | None:
        """Return the next probe, or None to end the round."""

    def answer(self, briefing: str, evidence: Sequence[tuple[str, str]], task: str) -> str:
        """Return the reply to the prompt of a task, or of the rule report."""
