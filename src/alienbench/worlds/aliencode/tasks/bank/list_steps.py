"""One step on a flat list."""

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

TEMPLATES = (
    FunctionTemplate(
        name="item_at",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of at least 6 integers. Deliver the item at position {k}, counting from
            0.
        """,
        solution="""
            CRAFT item_at(xs):
                DELIVER PLUCK(xs, {k})
        """,
        oracle=lambda xs, k: xs[k],
        draw=lambda rng: (inputs.integers(rng, -30, 30, shortest=6),),
        edges=[([0, 0, 0, 0, 0, 0],), ([6, 5, 4, 3, 2, 1],)],
        parameters={"k": (1, 2, 3, 4, 5)},
    ),
    FunctionTemplate(
        name="last_and_first",
        data="flat",
        depth="step",
        statement="""
            `xs` is a non-empty list of integers. Deliver a tuple of its last item, then its first
            item.
        """,
        solution="""
            CRAFT last_and_first(xs):
                DELIVER KNOT(PLUCK(xs, -1), PLUCK(xs, 0))
        """,
        oracle=lambda xs: (xs[-1], xs[0]),
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([4],), ([1, 2],)],
    ),
    FunctionTemplate(
        name="stretch",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers. `start` and `stop` are integers with 0 <= `start` <= `stop`
            <= the length of `xs`. Deliver the list of the items at the positions from `start` up to
            but not including `stop`, in order. Positions count from 0.
        """,
        solution="""
            CRAFT stretch(xs, start, stop):
                DELIVER CARVE(xs, start, stop)
        """,
        oracle=lambda xs, start, stop: xs[start:stop],
        draw=lambda rng: inputs.with_span(rng, inputs.integers(rng, shortest=4)),
        edges=[([], 0, 0), ([1, 2, 3], 0, 3), ([1, 2, 3], 2, 2)],
    ),
    FunctionTemplate(
        name="skip_leading",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers. Deliver the list of what is left, in order, when its first
            {k} items are dropped: the empty list if it has no more than that.
        """,
        solution="""
            CRAFT skip_leading(xs):
                DELIVER CARVE(xs, {k}, GAUGE(xs))
        """,
        oracle=lambda xs, k: xs[k:],
        draw=lambda rng: (inputs.integers(rng, shortest=4),),
        edges=[([],), ([1, 2],), ([1, 2, 3, 4, 5],)],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="spread",
        data="flat",
        depth="step",
        statement="""
            `xs` is a non-empty list of integers. Deliver its greatest item minus its least item.
        """,
        solution="""
            CRAFT spread(xs):
                DELIVER WEAVE(APEX(xs), NADIR(xs))
        """,
        oracle=lambda xs: max(xs) - min(xs),
        draw=lambda rng: (inputs.integers(rng, -20, 20),),
        edges=[([5],), ([-3, -8],), ([2, 2, 2],)],
    ),
    FunctionTemplate(
        name="ranked_item",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers, and `rank` is a position in it, counting from 0. Deliver the
            item that would be at that position if the list were sorted from least to greatest, with
            repeats kept.
        """,
        solution="""
            CRAFT ranked_item(xs, rank):
                DELIVER PLUCK(ORDER(xs), rank)
        """,
        oracle=lambda xs, rank: sorted(xs)[rank],
        draw=lambda rng: inputs.with_position(rng, inputs.integers(rng)),
        edges=[([7], 0), ([3, 1, 1, 2], 1), ([9, -9, 0], 2)],
    ),
    FunctionTemplate(
        name="all_quiet",
        data="flat",
        depth="step",
        statement="""
            `alarms` is a list of YES/NO values. Deliver YES if none of them is YES, which holds for
            the empty list, and NO otherwise.
        """,
        solution="""
            CRAFT all_quiet(alarms):
                DELIVER NEGATE(SOME_OF(alarms))
        """,
        oracle=lambda alarms: True not in alarms,
        draw=lambda rng: (inputs.flags(rng, longest=6),),
        edges=[([],), ([False, False],), ([False, False, True],), ([True, False],)],
    ),
    FunctionTemplate(
        name="opening_passed",
        data="flat",
        depth="step",
        statement="""
            `checks` is a list of YES/NO values. Deliver YES if there is no NO among its first {k}
            items (among all of them, if it has fewer), and NO otherwise. The empty list gives YES.
        """,
        solution="""
            CRAFT opening_passed(checks):
                DELIVER EVERY_OF(CARVE(checks, 0, {k}))
        """,
        oracle=lambda checks, k: False not in checks[:k],
        draw=lambda rng: (
            [True] * rng.randint(1, 4) + [False] + inputs.flags(rng, shortest=0, longest=3),
        ),
        edges=[
            ([],),
            ([False, True, True, True],),
            ([True, True, True, True, False],),
            ([True, False],),
            ([True, True, False],),
            ([True, True, True, False],),
        ],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="count_up",
        data="flat",
        depth="step",
        statement="""
            `start` and `stop` are integers, and `start` is at most `stop`. Deliver the list of the
            integers from `start` up to but not including `stop`, in increasing order.
        """,
        solution="""
            CRAFT count_up(start, stop):
                DELIVER EXTENT(start, stop)
        """,
        oracle=lambda start, stop: list(range(start, stop)),
        draw=lambda rng: tuple(sorted(rng.sample(range(-4, 8), 2))),
        edges=[(0, 0), (3, 4), (-2, 2)],
    ),
    FunctionTemplate(
        name="with_item_replaced",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers, `position` is a position in it, counting from 0, and `value`
            is an integer. Deliver a list like `xs` but with `value` in place of the item at that
            position.
        """,
        solution="""
            CRAFT with_item_replaced(xs, position, value):
                SET copy AS GATHER(xs)
                IMPRINT(copy, position, value)
                DELIVER copy
        """,
        oracle=lambda xs, position, value: [*xs[:position], value, *xs[position + 1 :]],
        draw=lambda rng: (*inputs.with_position(rng, inputs.integers(rng)), rng.randint(-20, 20)),
        edges=[([1], 0, 2), ([1, 2, 3], 2, 0), ([4, 5], 0, 4)],
    ),
    FunctionTemplate(
        name="take_top",
        data="flat",
        depth="step",
        statement="""
            `pile` is a non-empty tuple of integers. Deliver a tuple of two things: the last item of
            `pile`, then a list of all its other items, in order.
        """,
        solution="""
            CRAFT take_top(pile):
                SET rest AS GATHER(pile)
                SET top AS EXPEL(rest)
                DELIVER KNOT(top, rest)
        """,
        oracle=lambda pile: (pile[-1], list(pile[:-1])),
        draw=lambda rng: (tuple(inputs.integers(rng)),),
        edges=[((3,),), ((1, 2),)],
    ),
    FunctionTemplate(
        name="with_length_added",
        data="flat",
        depth="step",
        statement="""
            `xs` is a tuple of integers. Deliver a list of its items, in order, followed by one more
            integer: the number of items in `xs`.
        """,
        solution="""
            CRAFT with_length_added(xs):
                SET items AS GATHER(xs)
                ANNEX(items, GAUGE(xs))
                DELIVER items
        """,
        oracle=lambda xs: [*xs, len(xs)],
        draw=lambda rng: (tuple(inputs.integers(rng, shortest=2, longest=7)),),
        edges=[((),), ((5,),)],
    ),
    FunctionTemplate(
        name="keep_at_least",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers. Deliver the list of its items that are {k} or more, in their
            original order.
        """,
        solution="""
            CRAFT keep_at_least(xs):
                CRAFT is_enough(x):
                    DELIVER ATOP(x, {k})
                DELIVER STRAIN(is_enough, xs)
        """,
        oracle=lambda xs, k: [x for x in xs if x >= k],
        draw=lambda rng: (inputs.integers(rng, -4, 7),),
        edges=[([],), ([5, 4, 3, 2, 1, 0, -1, -2],), ([-9],)],
        parameters={"k": (-1, 1, 2, 3, 4)},
    ),
    FunctionTemplate(
        name="without_value",
        data="flat",
        depth="step",
        statement="""
            `xs` is a list of integers and `unwanted` is an integer. Deliver the list of the items
            that differ from `unwanted`, in their original order.
        """,
        solution="""
            CRAFT without_value(xs, unwanted):
                CRAFT is_wanted(x):
                    DELIVER APART(x, unwanted)
                DELIVER STRAIN(is_wanted, xs)
        """,
        oracle=lambda xs, unwanted: [x for x in xs if x != unwanted],
        draw=lambda rng: (inputs.integers(rng, -2, 3), rng.randint(-2, 3)),
        edges=[([], 1), ([2, 2], 2), ([3, 1, 2], 0), ([1, 0, 3], 2)],
    ),
    FunctionTemplate(
        name="has_cheaper",
        data="flat",
        depth="step",
        statement="""
            `prices` is a list of integers and `limit` is an integer. Deliver YES if some item is
            strictly less than `limit`, and NO otherwise.
        """,
        solution="""
            CRAFT has_cheaper(prices, limit):
                SWEEP price IN prices:
                    UPON UNDER(price, limit):
                        DELIVER YES
                DELIVER NO
        """,
        oracle=lambda prices, limit: any(price < limit for price in prices),
        draw=lambda rng: (inputs.integers(rng, -3, 6), rng.randint(-4, 1)),
        edges=[([], 0), ([4, 3], 3), ([5, 4, 2], 3)],
    ),
    FunctionTemplate(
        name="two_hops",
        data="flat",
        depth="step",
        statement="""
            `links` is a list of integers, each of which is a position in `links`, counting from 0.
            A hop leads from a position to the position stored there. `start` is also a position in
            `links`. Deliver the position reached from it after two hops.
        """,
        solution="""
            CRAFT two_hops(links, start):
                DELIVER PLUCK(links, PLUCK(links, start))
        """,
        oracle=lambda links, start: links[links[start]],
        draw=lambda rng: inputs.with_position(rng, inputs.permutation(rng)),
        edges=[([0], 0), ([1, 2, 0], 0), ([2, 2, 1], 1)],
    ),
)
