"""Drawing the rules of a world, and those of its twins."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from alienbench.core.seeding import stream
from alienbench.core.world import Example
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.trees import Alteration


def free_slots(config: LevelConfig) -> list[str]:
    """List the slots whose rule is left to the draw."""
    taken = {*(rule.slot for rule in config.fixed), *config.fixed_decoys, *config.never_altered}
    slots = (slot for slot in config.manual.slots if slot not in taken)
    return [slot for slot in slots if config.grammar.effects(slot).chances]


def draw_dialect(
    config: LevelConfig, lexicon: Lexicon, rng: Random, wanted: Collection[str] = ()
) -> Dialect:
    """Alter the keystones, the `wanted` slots, and others until there are enough."""
    free = free_slots(config)
    slots = [slot for slot in free if slot in config.keystones or slot in wanted]
    others = [slot for slot in free if slot not in slots]
    slots += rng.sample(others, max(config.altered - len(config.fixed) - len(slots), 0))
    return Dialect([*config.fixed, *(draw_rule(s, config, rng) for s in slots)], lexicon)


def draw_rule(slot: str, config: LevelConfig, rng: Random) -> Alteration:
    while True:
        rule = config.grammar.draw(slot, rng)
        inverses = (i for _, e in rule.cases for step in e.steps for i in step.family.inverses)
        if not any(inverse.meaning in config.banned_meanings for inverse in inverses):
            return rule


def draw_decoys(config: LevelConfig, dialect: Dialect, rng: Random) -> list[str]:
    unaltered = (slot for slot in config.manual.slots if slot not in dialect)
    free = [slot for slot in unaltered if slot not in config.fixed_decoys]
    return [*config.fixed_decoys, *rng.sample(free, config.decoys - len(config.fixed_decoys))]


def shown_slots(examples: Sequence[Example], lexicon: Lexicon) -> set[str]:
    """Return the slots that worked examples use, except EMIT: one argument shows no rule of it."""
    programs = (compile_program(example.probe, lexicon) for example in examples)
    return {slot for program in programs for slot in program.slots} - {"EMIT"}


def twin_dialects(
    name: str, config: LevelConfig, dialect: Dialect, shown: Collection[str], count: int
) -> list[Dialect]:
    """Draw dialects that keep the rules of the `shown` slots, and redraw all others."""
    kept = tuple(rule for rule in dialect if rule.slot in shown)
    plain = (*config.never_altered, *sorted(slot for slot in shown if slot not in dialect))
    config = replace(config, fixed=kept, fixed_decoys=(), never_altered=plain)
    return [_twin(name, config, dialect.lexicon, number) for number in range(count)]


@lru_cache(maxsize=32)  # building a world and verifying it ask for the same ones
def _twin(name: str, config: LevelConfig, lexicon: Lexicon, number: int) -> Dialect:
    return draw_dialect(config, lexicon, stream(name, "twin", number))
