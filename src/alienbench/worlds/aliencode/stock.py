"""What the worlds of a series are drawn from: a manual, variants and templates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from alienbench.core.names import Level
from alienbench.worlds.aliencode import bank
from alienbench.worlds.aliencode.bank.template import FunctionTemplate, ProgramTemplate
from alienbench.worlds.aliencode.catalog import CATALOG, variant_named
from alienbench.worlds.aliencode.catalog.tiny import TINY_VARIANTS
from alienbench.worlds.aliencode.catalog.variant import Variant
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.manual import FULL_MANUAL, SHORT_MANUAL, Manual


@dataclass(frozen=True)
class Stock:
    manual: Manual
    variants: Mapping[str, Sequence[Variant]]  # for each slot that may be a target
    functions: Sequence[FunctionTemplate]
    programs: Sequence[ProgramTemplate]


@cache
def stock_of(level: Level) -> Stock:
    manual = SHORT_MANUAL if level is Level.TINY else FULL_MANUAL
    return Stock(manual, _variants(level), *_templates(level))


def _variants(level: Level) -> Mapping[str, Sequence[Variant]]:
    if level is Level.TINY:
        return {
            slot: [variant_named(slot, name) for name in names.split()]
            for slot, names in TINY_VARIANTS.items()
        }
    if level is Level.EASY:
        return {
            slot: [variant for variant in CATALOG[slot] if not variant.conditional]
            for slot in SLOTS
            if slot != "function_integer"
        }
    return {slot: CATALOG[slot] for slot in SLOTS}


def _templates(level: Level) -> tuple[Sequence[FunctionTemplate], Sequence[ProgramTemplate]]:
    if level is Level.TINY:
        return bank.SHORT_FUNCTIONS, bank.SHORT_PROGRAMS
    if level is Level.EASY:
        return [each for each in bank.FUNCTIONS if each.depth != "stages"], bank.PROGRAMS
    return bank.FUNCTIONS, bank.PROGRAMS
