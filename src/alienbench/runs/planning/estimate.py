"""What the rest of a plan will cost, between a terse model and a wordy one. Nothing is called."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from alienbench.core.discovery import rule_report_of
from alienbench.protocol import prompts
from alienbench.protocol.events import Draft, Milestone, Question, Reply
from alienbench.protocol.messages import ToolResult, Turn, Usage
from alienbench.protocol.schedule import ExamSchedule
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.plan import Plan, Planned
from alienbench.runs.storage.billing import Bill
from alienbench.runs.storage.journal import Journal

Dollars = tuple[float, float]
_UNCACHED = {"cached_tokens": 0, "cache_write_tokens": 0}


@dataclass(frozen=True)
class _UsageProfile:
    characters_a_token: int
    probes_at_once: bool  # else one a turn
    probe_tokens: int  # a probe with its result
    exploring_reply_tokens: int  # reasoning included; they stay in the conversation
    exam_reply_tokens: int


_TERSE = _UsageProfile(4, True, 60, 100, 150)
_WORDY = _UsageProfile(3, False, 400, 2000, 4000)
ASSUMPTIONS = f"""\
Assumptions, from the low end of each range to the high end:
  - A round's probes are all sent in one turn, or one a turn. Reminders and retries are left out.
  - A token is {_TERSE.characters_a_token} or {_WORDY.characters_a_token} characters. \
