"""The script of a control arm, from the journal of an autonomous trajectory."""

from collections.abc import Sequence
from pathlib import Path

from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer, Milestone, Script
from alienbench.protocol.messages import Message, Prompt, Stop, ToolResult, Turn
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.plan import Planned
from alienbench.runs.storage.journal import Journal


def ready_journal(planned: Planned) -> Journal | None:
    """Return the journal, repaired and with its script. Return None if its source is unfinished."""
    journal = Journal.open(planned.path)
    journal.mend()
    if planned.sources and not any(journal.events()):
        if (script := script_from(planned.sources, journal.header.arm)) is None:
            return None
        journal.append(script)
    return journal


def script_from(sources: Sequence[Path], arm: Arm) -> Script | None:
    """Return a control arm's script, or None if the source trajectory is unfinished."""
    journals = [Journal.open(path) for path in sources]
    source = journals[0] if len(journals) == 1 else _best(journals)
    if source is None or not source.has_explored():
        return None
    rounds = _rounds(source)
    name = source.path.name
    if arm is Arm.REPLAY:
        results = ([m for m in said if isinstance(m, ToolResult)] for said in rounds)
        probes = (tuple(r.probe for r in each if r.probe is not None) for each in results)
        return Script(source=name, probes=tuple(probes))
    if arm is Arm.NO_FEEDBACK:
        return Script(
            source=name, turns=tuple(sum(isinstance(m, Turn) for m in said) for said in rounds)
        )
    sent = (
        m for said in rounds for m in said if getattr(m, "stop", None) is not Stop.CONTEXT_OVERFLOW
    )
    return Script(source=name, messages=tuple(sent))


def _rounds(journal: Journal) -> list[list[Message]]:
    rounds: list[list[Message]] = [[]]
    for event in journal.events():
        if isinstance(event, Milestone):
            rounds.append([])
        elif isinstance(event, Prompt | Turn | ToolResult):
            rounds[-1].append(event)
    return rounds[1:-1]


def _best(journals: Sequence[Journal]) -> Journal | None:
    """Return the first journal with the best final score, or None if any is unfinished."""
    scores = []
    for journal in journals:
        header = journal.header
        answers = (event for event in journal.events() if isinstance(event, Answer))
        last = [a.outcome for a in answers if a.question.milestone == header.milestones[-1]]
        if len(last) < len(header.tasks) * header.settings.answers:
            return None
        scores.append(last.count(Outcome.CORRECT))
    return journals[scores.index(max(scores))]
