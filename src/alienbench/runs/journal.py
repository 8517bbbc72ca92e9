"""The journal of one trajectory: a header line, then one event a line, only ever appended."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from alienbench.core.errors import first_problem
from alienbench.core.files import write_text
from alienbench.core.formats import Format
from alienbench.core.world import Frozen
from alienbench.protocol.events import Draft, Event, Fault, Milestone, Reply
from alienbench.protocol.messages import Turn, Usage
from alienbench.protocol.settings import Arm, Settings

JOURNAL = Format("journal", 2)
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


class Header(Frozen):
    """All that is fixed before a trajectory starts, its denominators among it."""

    world: str
    fingerprint: str
    agent: str
    agent_settings: dict[str, Any]
    arm: Arm
    index: int
    settings: Settings
    milestones: tuple[int, ...]  # those with an exam
    tasks: tuple[str, ...]  # planned for the end point. A fresh exam's are in its `Milestone`
    has_rule_reports: bool
    briefing: str

    @property
    def questions(self) -> int:
        each = len(self.tasks) * self.settings.answers + self.has_rule_reports
        return each * len(self.milestones)


@dataclass(frozen=True)
class Journal:
    path: Path
    header: Header

    @classmethod
    def create(cls, path: Path, header: Header) -> Self:
        write_text(path, json.dumps(JOURNAL.stamp() | header.model_dump(mode="json")) + "\n")
        return cls(path, header)

    @classmethod
    def open(cls, path: Path) -> Self:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            data = JOURNAL.parse(file.readline(), path)
        try:
            return cls(path, Header.model_validate(data))
        except ValidationError as error:
            raise JOURNAL.damaged(path, f"line 1: {first_problem(error)}") from None

    def events(self) -> Iterator[Event]:
        """Read afresh, a line at a time. A last line that a crash tore is left out."""
        with self.path.open("rb") as file:
            file.readline()
            for number, line in enumerate(file, 2):
                if not line.strip():
                    continue
                try:
                    yield _EVENT.validate_python(json.loads(line))
                except ValueError as error:
                    if not line.endswith(b"\n"):
                        return
                    cause = (
                        first_problem(error) if isinstance(error, ValidationError) else "not JSON"
                    )
                    raise JOURNAL.damaged(self.path, f"line {number}: {cause}") from None

    def has_explored(self) -> bool:
        last = self.header.milestones[-1]
        return any(isinstance(e, Milestone) and e.milestone == last for e in self.events())

    def mend(self) -> None:
        """Make the file end with a whole line. Only for the process that holds the run's lock."""
        with self.path.open("r+b") as file:
            last = b""
            for last in file:  # noqa: B007
                pass
            if last.endswith(b"\n"):
                return
            try:
                json.loads(last)
            except ValueError:
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")

    def append(self, event: Event) -> None:
        line = line_of(event)
        with self.path.open("ab", buffering=0) as file:
            end = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
                if usage_of(event):
                    os.fsync(file.fileno())
            except OSError:
                # A later line must not follow half of this one.
                with suppress(OSError):
                    file.truncate(end)
                raise


def line_of(event: Event) -> bytes:
    # The standard encoder escapes what pydantic's rejects, such as half a surrogate pair.
    text = json.dumps(event.model_dump(exclude_none=True), separators=(",", ":"))
    return f"{text}\n".encode("ascii")


def usage_of(event: Event) -> Usage | None:
    """The paid call that an event records, if it does. Each call is in exactly one event."""
    if isinstance(event, Draft):
        return event.turn.usage
    return event.usage if isinstance(event, Turn | Reply | Fault) else None
