"""What the analysis keeps of a journal: verdicts, probes and counts, and no replies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import stdev

from alienbench.analysis.scoring import omissions
from alienbench.analysis.scoring.readability import is_readable
from alienbench.core.errors import InputError
from alienbench.core.world import Frozen, Outcome, Task, World
from alienbench.protocol.events import Answer, Event, Fault, Milestone, Question, Report, Script
from alienbench.protocol.messages import Prompt, Stop, ToolResult, Turn
from alienbench.protocol.schedule import ExamSchedule
from alienbench.protocol.settings import Arm
from alienbench.runs.storage.billing import Bill
from alienbench.runs.storage.copies import copies_among
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import JOURNAL, Header, Journal


class Share(Frozen):
    """A score with its denominator."""

    correct: int
    answers: int

    @property
    def percent(self) -> float | None:
        return 100 * self.correct / self.answers if self.answers else None


@dataclass(frozen=True)
class Probe:
    """A probe that ran, in this trajectory or in the one that it continues."""

    round: int
    text: str


@dataclass(eq=False)
class Trajectory:
    run: str
    journal: Journal
    world: World
    replays_best: bool = False
    omissions: Sequence[str] = ()  # warnings on the files of the runs that were read with it
    repeats: list[int] = field(default_factory=list)  # the journal's lines that do not count
    source: str | None = None  # the name of the autonomous journal that it draws on
    # By milestone and task, one for each pass. None is a missing answer.
    outcomes: dict[int, dict[str, list[Outcome | None]]] = field(default_factory=dict)
    stated: dict[int, frozenset[str]] = field(default_factory=dict)
    unreadable: set[int] = field(default_factory=set)  # the milestones of such rule reports
    unfinished_reports: int = 0
    reached: set[int] = field(default_factory=set)
    evidence: list[Probe] = field(default_factory=list)
    probes: int = 0
    probes_ran: int = 0
    units: int = 0
    bill: Bill = field(default_factory=Bill)
    faults: int = 0
    flags: set[str] = field(default_factory=set)
    _round: int = 0

    @property
    def header(self) -> Header:
        return self.journal.header

    @property
    def folder(self) -> RunFolder:
        return RunFolder(self.journal.path.parents[1])

    @property
    def tasks(self) -> list[Task]:
        """The tasks that are in any of its exams."""
        asked = {task for exam in self.outcomes.values() for task in exam}
        return [task for task in self.world.tasks if task.id in asked]

    @property
    def is_complete(self) -> bool:
        header = self.header
        return not any(
            self.counts(milestone)[None]
            or (header.has_rule_reports and milestone not in self.stated)
            for milestone in header.milestones
        )

    def share(self, milestone: int, tasks: Iterable[Task]) -> Share | None:
        """Return the correct answers to `tasks`, or None if any answer of that exam is missing."""
        exam = self.outcomes[milestone]
        if any(None in passes for passes in exam.values()):
            return None
        given = [outcome for task in tasks for outcome in exam.get(task.id, ())]
        return Share(correct=given.count(Outcome.CORRECT), answers=len(given))

    def score(self, milestone: int, tasks: Iterable[Task] | None = None) -> float | None:
        share = self.share(milestone, self.tasks if tasks is None else tasks)
        return share.percent if share else None

    def noise(self, milestone: int) -> float | None:
        """Return the standard deviation between the scores of the answer passes."""
        passes = list(zip(*self.outcomes[milestone].values(), strict=True))
        if len(passes) < 2 or self.score(milestone) is None:
            return None
        return stdev(100 * given.count(Outcome.CORRECT) / len(given) for given in passes)

    def counts(self, milestone: int) -> Counter[Outcome | None]:
        return Counter(o for passes in self.outcomes[milestone].values() for o in passes)

    def had(self, question: Question) -> bool:
        """Return whether a question was answered when the journal was read. It may have grown."""
        if question.task is None:
            return question.milestone in self.stated
        return self.outcomes[question.milestone][question.task][question.index] is not None

    def record(self, event: Event) -> None:
        self.bill.add(event)
        match event:
            case Answer(question=question):
                if question.index < 0:  # a list would count it from the end
                    raise IndexError(question.index)
                self.outcomes[question.milestone][question.task or ""][question.index] = (
                    event.outcome
                )
            case Report(question=question):
                self.stated[question.milestone] = frozenset(
                    r for r, ok in event.stated.items() if ok
                )
                self.unfinished_reports += event.stop is not Stop.FINISHED
                if not is_readable(event, self.world):
                    self.unreadable.add(question.milestone)
            case Milestone():
                self.reached.add(event.milestone)
                if event.tasks:
                    self._settle_exam(event.milestone, event.tasks)
            case Fault():
                self.faults += 1
            case Script():
                self.source = event.source
                for message in event.messages:
                    self._note_evidence(message)
            case Turn():
                if event.stop is Stop.CONTEXT_OVERFLOW:
                    self.flags.add("context_overflow")
                if event.stop is Stop.OUT_OF_TIME:
                    self.flags.add("out_of_time")
                if event.call_as_text:
                    self.flags.add("tool_call_as_text")
            case ToolResult():
                self.probes += event.probe is not None
                self.probes_ran += event.ran
                self.units += event.units if event.ran else 0
        self._note_evidence(event)

    def set_exam(self, milestone: int, tasks: Iterable[str]) -> None:
        self.outcomes[milestone] = {task: [None] * self.header.settings.answers for task in tasks}

    def _settle_exam(self, milestone: int, tasks: Sequence[str]) -> None:
        family = {task.id: task.family for task in self.world.tasks}
        planned = self.outcomes[milestone]
        if sorted(family[t] for t in tasks) != sorted(family[t] for t in planned):
            self.flags.add("unbalanced_exam")
        self.set_exam(milestone, tasks)

    def _note_evidence(self, event: Event) -> None:
        if isinstance(event, Prompt) and event.role == "round":
            self._round += 1
        elif isinstance(event, ToolResult) and event.ran and event.probe is not None:
            self.evidence.append(Probe(self._round, event.probe))


def read_runs(folders: Sequence[RunFolder]) -> list[Trajectory]:
    """Return every trajectory that is due, begun or not, once."""
    worlds: dict[str, World] = {}
    trajectories = []
    runs, warnings = named_runs(folders)
    for name, folder in runs.items():
        manifest = folder.manifest()
        if not (journals := folder.journals()):
            raise InputError(f"{folder.path} has no journals")
        warnings += omissions.of_strays(name, folder.strays(journals))
        warnings += omissions.of_gaps(name, journals)
        for journal in journals:
            header = journal.header
            if header.fingerprint not in worlds:
                worlds[header.fingerprint] = folder.world_of(header)
            best = header.arm is Arm.REPLAY and manifest is not None and manifest.replay == "best"
            read = with_events(
                Trajectory(name, journal, worlds[header.fingerprint], best, warnings)
            )
            warnings += omissions.of_repeats(name, journal, read.repeats)
            trajectories.append(read)
    return trajectories


def named_runs(folders: Sequence[RunFolder]) -> tuple[dict[str, RunFolder], list[str]]:
    """Return the runs by name, and warnings. A folder named twice, or a copy, counts once."""
    distinct = {folder.path.resolve(): folder for folder in folders}
    named = dict(zip(_run_names(list(distinct)), distinct.values(), strict=True))
    if len(named) == 1:
        return named, []
    runs: dict[str, RunFolder] = {}
    warnings: list[str] = []
    for name, copies in copies_among(named).items():
        warnings += omissions.of_copies(name, copies)
        rest = replace(named[name], copied=frozenset(copies))
        if not copies or rest.journals():
            runs[name] = rest
    return runs, warnings


def _run_names(paths: Sequence[Path]) -> list[str]:
    """Return the shortest path suffixes that differ, so that a report shows no home folder."""
    for length in range(1, max(len(path.parts) for path in paths)):
        names = ["/".join(path.parts[-length:]) for path in paths]
        if len(set(names)) == len(names):
            return names
    return [str(path) for path in paths]


def with_events(trajectory: Trajectory) -> Trajectory:
    """Record the journal's events in a new trajectory, and return it."""
    header, path = trajectory.header, trajectory.journal.path
    schedule = ExamSchedule(trajectory.world, header.settings, header.arm)
    known = {task.id for task in trajectory.world.tasks}
    has_its_tasks = 0 < len(header.tasks) == len(known & {*header.tasks})
    if header.milestones != tuple(schedule.exams) or not has_its_tasks:
        raise JOURNAL.damaged(path, "line 1: its exams are not those of its world")
    for milestone, exam in schedule.exams.items():
        planned = [task.id for task in exam] if schedule.is_fresh else header.tasks
        trajectory.set_exam(milestone, planned)
    for event in trajectory.journal.events(trajectory.repeats.append):
        try:
            trajectory.record(event)
        except LookupError:
            raise JOURNAL.damaged(path, "it answers a question that was never set") from None
    could_probe = header.arm is Arm.AUTONOMOUS or header.arm.is_given_probes
    has_explored = header.settings.rounds > 0 and header.milestones[-1] in trajectory.reached
    if could_probe and has_explored and not trajectory.probes_ran:
        trajectory.flags.add("no_probe_ran")
    return trajectory
