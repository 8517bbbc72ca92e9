"""From a seed to a world: draw rules, then examples and tasks, and retry until it verifies."""

from itertools import islice
from random import Random

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.discovery.wording import report_prompt
from alienbench.worlds.aliencode.generator.programs import QUIET, Programs
from alienbench.worlds.aliencode.generator.random_names import draw_lexicon
from alienbench.worlds.aliencode.generator.selection import Selection
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.levels import drawing
from alienbench.worlds.aliencode.levels.briefing import manual_of
from alienbench.worlds.aliencode.levels.config import GENERATOR, LevelConfig, config_of
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.inverses import meanings_of
from alienbench.worlds.aliencode.rules.lowering import Lowering
from alienbench.worlds.aliencode.rules.records import rules_of
from alienbench.worlds.aliencode.validation.series import secrecy_of
from alienbench.worlds.aliencode.world import CodeWorld

_ATTEMPTS = 200
_PASSES, _REDRAWS = 3, 12
_MOST_NODES_FOR_A_MEANING = 70


def build(name: WorldName, picked: LevelConfig | None = None) -> CodeWorld:
    config = picked or config_of(name)
    lexicon = draw_lexicon(stream(str(name), "names")) if config.renames else USUAL
    for attempt in range(_ATTEMPTS):
        world = _drawn(name, config, lexicon, f"{name}/{attempt}")
        if world and not world.verify():
            return world
    raise InputError(f"none of {_ATTEMPTS} draws with these rules met the guarantees of a world")


def _drawn(name: WorldName, config: LevelConfig, lexicon: Lexicon, seed: str) -> CodeWorld | None:
    rng = stream(seed, "rules")
    shown = _slots_to_show(config, rng)
    drawn = drawing.draw_dialect(config, lexicon, rng, shown[:1] if config.altered else [])
    lower = _with_cheap_inverses(drawn, config, rng)
    dialect = lower.dialect
    programs = Programs(dialect, config, stream(seed, "examples"))
    examples = tuple(islice(programs.examples(shown), config.examples))
    if len(examples) < config.examples or _repeats_the_integer_rule(dialect):
        return None
    secrecy = secrecy_of(str(name), config_of(name), dialect, examples)
    if (tasks := Selection(lower, config, secrecy, seed).tasks()) is None:
        return None
    stream(seed, "order").shuffle(tasks)
    rules = rules_of(dialect, drawing.draw_decoys(config, dialect, rng))
    return CodeWorld(
        name=str(name),
        generator=GENERATOR,
        manual=manual_of(config, lexicon),
        examples=examples,
        rules=rules,
        tasks=tuple(t.model_copy(update={"id": f"task-{n:02}"}) for n, t in enumerate(tasks, 1)),
        names=lexicon.renamed,
        limits=config.limits,
        report_prompt=report_prompt([rule.slot for rule in rules], lexicon),
    )


def _slots_to_show(config: LevelConfig, rng: Random) -> list[str]:
    """Choose the operations of the worked examples. The first is to be altered."""
    quiet = [slot for slot in rng.sample(QUIET, len(QUIET)) if slot in config.manual.slots]
    fixed, free = {rule.slot for rule in config.fixed}, drawing.free_slots(config)
    quiet.sort(key=lambda slot: (slot not in fixed, slot not in free))
    return quiet[: config.operations_shown]


def _with_cheap_inverses(dialect: Dialect, config: LevelConfig, rng: Random) -> Lowering:
    """Redraw, a few times, the rules whose inverses take too much code. Return the lowering.

    A rule that stays costly is still examined, by predictions and gaps.
    """
    free = [slot for slot in drawing.free_slots(config) if slot in dialect]
    lower = Lowering(dialect, config.manual.slots)
    for _ in range(_PASSES):
        routes, before = lower.routes(list), dialect
        for slot in (s for s in free if not _is_cheap(routes.nodes_for(meanings_of(s)[:1]))):
            rules = (drawing.draw_rule(slot, config, rng) for _ in range(_REDRAWS))
            if rule := next((r for r in rules if _is_cheap(routes.nodes_to_undo(r))), None):
                dialect = dialect.changed(slot, rule)
        if dialect is before:
            break
        lower = Lowering(dialect, config.manual.slots)
    return lower


def _is_cheap(nodes: int | None) -> bool:
    return nodes is not None and nodes <= _MOST_NODES_FOR_A_MEANING


def _repeats_the_integer_rule(dialect: Dialect) -> bool:
    outside, inside = dialect.get("integer"), dialect.get("function_integer")
    return bool(outside and inside and outside.term == inside.term)
