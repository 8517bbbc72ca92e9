"""The numbers of a level that a world file stores."""

from typing import Annotated

from pydantic import Field

from alienbench.core.world import Frozen
from alienbench.worlds.alienlogic.kernel.reader import MAX_LINES


class Limits(Frozen):
    """The most lines that a probe may have, and whether a refusal shows its condition's code."""

    lines: Annotated[int, Field(ge=1, le=MAX_LINES)]
    shows_codes: bool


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
