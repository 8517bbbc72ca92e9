"""What the worlds of a series are drawn from: a manual, variants and templates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from alienbench.core.names import Level, Split
from alienbench.worlds.aliencode.catalog import CATALOG, HARD_CATALOG, variant_named
from alienbench.worlds.aliencode.catalog.tiny import TINY_VARIANTS
from alienbench.worlds.aliencode.catalog.variant import Variant
from alienbench.worlds.aliencode.language.lexicon import USUAL_NAME
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.levels.splits import split_of_template, split_of_variant
from alienbench.worlds.aliencode.manual import EASY_MANUAL, FULL_MANUAL, SHORT_MANUAL, Manual
from alienbench.worlds.aliencode.tasks import bank
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate, ProgramTemplate

_MANUALS = {Level.TINY: SHORT_MANUAL, Level.EASY: EASY_MANUAL}


@dataclass(frozen=True)
class Stock:
    manual: Manual
    variants: Mapping[str, Sequence[Variant]]  # for each slot that may be a target
    functions: Sequence[FunctionTemplate]
    programs: Sequence[ProgramTemplate]


@cache
def stock_of(level: Level, split: Split | None) -> Stock:
    functions, programs = _templates(level, split)
    return Stock(
        _MANUALS.get(level, FULL_MANUAL),
        {
            slot: [each for each in variants if split in (None, split_of_variant(each))]
            for slot, variants in _variants(level).items()
        },
        [each for each in functions if split in (None, split_of_template(each.name))],
        [each for each in programs if split in (None, split_of_template(each.name))],
    )


def _variants(level: Level) -> Mapping[str, Sequence[Variant]]:
    if level is Level.TINY:
        return {
            slot: [variant_named(slot, name) for name in names.split()]
            for slot, names in TINY_VARIANTS.items()
        }
    if level is Level.EASY:
        return {
            slot: [variant for variant in CATALOG[slot] if not variant.conditional]
            for slot in EASY_MANUAL.slots
            if slot != "function_integer"
        }
    return {slot: (HARD_CATALOG if level is Level.HARD else CATALOG)[slot] for slot in SLOTS}


def _templates(
    level: Level, split: Split | None
) -> tuple[Sequence[FunctionTemplate], Sequence[ProgramTemplate]]:
    if level is Level.TINY:
        return bank.SHORT_FUNCTIONS, bank.SHORT_PROGRAMS
    if level is Level.EASY:
        functions = (f for f in bank.FUNCTIONS if f.depth != "stages" and _is_easy(f.solution))
        programs = (each for each in bank.PROGRAMS if _is_easy(each.program))
        return (*functions, *bank.SHORT_FUNCTIONS), (*programs, *bank.SHORT_PROGRAMS)
    if level is Level.FULL and split is None:
        return bank.FUNCTIONS, bank.PROGRAMS
    return (*bank.FUNCTIONS, *bank.SHORT_FUNCTIONS), (*bank.PROGRAMS, *bank.SHORT_PROGRAMS)


def _is_easy(source: str) -> bool:
    return all(name in EASY_MANUAL.slots for name in USUAL_NAME.findall(source))
