"""Several stages on lists of tuples."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.inputs import Grid
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _merge_spans(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    covered = {unit for start, end in spans for unit in range(start, end)}
    starts = sorted(unit for unit in covered if unit - 1 not in covered)
    ends = sorted(unit + 1 for unit in covered if unit + 1 not in covered)
    return list(zip(starts, ends, strict=True))


def _totals_by_name(entries: list[tuple[str, int]], k: int) -> list[tuple[str, int]]:
    totals: Counter[str] = Counter()
    for name, amount in entries:
        totals[name] += amount
    return sorted((name, total) for name, total in totals.items() if total >= k)


def _leaderboard(scores: list[tuple[str, int]], k: int) -> list[tuple[int, str, int]]:
    ordered = sorted(scores, key=lambda player: (-player[1], player[0]))
    values = [score for _, score in ordered]
    return [(values.index(score) + 1, name, score) for name, score in ordered[:k]]


def _hops_from_zero(links: Grid) -> list[int]:
    hops = {0: 0}
    for distance in range(1, len(links)):
        hops = {target: distance for node in hops for target in links[node]} | hops
    return [hops.get(node, -1) for node in range(len(links))]


def _graph(rng: Random) -> Arguments:
    nodes = range(rng.randint(4, 6))
    return ([rng.sample(nodes, rng.choice((1, 2, 2))) for _ in nodes],)


def _run_account(orders: list[tuple[str, int]], opening: int) -> list[int]:
    changes: list[int] = []
    refused = 0
    for kind, amount in orders:
        if kind == "undo":
            refused += not changes
            changes = changes[:-1]
        elif kind == "take" and amount > opening + sum(changes):
            refused += 1
        else:
            changes.append(amount if kind == "pay" else -amount)
    return [opening + sum(changes), refused]


TEMPLATES = (
    FunctionTemplate(
        name="merge_spans",
        data="nested",
        depth="stages",
        statement="""
            `spans` is a list of tuples (start, end) of integers with start < end: closed intervals
            on a number line. Merge intervals that overlap or share an end point, until no two do.
            Deliver the list of the resulting tuples (start, end), by increasing start.
        """,
        solution="""
            CRAFT merge_spans(spans):
                SET merged AS STRAND()
                SWEEP start, end IN ORDER(spans):
                    UPON BOND(OVER(GAUGE(merged), 0), BENEATH(start, PLUCK(PLUCK(merged, -1), 1))):
                        SET earlier_start, earlier_end AS EXPEL(merged)
                        SET start, end AS earlier_start, APEX(end, earlier_end)
                    ANNEX(merged, KNOT(start, end))
                DELIVER merged
        """,
        oracle=_merge_spans,
        draw=lambda rng: (inputs.spans(rng),),
        edges=[
            ([],),
            ([(2, 3), (1, 2)],),
            ([(1, 9), (2, 3)],),
            ([(1, 2), (3, 4)],),
            ([(8, 9), (7, 8), (1, 4)],),
        ],
    ),
    FunctionTemplate(
        name="totals_by_name",
        data="nested",
        depth="stages",
        statement="""
            `entries` is a list of tuples (name, amount), each a string of lowercase letters and an
            integer. Add up the amounts of each name. Deliver a list of tuples (name, total) for the
            names whose total is {k} or more, in alphabetical order of name.
        """,
        solution="""
            CRAFT totals_by_name(entries):
                SET totals AS STRAND()
                SWEEP name, amount IN ORDER(entries):
                    UPON BOND(OVER(GAUGE(totals), 0), AKIN(PLUCK(PLUCK(totals, -1), 0), name)):
                        SET amount AS SHATTER(amount, PLUCK(EXPEL(totals), 1))
                    ANNEX(totals, KNOT(name, amount))
                CRAFT is_enough(total):
                    DELIVER ATOP(PLUCK(total, 1), {k})
                DELIVER STRAIN(is_enough, totals)
        """,
        oracle=_totals_by_name,
        draw=lambda rng: (inputs.entries(rng),),
        edges=[
            ([],),
            ([("cy", 2), ("bo", 2), ("ada", 1), ("cy", 1)],),
            ([("bo", 4), ("ada", 0)],),
            ([("cy", -1), ("bo", 1), ("bo", 5), ("cy", 8)],),
        ],
        parameters={"k": (1, 2, 3, 4)},
    ),
    FunctionTemplate(
        name="leaderboard",
        data="nested",
        depth="stages",
        statement="""
            `scores` is a list of tuples (name, score), each a string of lowercase letters and an
            integer, with different names. A player's rank is 1 plus the number of players with a
            strictly greater score. Order the players by rank, and alphabetically where ranks are
            equal. Deliver a list of tuples (rank, name, score) for the first {k} players, or for
            all if there are fewer.
        """,
        solution="""
            CRAFT leaderboard(scores):
                SET table AS STRAND()
                SWEEP name, score IN scores:
                    CRAFT is_ahead(other):
                        DELIVER OVER(PLUCK(other, 1), score)
                    ANNEX(table, KNOT(SHATTER(GAUGE(STRAIN(is_ahead, scores)), 1), name, score))
                DELIVER CARVE(ORDER(table), 0, {k})
        """,
        oracle=_leaderboard,
        draw=lambda rng: (inputs.scores(rng),),
        edges=[
            ([],),
            ([("bo", 0)],),
            ([("eli", 5), ("cy", 5), ("bo", 1), ("gus", 1), ("ada", 1)],),
        ],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="best_load",
        data="nested",
        depth="stages",
        statement="""
            `items` is a list of tuples (weight, value) of positive integers. Choose some of them,
            each at most once, with a total weight of at most {capacity}. Deliver the greatest
            possible total value: 0 if nothing fits.
        """,
        solution="""
            CRAFT best_within(items, room):
                UPON AKIN(GAUGE(items), 0):
                    DELIVER 0
                SET weight, value AS PLUCK(items, 0)
                SET rest AS CARVE(items, 1, GAUGE(items))
                SET best AS best_within(rest, room)
                UPON BENEATH(weight, room):
                    SET best AS APEX(best, SHATTER(value, best_within(rest, WEAVE(room, weight))))
                DELIVER best
            CRAFT best_load(items):
                DELIVER best_within(items, {capacity})
        """,
        oracle=lambda items, capacity: max(
            sum(value for _, value in load)
            for size in range(len(items) + 1)
            for load in combinations(items, size)
            if sum(weight for weight, _ in load) <= capacity
        ),
        draw=lambda rng: (
            [(weight, rng.randint(1, 9)) for weight in inputs.integers(rng, 1, 6, longest=5)],
        ),
        edges=[
            ([],),
            ([(11, 5)],),
            ([(5, 6), (3, 4), (3, 4), (1, 1)],),
            ([(5, 1), (6, 6), (4, 1)],),
        ],
        parameters={"capacity": (6, 7, 8, 9)},
    ),
    FunctionTemplate(
        name="hops_from_zero",
        data="nested",
        depth="stages",
        statement="""
            `links` is a non-empty list of lists of integers, for nodes numbered from 0: the list at
            position i holds the nodes that can be reached from node i in one hop. Deliver a list
            that gives, for each node in order, the least number of hops from node 0 to it, or -1 if
            it cannot be reached. Node 0 itself takes 0 hops.
        """,
        solution="""
            CRAFT hops_from_zero(links):
                SET hops AS STRAND()
                SWEEP targets IN links:
                    ANNEX(hops, -1)
                IMPRINT(hops, 0, 0)
                SET queue, head AS STRAND(0), 0
                WHILE UNDER(head, GAUGE(queue)):
                    SET node AS PLUCK(queue, head)
                    SET further AS SHATTER(PLUCK(hops, node), 1)
                    SWEEP target IN PLUCK(links, node):
                        UPON UNDER(PLUCK(hops, target), 0):
                            IMPRINT(hops, target, further)
                            ANNEX(queue, target)
                    SET head AS SHATTER(head, 1)
                DELIVER hops
        """,
        oracle=_hops_from_zero,
        draw=_graph,
        edges=[
            ([[]],),
            ([[], [0]],),
            ([[1], [2], [3], [0]],),
            ([[2, 1], [4], [3], [4], []],),
            ([[1], [3], [0], [2]],),
        ],
    ),
    FunctionTemplate(
        name="polygon_area",
        data="nested",
        depth="stages",
        statement="""
            `points` is a list of at least three tuples (x, y) of integers. For each point (x1, y1)
            and the point (x2, y2) after it, where the first point comes after the last, take x1
            times y2 minus x2 times y1. Deliver half the absolute value of the sum of these, as a
            float.
        """,
        solution="""
            CRAFT polygon_area(points):
                SET x1, y1 AS PLUCK(points, -1)
                SET total AS 0
                SWEEP x2, y2 IN points:
                    SET total AS SHATTER(total, WEAVE(PARE(x1, y2), PARE(x2, y1)))
                    SET x1, y1 AS x2, y2
                DELIVER FRACTURE(APEX(total, WEAVE(0, total)), 2.0)
        """,
        oracle=lambda points: (
            abs(sum((x1 - x2) * (y1 + y2) for (x1, y1), (x2, y2) in pairwise(points + points[:1])))
            / 2
        ),
        draw=lambda rng: (inputs.points(rng),),
        edges=[
            ([(0, 0), (1, 1), (2, 2)],),
            ([(1, 1), (2, 1), (1, 2)],),
            ([(1, 1), (1, 4), (3, 1)],),
        ],
    ),
    FunctionTemplate(
        name="closest_points",
        data="nested",
        depth="stages",
        statement="""
            `points` is a list of at least two tuples (x, y) of integers. Find the two positions i <
            j, counting from 0, whose points have the least squared straight-line distance; on a tie
            take the least i, then the least j. Deliver the tuple of three integers (squared
            distance, i, j).
        """,
        solution="""
            CRAFT closest_points(points):
                SET options AS STRAND()
                SWEEP j, point IN INDEX(points):
                    SET x, y AS point
                    SWEEP i, other IN INDEX(CARVE(points, 0, j)):
                        SET dx, dy AS WEAVE(x, PLUCK(other, 0)), WEAVE(y, PLUCK(other, 1))
                        ANNEX(options, KNOT(SHATTER(COIL(dx, 2), COIL(dy, 2)), i, j))
                DELIVER NADIR(options)
        """,
        oracle=lambda points: min(
            ((x1 - x2) ** 2 + (y1 - y2) ** 2, i, j)
            for (i, (x1, y1)), (j, (x2, y2)) in combinations(enumerate(points), 2)
        ),
        draw=lambda rng: (inputs.points(rng),),
        edges=[([(1, 1), (1, 1)],), ([(0, 0), (9, 9), (9, 7), (2, 0)],)],
    ),
    FunctionTemplate(
        name="run_account",
        data="nested",
        depth="stages",
        statement="""
            `orders` is a list of tuples (kind, amount), where kind is "pay", "take" or "undo" and
            amount is a positive integer. A balance starts at {opening}. In order: "pay" adds its
            amount; "take" subtracts its amount, but is refused if the balance would fall below 0;
            "undo" ignores its amount and reverses the latest "pay" or "take" that was neither
            refused nor already reversed, but is refused if there is none. Deliver a list of two
            integers: the final balance, then the number of orders refused.
        """,
        solution="""
            CRAFT run_account(orders):
                SET history, refused AS STRAND({opening}), 0
                SWEEP kind, amount IN orders:
                    SET balance AS PLUCK(history, -1)
                    UPON AKIN(kind, "pay"):
                        ANNEX(history, SHATTER(balance, amount))
                    LEST BOND(AKIN(kind, "take"), ATOP(balance, amount)):
                        ANNEX(history, WEAVE(balance, amount))
                    LEST BOND(AKIN(kind, "undo"), OVER(GAUGE(history), 1)):
                        EXPEL(history)
                    DEFAULT:
                        SET refused AS SHATTER(refused, 1)
                DELIVER STRAND(PLUCK(history, -1), refused)
        """,
        oracle=_run_account,
        draw=lambda rng: (
            [(rng.choice(("pay", "take", "take", "undo")), n) for n in inputs.integers(rng, 1, 5)],
        ),
        edges=[
            ([],),
            ([("undo", 1), ("pay", 2), ("undo", 9)],),
            ([("take", 3), ("take", 2), ("take", 3)],),
            ([("take", 5), ("take", 5), ("pay", 4), ("take", 4), ("pay", 2), ("take", 4)],),
        ],
        parameters={"opening": (3, 5, 8)},
    ),
    FunctionTemplate(
        name="grade_sheet",
        data="nested",
        depth="stages",
        statement="""
            `pupils` is a list of tuples (name, marks), each a string and a non-empty list of
            integers. A pupil is "top" if all their marks are {high} or more, otherwise "weak" if
            some mark is less than {low}, and otherwise "fair". Deliver a list with a tuple (name,
            that word, the pupil's last mark) for each pupil, in order.
        """,
        solution="""
            CRAFT grade_sheet(pupils):
                SET sheet AS STRAND()
                SWEEP name, marks IN pupils:
                    SET highs, lows, grade AS STRAND(), STRAND(), "fair"
                    SWEEP mark IN marks:
                        ANNEX(highs, ATOP(mark, {high}))
                        ANNEX(lows, UNDER(mark, {low}))
                    UPON EVERY_OF(highs):
                        SET grade AS "top"
                    LEST SOME_OF(lows):
                        SET grade AS "weak"
                    ANNEX(sheet, KNOT(name, grade, PLUCK(marks, -1)))
                DELIVER sheet
        """,
        oracle=lambda pupils, high, low: [
            (
                name,
                "top" if min(marks) >= high else "weak" if min(marks) < low else "fair",
                marks[-1],
            )
            for name, marks in pupils
        ],
        draw=lambda rng: (
            [
                (name, inputs.integers(rng, 2, 9, shortest=1, longest=3))
                for name in rng.sample(inputs.NAMES, 3)
            ],
        ),
        edges=[
            ([],),
            ([("ada", [7, 9]), ("bo", [6]), ("cy", [9, 5])],),
            ([("eli", [4]), ("fay", [3, 8]), ("gus", [2])],),
            ([("cy", [2]), ("eli", [3]), ("bo", [2, 4])],),
        ],
        parameters={"high": (6, 7), "low": (3, 4)},
    ),
)
