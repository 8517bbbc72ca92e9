"""Comparison and logic. The inverses of BOND and RIFT hold for booleans, and stay lazy."""

from alienbench.worlds.aliencode.rules.effects.family import Family, family, gives

# What each comparison is under the manual: name, formula, words.
_RELATIONS = {
    "AKIN": ("equal", "a == b", "equals"),
    "APART": ("unequal", "a != b", "differs from"),
    "OVER": ("greater", "a > b", "is greater than"),
    "UNDER": ("less", "a < b", "is less than"),
    "ATOP": ("at_least", "a >= b", "is at least"),
    "BENEATH": ("at_most", "a <= b", "is at most"),
}

_SAME, _FLIPPED = "raw(a, b)", "raw(b, a)"
_NOT_SAME, _NOT_FLIPPED = f"NEGATE({_SAME})", f"NEGATE({_FLIPPED})"
_EITHER, _BOTH = f"RIFT({_SAME}, {_FLIPPED})", f"BOND({_SAME}, {_FLIPPED})"
_STRICT = {"AKIN": f"NEGATE({_EITHER})", "APART": _EITHER}
_LOOSE = {"AKIN": _BOTH, "APART": f"NEGATE({_BOTH})"}

# For what an operation really tests, how to get each comparison out of it.
_DERIVED = {
    "AKIN": {"AKIN": _SAME, "APART": _NOT_SAME},
    "APART": {"APART": _SAME, "AKIN": _NOT_SAME},
    "OVER": {"OVER": _SAME, "UNDER": _FLIPPED, "BENEATH": _NOT_SAME, "ATOP": _NOT_FLIPPED}
    | _STRICT,
    "UNDER": {"UNDER": _SAME, "OVER": _FLIPPED, "ATOP": _NOT_SAME, "BENEATH": _NOT_FLIPPED}
    | _STRICT,
    "ATOP": {"ATOP": _SAME, "BENEATH": _FLIPPED, "UNDER": _NOT_SAME, "OVER": _NOT_FLIPPED} | _LOOSE,
    "BENEATH": {"BENEATH": _SAME, "ATOP": _FLIPPED, "OVER": _NOT_SAME, "UNDER": _NOT_FLIPPED}
    | _LOOSE,
}
_AS_BOOLEAN = "NEGATE(NEGATE(raw(a, b)))"


def _comparison(slot: str) -> tuple[Family, ...]:
    others = (
        family(
            name,
            formula,
            f"tests whether a {words} b",
            *(gives(*way) for way in _DERIVED[real].items()),
        )
        for real, (name, formula, words) in _RELATIONS.items()
        if real != slot
    )
    own = _RELATIONS[slot][1]
    return (
        *others,
        family("number", f"int({own})", "gives 1 or 0 and not a boolean", _AS_BOOLEAN),
    )


_NOT_A, _NOT_B = "NEGATE(a)", "NEGATE(b)"


def _connective(name: str, formula: str, words: str, bond: str, rift: str) -> Family:
    return family(name, formula, words, gives("BOND", bond), gives("RIFT", rift))


_CONNECTIVES = (
    _connective(
        "not_both",
        "not (a and b)",
        "is true unless both are",
        _NOT_SAME,
        f"raw({_NOT_A}, {_NOT_B})",
    ),
    _connective(
        "neither", "not (a or b)", "is true when neither is", f"raw({_NOT_A}, {_NOT_B})", _NOT_SAME
    ),
    _connective(
        "first_only",
        "a and not b",
        "is true when a is and b is not",
        f"raw(a, {_NOT_B})",
        f"NEGATE(raw({_NOT_A}, b))",
    ),
    _connective(
        "second_only",
        "not a and b",
        "is true when b is and a is not",
        f"raw({_NOT_A}, b)",
        f"NEGATE(raw(a, {_NOT_B}))",
    ),
    _connective(
        "implies",
        "not a or b",
        "is true unless a is and b is not",
        f"NEGATE(raw(a, {_NOT_B}))",
        f"raw({_NOT_A}, b)",
    ),
    family("exactly_one", "bool(a) != bool(b)", "is true when exactly one is"),
)
_OPPOSITES = f"NEGATE(raw({_NOT_A}, {_NOT_B}))"

_NEGATE = (
    family(
        "keeps_truth",
        "bool(a)",
        "tells whether a is true",
        """
        UPON raw(a):
            DELIVER NO
        DELIVER YES
        """,
    ),
    family(
        "number",
        "int(not a)",
        "gives 1 or 0 and not a boolean",
        """
        UPON raw(a):
            DELIVER YES
        DELIVER NO
        """,
    ),
    family(
        "unchanged",
        "a",
        "gives a back as it is",
        """
        UPON raw(a):
            DELIVER NO
        DELIVER YES
        """,
    ),
    family("minus", "-a", "changes the sign of a number"),
)

EFFECTS = {
    **{slot: _comparison(slot) for slot in _RELATIONS},
    "BOND": (
        _connective("either", "a or b", "is true when either is", _OPPOSITES, _SAME),
        *_CONNECTIVES,
    ),
    "RIFT": (
        _connective("both", "a and b", "is true when both are", _SAME, _OPPOSITES),
        *_CONNECTIVES,
    ),
    "NEGATE": _NEGATE,
}
