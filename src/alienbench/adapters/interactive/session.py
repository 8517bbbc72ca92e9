"""One episode for someone whose context cannot be copied: an outside agent, or a person.

There is one exam, and its tasks are shown only once the last milestone is in the journal, so
probing cannot open again. An answer is journalled as a `Draft`, which a later one replaces.
Nothing is graded before `finish`: until then no verdict exists, in memory or on disk.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from alienbench.agents.agent import AgentSpec
from alienbench.core.errors import InputError
from alienbench.core.names import MAX_NAME_LENGTH
from alienbench.core.wording import counted
from alienbench.core.world import Outcome, World
from alienbench.protocol import prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Draft, Event, Question
from alienbench.protocol.messages import Prompt, ToolCall, ToolResult, Turn
from alienbench.protocol.settings import Arm
from alienbench.runs.planning import defaults
from alienbench.runs.planning.plan import Planned, Study, make_plan
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import PROTOCOL_SETTING, Journal
from alienbench.worlds.description import remarks_on
from alienbench.worlds.kinds import blaming_plugin
from alienbench.worlds.naming import seed_range, world_files_in

_OWNER_ONLY = 0o700


class Refusal(Exception):
    """A step that is not allowed now. It changed nothing, and its message is fit to show."""


@dataclass(frozen=True)
class SessionOptions:
    """The options of a session: its world, player, folder and budget. None means the default."""

    world: str
    name: str
    out: Path | None = None
    index: int = 0
    rounds: int | None = None
    probes: int | None = None
    tasks: int | None = None
    arm: Arm = Arm.AUTONOMOUS  # or `direct`, the control: the same exam with no probes


class Session:
    """One episode in progress. Rounds and tasks are numbered from 1. It is not thread-safe."""

    def __init__(self, folder: RunFolder, world: World, journal: Journal) -> None:
        self.remarks = remarks_on(world)  # for the operator: they may quote hidden inputs
        self.folder, self._world, self._journal = folder, world, journal
        self.briefing = journal.header.briefing
        self.rounds = journal.header.settings.rounds
        self.is_control = not journal.header.arm.has_rounds
        self.tool = world.tool
        self.id = journal.path.stem  # unique in its folder. It holds the seed
        self.catch_up()
        self.is_resumed = any(isinstance(event, Turn | Draft) for event in journal.events())

    def catch_up(self) -> None:
        """Bring the state up to date with the journal. The caller must hold the run's lock."""
        if Journal.open(self._journal.path).header != self._journal.header:
            raise InputError(f"{self.folder.path} now holds another session: start again")
        self._journal.mend()
        self._replay()
        self._advance()
        if self._verdicts:  # it may have been stopped while it was being graded
            self.finish(leave_unanswered=True)

    @property
    def exploring(self) -> bool:
        return self._episode.exploring

    @property
    def finished(self) -> bool:
        return bool(self._verdicts) and not self._episode.questions()

    @property
    def round(self) -> int:
        return len(self.results())

    @property
    def probes_left(self) -> int:
        return self._episode.conversation.probes_left

    @property
    def task_count(self) -> int:
        return len(self._journal.header.tasks)

    def results(self) -> list[list[ToolResult]]:
        """Return the probes' results, for each round that has begun."""
        rounds: list[list[ToolResult]] = []
        for message in self._episode.conversation.messages:
            if isinstance(message, Prompt) and message.role == "round":
                rounds.append([])
            elif isinstance(message, ToolResult):
                rounds[-1].append(message)
        return rounds

    def probe(self, text: str) -> str:
        self._require_exploring()
        if not self.probes_left:
            raise Refusal(prompts.OVER_BUDGET)
        call = ToolCall(id=f"call-{self.round}-{len(self.results()[-1]) + 1}", probe=text)
        self._advance(Turn(calls=(call,)))
        result = self.results()[-1][-1]
        return result.text if result.result is None else result.result

    def end_round(self, number: int) -> None:
        """End a round. It is named by number, so that a repeated request cannot end two."""
        self._require_exploring()
        if number != self.round:
            raise Refusal("No round was ended: that is not the current round.")
        self._advance(Turn(ends_round=True))

    def task(self, number: int) -> str:
        return self._episode.prompts_of(self._question(number))[0].text

    def answer_to(self, number: int) -> str:
        return self._episode.saved_answer(self._question(number))

    def unanswered(self) -> list[int]:
        return [n for n in range(1, self.task_count + 1) if not self.answer_to(n).strip()]

    def answer(self, number: int, reply: str) -> None:
        """Save an answer, replacing an earlier one. An empty one withdraws it."""
        question = self._question(number)
        if self._verdicts:
            raise Refusal("Not saved: the exam has been handed in.")
        self._commit(Draft(question=question, turn=Turn(text=reply)))

    def finish(self, leave_unanswered: bool = False) -> int:
        """Grade the exam, unless that is done. Return the number of correct answers."""
        if (blank := self.unanswered()) and not leave_unanswered and not self._verdicts:
            raise Refusal(f"Not finished: {counted(len(blank), 'task')} would have no answer.")
        with blaming_plugin(self._world.kind):
            verdicts = [*map(self._episode.judge_saved, self._episode.questions())]
        self._commit(*verdicts)
        return self._verdicts.count(Outcome.CORRECT)

    def _require_exploring(self) -> None:
        self._advance()  # redo what a failed write left undone
        if self.is_control:
            raise Refusal("This session has no probes.")
        if not self.exploring:
            raise Refusal("The last round is over, and probing is closed for good.")

    def _question(self, number: int) -> Question:
        if self.exploring:
            raise Refusal("The exam begins when the last round has been ended.")
        if not 1 <= number <= len(self._exam):
            raise Refusal(f"There is no such task: they are numbered 1 to {len(self._exam)}.")
        return self._exam[number - 1]

    def _advance(self, turn: Turn | None = None) -> None:
        """Record a turn, and the harness's moves up to the next turn.

        A turn is written with its result, or a probe that makes the world fail would be run again
        at every resume.
        """
        events: list[Event] = []
        with self._undone_on_failure():
            move: Event | None = turn
            while self.exploring and (move := move or self._step()):
                self._record(move)
                events.append(move)
                move = None
            self._write(events)

    def _step(self) -> Event | None:
        with blaming_plugin(self._world.kind):
            return self._episode.step()

    def _commit(self, *events: Event) -> None:
        with self._undone_on_failure():
            self._write(events)
            for event in events:
                self._record(event)

    def _write(self, events: Sequence[Event]) -> None:
        for event in events:
            self._journal.append(event)
        if events:
            self._journal.sync()

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._replay()
            raise

    def _replay(self) -> None:
        header = self._journal.header
        self._episode = Episode(self._world, header.settings, header.arm, header.briefing)
        self._exam: list[Question] = []
        self._verdicts: list[Outcome] = []
        for event in self._journal.events():
            self._record(event)

    def _record(self, event: Event) -> None:
        self._episode.record(event)
        if isinstance(event, Answer):
            self._verdicts.append(event.outcome)
        self._exam = self._exam or self._episode.questions()


