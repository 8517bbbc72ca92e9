"""The tools of a served session. A tool's docstring is the description that the agent reads."""

from contextlib import suppress

from alienbench.adapters.interactive import texts
from alienbench.adapters.interactive.paging import page_of, pages_of
from alienbench.adapters.interactive.session import Session
from alienbench.analysis.report.finish import finish_run
from alienbench.runs.storage.folder import RunFolder

LOG = "serve.log"
TASKS_AT_ONCE = 10

_HOW_TO_TAKE_THE_EXAM = (
    f"`tasks` shows at most {TASKS_AT_ONCE} at a time, and says how to get the next ones. Save "
    "each reply with `answer`, and hand in with `finish`. `briefing` and `history` stay open."
)


def briefing(session: Session, page: int = 1) -> str:
    """Read this first: the world's manual, worked examples, your budget and the exam. A long one
    comes in pages."""
    text = f"{session.briefing}\n\n{texts.exam_terms(session)} {_HOW_TO_TAKE_THE_EXAM}"
    return page_of(text.split("\n\n"), page, "briefing(page={})")


def probe(session: Session, text: str) -> str:
    """Make one probe of the world. `briefing` gives its form and its limits."""
    first, *rest = pages_of([session.probe(text)])
    if not rest:
        return first
    page = len(pages_of(entries := texts.history(session))) - len(pages_of(entries[-1:])) + 1
    return f"{first}\n\n[This result goes on. All of it is in history(page={page}) and after.]"


def history(session: Session, page: int = 1) -> str:
    """Every probe that you have made, with its result, in pages. It costs nothing."""
    return page_of(texts.history(session), page, "history(page={})")


def end_round(session: Session, round: int) -> str:
    """End the current round, given by its number. Its unused probes are lost. Ending the last
    round closes probing for good, and opens the exam."""
    session.end_round(round)
    return f"Round {round} is over."


def tasks(session: Session, first: int = 1, page: int = 1) -> str:
    """After the last round: up to ten tasks of the exam, from number `first` on, each with your
    saved answer if it has one. A very long task comes alone, in pages."""
    last = max(first, min(first + TASKS_AT_ONCE - 1, session.task_count))
    shown = [texts.task(session, number) for number in range(first, last + 1)]
    while len(shown) > 1 and len(pages_of(shown)) > 1:
        shown.pop()
    text = page_of(shown, page, f"tasks(first={first}, page={{}})")
    if (following := first + len(shown)) <= session.task_count:
        text += f"\n\n[More tasks: tasks(first={following}).]"
    return text


def answer(session: Session, task: int, reply: str) -> str:
    """Save your reply to the task with this number, in the form that the task asks for. It
    replaces an earlier one, and an empty one withdraws it. Nothing is graded yet."""
    session.answer(task, reply)
    return f"Your answer to task {task} is saved." if reply.strip() else "No answer is saved."


def finish(session: Session, leave_unanswered: bool = False) -> str:
    """Hand in the exam, for good, and get your score. While a task has no answer this is
    refused, unless `leave_unanswered` is true: such tasks then score nothing."""
    correct = session.finish(leave_unanswered)
    log(session.folder, finish_run(session.folder).text)
    return texts.score(session, correct)


def next_step(session: Session) -> str:
    if session.exploring:
        probing = f"{session.tool.name}, or " if session.probes_left else ""
        return f"Next: {probing}end_round(round={session.round})."
    if session.finished:
        return "Nothing is left to do."
    if session.unanswered():
        return f"{texts.unanswered(session)} Next: tasks and answer, then finish."
    return "Next: finish."


def log(folder: RunFolder, text: str) -> None:
    path = folder.path / LOG
    with suppress(OSError), path.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{text}\n\n")
