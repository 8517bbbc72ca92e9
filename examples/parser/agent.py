"""An example agent that needs no key: it tests guesses at what has changed.

It is handed the parser's source and its list of possible changes, though not the seed. So it
shows what the arms measure, and is no rival to a model that has only the spec.
"""

import json
from collections.abc import Sequence

from .tool import CHANGES, parse

Evidence = Sequence[tuple[str, str]]
EXPERIMENTS = ("a=1; a=2", "mode=010", "size=1KB", "wait=1s", "debug=yes", "tags=[b, a]")


def output(line: str, change: str | None) -> str:
    try:
        return json.dumps(parse(line, change), ensure_ascii=False)
    except ValueError as error:
        return f"error: {error}\n[exit status 1]"


def guesses(briefing: str, evidence: Evidence) -> list[str | None]:
    """Those that fit all the evidence. The spec, None, comes first for as long as it fits."""
    told = [change for change, statement in CHANGES.items() if statement in briefing]
    return [
        guess
        for guess in told or [None, *CHANGES]
        if all(output(probe, guess) == result for probe, result in evidence)
    ]


class Tester:
    def probe(self, briefing: str, evidence: Evidence) -> str | None:
        left = guesses(briefing, evidence)
        telling = (line for line in EXPERIMENTS if len({output(line, g) for g in left}) > 1)
        return next(telling, None)

    def answer(self, briefing: str, evidence: Evidence, task: str) -> str:
        line = task.split("```")[1].strip("\n")
        best = next(iter(guesses(briefing, evidence)), None)
        return f"```\nOUTPUT:\n{output(line, best)}\n```"
