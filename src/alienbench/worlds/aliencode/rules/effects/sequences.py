"""Making, reading and changing sequences. CARVE's inverses hold for bounds from 0."""

from alienbench.worlds.aliencode.rules.effects.family import SMALL_OFFSETS, Family, family, written
from alienbench.worlds.aliencode.rules.effects.orders import rearranged


def _positions(formula: str, verb: str, call: str) -> tuple[Family, ...]:
    """Return the effects that use another position, which is `{}` in `formula` and `call`."""

    def moved(
        name: str, position: str, words: str, undo: str, k: tuple[int | None, ...] = (None,)
    ) -> Family:
        return family(name, formula.format(position), f"{verb} {words}", undo, k=k)

    def by_sign(negative: str, other: str) -> str:
        first, second = call.format(negative), call.format(other)
        return f"UPON UNDER(i, 0):\n    DELIVER {first}\nDELIVER {second}"

    return (
        moved(
            "offset",
            "i + k",
            "the position {k:+} from i",
            call.format("WEAVE(i, k)"),
            SMALL_OFFSETS,
        ),
        moved(
            "other_end",
            "-1 - i",
            "position i counted from the other end",
            call.format("WEAVE(-1, i)"),
        ),
        moved("negated", "-i", "the position with the opposite sign", call.format("WEAVE(0, i)")),
        moved("halved", "i // 2", "half of position i, rounded down", call.format("SHATTER(i, i)")),
        # The grammar has this as a guard and an offset.
        family(
            "from_one",
            formula.format("i - 1 if i > 0 else i"),
            f"{verb} position i counted from 1, where i is positive",
            by_sign("i", "SHATTER(i, 1)"),
            is_drawn=False,
        ),
        moved(
            "unsigned",
            "abs(i)",
            "position i without its sign",
            by_sign("SHATTER(i, GAUGE(s))", "i"),
        ),
    )


_STRAND = (
    *rearranged("{}", "lists"),
    # With these two, a probe could not write the lists on which to test other operations.
    family("tuple", "tuple(args)", "makes a tuple", written("args", "GATHER(r)"), is_drawn=False),
    family(
        "count_first",
        "[len(args)] + args",
        "puts the number of arguments before them",
        written("args", "CARVE(r, 1, GAUGE(r))"),
        is_drawn=False,
    ),
)

_KNOT = (
    *rearranged("tuple({})", "holds"),
    family(
        "count_last",
        "tuple(args + [len(args)])",
        "puts the number of arguments after them",
        written("args", "CARVE(r, 0, WEAVE(GAUGE(r), 1))"),
    ),
)

_PLUCK = (
    *_positions("s[{}]", "reads", "raw(s, {})"),
    family("swapped", "i[s]", "takes the position first and the sequence second", "raw(i, s)"),
    family(
        "wrapped",
        "[s[i]]",
        "gives the item in a list of its own",
        """
        SWEEP item IN raw(s, i):
            DELIVER item
        """,
    ),
)

_CARVE = (
    family(
        "offset",
        "s[lo + k:hi + k]",
        "changes both bounds by {k:+}",
        "raw(s, WEAVE(lo, k), WEAVE(hi, k))",
        k=SMALL_OFFSETS,
    ),
    family(
        "start_offset",
        "s[lo + k:hi]",
        "changes the lower bound by {k:+}",
        "raw(s, WEAVE(lo, k), hi)",
        k=(-1, 1),
    ),
    family(
        "end_offset",
        "s[lo:hi + k]",
        "changes the upper bound by {k:+}",
        "raw(s, lo, WEAVE(hi, k))",
        k=SMALL_OFFSETS,
    ),
    family(
        "length", "s[lo:lo + hi]", "takes hi as the number of items", "raw(s, lo, WEAVE(hi, lo))"
    ),
    family("swapped", "s[hi:lo]", "takes the upper bound first", "raw(s, hi, lo)"),
    family(
        "reversed",
        "s[lo:hi][::-1]",
        "reverses the part that it cuts",
        "raw(raw(s, lo, hi), 0, GAUGE(s))",
    ),
    family(
        "other_end",
        "s[::-1][lo:hi]",
        "cuts from the reversed sequence",
        "raw(raw(s, 0, GAUGE(s)), lo, hi)",
    ),
    family(
        "keeps_rest",
        "s[:lo] + s[hi:]",
        "gives what is left when that part is cut out",
        "raw(raw(s, hi, GAUGE(s)), 0, lo)",
    ),
)

