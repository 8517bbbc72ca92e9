"""Playing one journal again. All that the harness said or judged must come out the same."""

import re
from collections.abc import Sequence
from pathlib import Path

from alienbench.analysis.audit.findings import Audit
from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld
from alienbench.core.wording import clipped
from alienbench.core.world import Observation, World
from alienbench.protocol import exam, prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import (
    Answer,
    Draft,
    Event,
    Fault,
    Milestone,
    Prices,
    Question,
    Report,
    Script,
)
from alienbench.protocol.messages import Prompt, ToolResult, Turn
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.pairing import script_from
from alienbench.runs.storage.journal import STANDARD, Header, Journal
from alienbench.worlds.series import is_current

_WARNING = re.compile(r"(?<=# The manual may be wrong\n\n).*?(?=\n\n)", re.DOTALL)
_FIRST_RELEASES_WARNING = """\
The real world differs from this manual in ways that you are not told. Its rules are fixed, and the
same everywhere in this conversation. Find out how it really works: you will be examined on tasks
in the real world, without any tool."""
_SESSIONS_ROUND_END = re.compile(r"(?<=A round ends when )you [^,]{1,20}(?=, and its)")


class _Departure(Exception):
    """The journal has left the protocol, so that nothing after this line can be judged."""


class Replay:
    """Checks one journal. `sources` are the run's autonomous journals of its agent and world."""

    def __init__(
        self, journal: Journal, world: World, sources: Sequence[Path], audit: Audit
    ) -> None:
        self._journal, self._world, self._audit = journal, world, audit
        self._header = header = journal.header
        self._sources = sources
        self._episode = Episode(world, header.settings, header.arm)
        self._due: set[Question] = set()
        self._has_begun = False
        self._line = 1

    def run(self) -> None:
        try:
            self._check_header()
            for self._line, event in self._journal.lines():  # noqa: B020
                self._check(event)
        except _Departure as departure:
            self._fault(f"{departure}. The rest of this journal was not checked")
        except InputError as error:
            self._audit.faults.append(str(error))
        else:
            self._audit.checked["journal", "held to the budget and the closed book"] += 1

    def _fault(self, cause: str) -> None:
        self._audit.faults.append(f"journals/{self._journal.path.name}, line {self._line}: {cause}")

    def _check_header(self) -> None:
        header = self._header
        expected = Header.of(self._episode, header.agent, header.agent_settings, header.index)
        briefings = header.briefing, expected.briefing
        if header.protocol != STANDARD:
            briefings = _SESSIONS_ROUND_END.sub(prompts.ROUND_END, briefings[0]), briefings[1]
        if briefings[0] not in (briefings[1], _WARNING.sub(_FIRST_RELEASES_WARNING, briefings[1])):
            self._fault("open book: the briefing is not that of its world and budget")
        if header.model_copy(update={"briefing": expected.briefing}) != expected:
            raise _Departure("its exams are not those of its world and settings")

    def _check(self, event: Event) -> None:
        if isinstance(event, Fault | Prices):
            return
        is_first, self._has_begun = not self._has_begun, True
        arm = self._header.arm
        if is_first and isinstance(event, Script) and (arm.uses_source or arm is Arm.FIXED):
            self._check_script(event)
        elif is_first and arm.needs_source:
            raise _Departure("its arm must begin with what an autonomous trajectory did")
        elif isinstance(event, Draft | Answer | Report):
            self._check_exam(event)
        else:
            self._check_exploring(event)
        self._episode.record(event)
        if isinstance(event, Milestone):
            self._due.update(self._episode.all_questions(event.milestone))

    def _check_script(self, script: Script) -> None:
        arm, settings = self._header.arm, self._header.settings
        if script.messages and arm is not Arm.OPEN_BOOK_AFTER:
            raise _Departure("open book: this arm is given no conversation")
        lengths = {
            Arm.REPLAY: script.probes,
            Arm.FIXED: script.probes,
            Arm.NO_FEEDBACK: script.turns,
        }
        if arm in lengths and len(lengths[arm]) != settings.rounds:
            raise _Departure("broken budget: its script has another number of rounds")
        if any(len(probes) > settings.probes for probes in script.probes):
            raise _Departure("broken budget: its script has too many probes in a round")
        name = self._journal.path.name
        if not arm.needs_source and (arm is Arm.FIXED or script.source is None):
            if script == self._episode.step():
                return
            if arm is Arm.FIXED and not is_current(self._world):
                self._audit.leave_out("the choice of fixed probes in an older world", name)
            else:
                self._fault("its script is not the one that the protocol gives")
        elif not (source := [path for path in self._sources if path.name == script.source]):
            self._audit.leave_out("the scripts of control arms that draw on another run", name)
        elif script != script_from(source, arm):
            self._fault(f"its script is not what {script.source} did")

    def _check_exploring(self, event: Event) -> None:
        episode = self._episode
        if not episode.exploring:
            raise _Departure(f"open book: {_name_of(event)} after the exploring had ended")
        if isinstance(self._world, ExternalWorld):
            episode.run_probe = lambda text: _as_recorded(event)
        had_probes = episode.conversation.probes_left
        expected = episode.step()
        if isinstance(event, ToolResult) and isinstance(expected, ToolResult):
            self._check_result(event, expected, had_probes)
        elif event != expected and not (expected is None and isinstance(event, Turn)):
            is_over_budget = isinstance(event, Turn | ToolResult) and not had_probes
            kind = "broken budget" if is_over_budget else "open book"
            due = _name_of(expected) if expected else "the agent's turn"
            if due == _name_of(event):
                raise _Departure(f"{kind}: {due} is not the one that the protocol gives")
            raise _Departure(f"{kind}: {_name_of(event)} stands where the protocol has {due}")

    def _check_result(self, stored: ToolResult, expected: ToolResult, had_probes: int) -> None:
        if stored.probe is not None and not had_probes:
            raise _Departure("broken budget: a probe was run when its round had none left")
        if stored.probe != expected.probe:
            self._fault("changed probe: this is not the probe that the agent sent")
        elif stored != expected:
            was, now = (clipped(each.result or each.text, 60) for each in (stored, expected))
            detail = f"it has {was!r}, and the world gives {now!r}"
            other = "what the agent was shown, or what it cost, is not what the world gives"
            self._fault(f"changed probe result: {detail if was != now else other}")
        if expected.probe is not None and not isinstance(self._world, ExternalWorld):
            self._audit.checked["probe", "run again"] += 1

    def _check_exam(self, event: Draft | Answer | Report) -> None:
        question, episode = event.question, self._episode
        asked = f"{question.task or 'the rule report'} at M{question.milestone}"
        if question not in self._due or isinstance(event, Answer if not question.task else Report):
            raise _Departure(f"open book: a reply to {asked}, which had not been set")
        if episode.is_answered(question):
            self._fault(f"a second answer to {asked}")
        elif isinstance(event, Draft):
            is_copy = self._header.protocol == STANDARD
            if is_copy and not isinstance(episode.judge(question, event.turn), Draft):
                self._fault(f"an answer to {asked} was put aside, and not graded")
        elif isinstance(event, Answer):
            self._check_verdict(event, asked)
        else:
            self._audit.checked["rule report", "graded again"] += 1
            if event.stated != episode.stated_in(event.reply):
                self._fault(f"changed verdict on {asked}")

    def _check_verdict(self, answer: Answer, asked: str) -> None:
        episode, question = self._episode, answer.question
        if self._header.protocol == STANDARD:
            task = episode.tasks[question.task or ""]
            found = exam.grade_answer(self._world, task, answer.reply, answer.stop).outcome
        else:
            saved = episode.judge_saved(question)
            assert isinstance(saved, Answer)
            if saved.reply != answer.reply:
                self._fault(f"the answer to {asked} is not the last one that was saved")
            found = saved.outcome
        self._audit.checked["answer", "graded again"] += 1
        if found is not answer.outcome:
            self._fault(
                f"changed verdict on {asked}: it has {answer.outcome}, and grades as {found}"
            )


def _as_recorded(event: Event) -> Observation:
    if not isinstance(event, ToolResult):
        return Observation("", ran=False, units=0)
    return Observation(event.result or "", ran=event.ran, units=event.units)


def _name_of(event: Event) -> str:
    if isinstance(event, Prompt):
        return f"a prompt ({event.role})"
    if isinstance(event, Milestone):
        return f"milestone {event.milestone}"
    return "a probe's result" if isinstance(event, ToolResult) else f"a {event.type}"
