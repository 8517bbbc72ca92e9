"""The variants that only hard worlds have. Each follows the manual unless a condition holds.

The condition is one that a careful tester would vary: which operand is larger, or whether a
number or a length is odd or large.
"""

from collections.abc import Sequence
from textwrap import dedent, indent
from typing import NamedTuple

from alienbench.worlds.aliencode.catalog.variant import (
    SMALL_OFFSETS,
    Antidote,
    Parameter,
    Variant,
    gives,
    variant,
    written,
)
from alienbench.worlds.aliencode.language.slots import SLOTS


class _When(NamedTuple):
    name: str
    formula: str
    words: str
    code: str = ""  # the same test in AlienCode


def _odd_length(s: str, noun: str) -> _When:
    return _When("odd", f"len({s}) % 2", f"{noun} is odd", f"RESIDUE(GAUGE({s}), 2)")


def _even_length(s: str, noun: str) -> _When:
    return _When("even", f"len({s}) % 2 == 0", f"{noun} is even", f"NEGATE(RESIDUE(GAUGE({s}), 2))")


def _odd(n: str) -> _When:
    return _When("odd", f"{n} % 2", f"{n} is odd", f"RESIDUE({n}, 2)")


_LARGER = _When("larger", "a > b", "a is greater than b", "OVER(a, b)")
_SMALLER = _When("smaller", "a < b", "a is less than b", "UNDER(a, b)")
_LONG = _When("long", "len(s) > 3", "s has more than 3 items", "OVER(GAUGE(s), 3)")
_ODD, _EVEN = _odd_length("s", "the length of s"), _even_length("s", "the length of s")


def _only(
    slot: str,
    when: _When,
    name: str,
    formula: str,
    words: str,
    *undo: Antidote | str,
    k: Sequence[Parameter | None] = (None,),
) -> Variant:
    """An antidote that is given as text is the one for when the condition holds."""
    return variant(
        f"{name}_if_{when.name}",
        f"{formula} if {when.formula} else {SLOTS[slot].manual}",
        f"{words}, but only when {when.words}",
        *(_branched(slot, when, each) if isinstance(each, str) else each for each in undo),
        k=tuple(k),
        conditional=True,
    )


def _branched(slot: str, when: _When, code: str) -> str:
    body = dedent(code).strip() if "\n" in code else f"DELIVER {code}"
    return f"UPON {when.code}:\n{indent(body, '    ')}\nDELIVER raw({SLOTS[slot].operands})"


def _offset(slot: str, when: _When, *undo: Antidote, by: str = "") -> Variant:
    cure = by or f"WEAVE(raw({SLOTS[slot].operands}), k)"
    formula, words = f"{SLOTS[slot].manual} + k", "changes its result by {k:+}"
    return _only(slot, when, "offset", formula, words, cure, *undo, k=SMALL_OFFSETS)


def _negated(slot: str, when: _When, *undo: Antidote) -> Variant:
    cure = f"WEAVE(0, raw({SLOTS[slot].operands}))"
    formula, words = f"-({SLOTS[slot].manual})", "gives its result the opposite sign"
    return _only(slot, when, "negated", formula, words, cure, *undo)


def _reversed(slot: str, when: _When) -> Variant:
    cure = f"backwards(raw({SLOTS[slot].operands}))"
    return _only(slot, when, "reversed", f"{SLOTS[slot].manual}[::-1]", "reverses its result", cure)


def _positions(slot: str, formula: str, call: str) -> tuple[Variant, ...]:
    moves = (
        (_LONG, "offset", "i + k", "changes the position by {k:+}", "WEAVE(i, k)", (-1, 1)),
        (_ODD, "other_end", "-1 - i", "counts from the other end", "WEAVE(-1, i)", (None,)),
        (_odd("i"), "negated", "-i", "changes the sign of the position", "WEAVE(0, i)", (None,)),
    )
    return tuple(
        _only(slot, when, name, formula.format(position), words, call.format(undo), k=k)
        for when, name, position, words, undo, k in moves
    )


def _orders(slot: str, noun: str) -> tuple[Variant, ...]:
    """For a slot whose one operand is an argument list, or the text of a literal."""
    s = SLOTS[slot].operands
    back, left, right = f"{s}[::-1]", f"{s}[1:] + {s}[:1]", f"{s}[-1:] + {s}[:-1]"
    count = f"the number of {noun}s"
    moves = (
        (_odd_length(s, count), "reversed", back, f"reverses the {noun}s", back),
        (
            _even_length(s, count),
            "first_to_end",
            left,
            f"moves the first {noun} to the end",
            left if slot == "assignment" else right,  # there, it is the names that are moved
        ),
    )
    return tuple(
        _only(
            slot,
            when,
            name,
            SLOTS[slot].manual.replace(s, order),
            words,
            written(f"{undo} if {when.formula} else {s}"),
        )
        for when, name, order, words, undo in moves
    )


