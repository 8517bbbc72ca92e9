"""Effects on a result `r`, which compose with the manual's meaning or with another effect."""

from alienbench.worlds.aliencode.rules.effects.family import Family, family, written

_OF_NUMBERS = (
    family(
        "then_offset",
        "r + k",
        "changes the result by {k:+}",
        "WEAVE(r, k)",
        "SHATTER(r, -k)",
        k=(-3, -2, -1, 1, 2, 3),
    ),
    family("then_negated", "-r", "changes the sign of the result", "WEAVE(0, r)", "PARE(r, -1)"),
    family("then_mirrored", "k - r", "takes the result from {k}", "WEAVE(k, r)", k=(10, 20)),
)
_OF_INTEGERS = (
    *_OF_NUMBERS,
    family("then_scaled", "r * k", "multiplies the result by {k}", "HALVE(r, k)", k=(2, 3)),
)

_LEFT, _RIGHT = "r[1:] + r[:1]", "r[-1:] + r[:-1]"
# Name, formula, words, and what undoes it: a helper, and a formula.
_ORDERS = (
    ("then_reversed", "r[::-1]", "reverses the result", "backwards", "r[::-1]"),
    (
        "then_first_to_end",
        _LEFT,
        "moves the result's first item to its end",
        "last_to_front",
        _RIGHT,
    ),
    (
        "then_last_to_front",
        _RIGHT,
        "moves the result's last item to its front",
        "first_to_end",
        _LEFT,
    ),
)
_OF_LISTS = tuple(family(*order[:3], f"{order[3]}(r)") for order in _ORDERS)
_OF_WRITTEN = tuple(family(*order[:3], written(order[4])) for order in _ORDERS)

WRAPPERS: dict[str, tuple[Family, ...]] = {
    **dict.fromkeys(("string", "assignment", "STRAND", "KNOT"), _OF_WRITTEN),
    **dict.fromkeys(("SHATTER", "WEAVE", "PARE", "COIL", "RESIDUE", "HALVE"), _OF_INTEGERS),
    **dict.fromkeys(("GAUGE", "NADIR", "APEX"), _OF_INTEGERS),
    "FRACTURE": _OF_NUMBERS,
    **dict.fromkeys(("CARVE", "ORDER", "GATHER", "EXTENT", "INDEX", "PAIR", "STRAIN"), _OF_LISTS),
}
