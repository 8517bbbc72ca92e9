"""What an outside agent and a person are both told about a session."""

from alienbench.adapters.interactive.session import Session
from alienbench.core.wording import counted, fenced


def exam_terms(session: Session) -> str:
    tasks = counted(session.task_count, "task")
    when = f"After the last round comes one exam of {tasks}, and probing is closed for good."
    if session.is_control:
        when = f"This session skips the rounds, so you have no probes. Its exam of {tasks} is open."
    return (
        f"# The exam\n\n{when} Take the tasks in any order. You may replace an answer until you "
        "finish, and nothing is graded before then."
    )


def status(session: Session) -> str:
    if session.exploring:
        left = counted(session.probes_left, "probe")
        return f"Round {session.round} of {session.rounds}: {left} left."
    if session.finished:
        return "The exam has been handed in."
    answered = session.task_count - len(session.unanswered())
    return f"Exam: {answered} of {counted(session.task_count, 'task')} answered."


def unanswered(session: Session) -> str:
    """Return a sentence that lists the unanswered tasks, such as "Unanswered: 2, 5-70"."""
    blank = session.unanswered()
    firsts = [number for number in blank if number - 1 not in blank]
    lasts = [number for number in blank if number + 1 not in blank]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return f"Unanswered: {', '.join(ranges) or 'none'}."


def history(session: Session) -> list[str]:
    """Return an entry for each probe, or one that says that there is none."""
    entries = [
        f"Round {round_number}, probe {number}:\n{fenced(seen.probe or '')}\n"
        f"Result:\n{fenced(seen.result or '')}"
        for round_number, results in enumerate(session.results(), 1)
        for number, seen in enumerate(results, 1)
    ]
    return entries or ["No probe has been made."]


def task(session: Session, number: int) -> str:
    text = f"# Task {number} of {session.task_count}\n\n{session.task(number)}"
    reply = session.answer_to(number)
    return f"{text}\n\nYour saved answer:\n{fenced(reply)}" if reply.strip() else text


def score(session: Session, correct: int) -> str:
    total = session.task_count
    return f"Finished: {correct} of {counted(total, 'task')} correct ({correct / total:.1%})."
