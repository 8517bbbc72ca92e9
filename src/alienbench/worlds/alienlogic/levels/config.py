"""What a world of each level holds, and what its builder may draw on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from alienbench.core.names import Level, Split, WorldName
from alienbench.worlds.alienlogic.kernel.conditions import Condition
from alienbench.worlds.alienlogic.kernel.formulas import Sequent
from alienbench.worlds.alienlogic.levels.manual import write_manual
from alienbench.worlds.alienlogic.levels.sizes import Limits, Sizes
from alienbench.worlds.alienlogic.levels.splits import condition_split, theorem_split
from alienbench.worlds.alienlogic.rules.grammar import conditions_of
from alienbench.worlds.alienlogic.tasks.forms import SCHEMAS, forms_of

GENERATOR = 2
MAX_EXAMPLE_LINES = 5


class Aiming(NamedTuple):
    """How a small world draws its theorems, each of which is aimed at its conditions."""

    links: tuple[int, ...]  # a theorem is grown by one of these numbers of further forms
    draws: int  # the draws that are allowed at first
    more_draws: int  # further draws for each theorem that is found


@dataclass(frozen=True)
class LevelConfig:
    """A level's settings. A world stores `sizes` and `limits`; the rest steer the builder."""

    sizes: Sizes
    limits: Limits
    opposed: tuple[str, ...] = ("copying", "copying", "boxing")  # two opposing conditions each
    max_per_style: int = 9  # the most theorems that one blind style may prove
    split: Split | None = None
    has_short_manual: bool = False
    max_connectives: int = 32  # in a theorem
    max_lines: int = 60  # in a reference proof
    aiming: Aiming | None = None
    attempts: int = 500  # sets of conditions to try

    @cached_property
    def manual(self) -> str:
        return write_manual(self.limits, self.sizes.conditions, self.has_short_manual)

    @property
    def forms(self) -> tuple[Sequent, ...]:
        return forms_of(self.split)

    def candidates(self, family: str) -> tuple[Condition, ...]:
        return candidates_of(family, self.split)

    def admits(self, theorem: Sequent) -> bool:
        return self.split is None or theorem_split(theorem) is self.split

    def templates(self, forms: Iterable[Sequent]) -> tuple[str, ...]:
        """Return the names of `forms` for a task or example to record, if there is a split."""
        return tuple(sorted({SCHEMAS[form] for form in forms})) if self.split else ()


@cache
def candidates_of(family: str, split: Split | None) -> tuple[Condition, ...]:
    conditions = conditions_of((family,))
    return tuple(each for each in conditions if split in (None, condition_split(each.id)))


def _sizes(conditions: dict[str, int], **others: int) -> Sizes:
    """Return the paper's sizes with these changes.

    Families are drawn in the order of `conditions`, and only a rule that has no condition yet can
    be switched off.
    """
    papers = {
        "theorems": 70,
        "unprovable": 25,
        "warm_ups": 7,
        "short_proof": 5,
        "long_proof": 25,
        "accepted_examples": 1,
        "refused_examples": 1,
    }
    return Sizes(conditions=conditions, **papers | others)


def _hard(lines: int, shows_codes: bool, **conditions: int) -> LevelConfig:
    """Return a hard level. Without codes it allows fewer theorems that a guess can prove."""
    warm_ups, max_per_style = (7, 9) if shows_codes else (2, 4)
    limits = Limits(lines=lines, shows_codes=shows_codes)
    return LevelConfig(_sizes(conditions, warm_ups=warm_ups), limits, max_per_style=max_per_style)


_USUAL = Limits(lines=20, shows_codes=True)

LEVELS = {
    Level.TINY: LevelConfig(
        _sizes(
            {"shape": 1, "context": 2},
            theorems=10,
            unprovable=3,
            warm_ups=3,
            short_proof=10,
            long_proof=5,
            refused_examples=0,
        ),
        _USUAL,
        opposed=("copying",),
        max_per_style=4,
        has_short_manual=True,
        max_connectives=14,
        max_lines=12,
        aiming=Aiming(links=(0,), draws=2, more_draws=4),
        attempts=2_000,
    ),
    Level.EASY: LevelConfig(
        _sizes(
            {"shape": 3, "context": 3, "form": 2},
            theorems=30,
            unprovable=11,
            warm_ups=3,
            short_proof=6,
            long_proof=16,
        ),
        _USUAL,
        opposed=("copying",),
        max_connectives=22,
        max_lines=30,
        aiming=Aiming(links=(0, 0, 1), draws=30, more_draws=12),
    ),
    # Fewer attempts, so that a recipe that cannot be built is refused in good time.
    Level.FULL: LevelConfig(_sizes({"shape": 10, "context": 10, "form": 4}), _USUAL, attempts=100),
    Level.HARD: _hard(16, True, shape=8, relation=4, context=10, form=4, boxed=4),
    Level.HARD2: _hard(14, True, shape=6, relation=5, context=10, form=4, boxed=3, mixed=4),
    Level.HARD3: _hard(10, False, shape=5, relation=6, context=10, form=3, boxed=2, mixed=10),
    Level.HARD4: _hard(8, False, shape=3, relation=8, context=11, form=3, boxed=4, mixed=15),
}


class NamedWorld(NamedTuple):
    """A world with these conditions alone. It is for trying things out, not for measuring."""

    sizes: Sizes
    conditions: tuple[str, ...]


NAMED_WORLDS = {
    "manual": NamedWorld(_sizes({}, theorems=0, unprovable=0, refused_examples=0), ()),
    "demo": NamedWorld(
        _sizes(
            {"form": 1, "context": 1, "shape": 1},
            theorems=10,
            unprovable=3,
            warm_ups=1,
            long_proof=12,
        ),
        ("impl_e.citation_order.implication_first", "bot_e.depth.top", "and_e2.switch.off"),
    ),
}


def config_of(name: WorldName) -> LevelConfig:
    if named := NAMED_WORLDS.get(name.seed or ""):
        return LevelConfig(named.sizes, _USUAL, opposed=(), max_per_style=4)
    return replace(LEVELS[name.level], split=name.split)


def hypotheses(level: Level) -> tuple[Condition, ...]:
    """Return the conditions that a world of this level may have, in either split."""
    families = LEVELS[Level.FULL].sizes.conditions | LEVELS[level].sizes.conditions
    return conditions_of(tuple(families))
