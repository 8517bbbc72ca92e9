"""The form in which effects are declared."""

from dataclasses import dataclass

Parameter = int | str


@dataclass(frozen=True)
class Inverse:
    """Code that recovers the manual's `meaning` from a slot that has an effect.

    `code` is AlienCode as the manual has it, over the operands of the meaning, and is lowered in
    its turn. It is an expression or a function body. In it, `raw(...)` is the altered operation and
    `k` its parameter. For a literal or an operation with any number of arguments, the formula
    `write` says what to put in the source, and `code` corrects the result `r`.
    """

    code: str = "r"
    write: str = ""
    meaning: str = ""  # by default, what the manual says of this slot


@dataclass(frozen=True, eq=False)
class Family:
    """An effect with its parameter `k` open. Recipes and splits name it, so it never changes."""

    name: str
    formula: str
    words: str  # follows the slot's subject; "{k}" is the parameter
    inverses: tuple[Inverse, ...]
    parameters: tuple[Parameter | None, ...]
    is_drawn: bool = True  # otherwise only a recipe gives it


def family(
    name: str,
    formula: str,
    words: str,
    *inverses: Inverse | str,
    k: tuple[Parameter | None, ...] = (None,),
    is_drawn: bool = True,
) -> Family:
    """Declare an effect. One without an inverse is avoided, through another slot or an identity.

    Under a guard, an inverse serves only if `raw` gets the guarded operands unchanged.
    """
    listed = tuple(Inverse(each) if isinstance(each, str) else each for each in inverses)
    return Family(name, formula, words, listed, k, is_drawn)


def gives(meaning: str, code: str) -> Inverse:
    return Inverse(code, meaning=meaning)


def written(write: str, code: str = "r") -> Inverse:
    return Inverse(code, write)


OFFSETS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)
SMALL_OFFSETS = (-2, -1, 1, 2)
