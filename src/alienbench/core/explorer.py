"""What a user's own agent implements."""

from collections.abc import Sequence
from typing import Protocol


class Explorer(Protocol):
    """An agent for `alienbench run --agent package.module:Class`.

    The class is made afresh, with no arguments, for every call, and calls may run at once in
    several threads. Either method may be `async`. `evidence` is every (probe, result) so far.
    """

    def probe(self, briefing: str, evidence: Sequence[tuple[str, str]]) -> str | None:
        """Return the next probe, or None to end the round."""

    def answer(self, briefing: str, evidence: Sequence[tuple[str, str]], task: str) -> str:
        """Return the reply to the prompt of a task, or of the rule report."""
