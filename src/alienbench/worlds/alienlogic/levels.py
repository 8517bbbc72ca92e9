"""What a world of each level holds, and what its builder may draw on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from alienbench.core.names import Level, Split, WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.conditions import Condition
from alienbench.worlds.alienlogic.formulas import Sequent
from alienbench.worlds.alienlogic.records import Sizes
from alienbench.worlds.alienlogic.schemas import SCHEMAS, forms_of
from alienbench.worlds.alienlogic.splits import condition_split, theorem_split
from alienbench.worlds.alienlogic.wording import MANUAL, SHORT_MANUAL


class Aiming(NamedTuple):
    """How a small world draws its theorems, each of which is aimed at its conditions."""

    links: tuple[int, ...]  # a theorem is grown by one of these numbers of further forms
    draws: int  # allowed at first
    more_draws: int  # for each theorem that is found
    fresh_draws: int  # after so many, skeletons are used again


@dataclass(frozen=True)
class Plan:
    """`sizes` are stored in the world. The rest only steers the builder."""

    sizes: Sizes
    split: Split | None = None
    manual: str = MANUAL
    max_connectives: int = 32  # in a theorem
    max_lines: int = 60  # in a reference proof
    max_example_lines: int = 12
    max_example_length: int | None = None  # in characters
    aiming: Aiming | None = None
    attempts: int = 50  # sets of conditions to try

    @property
    def forms(self) -> tuple[Sequent, ...]:
        return forms_of(self.split)

    def candidates(self, family: str) -> list[Condition]:
        return [
            each
            for each in CATALOG.values()
            if each.family == family and self.split in (None, condition_split(each.id))
        ]

    def admits(self, theorem: Sequent) -> bool:
        return self.split is None or theorem_split(theorem) is self.split

    def templates(self, forms: Iterable[Sequent]) -> tuple[str, ...]:
        """What a task or an example records of its forms."""
        return tuple(sorted({SCHEMAS[form] for form in forms})) if self.split else ()


class NamedWorld(NamedTuple):
    sizes: Sizes
    conditions: tuple[str, ...]


FULL_SIZE = Sizes(
    # Drawn in this order: a rule can be switched off only while nothing else restricts it.
    conditions={"shape": 10, "context": 10, "form": 4},
    theorems=70,
    unprovable=25,
    warm_ups=7,
    short_proof=5,
    long_proof=25,
    accepted_examples=8,
    refused_examples=4,
)


def _sizes(conditions: dict[str, int], **others: int) -> Sizes:
    return FULL_SIZE.model_copy(update={"conditions": conditions, **others})


def _tiny(family: str) -> Plan:
    sizes = _sizes(
        {"shape": 1, family: 1},
        theorems=10,
        unprovable=3,
        warm_ups=2,
        short_proof=10,
        long_proof=5,
        accepted_examples=2,
        refused_examples=0,
    )
    return Plan(
        sizes,
        manual=SHORT_MANUAL,
        max_connectives=14,
        max_lines=12,
        max_example_length=175,
        aiming=Aiming(links=(0,), draws=2, more_draws=4, fresh_draws=9),
        attempts=2_000,
    )


_EASY_SIZE = _sizes(
    {"shape": 3, "context": 3, "form": 2},
    theorems=30,
    unprovable=11,
    warm_ups=3,
    short_proof=6,
    long_proof=16,
    accepted_examples=4,
    refused_examples=2,
)

_HARD_SIZE = _sizes({"shape": 10, "relation": 4, "boxed": 4, "context": 10, "form": 4})

# A seed draws one of its level's plans.
_PLANS = {
    Level.TINY: (_tiny("context"), _tiny("context"), _tiny("form")),
    Level.EASY: (
        Plan(
            _EASY_SIZE,
            max_connectives=22,
            max_lines=30,
            aiming=Aiming(links=(0, 0, 1), draws=30, more_draws=12, fresh_draws=200),
            attempts=500,
        ),
    ),
    Level.FULL: (Plan(FULL_SIZE),),
    Level.HARD: (Plan(_HARD_SIZE, attempts=500),),
}
LEVELS = tuple(_PLANS)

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


def plan_for(name: WorldName) -> Plan:
    seed = name.seed or ""
    if seed in NAMED_WORLDS:
        return Plan(NAMED_WORLDS[seed].sizes)
    return replace(stream(seed, name.series, "plan").choice(_PLANS[name.level]), split=name.split)
