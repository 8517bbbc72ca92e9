"""`answers.csv`: one row for every answer that was due, streamed from the journals."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from alienbench.analysis.report.cells import Cell, csv_cell, csv_line
from alienbench.analysis.scoring.groups import Group, Member
from alienbench.analysis.scoring.results import Results
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.world import Outcome
from alienbench.protocol.events import Event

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


def write_answers(
    results: Results,
    path: Path,
    on_read: Callable[[Trajectory, Sequence[Event]], None] = lambda trajectory, events: None,
) -> None:
    """Write the file. `on_read` gets each journal's events, so that they are read only once."""
    with path.open("w", encoding="utf-8", newline="", buffering=2**20) as file:
        file.write(csv_line(COLUMNS))
        for entry in results.entries:
            for member in entry.group.members:
                events = list(member.trajectory.journal.events())
                on_read(member.trajectory, events)
                file.writelines(_lines(entry.group, member, events))


def _lines(group: Group, member: Member, events: Sequence[Event]) -> Iterator[str]:
    """Yield a line for each answer: in the order in which they came, then the missing."""
    row, trajectory = member.row, member.trajectory
    # The cells that many lines share are escaped once.
    identity = _joined(VERSION, row.run, row.world, row.fingerprint, row.agent, group.label)
    identity += "," + _joined(group.arm_name, row.index, int(bool(row.curve)))
    tasks = {t.id: _joined(t.id, t.family, " ".join(t.rules)) for t in trajectory.tasks}
    last = csv_line(getattr(row, name) for name in _LAST_FIELDS)
    usage_of, no_usage = attrgetter(*_USAGE_FIELDS), "," * (len(_USAGE_FIELDS) - 1)
    for event in events:
        if event.type == "answer" and (asked := event.question).task and trajectory.had(asked):
            usage = _joined(*usage_of(event.usage)) if event.usage else no_usage
            yield (
                f"{identity},{asked.milestone},{tasks[asked.task]},{asked.index},{event.outcome},"
                f"{event.outcome is Outcome.CORRECT:d},{csv_cell(event.reason)},"
                f"{csv_cell(event.reply)},{usage},{last}"
            )
    for milestone, exam in trajectory.outcomes.items():
        for task, passes in exam.items():
            for index in (index for index, outcome in enumerate(passes) if outcome is None):
                yield f"{identity},{milestone},{tasks[task]},{index},missing,,,,{no_usage},{last}"


def _joined(*cells: Cell) -> str:
    return ",".join(map(csv_cell, cells))
