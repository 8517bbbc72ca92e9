"""One trajectory as a story. It reads the journal again, and keeps only what the page shows."""

from dataclasses import dataclass, field

from markupsafe import escape

from alienbench.analysis.scoring.groups import Member
from alienbench.analysis.scoring.stages import ProbeGain
from alienbench.core.wording import printable
from alienbench.core.world import Outcome, Task
from alienbench.protocol.events import Answer, Reply, Report, Script
from alienbench.protocol.messages import Prompt, ToolResult, Turn

_LEFT_OUT = "[...]"


@dataclass(frozen=True)
class StoryStep:
    """A remark of the agent's; or a probe, which has a `result`."""

    text: str
    result: str | None = None
    gain: ProbeGain | None = None


@dataclass(frozen=True)
class Graded:
    task: str
    prompt: str
    outcomes: list[list[Outcome | None]]  # by milestone and pass
    shown_pass: int
    reply: str | None
    reason: str


@dataclass
class Story:
    member: Member
    inherited_probes: int = 0
    rounds: list[list[StoryStep]] = field(default_factory=list)
    rule_report: str | None = None
    answers: list[Graded] = field(default_factory=list)


def story_of(member: Member, room: int) -> Story:
    """Return a trajectory's story. Its texts are shortened in proportion to `room`, in bytes."""
    trajectory, end = member.trajectory, member.row.milestone_numbers[-1]
    gains = iter(member.row.probe_gains or ())
    shown = {task: _pass_to_show(passes) for task, passes in trajectory.outcomes[end].items()}
    replies: dict[str, tuple[str, str]] = {}
    story = Story(member)
    for event in trajectory.journal.events():
        match event:
            case Script() if event.messages:
                story.inherited_probes = len(trajectory.evidence)
            case Prompt(role="round"):
                story.rounds.append([])
            case Turn() if event.text.strip() and story.rounds:
                story.rounds[-1].append(StoryStep(excerpt(event.text, room // 2)))
            case ToolResult(probe=str(probe)) if story.rounds:
                gain = next(gains, None) if event.ran else None
                result = excerpt(event.result or "", room // 2)
                story.rounds[-1].append(StoryStep(excerpt(probe, room), result, gain))
            case Reply() if not trajectory.had(event.question):
                pass
            case Report() if event.question.milestone == end:
                story.rule_report = excerpt(event.reply, 3 * room, keep_end=True)
            case Answer(question=asked) if asked.milestone == end and asked.task:
                if asked.index == shown[asked.task]:
                    reply = excerpt(event.reply, room, keep_end=True)
                    replies[asked.task] = reply, excerpt(event.reason, room // 4)

    def graded(task: Task) -> Graded:
        reply, reason = replies.get(task.id, (None, ""))
        outcomes = [exam.get(task.id, []) for exam in trajectory.outcomes.values()]
        prompt = excerpt(task.prompt, room // 3)
        return Graded(task.id, prompt, outcomes, shown[task.id], reply, reason)

    story.answers = [graded(task) for task in trajectory.tasks if task.id in shown]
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