_ANNEX = (
    family(
        "prepends",
        "insert(s, 0, v)",
        "puts v at the front",
        """
        raw(s, v)
        SWEEP i IN EXTENT(1, GAUGE(s)):
            IMPRINT(s, WEAVE(i, 1), PLUCK(s, i))
        IMPRINT(s, -1, v)
        """,
    ),
    family(
        "before_last",
        "insert(s, -1, v)",
        "puts v before the last item",
        """
        UPON s:
            SET last AS PLUCK(s, -1)
            IMPRINT(s, -1, v)
            DELIVER raw(s, last)
        raw(s, v)
        """,
    ),
    family(
        "twice",
        "append(s, v, v)",
        "appends v twice",
        """
        raw(s, v)
        EXPEL(s)
        """,
    ),
    family("swapped", "append(v, s)", "takes the value first and the list second", "raw(v, s)"),
    family(
        "wrapped",
        "append(s, [v])",
        "appends v in a list of its own",
        """
        raw(s, v)
        IMPRINT(s, -1, PLUCK(PLUCK(s, -1), 0))
        """,
    ),
    family(
        "with_position",
        "append(s, (len(s), v))",
        "appends a tuple of the position and v",
        """
        raw(s, v)
        IMPRINT(s, -1, PLUCK(PLUCK(s, -1), 1))
        """,
    ),
)

_READ_THEN_REMOVE = """
    SET last AS PLUCK(s, -1)
    raw(s)
    DELIVER last
    """
_EXPEL = (
    family(
        "first",
        "pop(s, 0)",
        "removes and gives the first item",
        """
        SET carried AS PLUCK(s, -1)
        SWEEP i IN EXTENT(GAUGE(s)):
            SET held AS PLUCK(s, i)
            IMPRINT(s, i, carried)
            SET carried AS held
        DELIVER raw(s)
        """,
    ),
    family(
        "second_last",
        "pop(s, -2 if len(s) > 1 else 0)",
        "removes and gives the last item but one, if there is one",
        """
        UPON OVER(GAUGE(s), 1):
            SET last AS PLUCK(s, -1)
            IMPRINT(s, -1, PLUCK(s, -2))
            IMPRINT(s, -2, last)
        DELIVER raw(s)
        """,
    ),
    family(
        "gives_list",
        "[pop(s, -1), s][1]",
        "removes the last item and gives the list",
        _READ_THEN_REMOVE,
    ),
    family(
        "gives_length",
        "[pop(s, -1), len(s)][1]",
        "removes the last item and gives the new length",
        _READ_THEN_REMOVE,
    ),
    family(
        "gives_first",
        "[s[0], pop(s, -1)][0]",
        "removes the last item but gives the first",
        _READ_THEN_REMOVE,
    ),
    family("wrapped", "[pop(s, -1)]", "gives the item in a list of its own", "PLUCK(raw(s), 0)"),
)

_IMPRINT = (
    *_positions("put(s, {}, v)", "writes to", "raw(s, {}, v)"),
    family("swapped", "put(s, v, i)", "takes the value before the position", "raw(s, v, i)"),
)

EFFECTS = {
    "STRAND": _STRAND,
    "KNOT": _KNOT,
    "PLUCK": _PLUCK,
    "CARVE": _CARVE,
    "ANNEX": _ANNEX,
    "EXPEL": _EXPEL,
    "IMPRINT": _IMPRINT,
}
