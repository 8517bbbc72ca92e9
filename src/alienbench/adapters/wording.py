"""What an outside agent and a person are both told about a sitting."""

from alienbench.core.wording import counted
from alienbench.protocol.prompts import fenced
from alienbench.runs.sitting import Sitting


def exam_terms(sitting: Sitting) -> str:
    tasks = counted(sitting.task_count, "task")
    return (
        f"# The exam\n\nAfter the last round comes one exam of {tasks}, and probing is closed for "
        "good. Take the tasks in any order. You may replace an answer until you finish, and "
        "nothing is graded before then."
    )


def status(sitting: Sitting) -> str:
    if sitting.exploring:
        left = counted(sitting.probes_left, "probe")
        return f"Round {sitting.round} of {sitting.rounds}: {left} left."
    if sitting.finished:
        return "The exam has been handed in."
    answered = sitting.task_count - len(sitting.unanswered())
    return f"Exam: {answered} of {counted(sitting.task_count, 'task')} answered."


def unanswered(sitting: Sitting) -> str:
    """With runs of numbers as ranges: "Unanswered: 2, 5-70."."""
    blank = sitting.unanswered()
    firsts = [number for number in blank if number - 1 not in blank]
    lasts = [number for number in blank if number + 1 not in blank]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return f"Unanswered: {', '.join(ranges) or 'none'}."


def history(sitting: Sitting) -> list[str]:
    """Return an entry for each probe, or one that says that there is none."""
    entries = [
        f"Round {round_number}, probe {number}:\n{fenced(seen.probe or '')}\n"
        f"Result:\n{fenced(seen.result or '')}"
        for round_number, results in enumerate(sitting.results(), 1)
        for number, seen in enumerate(results, 1)
    ]
    return entries or ["No probe has been made."]


def task(sitting: Sitting, number: int) -> str:
    text = f"# Task {number} of {sitting.task_count}\n\n{sitting.task(number)}"
    reply = sitting.answer_to(number)
    return f"{text}\n\nYour saved answer:\n{fenced(reply)}" if reply.strip() else text


def score(sitting: Sitting, correct: int) -> str:
    total = sitting.task_count
    return f"Finished: {correct} of {counted(total, 'task')} correct ({correct / total:.1%})."
