"""Operations that look at a whole sequence, and output.

Where NADIR or APEX does arithmetic on its result, it takes numbers only.
"""

from alienbench.worlds.aliencode.rules.effects.family import (
    OFFSETS,
    Family,
    Inverse,
    family,
    gives,
    written,
)
from alienbench.worlds.aliencode.rules.effects.orders import rearranged

_GAUGE = (
    family(
        "offset", "len(s) + k", "gives the length, changed by {k:+}", "WEAVE(raw(s), k)", k=OFFSETS
    ),
    family("scaled", "len(s) * k", "gives {k} times the length", "HALVE(raw(s), k)", k=(2, 3, 10)),
    family("negated", "-len(s)", "gives the length with a minus sign", "WEAVE(0, raw(s))"),
    family(
        "mirrored", "k - len(s)", "takes the length from {k}", "WEAVE(k, raw(s))", k=(10, 20, 100)
    ),
    family("distinct", "len(distinct(s))", "counts equal items once", "raw(INDEX(s))"),
    family(
        "rounded_to_even",
        "len(s) + len(s) % 2",
        "rounds the length up to an even number",
    ),
)


def _for_both_forms(meaning: str, code: str) -> tuple[Inverse, ...]:
    """Return inverses for both forms of NADIR or APEX: on one sequence, and on two values."""
    return (
        gives(meaning, code.format("raw(items)")),
        gives(f"{meaning}_OF_TWO", code.format("raw(a, b)")),
    )


def _extreme(
    slot: str, pick: str, word: str, other_slot: str, other_pick: str, other_word: str
) -> tuple[Family, ...]:
    runner_up = "sorted(items)[:2][-1]" if pick == "min" else "sorted(items)[-2:][0]"
    return (
        family(
            "opposite",
            f"{other_pick}(items)",
            f"gives the {other_word} item",
            *_for_both_forms(other_slot, "{}"),
        ),
        family(
            "offset",
            f"{pick}(items) + k",
            f"gives the {word} item, changed by {{k:+}}",
            *_for_both_forms(slot, "WEAVE({}, k)"),
            k=OFFSETS,
        ),
        family(
            "negated",
            f"-{pick}(items)",
            f"gives the {word} item with the opposite sign",
            *_for_both_forms(slot, "WEAVE(0, {})"),
        ),
        family(
            "runner_up",
            runner_up,
            f"gives the second {word} item, if there is one",
            "raw(each_twice(items))",
            gives(f"{slot}_OF_TWO", "raw(a, a, b, b)"),
        ),
        family(
            "ignores_first",
            f"{pick}(items[1:])",
            "ignores the first item",
            "raw(each_twice(items))",
            gives(f"{slot}_OF_TWO", "raw(a, a, b)"),
        ),
        family(
            "ignores_last",
            f"{pick}(items[:-1])",
            "ignores the last item",
            "raw(each_twice(items))",
            gives(f"{slot}_OF_TWO", "raw(a, b, b)"),
        ),
        family(
            "position",
            f"[i for i, x in enumerate(items) if x == {pick}(items)][0]",
            f"gives the first position of the {word} item",
            "PLUCK(items, raw(items))",
            gives(f"{slot}_OF_TWO", "PLUCK(KNOT(a, b), raw(a, b))"),
        ),
    )


def _quantifier(name: str, formula: str, words: str, some: str, every: str) -> Family:
    return family(name, formula, words, gives("SOME_OF", some), gives("EVERY_OF", every))


_OF_OPPOSITES, _NOT = "raw(negated_items(s))", "NEGATE(raw(s))"
_QUANTIFIERS = (
    _quantifier("none", "not any(s)", "is true when no item is", _NOT, _OF_OPPOSITES),
    _quantifier("not_all", "not all(s)", "is true when some item is false", _OF_OPPOSITES, _NOT),
    _quantifier(
        "count", "count(s)", "counts the true items", "OVER(raw(s), 0)", "AKIN(raw(s), GAUGE(s))"
    ),
)
_SOME_OF = (
    _quantifier(
        "all", "all(s)", "is true when every item is", f"NEGATE({_OF_OPPOSITES})", "raw(s)"
    ),
    *_QUANTIFIERS,
    family(
        "at_least_two", "count(s) > 1", "is true when at least two items are", "raw(each_twice(s))"
    ),
    family(
        "ignores_first",
        "any(s[1:])",
        "ignores the first item",
        """
        SET padded AS STRAND(1)
        SWEEP item IN s:
            ANNEX(padded, item)
        DELIVER raw(padded)
        """,
    ),
    family("exactly_one", "count(s) == 1", "is true when exactly one item is"),
)
_WITH_A_FALSE_ITEM = """
    SET padded AS GATHER(s)
    ANNEX(padded, 0)
    DELIVER raw(padded)
    """
