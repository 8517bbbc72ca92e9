"""One trajectory as a state machine. Whoever drives it does the input and output.

    while episode.exploring:
        episode.record(episode.step() or agent_turn(episode.conversation))
    for question in episode.questions():
        while not episode.is_answered(question):
            episode.record(episode.judge(question, agent_turn(episode.copy_for(question))))

Only `record` changes the state, so recording a journal's events again resumes a trajectory.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from alienbench.core.discovery import RuleReport, rule_report_of
from alienbench.core.world import Grade, Observation, Outcome, World
from alienbench.protocol import exam, prompts
from alienbench.protocol.events import Answer, Draft, Event, Milestone, Question, Report, Script
from alienbench.protocol.messages import (
    Conversation,
    Message,
    Prompt,
    Stop,
    ToolCall,
    ToolResult,
    Turn,
)
from alienbench.protocol.schedule import ExamSchedule
from alienbench.protocol.settings import Arm, Settings

MAX_REMINDERS = 2


@dataclass
class _Round:
    """One round's state. Every turn spends a probe or a reminder, or ends it, which caps turns."""

    allowed: int  # probes; in the no-feedback arm, turns
    spent: int = 0
    turns: int = 0
    reminders: int = 0
    last_turn: Turn | None = None  # until the harness has spoken after it
    was_closing_turn: bool = False  # the last turn was made with no probe left
    pending: list[ToolCall] = field(default_factory=list)

    @property
    def left(self) -> int:
        return self.allowed - self.spent


