"""Tiny functions that divide, raise to a power or choose among their arguments."""

from alienbench.worlds.aliencode.tasks.bank.brief_signatures import CHOICE, POWER, RATIO, SPAN
from alienbench.worlds.aliencode.tasks.bank.signatures import either

TEMPLATES = (
    RATIO(
        "ratio_reaches",
        "`n` if `n` divided by `d`, without rounding, is at least {k}.5, and `d` if not",
        either("ATOP(FRACTURE(n, d), {k}.5)", "n", "d"),
        lambda n, d, k: n if 2 * n >= (2 * k + 1) * d else d,
        k=(1, 2, 3),
    ),
    RATIO(
        "ratio_within",
        "`d` if `n` divided by `d`, without rounding, is at most {k}, and `n` if not",
        either("BENEATH(FRACTURE(n, d), {k})", "d", "n"),
        lambda n, d, k: d if n <= k * d else n,
        k=(1, 2, 3),
    ),
    RATIO(
        "ratio_beats_divisor",
        "`n` if `n` divided by `d`, without rounding, is greater than `d`, and {k} if not",
        either("OVER(FRACTURE(n, d), d)", "n", "{k}"),
        lambda n, d, k: n if n > d * d else k,
        k=(0, 7),
    ),
    RATIO(
        "ratio_falls_short",
        "{k} if `n` divided by `d`, without rounding, is less than 1.5, and `n` if not",
        either("UNDER(FRACTURE(n, d), 1.5)", "{k}", "n"),
        lambda n, d, k: k if 2 * n < 3 * d else n,
        k=(0, 50),
    ),
    RATIO(
        "divisor_if_inexact",
        "`d` if `n` divided by `d` is not a whole number, and `n` if it is",
        either("APART(FRACTURE(n, d), HALVE(n, d))", "d", "n"),
        lambda n, d: d if n % d else n,
    ),
    RATIO(
        "exact_share",
        "`n` divided by `d`, as an integer, if `n` is a multiple of `d`, and `n` if not",
        either("NEGATE(RESIDUE(n, d))", "HALVE(n, d)", "n"),
        lambda n, d: n if n % d else n // d,
    ),
    RATIO(
        "rest_scaled",
        "{k} times the non-negative remainder of `n` divided by `d`",
        "PARE(RESIDUE(n, d), {k})",
        lambda n, d, k: n % d * k,
        k=(2, 3, 10),
    ),
    RATIO(
        "share_at_least",
        "the larger of {k} and the result of `n` divided by `d`, rounded down",
        "APEX(HALVE(n, d), {k})",
        lambda n, d, k: max(n // d, k),
        k=(-1, 1),
    ),
    RATIO(
        "next_on_a_ring",
        "the non-negative remainder when the sum of `n` and {k} is divided by `d`",
        "RESIDUE(SHATTER(n, {k}), d)",
        lambda n, d, k: (n + k) % d,
        k=(1, 2, 5),
    ),
    POWER(
        "power_plus_base",
        "`x` to the power `e`, plus `x`",
        "SHATTER(COIL(x, e), x)",
        lambda x, e: x**e + x,
    ),
    POWER(
        "power_shared",
        "`x` to the power `e`, divided by {k} and rounded down",
        "HALVE(COIL(x, e), {k})",
        lambda x, e, k: x**e // k,
        k=(2, 3, 5),
    ),
    POWER(
        "scaled_by_powers",
        "`x` times the result of {k} to the power `e`",
        "PARE(x, COIL({k}, e))",
        lambda x, e, k: x * k**e,
        k=(2, 3),
    ),
    CHOICE(
        "one_of_three",
        "`a` if `i` is 0, `b` if it is 1, and `c` if it is 2",
        "PLUCK(KNOT(a, b, c), i)",
        lambda a, b, c, i: {0: a, 1: b, 2: c}[i],
    ),
    CHOICE(
        "ranked_of_three",
        "the smallest of the three if `i` is 0, the middle one by size if it is 1, and the largest"
        " if it is 2",
        "PLUCK(ORDER(STRAND(a, b, c)), i)",
        lambda a, b, c, i: sorted([a, b, c])[i],
    ),
    SPAN(
        "last_but_one_below",
        "the second largest of the integers that are at least `low` and less than `high`",
        "PLUCK(EXTENT(low, high), -2)",
        lambda low, high: high - 2,
    ),
    SPAN(
        "cost_of_a_span",
        "{k} times the number of integers that are at least `low` and less than `high`",
        "PARE(GAUGE(EXTENT(low, high)), {k})",
        lambda low, high, k: k * (high - low),
        k=(2, 3, 7),
    ),
)
