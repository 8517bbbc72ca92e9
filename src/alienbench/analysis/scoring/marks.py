"""The star on a score of which many answers could not be judged, with its cause and its remedy.

Such answers score 0, though they say more about a cap or a server than about what was learnt.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from alienbench.core.wording import CHECK_THE_PARSER
from alienbench.core.world import Frozen, Outcome

_MOST_PERCENT = 5
STAR = "*"
MEANING = f"{STAR} Over {_MOST_PERCENT}% of the answers could not be judged"
# What happened to the answers, and what to do about it.
_CAUSES = {
    Outcome.CUT_OFF: ("cut off", "raise --max-tokens, or lower the reasoning effort"),
    Outcome.CONTEXT_OVERFLOW: (
        "context overflow",
        "give the model a longer context window, or fewer rounds or probes",
    ),
    Outcome.REFUSED: ("refused", "check the provider's content filter"),
    Outcome.OUT_OF_TIME: ("out of time", "raise --deadline, or lower --concurrency"),
    Outcome.NO_ANSWER: (
        "no answer",
        "check that the replies answer in the form that the task asks for",
    ),
    Outcome.ONLY_REASONING: ("only reasoning", CHECK_THE_PARSER),
}
Exam = Mapping[Outcome, int]  # its answers, by their outcome


class Mark(Frozen):
    """A warning that over 5% of the answers at one exam, or at all exams, could not be judged."""

    milestone: int | None  # None: all exams together
    percent: float
    answers: int
    causes: dict[Outcome, int]  # the most frequent first
    remedies: tuple[str, ...]  # one for each cause


def marks_of(trajectories: Iterable[Mapping[int, Exam]]) -> tuple[Mark, ...]:
    """Return the marks of some trajectories, pooled. Each maps its milestones to its exams."""
    exams: dict[int | None, Counter[Outcome]] = {}
    for trajectory in trajectories:
        for milestone, exam in trajectory.items():
            exams.setdefault(milestone, Counter()).update(exam)
    if len(exams) > 1:
        exams[None] = sum(exams.values(), Counter())
    marks = []
    for place, counts in exams.items():
        causes = {outcome: n for outcome, n in counts.most_common() if n and outcome in _CAUSES}
        if 100 * (unjudged := sum(causes.values())) > _MOST_PERCENT * counts.total():
            mark = Mark(
                milestone=place,
                percent=100 * unjudged / counts.total(),
                answers=counts.total(),
                causes=causes,
                remedies=tuple(_CAUSES[cause][1] for cause in causes),
            )
            marks.append(mark)
    return tuple(marks)


def on_end_point(marks: Sequence[Mark], end: int) -> list[Mark]:
    """Return the marks that star the end point: that of the last exam, and that of all exams."""
    return [mark for mark in marks if mark.milestone in (end, None)]


def explanation(marks: Sequence[Mark]) -> str:
    """Return one score's marks in words: the last exam that has one, its causes, and the remedy."""
    last = [mark for mark in marks if mark.milestone is not None][-1]
    in_all = "".join(f", and {m.percent:.1f}% at all exams," for m in marks if m.milestone is None)
    return (
        f"{last.percent:.1f}% of {last.answers:,} answers at M{last.milestone}{in_all} "
        f"could not be judged{_causes_and_remedies(marks)}"
    )


def footnote(marks: Sequence[Mark]) -> str:
    """Return what the star means, for the marks of several scores. It is empty without any."""
    return f"{MEANING}{_causes_and_remedies(marks)}" if marks else ""


def _causes_and_remedies(marks: Sequence[Mark]) -> str:
    found = dict.fromkeys(_CAUSES[cause] for mark in reversed(marks) for cause in mark.causes)
    causes, remedies = zip(*found, strict=True)
    return f" ({', '.join(causes)}). Remedy: {'; '.join(remedies)}."


def starred(name: str, is_marked: object) -> str:
    return f"{name}{STAR}" if is_marked else name
