"""The likeliest rules, given a level and its worked examples."""

from collections.abc import Sequence
from itertools import product
from math import prod

from alienbench.core.world import Example
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.drawing import shown_slots
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.trees import Alteration, Effect, RuleCase, always, effect_of
from alienbench.worlds.aliencode.tasks.solving import STEPS_OF_A_PROGRAM

_Guess = tuple[float, dict[str, Effect]]  # its prior, and an effect for each slot so far
_KEPT = 20
_MOST_RUNS = 2000  # for one example


def likeliest_dialect(
    examples: Sequence[Example], config: LevelConfig, lexicon: Lexicon
) -> Dialect:
    """Fit an unguarded effect to each slot of the examples. Give each keystone its likeliest."""
    guesses: list[_Guess] = [(1.0, {})]
    for example in examples:
        guesses = _fitted(guesses, example, lexicon) or guesses
    rules = {slot: _likeliest(slot, config.grammar) for slot in config.keystones}
    rules |= {
        slot: always(effect) for slot, effect in guesses[0][1].items() if not effect.is_manual
    }
    return Dialect(rules.values(), lexicon)


def _fitted(guesses: Sequence[_Guess], example: Example, lexicon: Lexicon) -> list[_Guess]:
    """Extend the guesses to an example's slots, and keep the likeliest that print its result."""
    slots = sorted(shown_slots([example], lexicon) - guesses[0][1].keys())
    # A slot is about as likely to follow the manual as not.
    options = [{effect_of(slot): 1.0, **Grammar().effects(slot).chances}.items() for slot in slots]
    if len(guesses) * prod(map(len, options)) > _MOST_RUNS:
        return []
    program, fitting = compile_program(example.probe, lexicon), []
    for (prior, known), picks in product(guesses, product(*options)):
        effects = known | {effect.slot: effect for effect, _ in picks}
        dialect = Dialect((always(e) for e in effects.values() if not e.is_manual), lexicon)
        if attempt(program, dialect, STEPS_OF_A_PROGRAM).result.text == example.result:
            fitting.append((prior * prod(chance for _, chance in picks), effects))
    return sorted(fitting, key=lambda guess: -guess[0])[:_KEPT]


def _likeliest(slot: str, grammar: Grammar) -> Alteration:
    layout = next(iter(grammar.layouts(slot).chances)) if slot == "DELIVER" else ()
    choices = (each.chances for each in grammar.choices(slot, layout))
    effects = (max(chances, key=chances.__getitem__) for chances in choices)
    return Alteration(slot, tuple(map(RuleCase, (*layout, None), effects)))
