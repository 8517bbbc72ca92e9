"""Ways to reorder an argument list, which several slots share."""

from alienbench.worlds.aliencode.rules.effects.family import Family, family, written

_LEFT = "args[1:] + args[:1]"
_RIGHT = "args[-1:] + args[:-1]"
_ENDS = "args[-1:] + args[1:-1] + args[:1] if len(args) > 1 else args"
_FIRST_TWO = "args[:2][::-1] + args[2:]"

# Name, formula, words, and the formula that undoes it.
ORDERS = (
    ("reversed", "args[::-1]", "in reverse order", "args[::-1]"),
    ("first_to_end", _LEFT, "with the first moved to the end", _RIGHT),
    ("last_to_front", _RIGHT, "with the last moved to the front", _LEFT),
    ("ends_swapped", _ENDS, "with the first and the last exchanged", _ENDS),
    ("first_two_swapped", _FIRST_TWO, "with the first two exchanged", _FIRST_TWO),
)
LOSSES = (
    ("drops_first", "args[1:]", "without the first", "[0] + args"),
    ("drops_last", "args[:-1]", "without the last", "args + [0]"),
)


def rearranged(formula: str, verb: str, *, may_drop: bool = True) -> tuple[Family, ...]:
    """Return effects that reorder or drop the arguments, which are `{}` in `formula`."""
    return tuple(
        family(name, formula.format(order), f"{verb} its arguments {words}", written(undo))
        for name, order, words, undo in (ORDERS + LOSSES if may_drop else ORDERS)
    )