A probe with its result is {_TERSE.probe_tokens} or {_WORDY.probe_tokens} tokens.
  - With its reasoning, a reply is {_TERSE.exploring_reply_tokens} or \
{_WORDY.exploring_reply_tokens:,} tokens while exploring, and {_TERSE.exam_reply_tokens} or \
{_WORDY.exam_reply_tokens:,} in an exam,
    within --max-tokens. A model that reasons for longer costs more: --max-cost sets a limit.
  - With caching, a milestone's first copy writes the conversation, and all the others read it.
    Each exploring call reads what the one before it wrote. An entry that has expired while a
    model was reasoning is written again, which is left out.
  - Prices are those of --price, or else of the list in the installed genai-prices."""


@dataclass(frozen=True)
class _Remaining:
    """What a trajectory has still to do, and what it has cost."""

    planned: Planned
    rounds_done: int
    probes_done: int  # in the round that is under way
    asked: Sequence[tuple[int, int]]  # for each exam call: its milestone, and its own characters
    spent: float


@dataclass(frozen=True)
class Forecast:
    """What is left of one trajectory of a model. Each pair is the terse case and the wordy one."""

    calls: tuple[Counter[Usage], Counter[Usage]]
    in_exams: int
    spent: float
    with_caching: Dollars | None  # None where the price is not known
    without_caching: Dollars | None


def forecasts(plan: Plan) -> dict[Path, Forecast]:
    """Return a forecast for each trajectory of a language model, by its journal."""
    found = {}
    specs = (planned.spec for planned in plan.trajectories if not planned.spec.is_custom)
    prices = {spec.name: cache(spec.price) for spec in specs if spec.price}
    for planned in plan.trajectories:
        if price := prices.get(planned.spec.name):
            left = _left_of(planned)
            calls = Counter(_calls(left, _TERSE)), Counter(_calls(left, _WORDY))
            dollars = _dollars(calls, price, {}), _dollars(calls, price, _UNCACHED)
            found[planned.path] = Forecast(calls, len(left.asked), left.spent, *dollars)
    return found


def _dollars(
    calls: Sequence[Counter[Usage]], price: Callable[[Usage], float | None], change: dict[str, int]
) -> Dollars | None:
    if price(Usage(input_tokens=1, output_tokens=1)) is None:
        return None
    low, high = (
        sum((price(usage.model_copy(update=change)) or 0) * n for usage, n in end.items())
        for end in calls
    )
    return low, high


def rows_for(work: Sequence[Forecast]) -> dict[str, str]:
    """Return the calls, tokens and dollars of some trajectories. Only known prices are added."""
    ends = [[each.calls[end] for each in work] for end in (0, 1)]

    def tokens(field: str) -> str:
        counts = ((item for calls in end for item in calls.items()) for end in ends)
        return span([sum(getattr(usage, field) * n for usage, n in end) for end in counts], 3)

    def dollars(each: Iterable[Dollars | None]) -> str:
        return _between([f"${sum(end):,.2f}" for end in zip(*filter(None, each), strict=True)])

    calls = span([sum(calls.total() for calls in end) for end in ends])
    rows = {
        "calls": f"{calls} ({sum(each.in_exams for each in work):,} in exams)",
        "input tokens": tokens("input_tokens"),
        "  cached": tokens("cached_tokens"),
        "output tokens": tokens("output_tokens"),
        "price with caching": dollars(each.with_caching for each in work),
        "price without caching": dollars(each.without_caching for each in work),
    }
    if spent := sum(each.spent for each in work):
        rows["spent so far"] = f"${spent:,.2f}"
    return {name: value for name, value in rows.items() if value}


def span(ends: Sequence[int], digits: int | None = None) -> str:
    return _between([f"{round(n, digits - len(str(n))) if digits else n:,}" for n in ends])


def _between(ends: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys(ends))


def _left_of(planned: Planned) -> _Remaining:
    answered: set[Question] = set()
    drafts: Counter[Question] = Counter()
    rounds_done = probes_done = 0
    bill = Bill()
    schedule = ExamSchedule(planned.world, planned.header.settings, planned.header.arm)
    for event in Journal.open(planned.path).events() if planned.path.exists() else ():
        bill.add(event)
        if isinstance(event, Reply):
            answered.add(event.question)
        elif isinstance(event, Draft):
            drafts[event.question] += not event.turn.calls
        elif isinstance(event, Milestone):
            rounds_done, probes_done = event.milestone, 0
            if event.tasks:
                schedule.settle(event.milestone, event.tasks)
        elif isinstance(event, Turn if planned.header.arm is Arm.NO_FEEDBACK else ToolResult):
            probes_done += 1
    asked = [
        (question.milestone, characters)
        for question, sizes in _questions(planned, schedule)
        if question not in answered
        for characters in sizes[min(drafts[question], len(sizes) - 1) :]
    ]
    return _Remaining(planned, rounds_done, probes_done, asked, bill.cost)


def _questions(planned: Planned, schedule: ExamSchedule) -> Iterator[tuple[Question, list[int]]]:
    """Yield each question with the lengths of its prompts."""
    header, world = planned.header, planned.world
    report = rule_report_of(world) if header.has_rule_reports else None
    for milestone, exam in schedule.exams.items():
        for index in range(header.settings.answers):
            for task in exam:
                yield Question(milestone=milestone, task=task.id, index=index), [len(task.prompt)]
        if report:
            yield Question(milestone=milestone), [len(prompt) for prompt in report.prompts]


def _calls(left: _Remaining, profile: _UsageProfile) -> Iterator[Usage]:
    header = left.planned.header
    cap = header.agent_settings.get("max_tokens") or profile.exam_reply_tokens
    reply, answer = min(profile.exploring_reply_tokens, cap), min(profile.exam_reply_tokens, cap)
    told = prompts.rules(left.planned.world) if header.arm.is_told_rules else ""
    size, cached = len(header.briefing + told + prompts.EXAM) // profile.characters_a_token, 0
    sizes = [size]
    for number in range(header.milestones[-1]):
        turns, probes = _round(left.planned, profile)
        done = left.probes_done if number == left.rounds_done else 0
        for turn in range(turns):
            if (
                header.arm.has_rounds
                and number >= left.rounds_done
                and turn >= min(done, turns - 1)
            ):
                yield _usage(size, cached, size - cached, reply)
            size, cached = size + reply + probes * profile.probe_tokens // turns, size
        sizes.append(size)
    written: set[int] = set()
    for milestone, characters in left.asked:
        shared = sizes[milestone]
        read = shared if milestone in written else 0
        yield _usage(shared + characters // profile.characters_a_token, read, shared - read, answer)
        written.add(milestone)


def _round(planned: Planned, profile: _UsageProfile) -> tuple[int, int]:
    """Return a round's numbers of turns and probes. The last turn notes what was learned."""
    probes = planned.header.settings.probes
    turns = 2 if profile.probes_at_once else probes + 1
    if planned.header.arm is Arm.NO_FEEDBACK:
        return turns if planned.sources else 1, 0
    return turns, probes


def _usage(sent: int, read: int, written: int, reply: int) -> Usage:
    return Usage(
        input_tokens=sent, cached_tokens=read, cache_write_tokens=written, output_tokens=reply
    )
