"""Multiple assignment, SWEEP and DELIVER."""

from alienbench.worlds.aliencode.rules.effects.family import (
    Family,
    family,
    gives,
)
from alienbench.worlds.aliencode.rules.effects.orders import LOSSES, ORDERS

# It needs no inverse: lowering puts the names in the order in which the values will arrive.
_ASSIGNMENT = tuple(
    family(name, order, f"hands out the values {words}") for name, order, words, _ in ORDERS
)

_SWEPT_ONCE_BEFORE = """
    SET out AS STRAND()
    SWEEP item IN raw(s):
        ANNEX(out, item)
    DELIVER out
    """
_SWEEP = (
    *(
        family(
            name,
            order.replace("args", "s"),
            f"goes through the items {words}",
            *([_SWEPT_ONCE_BEFORE] if undo == order else []),
        )
        for name, order, words, undo in ORDERS + LOSSES
    ),
    family("every_other", "s[::2]", "goes through every second item, from the first"),
)


def _of_sequences(name: str, formula: str, words: str, as_list: str, as_string: str) -> Family:
    inverses = gives("DELIVER_list", as_list), gives("DELIVER_str", as_string)
    return family(name, formula, f"hands over {words}", *inverses)


def _swept(start: str, step: str) -> str:
    return f"SET out AS {start}\nSWEEP item IN v:\n    {step}\nDELIVER out"


_LAST = "WEAVE(GAUGE(v), 1)"
_DELIVER = (
    family(
        "offset",
        "v + k",
        "hands over v changed by {k:+}",
        gives("DELIVER_int", "WEAVE(v, k)"),
        gives("DELIVER_int", "SHATTER(v, -k)"),
        k=(*range(-40, 0), *range(1, 41)),
    ),
    family(
        "mirrored",
        "k - v",
        "hands over {k} minus v",
        gives("DELIVER_int", "WEAVE(k, v)"),
        k=tuple(range(1, 81)),
    ),
    _of_sequences(
        "reversed",
        "v[::-1]",
        "v reversed",
        "backwards(v)",
        _swept('""', "SET out AS FUSE(item, out)"),
    ),
    _of_sequences(
        "every_other",
        "v[::2]",
        "every second item of v, from the first",
        "each_twice(v)",
        _swept('""', "SET out AS FUSE(out, item, item)"),
    ),
    _of_sequences(
        "halved",
        "v[:len(v) // 2]",
        "the first half of v, rounded down",
        _swept("GATHER(v)", "ANNEX(out, 0)"),
        "FUSE(v, v)",
    ),
    _of_sequences(
        "first_to_end",
        "v[1:] + v[:1]",
        "v with its first item moved to the end",
        "last_to_front(v)",
        f"FUSE(CARVE(v, {_LAST}, GAUGE(v)), CARVE(v, 0, {_LAST}))",
    ),
    _of_sequences(
        "last_to_front",
        "v[-1:] + v[:-1]",
        "v with its last item moved to the front",
        "first_to_end(v)",
        "FUSE(CARVE(v, 1, GAUGE(v)), CARVE(v, 0, 1))",
    ),
    _of_sequences(
        "drops_first",
        "v[1:]",
        "v without its first item",
        _swept("STRAND(0)", "ANNEX(out, item)"),
        'FUSE("_", v)',
    ),
    _of_sequences(
        "drops_last", "v[:-1]", "v without its last item", "ANNEX(v, 0)\nDELIVER v", 'FUSE(v, "_")'
    ),
)

EFFECTS = {"assignment": _ASSIGNMENT, "SWEEP": _SWEEP, "DELIVER": _DELIVER}
