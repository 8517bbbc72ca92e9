"""Hand-picked worlds: a recipe pins some rules, and its seed draws the rest.

A rule is named `SLOT.name`, with `=K` to pin its parameter too. `SLOT.manual` is a decoy.
"""

from dataclasses import replace

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.recipes import Picks, Recipe
from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.generator.builder import build
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.levels.config import LevelConfig, config_of
from alienbench.worlds.aliencode.rules.named import choices_of, named_rules
from alienbench.worlds.aliencode.rules.splits import split_of_effect
from alienbench.worlds.aliencode.rules.trees import MANUAL, Alteration
from alienbench.worlds.aliencode.world import CodeWorld


def listing() -> dict[str, str]:
    listed = {}
    for slot in SLOTS:
        listed[f"{slot}.{MANUAL}"] = f"A decoy: `{SLOTS[slot].manual}`."
        for name, choices in named_rules(slot).items():
            (first, rule), *others = choices.items()
            text = f"[{split_of_effect(rule.cases[0].effect.steps[0].family)}] {rule.statement}"
            if first is not None:
                name += f"={first}"
                text += f" In place of {first!r}: {', '.join(repr(k) for k, _ in others)}."
            listed[f"{slot}.{name}"] = text
    return listed


def from_recipe(recipe: Recipe) -> CodeWorld:
    picks = recipe.checked(Picks)
    name = WorldName("aliencode", picks.full_seed)
    try:
        return build(name, _pinned(config_of(name), picks))
    except InputError as error:
        raise recipe.error(error) from None


def _pinned(config: LevelConfig, picks: Picks) -> LevelConfig:
    pinned: dict[str, Alteration | None] = {}
    for name in sorted(picks.rules):
        slot, alteration = _parse(name, picks.full_seed)
        if slot in pinned:
            raise InputError(f"it pins two rules for {slot}")
        pinned[slot] = alteration
    fixed = tuple(alteration for alteration in pinned.values() if alteration)
    decoys = tuple(slot for slot, alteration in pinned.items() if alteration is None)
    if len(fixed) > config.altered or len(decoys) > config.decoys:
        raise InputError(
            f"a world has only {config.altered} altered rules and {config.decoys} decoys"
        )
    if "DELIVER" in decoys:
        raise InputError("DELIVER cannot be a decoy: functions could be written without a probe")
    return replace(config, fixed=fixed, fixed_decoys=decoys)


def _parse(text: str, seed: str) -> tuple[str, Alteration | None]:
    text, equals, given = text.partition("=")
    slot, _, name = text.strip().partition(".")
    if named_rules(slot) and name == MANUAL and not equals:
        return slot, None
    choices = choices_of(slot, name)
    if not equals:
        return slot, stream(seed, slot).choice(list(choices.values()))
    allowed = {str(k).strip(): rule for k, rule in choices.items() if k is not None}
    if (key := given.strip().removeprefix("+")) not in allowed:
        taken = f"one of {', '.join(allowed)}" if allowed else "no parameter"
        raise InputError(f"{text} takes {taken}, not {given!r}")
    return slot, allowed[key]
