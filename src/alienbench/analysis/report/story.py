"""One trajectory as the page tells it: its probes, its last rule report and its last answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import escape

from alienbench.analysis.scoring.groups import Member
from alienbench.analysis.scoring.stages import cause_of, stated_at
from alienbench.core.wording import printable
from alienbench.core.world import Outcome, Task
from alienbench.protocol.events import Event, Script
from alienbench.protocol.messages import Prompt, ToolResult, Turn

_LEFT_OUT = "[...]"


@dataclass(frozen=True)
class Step:
    """A remark of the agent's; or a probe, which has a `result`."""

    text: str
    result: str | None = None
    number: int | None = None  # among the probes that ran, from 1


@dataclass(frozen=True)
class Graded:
    """The answer to a task that is shown: the first that was lost, if any was."""

    outcome: Outcome
    reply: str
    reason: str


@dataclass
class Story:
    member: Member
    rounds: list[list[Step]] = field(default_factory=list)
    rule_report: str | None = None
    answers: dict[str, Graded] = field(default_factory=dict)  # by task

    @property
    def end(self) -> int:
        return self.member.row.milestone_numbers[-1]

    @cached_property
    def shown_by(self) -> dict[int, list[str]]:
        """The rules that each probe exposed."""
        shown: dict[int, list[str]] = {}
        for stages in self.member.row.rules:
            for number in stages.exposed_by or ():
                shown.setdefault(number, []).append(stages.rule)
        return shown

    @cached_property
    def lost(self) -> set[str]:
        """The tasks of which it lost any answer."""
        return {t for t, graded in self.answers.items() if graded.outcome is not Outcome.CORRECT}

    def marks(self, task: str) -> str:
        """Return a sign for each answer to a task at the last exam."""
        signs = {Outcome.CORRECT: "✓", Outcome.WRONG: "✗", None: "·"}
        passes = self.member.trajectory.outcomes[self.end][task]
        return "".join(signs.get(outcome, "\u2013") for outcome in passes)

    def cause(self, task: Task) -> str | None:
        if self.member.row.losses is None or task.id not in self.lost:
            return None
        pinned = {stages.rule for stages in self.member.row.rules if stages.pinned[-1]}
        stated = stated_at(self.member.trajectory, self.end)
        return cause_of(self.answers[task.id].outcome, task, stated, pinned)


def story_of(member: Member, events: Iterable[Event], room: int) -> Story:
    """Return a trajectory's story. Its texts are shortened in proportion to `room`, in bytes."""
    story, trajectory = Story(member), member.trajectory
    end, ran = story.end, 0
    shown = {task: _pass_to_show(passes) for task, passes in trajectory.outcomes[end].items()}
    for given in events:
        if given.type == "answer" or given.type == "report":
            asked = given.question
            if asked.milestone != end or not trajectory.had(asked):
                continue
            if given.type == "report":
                story.rule_report = excerpt(given.reply, max(room, 4000), keep_end=True)
            elif asked.task and asked.index == shown[asked.task]:
                own = room // 3 if given.outcome is Outcome.CORRECT else room
                reply = excerpt(given.reply, own, keep_end=True)
                story.answers[asked.task] = Graded(given.outcome, reply, excerpt(given.reason, 600))
            continue
        # An arm that continues another trajectory has that one's rounds in its script.
        for event in given.messages if isinstance(given, Script) else [given]:
            match event:
                case Prompt(role="round"):
                    story.rounds.append([])
                case Turn() if event.text.strip() and story.rounds:
                    story.rounds[-1].append(Step(excerpt(event.text, room // 4)))
                case ToolResult(probe=str(probe)) if story.rounds:
                    ran += event.ran
                    # The journal may have grown since it was scored.
                    number = ran if event.ran and ran <= len(trajectory.evidence) else None
                    result = excerpt(event.result or "", max(room // 2, 500))
                    story.rounds[-1].append(Step(excerpt(probe, max(room, 2000)), result, number))
    return story


def _pass_to_show(passes: list[Outcome | None]) -> int:
    """Return the index of the answer to show: the first that failed, else the first given."""
    given = [index for index, outcome in enumerate(passes) if outcome]
    return min(given, key=lambda index: passes[index] is Outcome.CORRECT, default=0)


def excerpt(text: str, room: int, keep_end: bool = False) -> str:
    """Return text shortened to `room` bytes of HTML. `keep_end` keeps a reply's final answer."""
    text, length = text.strip("\n"), room
    while True:
        kept = printable(text[max(len(text) - length, 0) :] if keep_end else text[:length])
        if (size := len(escape(kept).encode("utf-8"))) <= room:
            break
        length = min(length, len(text)) * room // size
    if length >= len(text):
        return kept
    return f"{_LEFT_OUT} {kept}" if keep_end else f"{kept} {_LEFT_OUT}"
