"""Rules as a world file holds them, and drawing them for a seed."""

from random import Random
from typing import Self

from pydantic import model_validator

from alienbench.core.errors import InputError, unknown
from alienbench.core.world import Rule
from alienbench.worlds.aliencode.catalog import variant_named
from alienbench.worlds.aliencode.catalog.variant import Variant
from alienbench.worlds.aliencode.dialect import Alteration, Dialect
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.routes import is_complete
from alienbench.worlds.aliencode.shapes import Shape

_DRAWS = 2000


class CodeRule(Rule):
    """`id` is the slot, by the world's name for it. An altered rule names its variant."""

    variant: str | None = None
    k: int | str | None = None
    usual_id: str | None = None  # where `id` is a drawn name

    @model_validator(mode="after")
    def _is_in_the_catalog(self) -> Self:
        if self.slot not in SLOTS:
            raise unknown("slot", self.slot, SLOTS)
        if self.altered != (self.variant is not None):
            raise ValueError("an altered rule, and no other, names a variant")
        if self.alteration and self.k not in self.alteration.variant.parameters:
            raise ValueError(f"{self.k!r} is not a parameter of {self.slot} {self.variant}")
        return self

    @property
    def slot(self) -> str:
        return self.usual_id or self.id

    @property
    def alteration(self) -> Alteration | None:
        if self.variant is None:
            return None
        return Alteration(self.slot, variant_named(self.slot, self.variant), self.k)


def dialect_of(rules: tuple[CodeRule, ...], lexicon: Lexicon = USUAL) -> Dialect:
    return Dialect((rule.alteration for rule in rules if rule.alteration), lexicon)


def draw_rules(shape: Shape, rng: Random, lexicon: Lexicon = USUAL) -> tuple[CodeRule, ...]:
    """Draws again until every meaning can be expressed, as most draws can."""
    taken = [*(rule.slot for rule in shape.fixed), *shape.fixed_decoys, *shape.never_altered]
    stock = shape.stock
    free = [slot for slot, variants in stock.variants.items() if variants and slot not in taken]
    for _ in range(_DRAWS):
        slots = rng.sample(free, shape.altered - len(shape.fixed))
        able = [s for s in slots if any(variant.conditional for variant in stock.variants[s])]
        drawn = (_draw_alteration(s, s in able[: shape.conditional], shape, rng) for s in slots)
        dialect = Dialect([*shape.fixed, *drawn])
        if len(able) < shape.conditional:
            continue
        if is_complete(dialect, stock.manual.slots) and not _repeats_integer_rule(dialect):
            break
    else:
        raise InputError("with these rules, some operation of the manual cannot be expressed")
    unaltered = [s for s in stock.variants if s not in dialect and s not in shape.fixed_decoys]
    decoys = [*shape.fixed_decoys, *rng.sample(unaltered, shape.decoys - len(shape.fixed_decoys))]
    targets = [slot for slot in SLOTS if slot in dialect or slot in decoys]
    return tuple(_rule(slot, dialect.get(slot), lexicon) for slot in targets)


def _draw_alteration(slot: str, conditional: bool, shape: Shape, rng: Random) -> Alteration:
    def allowed(variant: Variant) -> bool:
        if conditional and not variant.conditional:
            return False
        return not any(cure.meaning in shape.banned_meanings for cure in variant.antidotes)

    variant = rng.choice([variant for variant in shape.stock.variants[slot] if allowed(variant)])
    return Alteration(slot, variant, rng.choice(variant.parameters))


def _repeats_integer_rule(dialect: Dialect) -> bool:
    outside, inside = dialect.get("integer"), dialect.get("function_integer")
    return bool(outside and inside and outside.formula == inside.formula)


def _rule(slot: str, alteration: Alteration | None, lexicon: Lexicon) -> CodeRule:
    words = "is read like any other" if slot == "function_integer" else "follows the manual"
    statement = alteration.statement if alteration else f"{SLOTS[slot].subject} {words}."
    name = lexicon.name(slot)
    return CodeRule(
        id=name,
        usual_id=None if name == slot else slot,
        altered=bool(alteration),
        statement=lexicon.spell(statement),
        variant=alteration.variant.name if alteration else None,
        k=alteration.k if alteration else None,
    )
