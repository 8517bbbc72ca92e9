"""The operations that give a list to sweep over."""

from alienbench.worlds.aliencode.rules.effects.family import SMALL_OFFSETS, family


def _rebuilt(names: str, call: str, item: str) -> str:
    return f"""
        SET out AS STRAND()
        SWEEP {names} IN {call}:
            ANNEX(out, {item})
        DELIVER out
        """


_EXTENT = (
    family(
        "offset",
        "range(start + k, stop + k)",
        "changes both bounds by {k:+}",
        "raw(WEAVE(start, k), WEAVE(stop, k))",
        k=SMALL_OFFSETS,
    ),
    family(
        "start_offset",
        "range(start + k, stop)",
        "changes the first number by {k:+}",
        "raw(WEAVE(start, k), stop)",
        k=SMALL_OFFSETS,
    ),
    family(
        "end_offset",
        "range(start, stop + k)",
        "changes the upper bound by {k:+}",
        "raw(start, WEAVE(stop, k))",
        k=SMALL_OFFSETS,
    ),
    family(
        "length",
        "range(start, start + stop)",
        "takes stop as the number of items",
        "raw(start, WEAVE(stop, start))",
    ),
    family(
        "reversed",
        "range(start, stop)[::-1]",
        "gives the numbers in reverse order",
        "backwards(raw(start, stop))",
    ),
    family(
        "negated",
        "[-x for x in range(start, stop)]",
        "gives each number with the opposite sign",
        _rebuilt("x", "raw(start, stop)", "WEAVE(0, x)"),
    ),
    family(
        "every_other",
        "range(start, stop)[::2]",
        "gives every second number",
        _rebuilt("x", "raw(SHATTER(start, start), SHATTER(stop, stop))", "HALVE(x, 2)"),
    ),
)


def _renumbered(counter: str) -> str:
    return _rebuilt("i, x", "raw(s)", f"KNOT({counter}, x)")


_INDEX = (
    family(
        "offset",
        "zip(range(k, len(s) + k), s)",
        "counts from {k}",
        _renumbered("WEAVE(i, k)"),
        k=(-1, 1, 2, 10),
    ),
    family(
        "swapped",
        "zip(s, range(0, len(s)))",
        "puts the item before its position",
        _rebuilt("x, i", "raw(s)", "KNOT(i, x)"),
    ),
    family(
        "reversed", "enumerate(s)[::-1]", "gives the pairs in reverse order", "backwards(raw(s))"
    ),
    family(
        "counts_down",
        "zip(range(0, len(s))[::-1], s)",
        "counts down to 0",
        _renumbered("WEAVE(WEAVE(GAUGE(s), 1), i)"),
    ),
    family(
        "from_the_end",
        "zip(range(-len(s), 0), s)",
        "gives the negative positions, which end at -1",
        _renumbered("SHATTER(i, GAUGE(s))"),
    ),
    family(
        "in_twos",
        "[(2 * i, x) for i, x in enumerate(s)]",
        "counts in twos",
        _renumbered("HALVE(i, 2)"),
    ),
    family(
        "items_reversed",
        "enumerate(s[::-1])",
        "numbers the items from the last to the first",
        "raw(backwards(s))",
    ),
)

_PAIR = (
    family("swapped", "zip(b, a)", "puts the item of b first", "raw(b, a)"),
    family("first_reversed", "zip(a[::-1], b)", "goes through a backwards", "raw(backwards(a), b)"),
    family(
        "second_reversed", "zip(a, b[::-1])", "goes through b backwards", "raw(a, backwards(b))"
    ),
    family(
        "reversed", "zip(a, b)[::-1]", "gives the pairs in reverse order", "backwards(raw(a, b))"
    ),
    family(
        "lists",
        "[[x, y] for x, y in zip(a, b)]",
        "makes each pair a list",
        _rebuilt("x, y", "raw(a, b)", "KNOT(x, y)"),
    ),
    family(
        "second_ahead",
        "zip(a, b[1:])",
        "skips the first item of b",
        """
        SET padded AS STRAND(0)
        SWEEP item IN b:
            ANNEX(padded, item)
        DELIVER raw(a, padded)
        """,
    ),
)

_STRAIN = (
    family(
        "rejects",
        "[x for x in s if not f(x)]",
        "keeps the items that fail the test",
        """
        CRAFT fails(x):
            DELIVER NEGATE(f(x))
        DELIVER raw(fails, s)
        """,
    ),
    family(
        "reversed",
        "[x for x in s if f(x)][::-1]",
        "gives the kept items in reverse order",
        "backwards(raw(f, s))",
    ),
    family(
        "swapped",
        "[x for x in f if s(x)]",
        "takes the sequence first and the function second",
        "raw(s, f)",
    ),
    family(
        "positions",
        "[i for i, x in enumerate(s) if f(x)]",
        "gives the positions of the kept items",
        _rebuilt("i", "raw(f, s)", "PLUCK(s, i)"),
    ),
    family(
        "maps",
        "[f(x) for x in s]",
        "gives the result of f for every item",
        """
        SET out AS STRAND()
        SWEEP kept, x IN PAIR(raw(f, s), s):
            UPON kept:
                ANNEX(out, x)
        DELIVER out
        """,
    ),
    family(
        "first_only",
        "[x for x in s if f(x)][:1]",
        "keeps only the first item that passes",
        """
        SET out AS STRAND()
        SWEEP x IN s:
            SWEEP kept IN raw(f, STRAND(x)):
                ANNEX(out, kept)
        DELIVER out
        """,
    ),
)

EFFECTS = {"EXTENT": _EXTENT, "INDEX": _INDEX, "PAIR": _PAIR, "STRAIN": _STRAIN}