def _extreme(slot: str) -> tuple[Variant, ...]:
    many = _When("many", "len(items) > 2", "there are more than 2 items", "OVER(GAUGE(items), 2)")
    two = _When("two", "len(items) == 2", "there are 2 items", "AKIN(GAUGE(items), 2)")
    return (
        _offset(slot, many, gives(f"{slot}_OF_TWO", "raw(a, b)")),
        _negated(slot, two, gives(f"{slot}_OF_TWO", "WEAVE(0, raw(a, b))")),
    )


_SWAPPED_BACK = """
    SET out AS STRAND()
    SWEEP y, x IN raw({}):
        ANNEX(out, KNOT(x, y))
    DELIVER out
    """
_SIGNS_BACK = """
    SET out AS STRAND()
    SWEEP x IN raw(start, stop):
        ANNEX(out, WEAVE(0, x))
    DELIVER out
    """
_LARGE = _When("large", "abs(x) > 1", "it is further than 1 from 0")

VARIANTS: dict[str, tuple[Variant, ...]] = {
    "float": (
        _only(
            "float",
            _LARGE,
            "negated",
            "-x",
            "has the opposite sign",
            written("-x if abs(x) > 1 else x"),
        ),
        _only(
            "float", _LARGE, "divided", "x / 2", "is halved", written("x * 2 if abs(x) > 1 else x")
        ),
    ),
    "string": _orders("string", "character"),
    "assignment": _orders("assignment", "value"),
    **{
        slot: (_offset(slot, _LARGER), _negated(slot, _SMALLER))
        for slot in ("SHATTER", "PARE", "FRACTURE", "COIL", "RESIDUE")
    },
    "WEAVE": (
        _offset("WEAVE", _LARGER, by="SHATTER(raw(a, b), PARE(k, -1))"),
        _only(
            "WEAVE",
            _LARGER,
            "second_twice",
            "a - 2 * b",
            "subtracts b twice",
            "SHATTER(raw(a, b), b)",
        ),
    ),
    "HALVE": (_offset("HALVE", _LARGER), _negated("HALVE", _odd("a"))),
    **{slot: _orders(slot, "argument") for slot in ("STRAND", "KNOT", "FUSE")},
    "PLUCK": _positions("PLUCK", "s[{}]", "raw(s, {})"),
    "CARVE": (
        _only(
            "CARVE",
            _LONG,
            "offset",
            "s[lo + k:hi + k]",
            "changes both bounds by {k:+}",
            "raw(s, WEAVE(lo, k), WEAVE(hi, k))",
            k=(-1, 1),
        ),
        _only(
            "CARVE", _EVEN, "swapped", "s[hi:lo]", "takes the upper bound first", "raw(s, hi, lo)"
        ),
    ),
    "IMPRINT": _positions("IMPRINT", "put(s, {}, v)", "raw(s, {}, v)"),
    # Its antidotes have no other way to a length than its own result.
    "GAUGE": (
        _only(
            "GAUGE",
            _LONG._replace(code="OVER(raw(s), 3)"),
            "scaled",
            "len(s) * k",
            "gives {k} times the length",
            "HALVE(raw(s), k)",
            k=(2, 3),
        ),
        _negated("GAUGE", _ODD._replace(code="RESIDUE(raw(s), 2)")),
    ),
    "NADIR": _extreme("NADIR"),
    "APEX": _extreme("APEX"),
    "ORDER": (
        _reversed("ORDER", _ODD),
        _only(
            "ORDER",
            _EVEN,
            "largest_first",
            "sorted(s)[-1:] + sorted(s)[:-1]",
            "puts the largest item at the front",
            "first_to_end(raw(s))",
        ),
    ),
    "GATHER": (
        _reversed("GATHER", _ODD),
        _only(
            "GATHER",
            _EVEN,
            "last_to_front",
            "list(s[-1:] + s[:-1])",
            "moves the last item to the front",
            "first_to_end(raw(s))",
        ),
    ),
    "EXTENT": (
        _reversed("EXTENT", _odd("stop")),
        _only(
            "EXTENT",
            _odd("stop"),
            "negated",
            "[-x for x in range(start, stop)]",
            "gives each number the opposite sign",
            _SIGNS_BACK,
        ),
    ),
    "INDEX": (
        _reversed("INDEX", _ODD),
        _only(
            "INDEX",
            _EVEN,
            "swapped",
            "zip(s, range(0, len(s)))",
            "puts the item before its position",
            _SWAPPED_BACK.format("s"),
        ),
    ),
    "PAIR": (
        _reversed("PAIR", _odd_length("a", "the length of a")),
        _only(
            "PAIR",
            _even_length("a", "the length of a"),
            "swapped",
            "zip(b, a)",
            "puts the item of b first",
            _SWAPPED_BACK.format("a, b"),
        ),
    ),
}
