"""The form of a catalog entry."""

from dataclasses import dataclass

Parameter = int | str


@dataclass(frozen=True)
class Antidote:
    """How to get the manual's `meaning` out of an altered slot.

    `code` is AlienCode as the manual has it, over the operands of the meaning, and is lowered in
    its turn. It is an expression or a function body. In it, `raw(...)` is the altered operation
    and `k` its parameter. For a literal or an operation with any number of arguments, the formula
    `write` says what to put in the source, and `code` mends the result `r`.
    """

    code: str = "r"
    write: str = ""
    meaning: str = ""  # by default, what the manual says of this slot


@dataclass(frozen=True)
class Variant:
    """One way for a slot to differ. World files refer to it by name, so it never changes."""

    name: str
    formula: str
    words: str  # follows the slot's subject; "{k}" is the parameter
    antidotes: tuple[Antidote, ...]
    parameters: tuple[Parameter | None, ...]
    conditional: bool = False  # it follows the manual unless its operands meet a condition


def variant(
    name: str,
    formula: str,
    words: str,
    *antidotes: Antidote | str,
    k: tuple[Parameter | None, ...] = (None,),
    conditional: bool = False,
) -> Variant:
    """A variant without an antidote is worked around, by another slot or an identity."""
    cures = tuple(Antidote(cure) if isinstance(cure, str) else cure for cure in antidotes)
    return Variant(name, formula, words, cures, k, conditional)


def gives(meaning: str, code: str) -> Antidote:
    return Antidote(code, meaning=meaning)


def written(write: str, code: str = "r") -> Antidote:
    return Antidote(code, write)


OFFSETS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)
SMALL_OFFSETS = (-2, -1, 1, 2)
