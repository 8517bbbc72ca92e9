"""The training sequences of one trajectory, rebuilt by replaying its journal in an `Episode`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile

from alienbench.analysis.scoring.readability import is_readable
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.world import Outcome, World
from alienbench.protocol import prompts
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Question, Report
from alienbench.protocol.messages import Conversation, Message, Prompt, Stop, Turn
from alienbench.runs.storage.journal import STANDARD

MISSING = "missing"


class SequenceType(StrEnum):
    EXPLORATION = "exploration"
    ANSWER = "answer"
    REPORT = "report"
    SESSION = "sitting"


@dataclass(frozen=True)
class TrainingSequence:
    type: SequenceType
    conversation: Conversation
    milestone: int  # of the exam that gives the reward
    reward: float | None  # from 0 to 1
    question: Question | None = None
    outcome: str | None = None
    stated: float | None = None  # the share of the targets that a rule report is right about


def sequences_of(trajectory: Trajectory) -> Iterator[TrainingSequence]:
    header = trajectory.header
    episode = Episode(trajectory.world, header.settings, header.arm, header.briefing)
    if header.protocol != STANDARD:
        whole = SequenceType.SESSION, _session(trajectory, episode)
    else:
        yield from _copies(trajectory, episode)
        whole = SequenceType.EXPLORATION, episode.conversation
    # An arm without rounds has no turn of its own: what `open-book-after` inherits is its source's.
    if header.arm.has_rounds and any(isinstance(m, Turn) for m in whole[1].messages):
        end = header.milestones[-1]
        share = trajectory.share(end, trajectory.tasks) if trajectory.is_complete else None
        yield TrainingSequence(*whole, end, share.correct / share.answers if share else None)


def _copies(trajectory: Trajectory, episode: Episode) -> Iterator[TrainingSequence]:
    """Yield a sequence for each exam question: in the order of the replies, then the missing."""
    for event in trajectory.journal.events():
        if isinstance(event, Answer | Report):
            yield _answered(episode.copy_for(event.question), event, episode.world)
        episode.record(event)
    for question in episode.questions():
        which = SequenceType.ANSWER if question.task else SequenceType.REPORT
        copy = episode.copy_for(question)
        yield TrainingSequence(which, copy, question.milestone, None, question, MISSING)


def _answered(copy: Conversation, event: Answer | Report, world: World) -> TrainingSequence:
    text = _last_words(copy, event.reply)
    if text or event.reasoning or event.stop not in (Stop.OUT_OF_TIME, Stop.CONTEXT_OVERFLOW):
        copy = replace(copy, messages=(*copy.messages, Turn(text=text, reasoning=event.reasoning)))
    asked = event.question
    if isinstance(event, Answer):
        reward = float(event.outcome is Outcome.CORRECT)
        return TrainingSequence(
            SequenceType.ANSWER, copy, asked.milestone, reward, asked, event.outcome
        )
    # Not a reward: given the decoys, "all is as the manual says" often beats an honest report.
    is_graded = event.stated and is_readable(event, world)
    stated = sum(event.stated.values()) / len(event.stated) if is_graded else None
    return TrainingSequence(
        SequenceType.REPORT, copy, asked.milestone, None, asked, event.stop, stated
    )


def _last_words(copy: Conversation, reply: str) -> str:
    """Return the last turn's part of a graded reply, which joins all turns since the question."""
    asked = copy.question
    since = takewhile(lambda message: message is not asked, reversed(copy.messages))
    earlier = [message.text for message in since if isinstance(message, Turn) and message.text]
    if not earlier:
        return reply
    return reply.removeprefix("\n\n".join(reversed(earlier))).removeprefix("\n\n")


def _session(trajectory: Trajectory, episode: Episode) -> Conversation:
    """Return a session as one conversation: its probes, then each task with its last answer."""
    for event in trajectory.journal.events():
        episode.record(event)
    exam = episode.all_questions()
    said: list[Message] = [Prompt(role="exam", text=prompts.EXAM)] if exam else []
    for question in exam:
        said += [*episode.prompts_of(question), Turn(text=episode.saved_answer(question))]
    return replace(episode.conversation, messages=(*episode.conversation.messages, *said))
