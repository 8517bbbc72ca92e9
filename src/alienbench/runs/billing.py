"""What the calls of a journal have cost."""

from dataclasses import dataclass, field

from alienbench.protocol.events import Event, Prices
from alienbench.protocol.messages import Usage
from alienbench.runs.journal import usage_of


@dataclass
class Bill:
    """Every billed call of a trajectory, also those whose reply was not used."""

    usages: list[Usage] = field(default_factory=list)

    @property
    def cost(self) -> float:
        """Return the dollars for the calls that have a price."""
        return sum(usage.cost or 0.0 for usage in self.usages)

    @property
    def unpriced(self) -> dict[int, Usage]:
        """Return the calls that have no price, by their place in `usages`."""
        return {place: usage for place, usage in enumerate(self.usages) if usage.cost is None}

    def add(self, event: Event) -> None:
        if usage := usage_of(event):
            self.usages.append(usage)
        elif isinstance(event, Prices):
            for place, cost in event.costs.items():
                self.usages[place] = self.usages[place].model_copy(update={"cost": cost})
