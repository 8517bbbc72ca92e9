"""`answers.csv`: one row for every answer that was due, streamed from the journals."""

import csv
from collections.abc import Iterator
from pathlib import Path

from alienbench.analysis.scoring.groups import Group, Member
from alienbench.analysis.scoring.results import Results
from alienbench.core.wording import printable
from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer

VERSION = 1
_TRAJECTORY_FIELDS = (
    "version",
    "run",
    "world",
    "fingerprint",
    "agent",
    "label",
    "arm",
    "trajectory",
)
_QUESTION_FIELDS = ("scored", "milestone", "task", "family", "rules", "answer")
_REPLY_FIELDS = ("outcome", "correct", "reason", "reply")
_USAGE_FIELDS = ("input_tokens", "cached_tokens", "output_tokens", "cost")
_LAST_FIELDS = ("protocol", "level", "split")
COLUMNS = (*_TRAJECTORY_FIELDS, *_QUESTION_FIELDS, *_REPLY_FIELDS, *_USAGE_FIELDS, *_LAST_FIELDS)

Cell = str | float | None


def write_answers(results: Results, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for entry in results.entries:
            for member in entry.group.members:
                last = [getattr(member.row, name) for name in _LAST_FIELDS]
                for cells in _rows(entry.group, member):
                    padding = [None] * (len(COLUMNS) - len(cells) - len(last))
                    writer.writerow(map(_escaped, [*cells, *padding, *last]))


def _rows(group: Group, member: Member) -> Iterator[list[Cell]]:
    """Yield a row for each answer: in the order in which they came, then the missing."""
    row, trajectory = member.row, member.trajectory
    tasks = {task.id: task for task in trajectory.tasks}
    identity: list[Cell] = [VERSION, row.run, row.world, row.fingerprint, row.agent, group.label]
    identity += [group.arm_name, row.index, int(bool(row.curve))]

    def asked(milestone: int, task: str, index: int) -> list[Cell]:
        return [*identity, milestone, task, tasks[task].family, " ".join(tasks[task].rules), index]

    for event in trajectory.journal.events():
        if isinstance(event, Answer) and (task := event.question.task):
            if not trajectory.had(event.question):
                continue
            cells = asked(event.question.milestone, task, event.question.index)
            cells += [event.outcome, int(event.outcome is Outcome.CORRECT), event.reason]
            usage = [getattr(event.usage, name) for name in _USAGE_FIELDS if event.usage]
            yield [*cells, event.reply, *usage]
    for milestone, exam in trajectory.outcomes.items():
        for task, passes in exam.items():
            for index in (index for index, outcome in enumerate(passes) if outcome is None):
                yield [*asked(milestone, task, index), "missing"]


def _escaped(cell: Cell) -> Cell:
    """Return a cell that no spreadsheet runs as a formula, adding an apostrophe if needed."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
