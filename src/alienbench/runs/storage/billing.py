"""What the calls of a journal have cost, and prices for those that had none."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from alienbench.agents.agent import AgentSpec
from alienbench.core.errors import InputError
from alienbench.core.wording import counted
from alienbench.protocol.events import Event, Prices
from alienbench.protocol.messages import Usage
from alienbench.runs.storage.journal import Journal, usage_of


class BilledCall(NamedTuple):
    """A `Usage` in a fifth of the memory. A report holds every call of every trajectory."""

    input_tokens: int
    cached_tokens: int
    cache_write_tokens: int
    output_tokens: int
    cost: float | None
    max_tokens: int | None


@dataclass
class Bill:
    """Every billed call of a trajectory, also those whose reply was not used."""

    usages: list[BilledCall] = field(default_factory=list)

    @property
    def cost(self) -> float:
        """The dollars for the calls that have a price."""
        return sum(usage.cost or 0.0 for usage in self.usages)

    @property
    def unpriced(self) -> dict[int, Usage]:
        """The calls that have no price, by their index in `usages`."""
        calls = enumerate(self.usages)
        return {place: Usage(**call._asdict()) for place, call in calls if call.cost is None}

    def add(self, event: Event) -> None:
        if usage := usage_of(event):
            self.usages.append(BilledCall(**vars(usage)))
        elif isinstance(event, Prices):
            for place, cost in event.costs.items():
                self.usages[place] = self.usages[place]._replace(cost=cost)


def bill_of(journal: Journal) -> Bill:
    bill = Bill()
    for event in journal.events():
        bill.add(event)
    return bill


def late_prices(
    journals: Iterable[Journal], specs: Iterable[AgentSpec], has_cap: bool
) -> list[tuple[Journal, Prices]]:
    """Return events that price earlier calls from their tokens, where a price is known now.

    `--max-cost` counts the whole folder, so it is refused if any call is left without a price.
    """
    price_of = {spec.name: spec.price for spec in specs}
    if not (has_cap or any(price_of.values())):
        return []
    events = []
    for journal in journals:
        bill, agent = bill_of(journal), journal.header.agent
        # Without tokens a call was a rejection, unless the server never counts them.
        is_metered = any(usage.input_tokens or usage.output_tokens for usage in bill.usages)
        price = price_of.get(agent) if is_metered else None
        found = {place: price and price(usage) for place, usage in bill.unpriced.items()}
        if costs := {place: cost for place, cost in found.items() if isinstance(cost, float)}:
            events.append((journal, Prices(costs=costs)))
        if has_cap and (left := len(found) - len(costs)):
            remedy = f"run {agent} with --price INPUT,OUTPUT"
            raise InputError(
                f"--max-cost cannot be kept: {journal.path} has {counted(left, 'call')} with no "
                + (f"price. To price them, {remedy}" if is_metered else "count of tokens")
            )
    return events