class Episode:
    def __init__(
        self,
        world: World,
        settings: Settings | None = None,
        arm: Arm = Arm.AUTONOMOUS,
        briefing: str | None = None,
    ) -> None:
        self.world = world
        # An audit replaces it, where a probe would run a command.
        self.run_probe: Callable[[str], Observation] = self._probe
        self.settings = settings or Settings()
        self.arm = arm
        self.briefing = briefing or prompts.briefing(world, self.settings, arm)
        self.tool = prompts.tool_of(world, arm)
        self.milestones = self.settings.milestones_of(arm)
        self._schedule = ExamSchedule(world, self.settings, arm)
        self.tasks = self._schedule.tasks  # of all exams, by id
        self._script: Script | None = None
        self._messages: list[Message] = []
        self._round: _Round | None = None
        self._reached: dict[int, tuple[Message, ...]] = {}
        self._drafts: dict[Question, list[Turn]] = {}
        self._saved: dict[Question, str] = {}
        self._answered: set[Question] = set()

    def _probe(self, text: str) -> Observation:
        return self.world.probe(text)

    @cached_property
    def _report(self) -> RuleReport | None:
        return rule_report_of(self.world) if self.settings.rule_reports else None

    @cached_property
    def _grade(self) -> Callable[[str, str, Stop], Grade]:
        # Agents often repeat an answer word for word.
        return lru_cache(maxsize=256)(
            lambda task, reply, stop: exam.grade_answer(self.world, self.tasks[task], reply, stop)
        )

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is made on demand, which holds functions that cannot be pickled."""
        return {k: v for k, v in vars(self).items() if k not in ("_report", "_grade")}

    @property
    def exploring(self) -> bool:
        return self.milestones[-1] not in self._reached

    @property
    def conversation(self) -> Conversation:
        left = self._round.left if self._round and self.tool else 0
        return Conversation(self.briefing, self.tool, tuple(self._messages), probes_left=left)

    def record(self, event: Event) -> None:
        match event:
            case Script():
                self._script = event
                self._messages += event.messages
            case Milestone():
                self._reached[event.milestone] = tuple(self._messages)
                self._round = None
                if event.tasks:
                    self._schedule.settle(event.milestone, event.tasks)
                    self.tasks = self._schedule.tasks
            case Prompt() | Turn() | ToolResult():
                self._record_message(event)
            case Draft():
                self._drafts.setdefault(event.question, []).append(event.turn)
                self._saved[event.question] = event.turn.text
            case Answer() | Report():
                self._drafts.pop(event.question, None)
                self._answered.add(event.question)

    def _record_message(self, message: Message) -> None:
        if not (isinstance(message, Turn) and message.stop is Stop.CONTEXT_OVERFLOW):
            self._messages.append(message)
        if isinstance(message, Prompt) and message.role == "round":
            self._round = _Round(self._allowance())
        elif (current := self._round) is None:
            return
        elif isinstance(message, Prompt):
            current.reminders += 1
            current.last_turn = None
        elif isinstance(message, Turn):
            current.turns += 1
            current.last_turn, current.pending = message, list(message.calls)
            current.was_closing_turn = not current.left
        else:
            del current.pending[:1]
            if self.tool and current.left:
                current.spent += 1

    def step(self) -> Event | None:
        """Return the harness's next move while exploring, or None when it is the agent's turn."""
        if self._script is None and (script := self._own_script()):
            return script
        if not self._reached:
            return self._before_first_milestone()
        if (current := self._round) is None:
            number, rounds = len(self._reached), self.settings.rounds
            text = prompts.round_opening(number, rounds, self.tool, self._allowance())
            return Prompt(role="round", text=text)
        if current.pending:
            return self._reply_to(current.pending[0], current)
        if (turn := current.last_turn) is None:
            return None
        if not turn.ends_round and turn.stop is not Stop.CONTEXT_OVERFLOW:
            if self.tool is None:
                if current.turns < current.allowed:
                    return Prompt(role="reminder", text=prompts.THINK_ON)
            elif not current.was_closing_turn:
                if turn.calls:
                    return None
                stalled = not current.spent or turn.call_as_text or turn.stop is not Stop.FINISHED
                if stalled and current.reminders < MAX_REMINDERS:
                    return Prompt(role="reminder", text=prompts.reminder(self.tool, current.left))
        if self.arm.is_given_probes and current.left:
            return self._reply_to(None, current)
        return self._milestone(len(self._reached))

    def _milestone(self, number: int) -> Milestone:
        results = (message for message in self._messages if isinstance(message, ToolResult))
        probes = [result.probe for result in results if result.probe is not None]
        return Milestone(milestone=number, tasks=self._schedule.choose(number, probes))

    def _own_script(self) -> Script | None:
        """Return the script of a control arm that was given none, or None for other arms."""
        rounds, each = self.settings.rounds, self.settings.probes
        if self.arm.needs_source:
            raise ValueError(f"the {self.arm} arm needs the script of an autonomous trajectory")
        if self.arm is Arm.FIXED:
            probes = tuple(self.world.fixed_probes(rounds * each) or ())
            return Script(probes=tuple(probes[n * each : (n + 1) * each] for n in range(rounds)))
        return Script(turns=(1,) * rounds) if self.arm is Arm.NO_FEEDBACK else None

    def _before_first_milestone(self) -> Event:
        told = any(
            isinstance(last, Prompt) and last.role == "rules" for last in self._messages[-1:]
        )
        if self.arm.is_told_rules and not told:
            return Prompt(role="rules", text=prompts.rules(self.world))
        return self._milestone(0 if self.arm.has_rounds else self.milestones[-1])

    def _allowance(self) -> int:
        if self._script is None:
            return self.settings.probes
        index = len(self._reached) - 1
        return len(self._script.probes[index]) if self.tool else self._script.turns[index]

    def _reply_to(self, call: ToolCall | None, current: _Round) -> ToolResult:
        call_id = call.id if call else None
        if self.tool is None or not current.left:
            return ToolResult(call_id=call_id, text=prompts.OVER_BUDGET)
        notice = f"\n\n{prompts.budget_notice(current.left - 1)}" if call else ""
        if self._script:
            probe = self._script.probes[len(self._reached) - 1][current.spent]
        elif call and call.probe is not None:
            probe = call.probe
        else:
            problem = (call and call.problem) or f"the argument {self.tool.argument} is missing"
            return ToolResult(call_id=call_id, text=f"Not run: {problem}.{notice}")
        seen = self.run_probe(probe)
        text = (prompts.given_probe(probe, seen.text) if self._script else seen.text) + notice
        return ToolResult(
            call_id=call_id,
            text=text,
            probe=probe,
            result=seen.text,
            ran=seen.ran,
            units=seen.units,
        )

    def questions(self, milestone: int | None = None) -> list[Question]:
        """Return the unanswered questions, at one milestone or at all that have been reached."""
        return [each for each in self.all_questions(milestone) if not self.is_answered(each)]

    def all_questions(self, milestone: int | None = None) -> list[Question]:
        questions = []
        for reached in self._reached:
            if reached in self.milestones and milestone in (None, reached):
                for index in range(self.settings.answers):
                    questions += [
                        Question(milestone=reached, task=task.id, index=index)
                        for task in self._schedule.exams[reached]
                    ]
                if self._report:
                    questions.append(Question(milestone=reached))
        return questions

    def is_answered(self, question: Question) -> bool:
        return question in self._answered

    def copy_for(self, question: Question) -> Conversation:
        """Return a throwaway copy of the conversation at the milestone, ending in the question."""
        shared = (*self._reached[question.milestone], Prompt(role="exam", text=prompts.EXAM))
        copy = exam.copy_after(self.prompts_of(question), self._drafts.get(question, []))
        return Conversation(self.briefing, self.tool, shared + copy.messages, len(shared))

    def judge(self, question: Question, turn: Turn) -> Draft | Answer | Report:
        """Return the verdict on an exam turn, or a draft if the question needs another turn."""
        turns = [*self._drafts.get(question, []), turn]
        reply = exam.copy_after(self.prompts_of(question), turns).reply
        if reply is None:
            return Draft(question=question, turn=turn)
        return self._verdict(question, reply, turn)

    def saved_answer(self, question: Question) -> str:
        """Return a question's last draft. In a session, each replaces the one before it."""
        return self._saved.get(question, "")

    def judge_saved(self, question: Question) -> Answer | Report:
        """Return the verdict on the answer that stands when a session is handed in."""
        if (reply := self.saved_answer(question)).strip():
            return self._verdict(question, reply, Turn())
        reason = "the task was left unanswered"
        return Answer(question=question, reply="", outcome=Outcome.NO_ANSWER, reason=reason)

    def _verdict(self, question: Question, reply: str, turn: Turn) -> Answer | Report:
        kept: dict[str, Any] = {"stop": turn.stop, "reasoning": turn.reasoning, "usage": turn.usage}
        if question.task is None:
            return Report(question=question, reply=reply, stated=self.stated_in(reply), **kept)
        grade = self._grade(question.task, reply, turn.stop)
        return Answer(
            question=question, reply=reply, outcome=grade.outcome, reason=grade.reason, **kept
        )

    def stated_in(self, report: str) -> dict[str, bool]:
        """Grade a rule report: for each rule, whether it is stated rightly."""
        assert self._report
        return dict(self._report.grade(report))

    def prompts_of(self, question: Question) -> list[Prompt]:
        if question.task is not None:
            return [Prompt(role="task", text=self.tasks[question.task].prompt)]
        assert self._report
        return [Prompt(role="report", text=text) for text in self._report.prompts]
