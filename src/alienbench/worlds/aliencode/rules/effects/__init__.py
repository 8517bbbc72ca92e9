"""The effects of each slot, and the wrappers that go on to change its result."""

from alienbench.worlds.aliencode.rules.effects import (
    aggregation,
    arithmetic,
    comparison,
    iteration,
    literals,
    sequences,
    statements,
)
from alienbench.worlds.aliencode.rules.effects.family import Family
from alienbench.worlds.aliencode.rules.effects.wrappers import WRAPPERS

__all__ = ["EFFECTS", "WRAPPERS"]

EFFECTS: dict[str, tuple[Family, ...]] = {
    **literals.EFFECTS,
    **statements.EFFECTS,
    **arithmetic.EFFECTS,
    **comparison.EFFECTS,
    **sequences.EFFECTS,
    **aggregation.EFFECTS,
    **iteration.EFFECTS,
}
