"""One pass over a flat list."""

from functools import reduce
from itertools import accumulate, combinations, pairwise
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _longest_climb(xs: list[int]) -> int:
    runs = (xs[i:j] for i, j in combinations(range(len(xs) + 1), 2))
    return max((len(run) for run in runs if run == sorted(set(run))), default=0)


def _gentle_rise(rng: Random) -> Arguments:
    rises = inputs.integers(rng, 0, 2, longest=6)
    rises[rng.randrange(len(rises))] = rng.choice((-1, -1, 2, 2, 3, 4))
    return (list(accumulate(rises, initial=rng.randint(-9, 5))),)


TEMPLATES = (
    FunctionTemplate(
        name="running_totals",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver a list of the same length in which each item is the
            sum of the items of `xs` up to and including that position.
        """,
        solution="""
            CRAFT running_totals(xs):
                SET totals AS GATHER(xs)
                SWEEP i IN EXTENT(1, GAUGE(xs)):
                    SET total AS SHATTER(PLUCK(totals, WEAVE(i, 1)), PLUCK(xs, i))
                    IMPRINT(totals, i, total)
                DELIVER totals
        """,
        oracle=lambda xs: list(accumulate(xs)),
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([],), ([4],), ([1, -1, 1],)],
    ),
    FunctionTemplate(
        name="lagged_differences",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. For each item that has another item {lag} positions after
            it, take that later item minus this one. Deliver the list of these differences, in
            order; it may be empty.
        """,
        solution="""
            CRAFT lagged_differences(xs):
                SET differences AS STRAND()
                SWEEP early, late IN PAIR(xs, CARVE(xs, {lag}, GAUGE(xs))):
                    ANNEX(differences, WEAVE(late, early))
                DELIVER differences
        """,
        oracle=lambda xs, lag: [xs[i] - xs[i - lag] for i in range(lag, len(xs))],
        draw=lambda rng: (inputs.integers(rng, shortest=5),),
        edges=[([],), ([3, 8],), ([1, 2, 4, 8, 16],)],
        parameters={"lag": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="best_stretch",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a non-empty list of integers. Deliver the greatest sum of one or more
            consecutive items.
        """,
        solution="""
            CRAFT best_stretch(xs):
                SET best, ending_here AS PLUCK(xs, 0), 0
                SWEEP x IN xs:
                    SET ending_here AS APEX(x, SHATTER(ending_here, x))
                    SET best AS APEX(best, ending_here)
                DELIVER best
        """,
        oracle=lambda xs: max(sum(xs[i:j]) for i, j in combinations(range(len(xs) + 1), 2)),
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([-4],), ([-1, -5, -3],), ([-6, -2, -9],), ([2, -1, 2],)],
    ),
    FunctionTemplate(
        name="count_peaks",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver how many of its items have a neighbour on each side
            and are strictly greater than both.
        """,
        solution="""
            CRAFT count_peaks(xs):
                SET peaks AS 0
                SWEEP i IN EXTENT(2, GAUGE(xs)):
                    SET left, middle AS PLUCK(xs, WEAVE(i, 2)), PLUCK(xs, WEAVE(i, 1))
                    UPON BOND(OVER(middle, left), OVER(middle, PLUCK(xs, i))):
                        SET peaks AS SHATTER(peaks, 1)
                DELIVER peaks
        """,
        oracle=lambda xs: sum(xs[i - 1] < xs[i] > xs[i + 1] for i in range(1, len(xs) - 1)),
        draw=lambda rng: (inputs.integers(rng, -2, 3, shortest=5),),
        edges=[([],), ([5, 1],), ([1, 3, 3, 1],), ([0, 2, 0, 2, 0],), ([-2, 0, 1, 0, -2, 3],)],
    ),
    FunctionTemplate(
        name="longest_climb",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the number of items in its longest run of
            consecutive items in which each is strictly greater than the one before. A single item
            is such a run, and the empty list gives 0.
        """,
        solution="""
            CRAFT longest_climb(xs):
                SET best, run AS 0, 0
                SWEEP i, x IN INDEX(xs):
                    UPON RIFT(AKIN(i, 0), BENEATH(x, PLUCK(xs, WEAVE(i, 1)))):
                        SET run AS 0
                    SET run AS SHATTER(run, 1)
                    SET best AS APEX(best, run)
                DELIVER best
        """,
        oracle=_longest_climb,
        draw=lambda rng: (inputs.integers(rng, -3, 4, shortest=5),),
        edges=[([],), ([2, 2, 2],), ([1, 2, 3, 4],), ([3, 1],), ([4, 4, -1, 0, 1],)],
    ),
    FunctionTemplate(
        name="rises_gently",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver YES if each item after the first, minus the item
            before it, is at least 0 and at most {k}, and NO otherwise. A list of fewer than two
            items gives YES.
        """,
        solution="""
            CRAFT rises_gently(xs):
                SWEEP early, late IN PAIR(xs, CARVE(xs, 1, GAUGE(xs))):
                    UPON RIFT(UNDER(late, early), OVER(WEAVE(late, early), {k})):
                        DELIVER NO
                DELIVER YES
        """,
        oracle=lambda xs, k: all(0 <= late - early <= k for early, late in pairwise(xs)),
        draw=_gentle_rise,
        edges=[([],), ([1, 1, 3],), ([0, 3],), ([0, 4],), ([5, 4, 5, 7],)],
        parameters={"k": (2, 3)},
    ),
    FunctionTemplate(
        name="strided_sum",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the sum of the items at the positions {first},
            {first} + {stride}, {first} + 2 * {stride}, and so on, as far as the list goes.
            Positions count from 0. If there are no such items, deliver 0.
        """,
        solution="""
            CRAFT strided_sum(xs):
                SET total, i AS 0, {first}
                WHILE UNDER(i, GAUGE(xs)):
                    SET total AS SHATTER(total, PLUCK(xs, i))
                    SET i AS SHATTER(i, {stride})
                DELIVER total
        """,
        oracle=lambda xs, first, stride: sum(xs[first::stride]),
        draw=lambda rng: (inputs.integers(rng, shortest=4),),
        edges=[([],), ([5],), ([1, 2, 4, 8, 16, 32, 64],), ([5, 3, 3, 5, 2, 9, -7, 8],)],
        parameters={"first": (0, 1, 2), "stride": (2, 3)},
    ),
    FunctionTemplate(
        name="dot_product",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` and `ys` are lists of integers of the same length. Multiply the two items at each
            position, and deliver the sum of the products: 0 for empty lists.
        """,
        solution="""
            CRAFT dot_product(xs, ys):
                SET total AS 0
                SWEEP x, y IN PAIR(xs, ys):
                    SET total AS SHATTER(total, PARE(x, y))
                DELIVER total
        """,
        oracle=lambda xs, ys: sum(x * y for x, y in zip(xs, ys, strict=True)),
        draw=lambda rng: inputs.two_rows(rng),
        edges=[([], []), ([3], [-4]), ([1, 0], [0, 1])],
    ),
    FunctionTemplate(
        name="best_trade",
        data="flat",
        depth="algorithm",
        statement="""
            `prices` is a non-empty list of integers. Deliver the greatest amount by which an item
            exceeds an earlier item, or 0 if none exceeds an earlier one.
        """,
        solution="""
            CRAFT best_trade(prices):
                SET cheapest, best AS PLUCK(prices, 0), 0
                SWEEP price IN prices:
                    SET cheapest AS NADIR(cheapest, price)
                    SET best AS APEX(best, WEAVE(price, cheapest))
                DELIVER best
        """,
        oracle=lambda prices: max([0, *(late - early for early, late in combinations(prices, 2))]),
        draw=lambda rng: (inputs.integers(rng, -5, 20),),
        edges=[([5],), ([9, 6, 2],), ([1, 9, 4],), ([7, 8, 1],), ([2, 0, 1],)],
    ),
    FunctionTemplate(
        name="last_position_of_least",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a non-empty list of integers. Deliver the position of its least item, counting
            from 0. If that value occurs more than once, deliver its last position.
        """,
        solution="""
            CRAFT last_position_of_least(xs):
                SET best AS 0
                SWEEP i, x IN INDEX(xs):
                    UPON BENEATH(x, PLUCK(xs, best)):
                        SET best AS i
                DELIVER best
        """,
        oracle=lambda xs: max(i for i, x in enumerate(xs) if x == min(xs)),
        draw=lambda rng: (inputs.integers(rng, -3, 3),),
        edges=[([4],), ([2, 2, 2],), ([-5, 1, 0],)],
    ),
    FunctionTemplate(
        name="blend",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a non-empty list of floats. A level starts at the first item. Each later item in
            turn moves it: the new level is the old level plus {weight} times (the item minus the
            old level). Deliver the final level as a float.
        """,
        solution="""
            CRAFT blend(xs):
                SET level AS PLUCK(xs, 0)
                SWEEP x IN CARVE(xs, 1, GAUGE(xs)):
                    SET level AS SHATTER(level, PARE({weight}, WEAVE(x, level)))
                DELIVER level
        """,
        oracle=lambda xs, weight: reduce(
            lambda old, x: (1 - float(weight)) * old + float(weight) * x, xs
        ),
        draw=lambda rng: ([inputs.quarters(rng) for _ in range(rng.randint(2, 5))],),
        edges=[([2.5],), ([0.0, 8.0],)],
        parameters={"weight": ("0.25", "0.5", "0.75")},
    ),
    FunctionTemplate(
        name="first_full_window",
        data="flat",
        depth="algorithm",
        statement="""
            `free` is a list of YES/NO values. Find the first stretch of {k} consecutive items that
            are all YES. Deliver the position of its first item, counting from 0, or -1 if there is
            no such stretch.
        """,
        solution="""
            CRAFT first_full_window(free):
                SWEEP stop IN EXTENT({k}, SHATTER(GAUGE(free), 1)):
                    SET start AS WEAVE(stop, {k})
                    UPON EVERY_OF(CARVE(free, start, stop)):
                        DELIVER start
                DELIVER -1
        """,
        oracle=lambda free, k: "".join("y" if seat else "n" for seat in free).find("y" * k),
        draw=lambda rng: ([rng.random() < 0.6 for _ in range(rng.randint(5, 9))],),
        edges=[
            ([],),
            ([False, True],),
            ([True, False, True, True, True],),
            ([False, True, True],),
            ([True, True, True, True, True],),
        ],
        parameters={"k": (2, 3)},
    ),
)
