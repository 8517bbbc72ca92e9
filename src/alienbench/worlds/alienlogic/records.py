"""The parts of a world file."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from alienbench.core.world import Example, Frozen, Rule, Task
from alienbench.worlds.alienlogic.catalog import CATALOG
from alienbench.worlds.alienlogic.certificates import Certificate
from alienbench.worlds.alienlogic.checker import Checker
from alienbench.worlds.alienlogic.formulas import Sequent, read_sequent

PROVABLE, UNPROVABLE = "provable", "unprovable"


class Sizes(Frozen):
    """How much a world holds. The builder aims at these, and `verify` holds the world to them."""

    conditions: dict[str, int]  # by family
    theorems: int
    unprovable: int
    warm_ups: int  # at most this many naive proofs are accepted
    short_proof: int  # some reference proof has at most this many lines
    long_proof: int  # and some has at least this many
    accepted_examples: int
    refused_examples: int


class LogicRule(Rule):
    """A condition of the catalog. `witness` is a proof that it alone refuses."""

    code: Annotated[str, Field(pattern=r"^[A-Z]+$")]
    witness: str

    @field_validator("id")
    @classmethod
    def _is_in_catalog(cls, name: str) -> str:
        if name not in CATALOG:
            raise ValueError(f"unknown side condition {name!r}")
        return name


class LogicExample(Example):
    templates: tuple[str, ...] = ()


class LogicTask(Task):
    """A theorem. An unprovable one has a `certificate`, and the id of a provable `twin`.

    In a world with a split, `templates` are the argument forms that it was chained from.
    """

    premises: tuple[str, ...]
    goal: str
    certificate: Certificate | None = None
    twin: str | None = None
    templates: tuple[str, ...] = ()

    @property
    def provable(self) -> bool:
        return self.certificate is None

    @property
    def theorem(self) -> Sequent:
        return _theorem(self.premises, self.goal)

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        _theorem(self.premises, self.goal)
        return self


_theorem = lru_cache(maxsize=128)(read_sequent)


def checker_for(rules: Iterable[LogicRule]) -> Checker:
    return _checker(tuple([(rule.id, rule.code) for rule in rules]))


# Kept here and not on the world, where a copy with other rules would inherit it.
@lru_cache(maxsize=256)
def _checker(codes: tuple[tuple[str, str], ...]) -> Checker:
    return Checker((CATALOG[name], code) for name, code in codes)
