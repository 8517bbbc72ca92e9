"""Several stages on flat lists and numbers."""

import statistics
from collections import Counter, deque
from itertools import accumulate, combinations, pairwise, product

from alienbench.worlds.aliencode.bank import inputs
from alienbench.worlds.aliencode.bank.template import FunctionTemplate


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


def _counting_out(players: list[int], k: int) -> list[int]:
    circle, removed = deque(players), []
    while circle:
        circle.rotate(-k)
        removed.append(circle.pop())
    return removed


def _cycle_lengths(links: list[int]) -> list[int]:
    cycles = {
        frozenset(accumulate(links, lambda position, _: links[position], initial=start))
        for start in links
    }
    return sorted(map(len, cycles))


TEMPLATES = (
    FunctionTemplate(
        name="trimmed_mean",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a list of integers. Sort it, then drop {k} from the low end and as many items
            from the high end. Deliver the mean of the remaining items as a float, or {fallback} if
            none remain.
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
        edges=[([],), ([1, 5],), ([9, 1, 4],), ([3, 3, 8, 1],)],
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
            right, take its greatest item minus its least. Deliver a list of two integers: the least
            and then the greatest of these differences. If `xs` is too short for any stretch,
            deliver the empty list.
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
        draw=lambda rng: (inputs.integers(rng, shortest=5),),
        edges=[([],), ([1, 4],), ([1, 4, 9],), ([1, 4, 9, 0],)],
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
        edges=[([7],), ([3, 1, 2],), ([5, 5, -1, -1, 0],)],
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
            these floats, in order. If all the items are equal, replace each by 0.5.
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
        name="longest_rising_choice",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a list of integers. Choose as many items as possible, not necessarily
            neighbours, such that in their original order each exceeds the one chosen before it by
            {gap} or more. Deliver how many that is: 0 for the empty list.
        """,
        solution="""
            CRAFT longest_rising_choice(xs):
                SET lengths, longest AS STRAND(), 0
                SWEEP i, x IN INDEX(xs):
                    SET length AS 1
                    SWEEP j IN EXTENT(i):
                        UPON ATOP(WEAVE(x, PLUCK(xs, j)), {gap}):
                            SET length AS APEX(length, SHATTER(PLUCK(lengths, j), 1))
                    ANNEX(lengths, length)
                    SET longest AS APEX(longest, length)
                DELIVER longest
        """,
        oracle=lambda xs, gap: max(
            size
            for size in range(len(xs) + 1)
            for chosen in combinations(xs, size)
            if all(late - early >= gap for early, late in pairwise(chosen))
        ),
        draw=lambda rng: (inputs.integers(rng, -3, 6, shortest=4, longest=7),),
        edges=[([],), ([2, 2, 2],), ([0, 1, 2, 3, 4, 5, 6],)],
        parameters={"gap": (1, 2, 3)},
    ),
    FunctionTemplate(
        name="fewest_coins",
        data="flat",
        depth="stages",
        statement="""
            `amount` is an integer, 0 or more. There are as many coins as needed of each of the
            values {small} and {large}. Deliver the least number of coins that add up to exactly
            `amount`, or -1 if that cannot be done. An amount of 0 takes 0 coins.
        """,
        solution="""
            CRAFT fewest_coins(amount):
                SET fewest AS STRAND(0)
                SWEEP total IN EXTENT(1, SHATTER(amount, 1)):
                    SET best AS -1
                    SWEEP coin IN KNOT({small}, {large}):
                        UPON BENEATH(coin, total):
                            SET rest AS PLUCK(fewest, WEAVE(total, coin))
                            UPON BOND(ATOP(rest, 0), RIFT(UNDER(best, 0), UNDER(rest, best))):
                                SET best AS SHATTER(rest, 1)
                    ANNEX(fewest, best)
                DELIVER PLUCK(fewest, amount)
        """,
        oracle=lambda amount, small, large: min(
            (
                i + j
                for i, j in product(range(amount + 1), repeat=2)
                if i * small + j * large == amount
            ),
            default=-1,
        ),
        draw=lambda rng: (rng.randint(2, rng.choice((15, 42))),),
        edges=[(0,), (1,), (21,), (20,)],
        parameters={"small": (2, 3, 4), "large": (5, 7)},
    ),
    FunctionTemplate(
        name="counting_out",
        data="flat",
        depth="stages",
        statement="""
            `players` is a non-empty list of integers that stand in a circle, in order. Count round
            the circle, with the first item as number 1, and remove the item that gets number {k}.
            Count again from 1, starting at the item after the removed one, and go on until none is
            left. Deliver the list of the items in the order of their removal.
        """,
        solution="""
            CRAFT counting_out(players):
                SET removed, position AS STRAND(), 0
                WHILE OVER(GAUGE(players), 0):
                    SET position AS RESIDUE(SHATTER(position, WEAVE({k}, 1)), GAUGE(players))
                    ANNEX(removed, PLUCK(players, position))
                    SET rest AS CARVE(players, 0, position)
                    SWEEP player IN CARVE(players, SHATTER(position, 1), GAUGE(players)):
                        ANNEX(rest, player)
                    SET players AS rest
                DELIVER removed
        """,
        oracle=_counting_out,
        draw=lambda rng: (rng.sample(range(1, 20), rng.randint(3, 7)),),
        edges=[([5],), ([1, 2],), ([4, 4, 7],)],
        parameters={"k": (2, 3, 4, 5)},
    ),
    FunctionTemplate(
        name="cycle_lengths",
        data="flat",
        depth="stages",
        statement="""
            `links` is a list that holds each integer from 0 up to but not including its length,
            once. Going from a position, counted from 0, to the position stored there, again and
            again, leads round a cycle. Deliver the list of the numbers of positions in the
            different cycles, from least to greatest, with repeats.
        """,
        solution="""
            CRAFT cycle_lengths(links):
                SET seen, lengths AS STRAND(), STRAND()
                SWEEP link IN links:
                    ANNEX(seen, NO)
                SWEEP start IN links:
                    SET position, length AS start, 0
                    WHILE NEGATE(PLUCK(seen, position)):
                        IMPRINT(seen, position, YES)
                        SET position, length AS PLUCK(links, position), SHATTER(length, 1)
                    UPON OVER(length, 0):
                        ANNEX(lengths, length)
                DELIVER ORDER(lengths)
        """,
        oracle=_cycle_lengths,
        draw=lambda rng: (inputs.permutation(rng),),
        edges=[([],), ([0, 1],), ([1, 2, 0, 3],)],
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
    FunctionTemplate(
        name="fairest_cut",
        data="flat",
        depth="stages",
        statement="""
            `xs` is a list of at least two integers. Cut it into a non-empty front and a non-empty
            back so that their sums are as close to each other as possible; among equally good cuts,
            take the one with the shortest front. Deliver a list of two lists: the front, then the
            back.
        """,
        solution="""
            CRAFT sum_of(xs):
                SET total AS 0
                SWEEP x IN xs:
                    SET total AS SHATTER(total, x)
                DELIVER total
            CRAFT fairest_cut(xs):
                SET options AS STRAND()
                SWEEP cut IN EXTENT(1, GAUGE(xs)):
                    SET front, back AS sum_of(CARVE(xs, 0, cut)), sum_of(CARVE(xs, cut, GAUGE(xs)))
                    ANNEX(options, KNOT(APEX(WEAVE(front, back), WEAVE(back, front)), cut))
                SET gap, best AS NADIR(options)
                DELIVER STRAND(CARVE(xs, 0, best), CARVE(xs, best, GAUGE(xs)))
        """,
        oracle=lambda xs: min(
            ([xs[:cut], xs[cut:]] for cut in range(1, len(xs))),
            key=lambda parts: abs(sum(parts[0]) - sum(parts[1])),
        ),
        draw=lambda rng: (inputs.integers(rng, -3, 6, shortest=4, longest=7),),
        edges=[([5, -5],), ([1, 0, 0, 1],), ([1, 1, 1, 9],), ([0, 4, -4],)],
    ),
)
