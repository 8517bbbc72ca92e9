"""Arithmetic. The inverses hold for numbers; those of RESIDUE and HALVE, for integers with a
positive divisor; and those of COIL, for a whole exponent that is not negative."""

from alienbench.worlds.aliencode.rules.effects.family import OFFSETS, family, gives

_ADDS = family("adds", "a + b", "adds", gives("SHATTER", "raw(a, b)"))
_SUBTRACTS = family("subtracts", "a - b", "subtracts b from a", gives("WEAVE", "raw(a, b)"))
_SUBTRACTS_SWAPPED = family(
    "subtracts_swapped", "b - a", "subtracts a from b", gives("WEAVE", "raw(b, a)")
)
_MULTIPLIES = family("multiplies", "a * b", "multiplies", gives("PARE", "raw(a, b)"))
_DIVIDES = family("divides", "a / b", "divides a by b", gives("FRACTURE", "raw(a, b)"))
_RAISES = family("raises", "a ** b", "raises a to the power b", gives("COIL", "raw(a, b)"))
_REMAINDER = family(
    "remainder", "a % b", "gives the remainder of a divided by b", gives("RESIDUE", "raw(a, b)")
)
_QUOTIENT = family(
    "quotient", "a // b", "divides a by b, rounding down", gives("HALVE", "raw(a, b)")
)

_LESS_K = "WEAVE(raw(a, b), k)"
_PLUS_MINUS_K = "SHATTER(raw(a, b), -k)"
_NEGATED = "WEAVE(0, raw(a, b))"
_SMALLER_B = "raw(a, WEAVE(b, 1))"
_SMALLER_A = "raw(WEAVE(a, 1), b)"

_SHATTER = (
    _SUBTRACTS,
    _SUBTRACTS_SWAPPED,
    _MULTIPLIES,
    family(
        "offset",
        "a + b + k",
        "gives the sum, changed by {k:+}",
        "raw(raw(a, b), WEAVE(-k, k))",
        _LESS_K,
        k=OFFSETS,
    ),
    family(
        "negated", "-(a + b)", "gives the sum with the opposite sign", "raw(raw(a, b), 0)", _NEGATED
    ),
    family("second_twice", "a + 2 * b", "counts b twice", "WEAVE(raw(a, b), b)"),
    family("first_twice", "2 * a + b", "counts a twice", "WEAVE(raw(a, b), a)"),
)

