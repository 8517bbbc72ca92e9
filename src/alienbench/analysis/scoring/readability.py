"""Whether a rule report could be read. One that could not says nothing of what was learnt."""

from alienbench.core.discovery import CatalogWorld
from alienbench.core.world import World
from alienbench.protocol.events import Report
from alienbench.protocol.messages import Stop


def is_readable(report: Report, world: World) -> bool:
    """Return whether it says something legible of any rule, or of every rule if it ended early."""
    is_finished = report.stop is Stop.FINISHED
    if is_finished and any(report.stated.values()):  # which spares parsing it again
        return True
    if not isinstance(world, CatalogWorld):
        return True
    covered = world.rules_covered(report.reply)
    return bool(covered) if is_finished else covered.issuperset(report.stated)
