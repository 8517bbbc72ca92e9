"""What each seed is to give: how many rules and tasks, and which rules are fixed."""

from dataclasses import dataclass, field, replace

from alienbench.core.names import Level, Split, WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.catalog import variant_named
from alienbench.worlds.aliencode.catalog.variant import Parameter
from alienbench.worlds.aliencode.dialect import Alteration
from alienbench.worlds.aliencode.stock import Stock, stock_of

HIDDEN_INPUTS = 20
FEWEST_HIDDEN_INPUTS = 12
_SHARE_WITH_ONE_RULE = 1 / 3  # of tiny worlds


@dataclass(frozen=True)
class Shape:
    level: Level = Level.FULL
    split: Split | None = None
    altered: int = 23
    conditional: int = 0  # at least so many of those depend on their operands
    decoys: int = 8
    functions: int = 62
    predictions: int = 8
    examples: int = 10
    easy_tasks: int = 8
    rules_of_an_easy_task: int = 2
    # The largest share of the tasks that may need one rule, unless it is about literals.
    widest_share: float = 0.6
    fixed: tuple[Alteration, ...] = ()
    fixed_decoys: tuple[str, ...] = ()
    never_altered: tuple[str, ...] = ()
    banned_meanings: tuple[str, ...] = ()  # no drawn variant may offer one of these
    # At least `focus_tasks` of the tasks need one of the rules in `focus`.
    focus: frozenset[str] = field(default_factory=frozenset)
    focus_tasks: int = 0

    @property
    def stock(self) -> Stock:
        return stock_of(self.level, self.split)

    @property
    def is_hard(self) -> bool:
        return self.level is Level.HARD

    @property
    def tasks(self) -> int:
        return self.functions + self.predictions

    @property
    def most_tasks_for_a_rule(self) -> int:
        return int(self.widest_share * self.tasks)


def _rule(slot: str, name: str, k: Parameter | None = None) -> Alteration:
    return Alteration(slot, variant_named(slot, name), k)


NAMED = {
    "manual": Shape(altered=0, decoys=0, functions=0, predictions=0, easy_tasks=0),
    "demo": Shape(
        altered=4,
        decoys=1,
        functions=18,
        predictions=2,
        fixed=(
            _rule("integer", "offset", 7),
            _rule("UNDER", "at_most"),
            _rule("PLUCK", "offset", 1),
            _rule("GAUGE", "scaled", 2),
        ),
        fixed_decoys=("STRAND",),
    ),
    "classic": Shape(
        widest_share=1.0,
        fixed=(
            _rule("integer", "xor", 27),
            _rule("function_integer", "xor", 53),
            _rule("PLUCK", "offset", -1),
            _rule("CARVE", "offset", -1),
            _rule("STRAND", "reversed"),
            _rule("GAUGE", "offset", 1),
            _rule("SHATTER", "multiplies"),
        ),
        # With these as in the manual, the paper's examples print what the paper shows.
        never_altered=("float", "string", "boolean", "assignment", "EMIT"),
        banned_meanings=("SHATTER",),
        focus=frozenset(("PLUCK", "CARVE")),
        focus_tasks=51,
    ),
}


_LEVELS = {
    Level.TINY: Shape(
        Level.TINY,
        altered=2,
        decoys=2,
        functions=8,
        predictions=2,
        examples=2,
        easy_tasks=6,
        rules_of_an_easy_task=1,
    ),
    Level.EASY: Shape(
        Level.EASY, altered=8, decoys=3, functions=26, predictions=4, examples=5, easy_tasks=12
    ),
    Level.FULL: Shape(),
    Level.HARD: Shape(Level.HARD, altered=30, conditional=10, decoys=6),
}


def shape_of(name: WorldName) -> Shape:
    if name.seed in NAMED:
        return NAMED[name.seed]
    shape = replace(_LEVELS[name.level], split=name.split)
    if name.level is Level.TINY and stream(str(name), "size").random() < _SHARE_WITH_ONE_RULE:
        return replace(shape, altered=1, widest_share=1.0)
    return shape
