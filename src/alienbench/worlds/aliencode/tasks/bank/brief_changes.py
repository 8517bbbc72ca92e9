"""Tiny functions that add to a list, take from it or replace an item."""

from alienbench.worlds.aliencode.tasks.bank.brief_signatures import (
    ITEMS,
    ITEMS_AND_POSITION,
    ITEMS_AND_VALUE,
    RECORD,
)

TEMPLATES = (
    ITEMS(
        "top_scaled",
        "{k} times its last item",
        "PARE(EXPEL(xs), {k})",
        lambda xs, k: k * xs[-1],
        k=(2, 3, 7),
    ),
    ITEMS(
        "top_two_gap",
        "its last item minus the one before it",
        "WEAVE(EXPEL(xs), EXPEL(xs))",
        lambda xs: xs[-1] - xs[-2],
    ),
    ITEMS(
        "largest_before_last",
        "the largest of the items before the last",
        "EXPEL(xs)\nDELIVER APEX(xs)",
        lambda xs: max(xs[:-1]),
    ),
    ITEMS(
        "runner_up_item",
        "the item that comes second when the items are sorted from the largest down",
        "SET ranked AS ORDER(xs)\nEXPEL(ranked)\nDELIVER EXPEL(ranked)",
        lambda xs: sorted(xs, reverse=True)[1],
    ),
    ITEMS(
        "first_repeated_at_end",
        "a list of its items and then its first item once more",
        "ANNEX(xs, PLUCK(xs, 0))\nDELIVER xs",
        lambda xs: [*xs, xs[0]],
    ),
    ITEMS_AND_VALUE(
        "least_with_value",
        "the smallest among `v` and the items of `xs`",
        "ANNEX(xs, v)\nDELIVER NADIR(xs)",
        lambda xs, v: min(v, *xs),
    ),
    ITEMS_AND_VALUE(
        "third_with_value",
        "the third item of the list made by putting `v` at the end of `xs`",
        "ANNEX(xs, v)\nDELIVER PLUCK(xs, 2)",
        lambda xs, v: [*xs, v][2],
    ),
    ITEMS_AND_VALUE(
        "largest_with_doubled",
        "the largest among {k} times `v` and the items of `xs`",
        "ANNEX(xs, PARE(v, {k}))\nDELIVER APEX(xs)",
        lambda xs, v, k: max(k * v, *xs),
        k=(2, 3),
    ),
    ITEMS_AND_VALUE(
        "largest_with_new_first",
        "the largest item of `xs` once its first item is replaced with `v`",
        "IMPRINT(xs, 0, v)\nDELIVER APEX(xs)",
        lambda xs, v: max(v, *xs[1:]),
    ),
    ITEMS_AND_VALUE(
        "with_new_second",
        "a list of the items of `xs`, with the second replaced with `v`",
        "IMPRINT(xs, 1, v)\nDELIVER xs",
        lambda xs, v: [xs[0], v, *xs[2:]],
    ),
    ITEMS_AND_POSITION(
        "least_after_reset",
        "the smallest item once the item at `i` is replaced with {k}",
        "IMPRINT(xs, i, {k})\nDELIVER NADIR(xs)",
        lambda xs, i, k: min(k, *xs[:i], *xs[i + 1 :]),
        k=(3, 8, 15),
    ),
    ITEMS_AND_POSITION(
        "second_after_reset",
        "the second item once the item at `i` is replaced with {k}",
        "IMPRINT(xs, i, {k})\nDELIVER PLUCK(xs, 1)",
        lambda xs, i, k: k if i == 1 else xs[1],
        k=(0, 25),
    ),
    RECORD(
        "record_as_list",
        "a list of its items, in their order, and then {k}",
        "SET items AS GATHER(record)\nANNEX(items, {k})\nDELIVER items",
        lambda record, k: [*record, k],
        k=(0, 5, 12),
    ),
    RECORD(
        "last_of_record",
        "its last item",
        "EXPEL(GATHER(record))",
        lambda record: record[-1],
    ),
    RECORD(
        "least_with_new_last",
        "its smallest item once its last item is replaced with {k}",
        "SET items AS GATHER(record)\nIMPRINT(items, -1, {k})\nDELIVER NADIR(items)",
        lambda record, k: min(k, *record[:-1]),
        k=(4, 11),
    ),
)
