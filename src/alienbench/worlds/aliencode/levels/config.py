"""The numbers of rules and tasks at each level, its grammar and its limits."""

from dataclasses import dataclass, replace

from alienbench.core.names import Level, WorldName
from alienbench.worlds.aliencode.levels.manual import EASY_MANUAL, FULL_MANUAL, SHORT_MANUAL, Manual
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.named import rule_named
from alienbench.worlds.aliencode.rules.trees import Alteration

# Raise this with any change that makes a seed give another world.
GENERATOR = 2


@dataclass(frozen=True)
class LevelConfig:
    """A level's settings. The defaults are those of the paper's size."""

    manual: Manual = FULL_MANUAL
    grammar: Grammar = Grammar(cases=(0.7, 0.3), delivered=3)  # noqa: RUF009
    renames: bool = False
    operations: int = 16
    answer_tokens: int = 400
    answer_operations: int | None = None
    altered: int = 23
    decoys: int = 8
    keystones: tuple[str, ...] = ("integer", "function_integer", "SWEEP", "DELIVER")
    never_altered: tuple[str, ...] = ()
    functions: int = 30
    predictions: int = 24
    gaps: int = 16
    examples: int = 4
    operations_shown: int = 2  # by the worked examples
    least_hidden: int = 1  # rules that a task needs, beyond wide ones and those that are shown
    least_hidden_in_a_gap: int = 0  # where a gap is to need more
    fixed: tuple[Alteration, ...] = ()
    fixed_decoys: tuple[str, ...] = ()
    banned_meanings: tuple[str, ...] = ()  # no drawn effect may give one of these
    # At least `focus_tasks` of the tasks need one of the rules in `focus`.
    focus: tuple[str, ...] = ()
    focus_tasks: int = 0
    is_hand_picked: bool = False  # its recipe may have overruled the keystones and the counts

    @property
    def tasks(self) -> int:
        return self.functions + self.predictions + self.gaps

    @property
    def limits(self) -> Limits:
        return Limits(
            lines=40,
            operations=self.operations,
            printing=None,
            output_lines=15,
            output_characters=600,
            answer_tokens=self.answer_tokens,
            answer_operations=self.answer_operations,
            isolates_answers=True,
        )


_HARD = LevelConfig(renames=True, altered=30, decoys=4)
# From one sound subtraction, a library of helpers rebuilds all arithmetic for every function.
# So here a function's operations are capped, and most tasks are programs, which allow no way round.
_HARDEST = replace(_HARD, answer_operations=40)

LEVELS = {
    Level.TINY: LevelConfig(
        manual=SHORT_MANUAL,
        grammar=Grammar(),
        answer_tokens=150,
        altered=3,
        decoys=2,
        keystones=("DELIVER",),
        never_altered=("function_integer", "string", "boolean", "SWEEP", "EMIT"),
        functions=4,
        predictions=4,
        gaps=2,
        examples=2,
        operations_shown=1,
        least_hidden=0,
    ),
    Level.EASY: LevelConfig(
        manual=EASY_MANUAL,
        grammar=Grammar(),
        altered=10,
        decoys=3,
        functions=13,
        predictions=10,
        gaps=7,
        examples=3,
        operations_shown=1,
        least_hidden=0,
    ),
    Level.FULL: LevelConfig(),
    Level.HARD: replace(_HARD, grammar=Grammar((0.3, 0.7), 0.0, delivered=3), operations=12),
    Level.HARD2: replace(_HARD, grammar=Grammar((0, 1), 0.4, delivered=3), operations=8),
    Level.HARD3: replace(
        _HARDEST,
        grammar=Grammar((0, 0.4, 0.6), 0.4, delivered=3),
        operations=5,
        altered=33,
        functions=20,
        predictions=30,
        gaps=20,
    ),
    Level.HARD4: replace(
        _HARDEST,
        grammar=Grammar((0, 0, 0.5, 0.5), 0.5, delivered=3),
        operations=3,
        altered=36,
        functions=10,
        predictions=46,
        gaps=14,
        least_hidden_in_a_gap=2,
    ),
}

NAMED_WORLDS = {
    "manual": LevelConfig(altered=0, decoys=0, keystones=(), functions=0, predictions=0, gaps=0),
    "demo": LevelConfig(
        altered=4,
        decoys=1,
        keystones=(),
        functions=10,
        predictions=6,
        gaps=4,
        operations_shown=1,
        least_hidden=0,
        fixed=(
            rule_named("integer", "offset", 7),
            rule_named("UNDER", "at_most"),
            rule_named("PLUCK", "offset", 1),
            rule_named("GAUGE", "scaled", 2),
        ),
        fixed_decoys=("STRAND",),
    ),
    "classic": LevelConfig(
        fixed=(
            rule_named("integer", "xor", 27),
            rule_named("function_integer", "xor", 53),
            rule_named("PLUCK", "offset", -1),
            rule_named("CARVE", "offset", -1),
            rule_named("STRAND", "reversed"),
            rule_named("GAUGE", "offset", 1),
            rule_named("SHATTER", "multiplies"),
        ),
        # With these as in the manual, the paper's examples print what the paper shows.
        never_altered=("float", "string", "boolean", "assignment", "EMIT"),
        banned_meanings=("SHATTER",),
        focus=("PLUCK", "CARVE"),
        focus_tasks=51,
    ),
}


def config_of(name: WorldName) -> LevelConfig:
    if name.seed in NAMED_WORLDS:
        return NAMED_WORLDS[name.seed]
    config = LEVELS[name.level]
    grammar = replace(config.grammar, split=name.split)
    return replace(config, grammar=grammar, is_hand_picked="+" in (name.seed or ""))
