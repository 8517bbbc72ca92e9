"""The text of `--dry-run`: the cost, what a cap will buy, and what the design can show."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from alienbench.core.wording import counted
from alienbench.runs.planning import power
from alienbench.runs.planning.estimate import ASSUMPTIONS, Forecast, forecasts, rows_for, span
from alienbench.runs.planning.order import by_world
from alienbench.runs.planning.plan import Plan, Planned
from alienbench.runs.storage.billing import bill_of

_Forecasts = Mapping[Path, Forecast]
_NO_PRICE = "not known: give --price INPUT,OUTPUT, in dollars for a million tokens"


def describe_plan(plan: Plan, cap: float | None = None) -> str:
    work, by_agent = forecasts(plan), dict[str, list[Planned]]()
    for planned in plan.trajectories:
        by_agent.setdefault(planned.spec.name, []).append(planned)
    sections = ["\n".join(plan.notes), *(_agent(own, work) for own in by_agent.values())]
    designs = {"": plan.trajectories}
    if work:
        sections.append(_total(plan, work))
    if cap is not None and any(planned.spec.is_custom for planned in plan.trajectories):
        sections.append(f"What --max-cost {cap:g} will buy is not known with an agent of your own.")
    elif cap is not None and all(each.with_caching for each in work.values()):
        left = cap - sum(bill_of(journal).cost for journal in plan.folder.journals())
        bought = [_bought(plan, work, left, is_wordy) for is_wordy in (True, False)]
        sections.append(_cap(plan, work, cap, bought))
        if len(fewest := [*chain.from_iterable(bought[0])]) < len(plan.trajectories):
            designs["at the cap's worst"] = fewest
    elif cap is not None:
        sections.append(f"What --max-cost {cap:g} will buy is not known without every --price.")
    sections += [power.describe(designs), ASSUMPTIONS if work else ""]
    return "\n\n".join(filter(None, sections))


def _agent(trajectories: Sequence[Planned], work: _Forecasts) -> str:
    spec = trajectories[0].spec
    heading = f"{spec.name}: {counted(len(trajectories), 'trajectory')}"
    if spec.price is None:
        return f"{heading}, with no model call and no cost"
    if spec.is_custom:
        return f"{heading}. What it spends is not in this estimate: measure that with --quick"
    own = [work[planned.path] for planned in trajectories]
    rows = rows_for(own)
    if own[0].with_caching is None:
        stated = ". A run records the cost that each reply states"
        rows["price"] = _NO_PRICE + stated * spec.states_cost
    if begun := sum(planned.path.exists() for planned in trajectories):
        heading += f"; what is left to do, given {counted(begun, 'journal')}"
    return _section(heading, rows | {"the prompt cache": spec.cache_note})


def _total(plan: Plan, work: _Forecasts) -> str:
    rows = rows_for([*work.values()])
    paid = (planned for planned in plan.trajectories if planned.path in work)
    if unpriced := sorted({p.spec.name for p in paid if work[p.path].with_caching is None}):
        rows["left out of the price"] = ", ".join(unpriced)
    trajectories = counted(len(plan.trajectories), "trajectory")
    return _section(f"Total: {trajectories} in {counted(len(plan.worlds), 'world')}", rows)


def _bought(plan: Plan, work: _Forecasts, left: float, is_wordy: bool) -> list[list[Planned]]:
    """Return the worlds that the money finishes. Of the first, it may finish only a part."""
    bought: list[list[Planned]] = []
    for own in by_world(plan):
        finished = []
        for planned in own:
            left -= _dollars(work.get(planned.path), is_wordy)
            if left >= 0 or planned.is_complete:
                finished.append(planned)
        if finished == own or not bought:
            bought.append(finished)
    return bought


def _dollars(forecast: Forecast | None, is_wordy: bool) -> float:
    ends = forecast and (forecast.without_caching if is_wordy else forecast.with_caching)
    return ends[is_wordy] if ends else 0


def _cap(
    plan: Plan, work: _Forecasts, cap: float, bought: Sequence[Sequence[Sequence[Planned]]]
) -> str:
    worlds = by_world(plan)
    sizes = {own[0].world.name: len(own) for own in worlds}
    whole = [sum(len(own) == sizes[own[0].world.name] for own in end if own) for end in bought]
    finished = [sum(map(len, end)) for end in bought]
    following = next((own for own in worlds if not all(p.is_complete for p in own)), [])
    low, high = (sum(_dollars(work.get(p.path), end) for p in following) for end in (False, True))
    rows = {
        "whole worlds": f"{span(whole)} of {len(sizes):,}, in the order given",
        "complete trajectories": f"{span(finished)} of {len(plan.trajectories):,}",
        "the next world costs": f"${low:,.2f} terse with caching, ${high:,.2f} wordy without",
    }
    heading = f"What --max-cost {cap:g} will buy, from wordy without caching to terse with it"
    return _section(heading, rows)


def _section(heading: str, rows: Mapping[str, str]) -> str:
    return "\n".join([heading, *(f"  {name:<23}{value}" for name, value in rows.items())])
