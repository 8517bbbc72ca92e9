"""Several stages that search or simulate, on flat lists and numbers."""

from collections import deque
from itertools import accumulate, combinations, pairwise, product

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate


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
        edges=[
            ([],),
            ([2, 2, 2],),
            ([0, 1, 2, 3, 4, 5, 6],),
            ([-2, 1, -2, 6, 6, -1],),
            ([3, 1, 2, 5],),
        ],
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
        edges=[(0,), (1,), (21,), (20,), (8,), (42,)],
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
        edges=[([5, -5],), ([1, 0, 0, 1],), ([1, 1, 1, 9],), ([0, 4, -4],), ([6, 0, 6, 3],)],
    ),
)
