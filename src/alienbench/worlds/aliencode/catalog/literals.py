"""Literals and multiple assignment. A literal's antidote is another literal."""

from alienbench.worlds.aliencode.catalog.orders import ORDERS
from alienbench.worlds.aliencode.catalog.variant import OFFSETS, variant, written

_STEPS = (*range(-12, 0), *range(1, 13))
_EVEN_STEPS = tuple(k for k in _STEPS if k % 2 == 0)

_INTEGER = (
    variant("offset", "n + k", "is changed by {k:+}", written("n - k"), k=_STEPS),
    variant("xor", "n ^ k", "is XORed with {k}", written("n ^ k"), k=tuple(range(3, 64))),
    variant("negated", "-n", "has the opposite sign", written("-n")),
    variant(
        "mirrored", "k - n", "is taken from {k}", written("k - n"), k=(5, 9, 10, 12, 20, 50, 100)
    ),
    variant(
        "divided", "n // k", "is divided by {k}, rounding down", written("n * k"), k=(2, 3, 10)
    ),
    variant(
        "odd_negated",
        "-n if n % 2 else n",
        "has the opposite sign if it is odd",
        written("-n if n % 2 else n"),
        conditional=True,
    ),
    variant(
        "even_offset",
        "n if n % 2 else n + k",
        "is changed by {k:+} if it is even",
        written("n if n % 2 else n - k"),
        k=_EVEN_STEPS,
        conditional=True,
    ),
    variant(
        "odd_offset",
        "n + k if n % 2 else n",
        "is changed by {k:+} if it is odd",
        written("n - k if n % 2 else n"),
        k=_EVEN_STEPS,
        conditional=True,
    ),
    variant(
        "positive_lowered",
        "n - k if n > 0 else n",
        "loses {k} if it is positive",
        written("n + k if n > 0 else n"),
        k=(1, 2, 3, 4, 5),
        conditional=True,
    ),
    variant(
        "last_digit_turned",
        "n - n % 10 + (n + k) % 10",
        "has its last digit raised by {k}, without a carry",
        written("n - n % 10 + (n - k) % 10"),
        k=tuple(range(1, 10)),
    ),
)

_FLOAT = (
    variant("offset", "x + k", "is changed by {k:+}", written("x - k"), k=OFFSETS),
    variant("negated", "-x", "has the opposite sign", written("-x")),
    variant("multiplied", "x * k", "is multiplied by {k}", written("x / k"), k=(2, 4)),
    variant("divided", "x / k", "is divided by {k}", written("x * k"), k=(2, 4)),
    variant("mirrored", "k - x", "is taken from {k}", written("k - x"), k=(1, 5, 10)),
)

_STRING_ENDS = "s[-1:] + s[1:-1] + s[:1] if len(s) > 1 else s"
_STRING = (
    variant("reversed", "s[::-1]", "is reversed", written("s[::-1]")),
    variant(
        "case_swapped", "swapcase(s)", "has upper and lower case exchanged", written("swapcase(s)")
    ),
    variant(
        "first_to_end",
        "s[1:] + s[:1]",
        "has its first character moved to the end",
        written("s[-1:] + s[:-1]"),
    ),
    variant(
        "last_to_front",
        "s[-1:] + s[:-1]",
        "has its last character moved to the front",
        written("s[1:] + s[:1]"),
    ),
    variant(
        "ends_swapped",
        _STRING_ENDS,
        "has its first and last characters exchanged",
        written(_STRING_ENDS),
    ),
    variant("drops_first", "s[1:]", "loses its first character", written("'_' + s")),
    variant("drops_last", "s[:-1]", "loses its last character", written("s + '_'")),
    variant(
        "shifted",
        "shift(s, k)",
        "has each letter moved {k:+} round the alphabet",
        written("shift(s, -k)"),
        k=(-3, -2, -1, 1, 2, 3, 13),
    ),
)

_BOOLEAN = (
    variant("negated", "not b", "has the opposite value", written("not b")),
    variant("number", "int(b)", "is 1 for YES and 0 for NO", written("b", "AKIN(r, 1)")),
    variant(
        "opposite_number", "int(not b)", "is 0 for YES and 1 for NO", written("b", "AKIN(r, 0)")
    ),
    variant("sign", "1 if b else -1", "is 1 for YES and -1 for NO", written("b", "OVER(r, 0)")),
)

# The antidote puts the names in the order in which the values will arrive.
_ASSIGNMENT = tuple(
    variant(name, order, f"hands out the values {words}", written(order))
    for name, order, words, _ in ORDERS
)

VARIANTS = {
    "integer": _INTEGER,
    "function_integer": _INTEGER,
    "float": _FLOAT,
    "string": _STRING,
    "boolean": _BOOLEAN,
    "assignment": _ASSIGNMENT,
}
