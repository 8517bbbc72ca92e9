"""Grading stored replies again, into a copy of their run. No model is called."""

import shutil
import stat
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from alienbench.analysis.scoring.omissions import of_repeats, of_strays
from alienbench.core.discovery import rule_report_of
from alienbench.core.drafts import drafted
from alienbench.core.errors import InputError
from alienbench.core.files import naming
from alienbench.core.wording import counted
from alienbench.core.world import Grade, Outcome, World
from alienbench.protocol.events import Answer, Event, Report
from alienbench.protocol.exam import grade_answer
from alienbench.protocol.messages import Stop
from alienbench.runs.storage.folder import STUDY_FILE, RunFolder
from alienbench.runs.storage.journal import JOURNAL, Journal, line_of
from alienbench.runs.storage.manifest import new_id


@dataclass
class Changes:
    answers: Counter[tuple[Outcome, Outcome]] = field(default_factory=Counter)  # before, after
    reports: int = 0
    changed_reports: int = 0
    left_out: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        changed = {pair: n for pair, n in sorted(self.answers.items()) if pair[0] is not pair[1]}
        lines = [f"{counted(self.answers.total(), 'answer')}: {sum(changed.values()):,} changed"]
        lines += [f"  {before} -> {after}: {n:,}" for (before, after), n in changed.items()]
        lines.append(f"{counted(self.reports, 'rule report')}: {self.changed_reports:,} changed")
        return "\n".join([*lines, *self.left_out])


class _Grader:
    def __init__(self, world: World, changes: Changes) -> None:
        self.world, self.changes = world, changes
        self.tasks = {task.id: task for task in world.tasks}
        self.report = rule_report_of(world)
        self.grade = lru_cache(maxsize=256)(self._grade)

    def _grade(self, task: str, reply: str, stop: Stop) -> Grade:
        return grade_answer(self.world, self.tasks[task], reply, stop)

    def regraded(self, event: Event, source: Path) -> Event:
        if isinstance(event, Answer):
            if event.question.task not in self.tasks:
                raise JOURNAL.damaged(source, "it answers a task that its world does not have")
            grade = self.grade(event.question.task, event.reply, event.stop)
            self.changes.answers[event.outcome, grade.outcome] += 1
            return event.model_copy(update={"outcome": grade.outcome, "reason": grade.reason})
        if isinstance(event, Report) and self.report:
            stated = dict(self.report.grade(event.reply))
            self.changes.reports += 1
            self.changes.changed_reports += stated != event.stated
            return event.model_copy(update={"stated": stated})
        return event


def regrade(run: RunFolder, out: Path) -> Changes:
    """Write a regraded copy of `run` to `out`, whole or not at all. Return what changed."""
    if (manifest := run.manifest()) is None or not (journals := run.journals()):
        raise InputError(f"{run.path} has no journals")
    changes = Changes(left_out=[*of_strays(str(run.path), run.strays(journals))])
    with drafted(out) as copy:
        copy.chmod(run.path.stat().st_mode | stat.S_IRWXU)  # a session's copy is private too
        grader = None
        for journal in (journal for journal in journals if not journal.is_lost):
            if grader is None or grader.world.fingerprint != journal.header.fingerprint:
                grader = _Grader(run.world_of(journal.header), changes)
            name = Path("journals", journal.path.name)
            with naming(out / name):
                repeats = _rewrite(journal, copy / name, grader)
            changes.left_out += of_repeats(str(run.path), journal, repeats)
        with naming(out / "worlds"):
            shutil.copytree(run.path / "worlds", copy / "worlds")
        if (run.path / STUDY_FILE).exists():
            with naming(out / STUDY_FILE):
                shutil.copyfile(run.path / STUDY_FILE, copy / STUDY_FILE)
        with naming(out / "run.json"):
            # With an id of its own, so that a report shows it beside the original.
            RunFolder(copy).save_manifest(manifest.extended(()).model_copy(update={"id": new_id()}))
    return changes


def _rewrite(journal: Journal, path: Path, grader: _Grader) -> list[int]:
    """Write a journal with new verdicts. Return the numbers of the lines that were repeats."""
    repeats: list[int] = []
    Journal.create(path, journal.header)
    # Not `Journal.append`, which waits for the disk after every paid call.
    with path.open("ab") as file:
        for event in journal.events(repeats.append):
            file.write(line_of(grader.regraded(event, journal.path)))
    return repeats
