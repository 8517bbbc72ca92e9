"""The scientist's experiments: for each slot, small programs that together part its variants.

Each is written for the manual. Except those about EMIT, each prints one value.
"""

_INTEGERS = ("100", "47", "-13", "8", "-26", "59")


def _calls(slot: str, *arguments: str) -> tuple[str, ...]:
    return tuple(f"EMIT({slot}({given}))" for given in arguments)


def _on_a_list(*statements: str) -> tuple[str, ...]:
    return tuple(f"SET s AS STRAND(10, 20, 30, 40, 50, 60, 70)\n{lines}" for lines in statements)


_NUMBERS = ("7, 3", "3, 7", "-7, 4", "12, 4", "11, 4", "2, 5")
_COMPARED = ("3, 7", "7, 3", "4, 4")
_TRUTHS = ("YES, YES", "YES, NO", "NO, YES", "NO, NO")
_EXTREMES = ("40, 10, 90, 70", "10, 90, 40", "90, 40, 10", "40, 10, 90", "10, 40, 90", "40, 70")
_FLAGS = ("1, 0, 0", "0, 0, 1", "1, 1, 0", "0, 1, 1", "1, 1, 1", "0, 0, 0", "0, 1, 1, 1, 0", "1, 0")

EXPERIMENTS: dict[str, tuple[str, ...]] = {
    "integer": tuple(f"EMIT({n})" for n in _INTEGERS),
    "function_integer": tuple(f"CRAFT f():\n    DELIVER {n}\nEMIT(f())" for n in _INTEGERS),
    "float": ("EMIT(6.25)", "EMIT(-1.5)", "EMIT(0.75)"),
    "string": ('EMIT("Planet")', 'EMIT("Orbit")'),
    "boolean": ("EMIT(YES)", "EMIT(NO)"),
    "assignment": (
        *(f"SET a, b, c, d AS 1, 2, 3, 4\nEMIT({name})" for name in "abd"),
        "SET a, b, c AS 1, 2, 3\nEMIT(a)",
    ),
    **{
        slot: _calls(slot, *_NUMBERS)
        for slot in ("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE")
    },
    **{
        slot: _calls(slot, *_COMPARED)
        for slot in ("AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH")
    },
    # Numbers as well as booleans, because YES and NO may not be expressible yet.
    **{slot: _calls(slot, *_TRUTHS, "1, 1", "1, 0", "0, 1", "0, 0") for slot in ("BOND", "RIFT")},
    "NEGATE": _calls("NEGATE", "5", "0"),
    **{slot: _calls(slot, "1, 2, 3, 4, 5", "1, 2, 3, 4") for slot in ("STRAND", "KNOT")},
    "PLUCK": _calls(
        "PLUCK", '"abcdefghijk", 4', '"abcdefghijk", -3', '"abcdefghij", 3', '"abc", 1'
    ),
    "CARVE": _calls("CARVE", '"abcdefghijklm", 3, 8', '"abcdefghijkl", 3, 8', '"abc", 1, 2'),
    "ANNEX": _on_a_list("ANNEX(s, 5)\nEMIT(s)"),
    "EXPEL": _on_a_list("EMIT(EXPEL(s))", "EXPEL(s)\nEMIT(s)"),
    "IMPRINT": (
        *_on_a_list("IMPRINT(s, 4, 1)\nEMIT(s)", "IMPRINT(s, -2, 1)\nEMIT(s)"),
        "SET s AS STRAND(10, 20, 30, 40, 50, 60)\nIMPRINT(s, 1, 3)\nEMIT(s)",
        "SET s AS STRAND(10, 20, 30)\nIMPRINT(s, 1, 2)\nEMIT(s)",
    ),
    "GAUGE": _calls("GAUGE", '"abracadabra"', '"abcdef"', '"aab"'),
    **{slot: _calls(slot, *_EXTREMES) for slot in ("NADIR", "APEX")},
    **{
        slot: _calls(slot, *(f"STRAND({flags})" for flags in _FLAGS))
        for slot in ("SOME_OF", "EVERY_OF")
    },
    **{slot: _calls(slot, '"cabbed"', '"dacca"') for slot in ("ORDER", "GATHER", "INDEX")},
    "FUSE": _calls("FUSE", '"ab", "cd", "ef", "gh"', '"ab", "cd", "ef"'),
    "EXTENT": _calls("EXTENT", "3, 9", "3, 8"),
    "PAIR": _calls("PAIR", '"abc", "xyz"', '"abcd", "wxyz"'),
    "STRAIN": ("CRAFT same(x):\n    DELIVER x\nEMIT(STRAIN(same, STRAND(0, 7, 0, 8, 9)))",),
    "EMIT": ("EMIT(1, 2, 3)", "EMIT(1, 2, 3, 4)"),
}
