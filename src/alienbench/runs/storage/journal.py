"""The journal of one trajectory: a header line, then one event a line, only ever appended."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from alienbench.core.discovery import rule_report_of
from alienbench.core.errors import InputError, first_problem
from alienbench.core.files import naming, write_text
from alienbench.core.formats import Format, too_deep
from alienbench.core.world import Frozen
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Event, Fault, Milestone, Reply
from alienbench.protocol.messages import Prompt, ToolResult, Turn, Usage
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import STORED, Arm, Settings

JOURNAL = Format("journal", 2)
STANDARD = "standard"  # the protocol of `alienbench run`
# Another protocol is one of the agent's settings, since a resume must match those.
PROTOCOL_SETTING = "protocol"
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_BUFFER_BYTES = 2**18  # the default holds only about two of a model's replies


class Header(Frozen):
    """All that is fixed before a trajectory starts, including the questions that are due."""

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

    @classmethod
    def of(
        cls, episode: Episode, agent: str, agent_settings: Mapping[str, Any], index: int
    ) -> Self:
        world, settings = episode.world, episode.settings
        return cls(
            world=world.name,
            fingerprint=world.fingerprint,
            agent=agent,
            agent_settings=dict(agent_settings),
            arm=episode.arm,
            index=index,
            settings=settings,
            milestones=episode.milestones,
            tasks=tuple(task.id for task in final_exam(world, settings)),
            has_rule_reports=settings.rule_reports and rule_report_of(world) is not None,
            briefing=episode.briefing,
        )

    @property
    def protocol(self) -> str:
        return str(self.agent_settings.get(PROTOCOL_SETTING, STANDARD))

    @property
    def questions(self) -> int:
        each = len(self.tasks) * self.settings.answers + self.has_rule_reports
        return each * len(self.milestones)


@dataclass(frozen=True)
class Journal:
    path: Path
    header: Header
    version: int = JOURNAL.version
    is_lost: bool = False  # it is due and its file is gone, so it has no events

    @classmethod
    def create(cls, path: Path, header: Header) -> Self:
        write_text(path, json.dumps(JOURNAL.stamp() | header.model_dump(mode="json")) + "\n")
        return cls(path, header)

    @classmethod
    def open(cls, path: Path) -> Self:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            data, version = JOURNAL.parse_with_version(file.readline(), path)
        if too_deep(data):
            raise _too_deep(path, "line 1")
        if isinstance(data.get("briefing"), str):  # it is long, and many journals share it
            data["briefing"] = sys.intern(data["briefing"])
        try:
            return cls(path, Header.model_validate(data, context=STORED), version)
        except ValidationError as error:
            raise JOURNAL.damaged(path, f"line 1: {first_problem(error)}") from None

    def events(self, on_repeat: Callable[[int], None] = lambda line: None) -> Iterator[Event]:
        """Yield the events, reading the file afresh, a line at a time.

        The first answer to a question stands. `on_repeat` gets the number of each line that is
        left out because its question, its milestone or the exploring was over already.
        """
        settled: set[object] = set()
        for number, event in self.lines():
            subject = _subject(event)
            is_exploring = subject is None and isinstance(event, Prompt | Turn | ToolResult)
            if subject in settled or (is_exploring and settled & {*self.header.milestones[-1:]}):
                on_repeat(number)
                continue
            if isinstance(event, Reply | Milestone):
                settled.add(subject)
            yield event

    def lines(self) -> Iterator[tuple[int, Event]]:
        """Yield each event with its line's number. A last line that a crash tore is left out."""
        if self.is_lost:
            return
        with self.path.open("rb", buffering=_BUFFER_BYTES) as file:
            file.readline()
            for number, line in enumerate(file, 2):
                if line.isspace():
                    continue
                try:
                    yield number, _event_in(line)
                except RecursionError:
                    raise _too_deep(self.path, f"line {number}") from None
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
        """Repair a last line that a crash tore. The caller must hold the run's lock."""
        with self.path.open("r+b") as file:
            last = b""
            for last in file:  # noqa: B007
                pass
            if last.endswith(b"\n"):
                return
            try:
                json.loads(last)
            except RecursionError:
                raise _too_deep(self.path, "its last line") from None
            except ValueError:
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")

    def append(self, event: Event) -> None:
        """Write an event, and wait for the disk if it was paid for."""
        self.write(event)
        if usage_of(event):
            self.sync()

    def sync(self) -> None:
        """Wait until what is written would outlast a power cut. Any thread may call this."""
        with naming(self.path), self.path.open("ab", buffering=0) as file:
            os.fsync(file.fileno())

    def write(self, event: Event) -> None:
        line = line_of(event)
        with naming(self.path), self.path.open("ab", buffering=0) as file:
            end = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
            except OSError:
                # A later line must not follow half of this one.
                with suppress(OSError):
                    file.truncate(end)
                raise


def _event_in(line: bytes) -> Event:
    try:
        return _EVENT.validate_json(line)
    except ValidationError:
        # The standard decoder is slower, but also reads half a surrogate pair and deep nesting.
        return _EVENT.validate_python(json.loads(line))


def _too_deep(path: Path, line: str) -> InputError:
    return JOURNAL.damaged(path, f"{line} is nested too deeply")


def _subject(event: Event) -> object:
    """Return what an event settles for good, if anything: a milestone, or a question."""
    # By `type`, since `isinstance` is slow with pydantic's classes and this runs for every line.
    if event.type == "milestone":
        return event.milestone
    if event.type != "answer" and event.type != "report" and event.type != "draft":
        return None
    asked = event.question
    if event.type == "report" or asked.task is None:
        return asked.milestone, "report"
    return asked.milestone, asked.task, asked.index


def line_of(event: Event) -> bytes:
    # The standard encoder escapes what pydantic's rejects, such as half a surrogate pair.
    text = json.dumps(event.model_dump(exclude_none=True), separators=(",", ":"))
    return f"{text}\n".encode("ascii")


def usage_of(event: Event) -> Usage | None:
    """Return the paid call that an event records, or None. Each call is in exactly one event."""
    if event.type == "draft":
        return event.turn.usage
    return event.usage if isinstance(event, Reply | Turn | Fault) else None
