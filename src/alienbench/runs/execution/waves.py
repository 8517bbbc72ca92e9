"""Which trajectories run together, so that a cap on the cost buys finished worlds.

With no cap, all do. Under a cap they go in waves, in order. A wave takes as many as the rest of
the money will surely finish, going by what finished ones have cost, and at least one.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from alienbench.protocol.events import Reply
from alienbench.protocol.settings import Arm
from alienbench.runs.execution.progress import Progress
from alienbench.runs.planning.order import by_world, dollars_a_call, series_of, stages_of
from alienbench.runs.planning.plan import Plan, Planned
from alienbench.runs.storage.billing import Bill
from alienbench.runs.storage.journal import Journal

# A trajectory is taken to cost at most this many times the dearest of its agent, series and arm,
_MARGIN = 1.5
_MARGIN_UNTRIED = 10  # or, if it is the first of those, of the dearest of all, price for price.
# It is taken to cost at least this share of the cheapest like it, until two worlds show the spread.
_LEAST_SHARE = 0.7
_ROUNDING = 1e-9


def stages(plan: Plan, cap: float | None, progress: Progress) -> Iterator[Sequence[Planned]]:
    """Yield the trajectories to run together. The caller runs each lot before it asks again."""
    for wave in [plan.trajectories] if cap is None else _waves(plan, cap, progress):
        for stage in stages_of(wave):
            if stage and not progress.stopped_by:
                yield stage


def _waves(plan: Plan, cap: float, progress: Progress) -> Iterator[list[Planned]]:
    costs, worlds = _Costs(plan), by_world(plan)
    costs.learn([planned for planned in plan.trajectories if planned.is_complete])
    unbegun = {own[0].path: own for own in worlds if not any(each.answered for each in own)}
    waiting = deque(planned for own in worlds for planned in own if not planned.is_complete)
    while waiting and not progress.stopped_by:
        left, wave = cap - progress.cost, list[Planned]()
        while waiting:
            # What one model alone has done in a world pairs with nothing.
            if sum(map(costs.at_least, unbegun.get(waiting[0].path, ()))) > max(left, 0):
                break
            if (most := costs.at_most(waiting[0])) > left and any(map(costs.at_most, wave)):
                break
            wave.append(waiting.popleft())
            left -= most
        if not wave:
            rest = f": the last ${left:,.2f} would not finish another world" if left >= 0.01 else ""
            progress.stop(f"the run has reached its --max-cost of ${cap:g}{rest}")
        yield wave
        costs.learn(wave)
        for name in costs.silent:
            progress.warn(f"{name} has reported no usage, so --max-cost counts nothing for it")


class _Costs:
    """Bounds on what a trajectory will cost, from those that have finished."""

    def __init__(self, plan: Plan) -> None:
        specs = {planned.spec.name: planned.spec for planned in plan.trajectories}
        self._dollars = {name: dollars_a_call(spec) for name, spec in specs.items()}
        self._ranges: dict[tuple[str, str, Arm], tuple[float, float]] = {}
        self._worlds: dict[tuple[str, str, Arm], set[str]] = defaultdict(set)
        # Costs over their rough guesses. Models share one, and a user's agent has its own.
        self._highest_rates: dict[str | None, float] = {}
        self._reports: dict[str, bool] = {}  # by user's agent that has answered: any usage at all

    @property
    def silent(self) -> list[str]:
        return [name for name, reports in self._reports.items() if not reports]

    def learn(self, trajectories: Sequence[Planned]) -> None:
        for planned in filter(self._guess, trajectories):
            bill, answered = Bill(), 0
            for event in Journal.open(planned.path).events():
                bill.add(event)
                answered += isinstance(event, Reply)
            if answered:  # one with missing answers would have cost more
                if name := _payer(planned):
                    self._reports[name] = self._reports.get(name, False) or bool(bill.usages)
                cost = bill.cost * planned.header.questions / answered
                least, most = self._ranges.get(_likeness(planned), (cost, cost))
                self._ranges[_likeness(planned)] = min(least, cost), max(most, cost)
                self._worlds[_likeness(planned)].add(planned.world.name)
                rate = self._highest_rates.get(_payer(planned), 0)
                self._highest_rates[_payer(planned)] = max(rate, cost / self._guess(planned))

    def at_least(self, planned: Planned) -> float:
        least, most = self._ranges.get(_likeness(planned), (0, 0))
        if len(self._worlds[_likeness(planned)]) < 2:
            return _LEAST_SHARE * least
        return max(least - (most - least) - _ROUNDING * most, 0)

    def at_most(self, planned: Planned) -> float:
        if not (guess := self._guess(planned)):
            return 0
        if known := self._ranges.get(_likeness(planned)):
            return _MARGIN * known[1]
        return _MARGIN_UNTRIED * self._highest_rates.get(_payer(planned), math.inf) * guess

    def _guess(self, planned: Planned) -> float:
        header = planned.header
        calls = header.questions + header.settings.most_probes * header.arm.has_rounds
        return calls * self._dollars[header.agent]


def _payer(planned: Planned) -> str | None:
    return planned.spec.name if planned.spec.is_custom else None


def _likeness(planned: Planned) -> tuple[str, str, Arm]:
    return planned.header.agent, series_of(planned), planned.header.arm