_WEAVE = (
    _ADDS,
    _SUBTRACTS_SWAPPED,
    _MULTIPLIES,
    _REMAINDER,
    family(
        "offset",
        "a - b + k",
        "gives the difference, changed by {k:+}",
        "raw(raw(a, b), raw(k, 0))",
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family("second_twice", "a - 2 * b", "subtracts b twice", "SHATTER(raw(a, b), b)"),
    family(
        "distance",
        "abs(a - b)",
        "gives the difference without its sign",
        """
        UPON UNDER(a, b):
            DELIVER PARE(raw(a, b), -1)
        DELIVER raw(a, b)
        """,
    ),
    family(
        "stops_at_zero",
        "a - b if a > b else 0",
        "gives the difference, but never less than 0",
        """
        UPON UNDER(a, b):
            DELIVER PARE(raw(b, a), -1)
        DELIVER raw(a, b)
        """,
    ),
)

_PARE = (
    _ADDS,
    _SUBTRACTS,
    _RAISES,
    _QUOTIENT,
    family(
        "offset",
        "a * b + k",
        "gives the product, changed by {k:+}",
        _LESS_K,
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family(
        "negated",
        "-(a * b)",
        "gives the product with the opposite sign",
        "raw(raw(a, b), 1)",
        _NEGATED,
    ),
    family(
        "second_raised",
        "a * (b + 1)",
        "multiplies a by one more than b",
        _SMALLER_B,
        "WEAVE(raw(a, b), a)",
    ),
    family(
        "first_raised",
        "(a + 1) * b",
        "multiplies one more than a by b",
        _SMALLER_A,
        "WEAVE(raw(a, b), b)",
    ),
    family(
        "plus_both",
        "a * b + a + b",
        "adds both operands to their product",
        "WEAVE(WEAVE(raw(a, b), a), b)",
    ),
)

_FRACTURE = (
    _MULTIPLIES,
    _QUOTIENT,
    _REMAINDER,
    family("swapped", "b / a", "divides b by a", "raw(b, a)"),
    family(
        "offset",
        "a / b + k",
        "gives the quotient, changed by {k:+}",
        _LESS_K,
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family(
        "negated",
        "-a / b",
        "gives the quotient with the opposite sign",
        "raw(raw(a, b), 1)",
        _NEGATED,
    ),
    family("second_raised", "a / (b + 1)", "divides a by one more than b", _SMALLER_B),
    family(
        "scaled", "k * a / b", "gives {k} times the quotient", "raw(a, PARE(b, k))", k=(2, 10, 100)
    ),
)

_COIL = (
    _ADDS,
    _MULTIPLIES,
    _DIVIDES,
    family("swapped", "b ** a", "raises b to the power a", "raw(b, a)"),
    family(
        "offset",
        "a ** b + k",
        "gives the power, changed by {k:+}",
        _LESS_K,
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family("negated", "-(a ** b)", "gives the power with the opposite sign", _NEGATED),
    family(
        "exponent_offset",
        "a ** (b + k)",
        "changes the exponent by {k:+}",
        "raw(a, WEAVE(b, k))",
        k=(-1, 1, 2),
    ),
    family("base_raised", "(a + 1) ** b", "raises one more than a to the power b", _SMALLER_A),
)

_RESIDUE = (
    _QUOTIENT,
    _SUBTRACTS,
    family("swapped", "b % a", "gives the remainder of b divided by a", "raw(b, a)"),
    family(
        "offset",
        "a % b + k",
        "gives the remainder, changed by {k:+}",
        _LESS_K,
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family("second_raised", "a % (b + 1)", "divides by one more than b", _SMALLER_B),
    family("first_raised", "(a + 1) % b", "gives the remainder of one more than a", _SMALLER_A),
    family(
        "shortfall",
        "-a % b",
        "gives what a lacks to the next multiple of b",
        "raw(WEAVE(0, a), b)",
    ),
    family(
        "never_zero",
        "a % b or b",
        "gives b where the remainder is 0",
        "WEAVE(raw(SHATTER(a, 1), b), 1)",
    ),
    family(
        "sign_of_first",
        "a % b if a >= 0 else -(-a % b)",
        "gives a negative remainder when a is negative",
        "raw(SHATTER(raw(a, b), b), b)",
    ),
)

_HALVE = (
    _REMAINDER,
    _DIVIDES,
    _MULTIPLIES,
    family("swapped", "b // a", "divides b by a, rounding down", "raw(b, a)"),
    family(
        "offset",
        "a // b + k",
        "gives the rounded quotient, changed by {k:+}",
        _LESS_K,
        _PLUS_MINUS_K,
        k=OFFSETS,
    ),
    family("second_raised", "a // (b + 1)", "divides by one more than b", _SMALLER_B),
    family("rounds_up", "-(-a // b)", "rounds up", "WEAVE(raw(SHATTER(a, 1), b), 1)"),
    family(
        "rounds_to_nearest",
        "(2 * a + b) // (2 * b)",
        "rounds to the nearest, and halves up",
        "raw(WEAVE(SHATTER(a, a), b), SHATTER(b, b))",
    ),
    family(
        "rounds_to_zero",
        "a // b if a >= 0 else -(-a // b)",
        "rounds up when a is negative",
        """
        UPON UNDER(a, 0):
            DELIVER WEAVE(raw(SHATTER(a, 1), b), 1)
        DELIVER raw(a, b)
        """,
    ),
)

EFFECTS = {
    "SHATTER": _SHATTER,
    "WEAVE": _WEAVE,
    "PARE": _PARE,
    "FRACTURE": _FRACTURE,
    "COIL": _COIL,
    "RESIDUE": _RESIDUE,
    "HALVE": _HALVE,
}