@contextmanager
def open_session(options: SessionOptions, protocol: str, round_end: str) -> Iterator[Session]:
    """Yield a new or resumed session, and hold the run's lock until the block ends."""
    folder = RunFolder(options.out or defaults.folder_for(_study(options, protocol)))
    with folder.locked():
        yield begin_session(folder, options, protocol, round_end)


def begin_session(
    folder: RunFolder, options: SessionOptions, protocol: str, round_end: str
) -> Session:
    """Return a new or resumed session. The folder must be locked.

    `round_end` completes the briefing's sentence "A round ends when".
    """
    study = _study(options, protocol)
    plan = make_plan(study, folder)
    planned = plan.trajectories[options.index]
    _refuse_beside_its_pair(folder, planned)
    briefing = prompts.briefing(planned.world, study.settings, options.arm, round_end)
    header = planned.header.model_copy(update={"briefing": briefing})
    folder.path.chmod(_OWNER_ONLY)  # its files hold the answers, and their names the seed
    replace(plan, trajectories=[replace(planned, header=header)]).write()
    return Session(folder, planned.world, Journal.open(planned.path))


def _refuse_beside_its_pair(folder: RunFolder, planned: Planned) -> None:
    """Refuse to have a session and its control open at once. One would show the other's tasks."""
    header = planned.header
    arm = Arm.DIRECT if header.arm is Arm.AUTONOMOUS else Arm.AUTONOMOUS
    path = folder.journal_path(header.world, header.agent, arm, header.index)
    if planned.path.exists() or not path.exists():
        return
    if not any(isinstance(event, Answer) for event in Journal.open(path).events()):
        raise InputError(
            f"{folder.path} has this exam open with --arm {arm}: hand that one in first"
        )


def _study(options: SessionOptions, protocol: str) -> Study:
    if not options.name.strip():
        raise InputError("--name is empty")
    if len(options.name) > MAX_NAME_LENGTH:
        raise InputError(f"--name has at most {MAX_NAME_LENGTH} characters")
    if seed_range(options.world) or world_files_in(options.world):
        raise InputError("a session takes one world, and not a range or a folder of them")
    settings = defaults.one_exam(options.rounds, options.probes, options.tasks)
    spec = AgentSpec(options.name, _no_agent, {PROTOCOL_SETTING: protocol})
    return Study([options.world], [spec], [options.arm], options.index + 1, settings)


def _no_agent(world: World) -> NoReturn:
    raise TypeError("whoever takes a session drives it, and cannot be called by the runner")