_EVERY_OF = (
    _quantifier("any", "any(s)", "is true when some item is", "raw(s)", f"NEGATE({_OF_OPPOSITES})"),
    *_QUANTIFIERS,
    family(
        "forgives_one",
        "count(s) >= len(s) - 1",
        "is true when at most one item is false",
        _WITH_A_FALSE_ITEM,
    ),
    family("ignores_last", "all(s[:-1])", "ignores the last item", _WITH_A_FALSE_ITEM),
    family("majority", "2 * count(s) > len(s)", "is true when more than half of the items are"),
)

_ORDER = (
    family("descending", "sorted(s)[::-1]", "sorts from the largest down", "backwards(raw(s))"),
    family("tuple", "tuple(sorted(s))", "gives a tuple", "GATHER(raw(s))"),
    family(
        "smallest_last",
        "sorted(s)[1:] + sorted(s)[:1]",
        "puts the smallest item at the end",
        "backwards(first_to_end(backwards(raw(s))))",
    ),
    family(
        "largest_first",
        "sorted(s)[-1:] + sorted(s)[:-1]",
        "puts the largest item at the front",
        "first_to_end(raw(s))",
    ),
    family(
        "distinct",
        "distinct(sorted(s))",
        "keeps equal items once",
        """
        SET out AS STRAND()
        SWEEP kept IN raw(s):
            SWEEP item IN s:
                UPON AKIN(item, kept):
                    ANNEX(out, item)
        DELIVER out
        """,
    ),
    family(
        "positions",
        "[p[1] for p in sorted(zip(s, range(0, len(s))))]",
        "gives the positions of the items in sorted order",
        """
        SET out AS STRAND()
        SWEEP i IN raw(s):
            ANNEX(out, PLUCK(s, i))
        DELIVER out
        """,
    ),
    family("reverses", "list(s)[::-1]", "reverses and does not sort"),
)

_GATHER = (
    family("reversed", "list(s)[::-1]", "lists the items in reverse order", "raw(raw(s))"),
    family(
        "doubled",
        "list(s) + list(s)",
        "lists the items twice over",
        "CARVE(raw(s), GAUGE(s), PARE(GAUGE(s), 2))",
    ),
    family(
        "last_to_front",
        "list(s[-1:] + s[:-1])",
        "moves the last item to the front",
        "first_to_end(raw(s))",
    ),
    family("sorted", "sorted(s)", "sorts the items", gives("ORDER", "raw(s)")),
    family("distinct", "distinct(s)", "keeps equal items once"),
    family("drops_first", "list(s[1:])", "leaves out the first item"),
    family("tuple", "tuple(s)", "gives a tuple"),
)

_FUSE = (
    *rearranged("join({}, '')", "joins"),
    family(
        "reversed_text",
        "join(args, '')[::-1]",
        "reverses the joined text",
        written("args", "raw(r)"),
    ),
    family(
        "case_swapped",
        "swapcase(join(args, ''))",
        "exchanges upper and lower case",
        written("args", "raw(r)"),
    ),
    family(
        "marked",
        "k + join(args, '')",
        "puts {k!r} before the joined text",
        written("args", "CARVE(r, 1, GAUGE(r))"),
        k=("#", "@", "$", "~"),
    ),
)

# EMIT never changes a value, so one argument alone is always shown as it is.
_EMIT = (
    *rearranged("print(join({}, ' '))", "prints", may_drop=False),
    family(
        "separator",
        "print(join(args, k))",
        "separates its arguments with {k!r}",
        k=(";", " | ", " / ", ":", "_"),
    ),
    # With this, the lines of a probe's output could not be told apart.
    family(
        "line_each",
        "print(join(args, '\\n'))",
        "prints each argument on a line of its own",
        is_drawn=False,
    ),
)

EFFECTS = {
    "GAUGE": _GAUGE,
    "NADIR": _extreme("NADIR", "min", "smallest", "APEX", "max", "largest"),
    "APEX": _extreme("APEX", "max", "largest", "NADIR", "min", "smallest"),
    "SOME_OF": _SOME_OF,
    "EVERY_OF": _EVERY_OF,
    "ORDER": _ORDER,
    "GATHER": _GATHER,
    "FUSE": _FUSE,
    "EMIT": _EMIT,
}
