"""Hand-picked worlds: a recipe pins some rules, and its seed draws the rest.

A rule is named `SLOT.variant`, with `=K` to pin its parameter too. `SLOT.manual` is a decoy.
"""

from alienbench.core.errors import InputError, unknown
from alienbench.core.names import WorldName
from alienbench.core.recipes import Picks, Recipe
from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.builder import build
from alienbench.worlds.aliencode.catalog import CATALOG, HARD_CATALOG, variant_named
from alienbench.worlds.aliencode.dialect import Alteration
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.levels.splits import split_of_variant
from alienbench.worlds.aliencode.shapes import Shape
from alienbench.worlds.aliencode.world import CodeWorld

_DECOY = "manual"


def listing() -> dict[str, str]:
    listed = {}
    for slot in SLOTS:
        listed[f"{slot}.{_DECOY}"] = f"A decoy: `{SLOTS[slot].manual}`."
        for variant in HARD_CATALOG[slot]:
            first, *_ = choices = variant.parameters
            name, statement = f"{slot}.{variant.name}", Alteration(slot, variant, first).statement
            if first is not None:
                name += f"={first}"
                statement += f" In place of {first!r}: {', '.join(map(repr, choices[1:]))}."
            only = "" if variant in CATALOG[slot] else ", hard only"
            listed[name] = f"[{split_of_variant(variant)}{only}] {statement}"
    return listed


def from_recipe(recipe: Recipe) -> CodeWorld:
    picks = recipe.checked(Picks)
    try:
        return build(WorldName("aliencode", picks.full_seed), _shape(picks))
    except InputError as error:
        raise recipe.error(error) from None


def _shape(picks: Picks) -> Shape:
    pinned: dict[str, Alteration | None] = {}
    for name in sorted(picks.rules):
        slot, alteration = _parse(name, picks.full_seed)
        if slot in pinned:
            raise InputError(f"it pins two rules for {slot}")
        pinned[slot] = alteration
    fixed = tuple(alteration for alteration in pinned.values() if alteration)
    decoys = tuple(slot for slot, alteration in pinned.items() if alteration is None)
    for rule in fixed:
        if rule.variant not in CATALOG[rule.slot]:
            raise InputError(f"{rule.slot}.{rule.variant.name} is for hard worlds only")
    if len(fixed) > Shape.altered or len(decoys) > Shape.decoys:
        raise InputError(
            f"a world has only {Shape.altered} altered rules and {Shape.decoys} decoys"
        )
    return Shape(fixed=fixed, fixed_decoys=decoys)


def _parse(name: str, seed: str) -> tuple[str, Alteration | None]:
    name, equals, given = name.partition("=")
    slot, _, variant_name = name.strip().partition(".")
    if slot not in SLOTS:
        raise unknown("slot", slot, SLOTS)
    if variant_name == _DECOY and not equals:
        return slot, None
    variant = variant_named(slot, variant_name)
    if not equals:
        return slot, Alteration(slot, variant, stream(seed, slot).choice(variant.parameters))
    allowed = {str(k).strip(): k for k in variant.parameters if k is not None}
    if (key := given.strip().removeprefix("+")) not in allowed:
        choices = f"one of {', '.join(allowed)}" if allowed else "no parameter"
        raise InputError(f"{name} takes {choices}, not {given!r}")
    return slot, Alteration(slot, variant, allowed[key])
