"""The catalog of hidden rules: for each slot, its variants with their antidotes."""

from alienbench.core.errors import unknown
from alienbench.worlds.aliencode.catalog import (
    aggregation,
    arithmetic,
    comparison,
    hard,
    iteration,
    literals,
    sequences,
)
from alienbench.worlds.aliencode.catalog.variant import Variant

CATALOG: dict[str, tuple[Variant, ...]] = {
    **literals.VARIANTS,
    **arithmetic.VARIANTS,
    **comparison.VARIANTS,
    **sequences.VARIANTS,
    **aggregation.VARIANTS,
    **iteration.VARIANTS,
}
HARD_CATALOG = {slot: (*common, *hard.VARIANTS.get(slot, ())) for slot, common in CATALOG.items()}


def variant_named(slot: str, name: str) -> Variant:
    if slot not in CATALOG:
        raise unknown("slot", slot, CATALOG)
    by_name = {variant.name: variant for variant in HARD_CATALOG[slot]}
    if name not in by_name:
        raise unknown(f"variant of {slot}", name, by_name)
    return by_name[name]
