"""Several stages on a grid."""

from itertools import product
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.inputs import Grid
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _two_matrices(rng: Random) -> Arguments:
    a, width = inputs.grid(rng, -4, 5, most=3), rng.randint(2, 3)
    return a, [inputs.row(rng, width, -4, 5) for _ in a[0]]


def _cheapest_path(grid: Grid) -> int:
    ways_on = [grid[1:], [row[1:] for row in grid]]
    return grid[0][0] + min((_cheapest_path(way) for way in ways_on if way and way[0]), default=0)


def _crowded_cells(grid: list[list[bool]], k: int) -> int:
    cells = list(product(range(len(grid)), range(len(grid[0]))))
    lit = [(r, c) for r, c in cells if grid[r][c]]
    dark = [(r, c) for r, c in cells if not grid[r][c]]
    return sum(sum(abs(r - i) <= 1 and abs(c - j) <= 1 for i, j in lit) >= k for r, c in dark)


TEMPLATES = (
    FunctionTemplate(
        name="matrix_product",
        data="nested",
        depth="stages",
        statement="""
            `a` and `b` are matrices: non-empty lists of non-empty rows, each a list of integers.
            Each row of `a` has as many items as `b` has rows. Deliver the matrix product of `a`
            times `b`, as a list of rows, each a list of integers.
        """,
        solution="""
            CRAFT matrix_product(a, b):
                SET result AS STRAND()
                SWEEP row IN a:
                    SET line AS STRAND()
                    SWEEP c IN EXTENT(GAUGE(PLUCK(b, 0))):
                        SET total AS 0
                        SWEEP x, other IN PAIR(row, b):
                            SET total AS SHATTER(total, PARE(x, PLUCK(other, c)))
                        ANNEX(line, total)
                    ANNEX(result, line)
                DELIVER result
        """,
        oracle=lambda a, b: [
            [
                sum(x * y for x, y in zip(row, column, strict=True))
                for column in zip(*b, strict=True)
            ]
            for row in a
        ],
        draw=_two_matrices,
        edges=[([[2]], [[-3]]), ([[1, 2]], [[3], [4]]), ([[1], [2]], [[3, 4]])],
    ),
    FunctionTemplate(
        name="saddle_points",
        data="nested",
        depth="stages",
        statement="""
            `grid` is a non-empty list of rows, each a non-empty list of integers, all of the same
            length. Find every cell that equals both the greatest integer of its row and the least
            integer of its column. Deliver a list of tuples (row, column) of their positions,
            counting from 0, ordered by row and then by column.
        """,
        solution="""
            CRAFT saddle_points(grid):
                SET found AS STRAND()
                SWEEP r, row IN INDEX(grid):
                    SWEEP c, cell IN INDEX(row):
                        SET tests AS STRAND(AKIN(cell, APEX(row)))
                        SWEEP other IN grid:
                            ANNEX(tests, BENEATH(cell, PLUCK(other, c)))
                        UPON EVERY_OF(tests):
                            ANNEX(found, KNOT(r, c))
                DELIVER found
        """,
        oracle=lambda grid: [
            (r, c)
            for r, row in enumerate(grid)
            for c, column in enumerate(zip(*grid, strict=True))
            if max(row) == min(column)
        ],
        draw=lambda rng: (inputs.grid(rng, -1, 2, most=3),),
        edges=[
            ([[5]],),
            ([[1, 1], [1, 1]],),
            ([[1, 2], [2, 1]],),
            ([[3, 9], [1, 2]],),
            ([[0, 1], [2, 2]],),
        ],
    ),
    FunctionTemplate(
        name="cheapest_path",
        data="nested",
        depth="stages",
        statement="""
            `grid` is a non-empty list of rows, top row first, each a non-empty list of integers,
            all of the same length. A path goes from the top left cell to the bottom right cell, by
            steps of one cell to the right or one cell down. Deliver the least possible sum of the
            cells on a path, both ends included.
        """,
        solution="""
            CRAFT cheapest_path(grid):
                SET costs, total AS STRAND(), 0
                SWEEP cell IN PLUCK(grid, 0):
                    SET total AS SHATTER(total, cell)
                    ANNEX(costs, total)
                SWEEP row IN CARVE(grid, 1, GAUGE(grid)):
                    SET cost AS PLUCK(costs, 0)
                    SWEEP c, cell IN INDEX(row):
                        SET cost AS SHATTER(cell, NADIR(cost, PLUCK(costs, c)))
                        IMPRINT(costs, c, cost)
                DELIVER PLUCK(costs, -1)
        """,
        oracle=_cheapest_path,
        draw=lambda rng: (inputs.grid(rng, -4, 9),),
        edges=[([[3]],), ([[1, 2, 3]],), ([[1], [-2], [4]],), ([[2, -1], [-3, 6]],)],
    ),
    FunctionTemplate(
        name="crowded_cells",
        data="nested",
        depth="stages",
        statement="""
            `grid` is a non-empty list of rows, each a non-empty list of YES/NO values, all of the
            same length. The neighbours of a cell are the up to eight other cells that touch it by a
            side or a corner. Deliver how many cells are NO and have {k} or more neighbours that are
            YES.
        """,
        solution="""
            CRAFT lit_around(grid, r, c):
                SET lit AS 0
                SWEEP row IN CARVE(grid, APEX(0, WEAVE(r, 1)), SHATTER(r, 2)):
                    SWEEP cell IN CARVE(row, APEX(0, WEAVE(c, 1)), SHATTER(c, 2)):
                        UPON cell:
                            SET lit AS SHATTER(lit, 1)
                DELIVER lit
            CRAFT crowded_cells(grid):
                SET crowded AS 0
                SWEEP r, row IN INDEX(grid):
                    SWEEP c, cell IN INDEX(row):
                        UPON BOND(NEGATE(cell), ATOP(lit_around(grid, r, c), {k})):
                            SET crowded AS SHATTER(crowded, 1)
                DELIVER crowded
        """,
        oracle=_crowded_cells,
        draw=lambda rng: ([[cell > 0 for cell in row] for row in inputs.grid(rng, 0, 1, least=3)],),
        edges=[
            ([[False]],),
            ([[True, False, True]],),
            ([[True, True], [True, False]],),
            (
                [
                    [False, True, False, True],
                    [False, False, True, True],
                    [True, True, False, False],
                    [False, True, True, False],
                ],
            ),
            ([[True, True, True], [True, False, True], [False, True, True]],),
        ],
        parameters={"k": (2, 3)},
    ),
    FunctionTemplate(
        name="has_full_line",
        data="nested",
        depth="stages",
        statement="""
            `card` is a non-empty square list of rows, each a list of YES/NO values. Deliver a list
            of two YES/NO values: whether some row is all YES, then whether some column is all YES.
        """,
        solution="""
            CRAFT has_full_line(card):
                SET rows, columns AS STRAND(), STRAND()
                SWEEP i, row IN INDEX(card):
                    ANNEX(rows, EVERY_OF(row))
                    SET column AS STRAND()
                    SWEEP other IN card:
                        ANNEX(column, PLUCK(other, i))
                    ANNEX(columns, EVERY_OF(column))
                DELIVER STRAND(SOME_OF(rows), SOME_OF(columns))
        """,
        oracle=lambda card: [any(map(all, card)), any(map(all, zip(*card, strict=True)))],
        draw=lambda rng: ([[cell > 1 for cell in row] for row in inputs.square(rng, 0, 4)],),
        edges=[
            ([[True]],),
            ([[False]],),
            ([[False, False], [True, True]],),
            ([[False, True], [False, True]],),
        ],
    ),
    FunctionTemplate(
        name="outer_ring",
        data="nested",
        depth="stages",
        statement="""
            `grid` is a list of at least two rows, top row first, each a list of at least two
            integers from left to right, all of the same length. Deliver the list of the cells on
            its border, each once, going clockwise from the top left cell: along the top row first.
        """,
        solution="""
            CRAFT outer_ring(grid):
                SET ring, way_back AS GATHER(PLUCK(grid, 0)), STRAND()
                SWEEP row IN CARVE(grid, 1, WEAVE(GAUGE(grid), 1)):
                    ANNEX(ring, PLUCK(row, -1))
                    ANNEX(way_back, PLUCK(row, 0))
                SWEEP cell IN PLUCK(grid, -1):
                    ANNEX(way_back, cell)
                WHILE OVER(GAUGE(way_back), 0):
                    SET cell AS EXPEL(way_back)
                    ANNEX(ring, cell)
                DELIVER ring
        """,
        oracle=lambda grid: [
            *grid[0],
            *(row[-1] for row in grid[1:-1]),
            *reversed(grid[-1]),
            *(row[0] for row in reversed(grid[1:-1])),
        ],
        draw=lambda rng: (inputs.grid(rng),),
        edges=[([[1, 2], [3, 4]],), ([[1, 2], [3, 4], [5, 6], [7, 8]],)],
    ),
    FunctionTemplate(
        name="best_block",
        data="nested",
        depth="stages",
        statement="""
            `grid` is a list of at least two rows, each a list of at least two integers, all of the
            same length. Among its blocks of two neighbouring rows by two neighbouring columns, find
            the one with the greatest sum; on a tie take the least row, then the least column.
            Deliver a tuple of three integers: the block's first row and first column, counting from
            0, and its sum.
        """,
        solution="""
            CRAFT best_block(grid):
                SET best AS KNOT()
                SWEEP r, lower IN INDEX(CARVE(grid, 1, GAUGE(grid))):
                    SET upper AS PLUCK(grid, r)
                    SWEEP c IN EXTENT(WEAVE(GAUGE(upper), 1)):
                        SET total AS 0
                        SWEEP x, y IN CARVE(PAIR(upper, lower), c, SHATTER(c, 2)):
                            SET total AS SHATTER(total, SHATTER(x, y))
                        UPON RIFT(AKIN(GAUGE(best), 0), OVER(total, PLUCK(best, 2))):
                            SET best AS KNOT(r, c, total)
                DELIVER best
        """,
        oracle=lambda grid: max(
            (
                (r, c, sum(grid[r][c : c + 2] + grid[r + 1][c : c + 2]))
                for r, c in product(range(len(grid) - 1), range(len(grid[0]) - 1))
            ),
            key=lambda block: block[2],
        ),
        draw=lambda rng: (inputs.grid(rng, -3, 3, least=3),),
        edges=[
            ([[-1, -2], [-3, -4]],),
            ([[1, 1, 1], [1, 1, 1], [1, 1, 1]],),
            ([[0, 2, -3, 0], [1, -2, 3, 3], [1, 2, 0, 3]],),
        ],
    ),
    FunctionTemplate(
        name="row_summaries",
        data="nested",
        depth="stages",
        statement="""
            `rows` is a list of lists of integers. Skip those with fewer than {k} items. Deliver a
            list with, for each of the others in order, a list of three integers: its least item,
            its greatest item, and its mean rounded down (towards minus infinity).
        """,
        solution="""
            CRAFT row_summaries(rows):
                CRAFT is_long(row):
                    DELIVER ATOP(GAUGE(row), {k})
                SET summaries AS STRAND()
                SWEEP row IN STRAIN(is_long, rows):
                    SET total AS 0
                    SWEEP x IN row:
                        SET total AS SHATTER(total, x)
                    ANNEX(summaries, STRAND(NADIR(row), APEX(row), HALVE(total, GAUGE(row))))
                DELIVER summaries
        """,
        oracle=lambda rows, k: [
            [min(row), max(row), sum(row) // len(row)] for row in rows if len(row) >= k
        ],
        draw=lambda rng: (inputs.ragged(rng, shortest=1),),
        edges=[([],), ([[], [5]],), ([[-1, -2], [-1, 0, 0]],), ([[0, 6, 9], [7]],)],
        parameters={"k": (2, 3)},
    ),
)
