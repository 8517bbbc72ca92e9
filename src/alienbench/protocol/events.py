"""All that can happen in a trajectory. A journal is a header and a list of these."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from alienbench.core.world import Frozen, Outcome
from alienbench.protocol.messages import Message, Prompt, Stop, ToolResult, Turn, Usage


class Script(Frozen):
    """What a control arm is given. It comes first, in the arms that have one."""

    type: Literal["script"] = "script"
    source: str | None = None  # the journal of the autonomous trajectory that it comes from
    probes: tuple[tuple[str, ...], ...] = ()  # replay and fixed: those of each round
    turns: tuple[int, ...] = ()  # no-feedback: how many in each round
    messages: tuple[Message, ...] = ()  # open-book-after: the conversation so far


class Milestone(Frozen):
    """The end of the briefing (0) or of a round. Exams copy the conversation up to here."""

    type: Literal["milestone"] = "milestone"
    milestone: int
    tasks: tuple[str, ...] | None = None  # of its exam, in a world whose exams are fresh


class Question(Frozen):
    """One exam question, asked in its own closed-book copy. With no task, it is the rule report."""

    milestone: int
    task: str | None = None
    index: int = 0


class Draft(Frozen):
    """An exam turn that is not graded yet: a tool call, part of a rule report, a saved answer."""

    type: Literal["draft"] = "draft"
    question: Question
    turn: Turn


class Reply(Frozen):
    question: Question
    reply: str
    stop: Stop = Stop.FINISHED
    reasoning: str = ""
    usage: Usage | None = None


class Answer(Reply):
    type: Literal["answer"] = "answer"
    outcome: Outcome
    reason: str


class Report(Reply):
    type: Literal["report"] = "report"
    stated: dict[str, bool]  # by rule


class Fault(Frozen):
    """A call that gave no turn, such as one that the provider failed. It is never scored."""

    type: Literal["fault"] = "fault"
    question: Question | None = None  # None while exploring
    cause: str
    usage: Usage | None = None  # if it was billed all the same


class Prices(Frozen):
    """Dollars for earlier calls that had no price, by their place among the journal's calls."""

    type: Literal["prices"] = "prices"
    costs: dict[NonNegativeInt, float]


Event = Annotated[
    Script | Prompt | Turn | ToolResult | Milestone | Draft | Answer | Report | Fault | Prices,
    Field(discriminator="type"),
]
