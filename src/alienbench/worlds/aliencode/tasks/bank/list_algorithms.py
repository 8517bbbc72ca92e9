"""One algorithm that searches or rearranges a flat list."""

import statistics
from bisect import bisect_left
from itertools import combinations, cycle, islice

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

TEMPLATES = (
    FunctionTemplate(
        name="rotate_left",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. One turn moves its first item to the end. Deliver the list
            after {k} turns. The empty list stays empty.
        """,
        solution="""
            CRAFT rotate_left(xs):
                SET turned AS STRAND()
                SWEEP i IN EXTENT(GAUGE(xs)):
                    ANNEX(turned, PLUCK(xs, RESIDUE(SHATTER(i, {k}), GAUGE(xs))))
                DELIVER turned
        """,
        oracle=lambda xs, k: list(islice(cycle(xs), k, k + len(xs))),
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([],), ([7],), ([1, 2, 3],)],
        parameters={"k": (2, 3, 4, 5)},
    ),
    FunctionTemplate(
        name="chunks",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Cut it, from the front, into lists of {size} consecutive
            items; the last may be shorter, but is never empty. Deliver the list of these lists, in
            order: the empty list if `xs` is empty.
        """,
        solution="""
            CRAFT chunks(xs):
                SET pieces, start AS STRAND(), 0
                WHILE UNDER(start, GAUGE(xs)):
                    ANNEX(pieces, CARVE(xs, start, SHATTER(start, {size})))
                    SET start AS SHATTER(start, {size})
                DELIVER pieces
        """,
        oracle=lambda xs, size: [xs[start : start + size] for start in range(0, len(xs), size)],
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([],), ([1],), ([1, 2, 3, 4, 5, 6],)],
        parameters={"size": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="first_occurrences",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the list of its different values, each once, in the
            order in which they first occur.
        """,
        solution="""
            CRAFT first_occurrences(xs):
                SET kept AS STRAND()
                SWEEP x IN xs:
                    SET seen AS NO
                    SWEEP earlier IN kept:
                        SET seen AS RIFT(seen, AKIN(earlier, x))
                    UPON NEGATE(seen):
                        ANNEX(kept, x)
                DELIVER kept
        """,
        oracle=lambda xs: list(dict.fromkeys(xs)),
        draw=lambda rng: (inputs.integers(rng, -2, 3),),
        edges=[([],), ([4, 4, 4],), ([3, 1, 3, 2, 1],)],
    ),
    FunctionTemplate(
        name="insertion_point",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers sorted from least to greatest, perhaps with repeats, and
            `target` is an integer. Deliver the first position, counting from 0, whose item is
            `target` or more, or the length of `xs` if there is none.
        """,
        solution="""
            CRAFT insertion_point(xs, target):
                SET low, high AS 0, GAUGE(xs)
                WHILE UNDER(low, high):
                    SET middle AS HALVE(SHATTER(low, high), 2)
                    UPON UNDER(PLUCK(xs, middle), target):
                        SET low AS SHATTER(middle, 1)
                    DEFAULT:
                        SET high AS middle
                DELIVER low
        """,
        oracle=bisect_left,
        draw=lambda rng: (sorted(inputs.integers(rng, -4, 4)), rng.randint(-4, 5)),
        edges=[([], 3), ([2, 2, 2], 2), ([1, 3], 9), ([-3, -2, -1, 0, 4], 1)],
    ),
    FunctionTemplate(
        name="count_inversions",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the number of ways to choose two positions such that
            the item at the earlier one minus the item at the later one is greater than {gap}.
        """,
        solution="""
            CRAFT count_inversions(xs):
                SET found AS 0
                SWEEP i, late IN INDEX(xs):
                    SWEEP early IN CARVE(xs, 0, i):
                        UPON OVER(WEAVE(early, late), {gap}):
                            SET found AS SHATTER(found, 1)
                DELIVER found
        """,
        oracle=lambda xs, gap: sum(early > late + gap for early, late in combinations(xs, 2)),
        draw=lambda rng: (inputs.integers(rng, -3, 5),),
        edges=[([],), ([2, 2],), ([5, 4, 3, 2, 1],), ([0, 5, 1],)],
        parameters={"gap": (0, 1, 2, 3)},
    ),
    FunctionTemplate(
        name="two_that_sum",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers and `target` is an integer. Deliver the tuple (i, j) of
            positions, counting from 0, with i < j, whose items add up to `target`. If there are
            several, take the least i, and then the least j. If there is none, deliver the tuple
            (-1, -1).
        """,
        solution="""
            CRAFT two_that_sum(xs, target):
                SWEEP i, x IN INDEX(xs):
                    SWEEP j IN EXTENT(SHATTER(i, 1), GAUGE(xs)):
                        UPON AKIN(SHATTER(x, PLUCK(xs, j)), target):
                            DELIVER KNOT(i, j)
                DELIVER KNOT(-1, -1)
        """,
        oracle=lambda xs, target: min(
            ((i, j) for i, j in combinations(range(len(xs)), 2) if xs[i] + xs[j] == target),
            default=(-1, -1),
        ),
        draw=lambda rng: (inputs.integers(rng, -4, 5), rng.randint(-4, 6)),
        edges=[([], 0), ([3, 1], 6), ([1, 2, 3, 4], 5), ([2, 2, 2], 4)],
    ),
    FunctionTemplate(
        name="median",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a non-empty list of integers. Sort it, and deliver the middle item, or the mean
            of the two middle items if the length is even. The result is a float in both cases.
        """,
        solution="""
            CRAFT median(xs):
                SET ranked, size AS ORDER(xs), GAUGE(xs)
                SET lower AS PLUCK(ranked, HALVE(WEAVE(size, 1), 2))
                SET upper AS PLUCK(ranked, HALVE(size, 2))
                DELIVER FRACTURE(SHATTER(lower, upper), 2)
        """,
        oracle=lambda xs: float(statistics.median(xs)),
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([3],), ([2, 1],), ([5, -5, 5, -5],), ([8, 8, 4],)],
    ),
    FunctionTemplate(
        name="swap_neighbours",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the list in which its first and second items have
            changed places, and so have the third and fourth, and so on. If the length is odd, the
            last item stays where it is.
        """,
        solution="""
            CRAFT swap_neighbours(xs):
                SET swapped, i AS GATHER(xs), 1
                WHILE UNDER(i, GAUGE(xs)):
                    IMPRINT(swapped, i, PLUCK(xs, WEAVE(i, 1)))
                    IMPRINT(swapped, WEAVE(i, 1), PLUCK(xs, i))
                    SET i AS SHATTER(i, 2)
                DELIVER swapped
        """,
        oracle=lambda xs: [
            x for start in range(0, len(xs), 2) for x in reversed(xs[start : start + 2])
        ],
        draw=lambda rng: (inputs.integers(rng),),
        edges=[([],), ([1],), ([1, 2],)],
    ),
    FunctionTemplate(
        name="remainder_counts",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers, each 0 or more. Deliver a list of {k} integers: at position
            r, counting from 0, how many items of `xs` leave the remainder r when divided by {k}.
        """,
        solution="""
            CRAFT remainder_counts(xs):
                SET counts AS STRAND()
                SWEEP r IN EXTENT({k}):
                    ANNEX(counts, 0)
                SWEEP x IN xs:
                    SET r AS RESIDUE(x, {k})
                    SET tally AS SHATTER(PLUCK(counts, r), 1)
                    IMPRINT(counts, r, tally)
                DELIVER counts
        """,
        oracle=lambda xs, k: [sum(x % k == r for x in xs) for r in range(k)],
        draw=lambda rng: (inputs.integers(rng, 0, 30),),
        edges=[([],), ([0, 60, 60],)],
        parameters={"k": (3, 4, 5)},
    ),
    FunctionTemplate(
        name="inverse_permutation",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list that holds each integer from 0 up to but not including its length, once.
            Deliver the list that gives the position in `xs` of 0, then of 1, and so on for each of
            those integers. Positions count from 0.
        """,
        solution="""
            CRAFT inverse_permutation(xs):
                SET inverse AS GATHER(xs)
                SWEEP i, x IN INDEX(xs):
                    IMPRINT(inverse, x, i)
                DELIVER inverse
        """,
        oracle=lambda xs: [xs.index(value) for value in range(len(xs))],
        draw=lambda rng: (inputs.permutation(rng),),
        edges=[([],), ([0],), ([1, 2, 0],)],
    ),
    FunctionTemplate(
        name="unbeaten",
        data="flat",
        depth="algorithm",
        statement="""
            `xs` is a list of integers. Deliver the list of the items that are strictly greater than
            every item after them, in their original order. The last item always qualifies.
        """,
        solution="""
            CRAFT unbeaten(xs):
                SET stack AS STRAND()
                SWEEP x IN xs:
                    WHILE BOND(OVER(GAUGE(stack), 0), ATOP(x, PLUCK(stack, -1))):
                        EXPEL(stack)
                    ANNEX(stack, x)
                DELIVER stack
        """,
        oracle=lambda xs: [x for i, x in enumerate(xs) if all(x > later for later in xs[i + 1 :])],
        draw=lambda rng: (inputs.integers(rng, -4, 5, shortest=4),),
        edges=[([],), ([2, 2],), ([3, 2, 1],), ([1, 2, 3],), ([3, 2, 0, 0],)],
    ),
)
