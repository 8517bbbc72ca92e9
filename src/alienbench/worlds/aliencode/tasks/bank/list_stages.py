"""Several stages on flat lists and numbers."""

import statistics
from collections import Counter
from itertools import accumulate

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate


def _trimmed_mean(xs: list[int], k: int, fallback: str) -> float:
    kept = sorted(xs)[k:-k]
    return sum(kept) / len(kept) if kept else float(fallback)


def _window_ranges(xs: list[int], k: int) -> list[int]:
    windows = [xs[start : start + k] for start in range(len(xs) - k + 1)]
    ranges = sorted(max(window) - min(window) for window in windows)
    return ranges[:1] + ranges[-1:]


def _rescale(xs: list[int], top: int) -> list[float]:
    spread = max(xs) - min(xs)
    return [top * (x - min(xs)) / spread if spread else 0.5 for x in xs]


TEMPLATES = (
    FunctionTemplate(
        name="trimmed_mean",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a list of integers. Sort it, then drop items from both ends; the number dropped
            from each end is {k}. Deliver the mean of the remaining items as a float, or the float
            {fallback} if the list is too short for any to remain.
        """,
        solution="""
            CRAFT trimmed_mean(xs):
                UPON BENEATH(GAUGE(xs), PARE(2, {k})):
                    DELIVER {fallback}
                SET kept AS CARVE(ORDER(xs), {k}, WEAVE(GAUGE(xs), {k}))
                SET total AS 0
                SWEEP x IN kept:
                    SET total AS SHATTER(total, x)
                DELIVER FRACTURE(total, GAUGE(kept))
        """,
        oracle=_trimmed_mean,
        draw=lambda rng: (inputs.integers(rng, shortest=4),),
        edges=[([],), ([1, 5],), ([9, 1, 4],), ([3, 3, 8, 1],), ([5, 7, 4, 2, 4, 1],)],
        parameters={"k": (1, 2), "fallback": ("-1.0", "0.5")},
    ),
    FunctionTemplate(
        name="variance",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a non-empty list of integers. Find their mean, square the distance of each item
            from it, and deliver the sum of those squares divided by the number of items, as a
            float.
        """,
        solution="""
            CRAFT variance(xs):
                SET total, squares, size AS 0, 0, GAUGE(xs)
                SWEEP x IN xs:
                    SET total AS SHATTER(total, x)
                    SET squares AS SHATTER(squares, COIL(x, 2))
                DELIVER FRACTURE(WEAVE(PARE(size, squares), COIL(total, 2)), COIL(size, 2))
        """,
        oracle=lambda xs: float(statistics.pvariance(xs)),
        draw=lambda rng: (inputs.integers(rng, longest=6),),
        edges=[([4],), ([2, 2, 2],), ([-1, 3],)],
    ),
    FunctionTemplate(
        name="window_ranges",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a list of integers. For each stretch of {k} consecutive items, from left to
            right, take its greatest item minus its least. Deliver a list of two integers, which may
            be equal: the least and then the greatest of these differences. If `xs` is too short for
            any stretch, deliver the empty list.
        """,
        solution="""
            CRAFT window_ranges(xs):
                UPON UNDER(GAUGE(xs), {k}):
                    DELIVER STRAND()
                SET ranges AS STRAND()
                SWEEP stop IN EXTENT({k}, SHATTER(GAUGE(xs), 1)):
                    SET window AS CARVE(xs, WEAVE(stop, {k}), stop)
                    ANNEX(ranges, WEAVE(APEX(window), NADIR(window)))
                DELIVER STRAND(NADIR(ranges), APEX(ranges))
        """,
        oracle=_window_ranges,
        draw=lambda rng: (inputs.integers(rng, shortest=4),),
        edges=[([],), ([5],), ([1, 4],), ([1, 4, 9],), ([-2, 2, 5, 6, 8],), ([4, 9, 1, 4],)],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="most_frequent",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a non-empty list of integers. Deliver a tuple of the value that occurs most
            often, then how often it occurs. Among values that occur equally often, take the least.
        """,
        solution="""
            CRAFT most_frequent(xs):
                SET ranked AS ORDER(xs)
                SET best, most, run AS PLUCK(ranked, 0), 0, 0
                SET previous AS best
                SWEEP x IN ranked:
                    UPON APART(x, previous):
                        SET run AS 0
                    SET run, previous AS SHATTER(run, 1), x
                    UPON OVER(run, most):
                        SET best, most AS x, run
                DELIVER KNOT(best, most)
        """,
        oracle=lambda xs: Counter(sorted(xs)).most_common(1)[0],
        draw=lambda rng: (inputs.integers(rng, -2, 3),),
        edges=[([7],), ([3, 1, 2],), ([5, 5, -1, -1, 0],), ([2, 2, 3, 1],)],
    ),
    FunctionTemplate(
        name="three_way_split",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a non-empty list of integers, and its last item is the pivot. Deliver a list of
            three lists: the items less than the pivot, those equal to it (the last item among
            them), and those greater. Each keeps the original order.
        """,
        solution="""
            CRAFT three_way_split(xs):
                SET pivot AS PLUCK(xs, -1)
                CRAFT is_less(x):
                    DELIVER UNDER(x, pivot)
                CRAFT is_equal(x):
                    DELIVER AKIN(x, pivot)
                CRAFT is_greater(x):
                    DELIVER OVER(x, pivot)
                DELIVER STRAND(STRAIN(is_less, xs), STRAIN(is_equal, xs), STRAIN(is_greater, xs))
        """,
        oracle=lambda xs: [
            [x for x in xs if x < xs[-1]],
            [xs[-1]] * xs.count(xs[-1]),
            [x for x in xs if x > xs[-1]],
        ],
        draw=lambda rng: (inputs.integers(rng, -4, 4, shortest=4),),
        edges=[([1],), ([2, 2],), ([5, 1, 3, 4, 0, 3],)],
    ),
    FunctionTemplate(
        name="rescale",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a non-empty list of integers. Replace each item x by {top} times (x minus the
            least item) divided by (the greatest item minus the least item), and deliver the list of
            these floats, in order. If all the items are equal, as in a list of one item, replace
            each by 0.5.
        """,
        solution="""
            CRAFT rescale(xs):
                SET low, high, scaled AS NADIR(xs), APEX(xs), STRAND()
                SWEEP x IN xs:
                    UPON AKIN(low, high):
                        ANNEX(scaled, 0.5)
                    DEFAULT:
                        ANNEX(scaled, FRACTURE(PARE({top}, WEAVE(x, low)), WEAVE(high, low)))
                DELIVER scaled
        """,
        oracle=_rescale,
        draw=lambda rng: (inputs.integers(rng, longest=6),),
        edges=[([3],), ([-2, -2],), ([0, 4, 1],)],
        parameters={"top": (2, 5, 10, 100)},
    ),
    FunctionTemplate(
        name="trapped_water",
        data="flat",
        depth="stages",
        statement="""
            `heights` is a list of integers, each 0 or more. The water level at a position is the
            lesser of two values: the greatest height at or before that position, and the greatest
            height at or after it. Deliver the sum over all positions of the level minus the height:
            0 for the empty list.
        """,
        solution="""
            CRAFT trapped_water(heights):
                SET water AS 0
                SWEEP i, height IN INDEX(heights):
                    SET left AS APEX(CARVE(heights, 0, SHATTER(i, 1)))
                    SET right AS APEX(CARVE(heights, i, GAUGE(heights)))
                    SET water AS SHATTER(water, WEAVE(NADIR(left, right), height))
                DELIVER water
        """,
        oracle=lambda heights: (
            sum(map(min, accumulate(heights, max), list(accumulate(heights[::-1], max))[::-1]))
            - sum(heights)
        ),
        draw=lambda rng: (inputs.integers(rng, 0, 7, shortest=5),),
        edges=[([],), ([4],), ([3, 0, 5],), ([1, 2, 3],)],
    ),
    FunctionTemplate(
        name="digit_report",
        data="flat",
        depth="stages",
        statement="""
            `n` is a positive integer. Deliver a list of three integers about its decimal digits:
            how many there are, the sum of each digit to the power {k}, and the first (most
            significant) digit minus the last.
        """,
        solution="""
            CRAFT digit_report(n):
                SET digits, powers AS STRAND(), 0
                WHILE OVER(n, 0):
                    ANNEX(digits, RESIDUE(n, 10))
                    SET n AS HALVE(n, 10)
                SWEEP digit IN digits:
                    SET powers AS SHATTER(powers, COIL(digit, {k}))
                DELIVER STRAND(GAUGE(digits), powers, WEAVE(PLUCK(digits, -1), PLUCK(digits, 0)))
        """,
        oracle=lambda n, k: [
            len(str(n)),
            sum(int(digit) ** k for digit in str(n)),
            int(str(n)[0]) - n % 10,
        ],
        draw=lambda rng: (rng.randint(10, 10 ** rng.randint(2, 5)),),
        edges=[(1,), (10,), (9009,)],
        parameters={"k": (2, 3, 4)},
    ),
)
