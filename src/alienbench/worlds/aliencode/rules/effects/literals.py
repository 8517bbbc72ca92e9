"""Literals. The inverse of one is another literal."""

from alienbench.worlds.aliencode.rules.effects.family import OFFSETS, family, written

_STEPS = (*range(-20, 0), *range(1, 21))

_INTEGER = (
    family("offset", "n + k", "is changed by {k:+}", written("n - k"), k=_STEPS),
    family("xor", "n ^ k", "is XORed with {k}", written("n ^ k"), k=tuple(range(3, 64))),
    family("negated", "-n", "has the opposite sign", written("-n")),
    family("mirrored", "k - n", "is taken from {k}", written("k - n"), k=(*range(5, 25), 50, 100)),
    family("divided", "n // k", "is divided by {k}, rounding down", written("n * k"), k=(2, 3, 10)),
    family(
        "last_digit_turned",
        "n - n % 10 + (n + k) % 10",
        "has its remainder by 10 raised by {k}, without a carry",
        written("n - n % 10 + (n - k) % 10"),
        k=tuple(range(1, 10)),
    ),
)

_FLOAT = (
    family("offset", "x + k", "is changed by {k:+}", written("x - k"), k=OFFSETS),
    family("negated", "-x", "has the opposite sign", written("-x")),
    family("multiplied", "x * k", "is multiplied by {k}", written("x / k"), k=(2, 4)),
    family("divided", "x / k", "is divided by {k}", written("x * k"), k=(2, 4)),
    family("mirrored", "k - x", "is taken from {k}", written("k - x"), k=(1, 5, 10)),
)

_STRING_ENDS = "s[-1:] + s[1:-1] + s[:1] if len(s) > 1 else s"
_STRING = (
    family("reversed", "s[::-1]", "is reversed", written("s[::-1]")),
    family(
        "case_swapped", "swapcase(s)", "has upper and lower case exchanged", written("swapcase(s)")
    ),
    family(
        "first_to_end",
        "s[1:] + s[:1]",
        "has its first character moved to the end",
        written("s[-1:] + s[:-1]"),
    ),
    family(
        "last_to_front",
        "s[-1:] + s[:-1]",
        "has its last character moved to the front",
        written("s[1:] + s[:1]"),
    ),
    family(
        "ends_swapped",
        _STRING_ENDS,
        "has its first and last characters exchanged",
        written(_STRING_ENDS),
    ),
    family("drops_first", "s[1:]", "loses its first character", written("'_' + s")),
    family("drops_last", "s[:-1]", "loses its last character", written("s + '_'")),
    family(
        "shifted",
        "shift(s, k)",
        "has each letter moved {k:+} round the alphabet",
        written("shift(s, -k)"),
        k=(-3, -2, -1, 1, 2, 3, 13),
    ),
)

_BOOLEAN = (
    family("negated", "not b", "has the opposite value", written("not b")),
    family("number", "int(b)", "is 1 for YES and 0 for NO", written("b", "AKIN(r, 1)")),
    family(
        "opposite_number", "int(not b)", "is 0 for YES and 1 for NO", written("b", "AKIN(r, 0)")
    ),
    family("sign", "1 if b else -1", "is 1 for YES and -1 for NO", written("b", "OVER(r, 0)")),
)

EFFECTS = {
    "integer": _INTEGER,
    "function_integer": _INTEGER,
    "float": _FLOAT,
    "string": _STRING,
    "boolean": _BOOLEAN,
}
