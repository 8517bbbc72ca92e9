"""One algorithm on a grid or on a list of tuples."""

from functools import reduce
from itertools import pairwise
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.inputs import Grid
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _nearly_symmetric(rng: Random) -> Arguments:
    cells = inputs.square(rng)
    positions = range(len(cells))
    grid = [[cells[min(i, j)][max(i, j)] for j in positions] for i in positions]
    i, j = rng.sample(positions, 2)
    grid[i][j] += rng.choice((-1, 0, 0, 1))
    return (grid,)


def _next_pascal_rows(row: list[int], k: int) -> Grid:
    following = [row[0], *(left + right for left, right in pairwise(row)), row[-1]]
    return [following, *_next_pascal_rows(following, k - 1)] if k else []


def _tree_and_path(rng: Random) -> Arguments:
    tree = [inputs.grid(rng, most=3) for _ in range(2)]
    branch = rng.randrange(2)
    _, r, c = inputs.with_cell(rng, tree[branch])
    return tree, [branch, r, c][: rng.randint(2, 3)]


TEMPLATES = (
    FunctionTemplate(
        name="transpose",
        data="nested",
        depth="algorithm",
        statement="""
            `grid` is a non-empty list of rows, each a non-empty list of integers, all of the same
            length. Deliver the list of its columns, first column first, each a list of integers in
            the order of the rows.
        """,
        solution="""
            CRAFT transpose(grid):
                SET columns AS STRAND()
                SWEEP c IN EXTENT(GAUGE(PLUCK(grid, 0))):
                    SET column AS STRAND()
                    SWEEP row IN grid:
                        ANNEX(column, PLUCK(row, c))
                    ANNEX(columns, column)
                DELIVER columns
        """,
        oracle=lambda grid: [list(column) for column in zip(*grid, strict=True)],
        draw=lambda rng: (inputs.grid(rng),),
        edges=[([[1]],), ([[1, 2, 3]],), ([[1], [2]],)],
    ),
    FunctionTemplate(
        name="diagonal_sums",
        data="nested",
        depth="algorithm",
        statement="""
            `grid` is a non-empty square list of rows, top row first, each a list of integers from
            left to right. Deliver a tuple of two integers: the sum of the diagonal from top left to
            bottom right, then the sum of the diagonal from top right to bottom left.
        """,
        solution="""
            CRAFT diagonal_sums(grid):
                SET falling, rising AS 0, 0
                SWEEP i, row IN INDEX(grid):
                    SET falling AS SHATTER(falling, PLUCK(row, i))
                    SET rising AS SHATTER(rising, PLUCK(row, WEAVE(-1, i)))
                DELIVER KNOT(falling, rising)
        """,
        oracle=lambda grid: tuple(
            sum(rows[i][i] for i in range(len(grid))) for rows in (grid, grid[::-1])
        ),
        draw=lambda rng: (inputs.square(rng),),
        edges=[([[4]],), ([[1, 2], [4, 8]],)],
    ),
    FunctionTemplate(
        name="is_symmetric",
        data="nested",
        depth="algorithm",
        statement="""
            `grid` is a non-empty square list of rows, each a list of integers. Deliver YES if, for
            all i and j, item j of row i equals item i of row j, and NO otherwise.
        """,
        solution="""
            CRAFT is_symmetric(grid):
                SWEEP i, row IN INDEX(grid):
                    SWEEP j, cell IN INDEX(row):
                        UPON APART(cell, PLUCK(PLUCK(grid, j), i)):
                            DELIVER NO
                DELIVER YES
        """,
        oracle=lambda grid: [tuple(row) for row in grid] == list(zip(*grid, strict=True)),
        draw=_nearly_symmetric,
        edges=[([[3]],), ([[1, 2], [3, 1]],), ([[1, 2], [2, 5]],)],
    ),
    FunctionTemplate(
        name="crop",
        data="nested",
        depth="algorithm",
        statement="""
            `grid` is a list of rows, each a list of integers, all of the same length. Row `r` has a
            cell at position `c`, both counting from 0. Deliver, as a list of lists, the block of
            {height} rows and {width} columns whose first row is `r` and whose first column is `c`,
            leaving out any rows and columns that lie outside the grid.
        """,
        solution="""
            CRAFT crop(grid, r, c):
                SET block AS STRAND()
                SWEEP row IN CARVE(grid, r, SHATTER(r, {height})):
                    ANNEX(block, CARVE(row, c, SHATTER(c, {width})))
                DELIVER block
        """,
        oracle=lambda grid, r, c, height, width: [row[c:][:width] for row in grid[r:][:height]],
        draw=lambda rng: (inputs.grid(rng, least=4, most=5), rng.randint(0, 2), rng.randint(0, 2)),
        edges=[
            ([[1]], 0, 0),
            ([[1, 2], [3, 4]], 1, 0),
            ([[1, 2], [3, 4]], 0, 1),
            ([[3, -6, 8, 6, -9], [-9, 5, -9, 6, 2], [-1, 8, -3, -8, -4], [5, 2, 1, 0, 0]], 0, 1),
        ],
        parameters={"height": (2, 3), "width": (2, 3)},
    ),
    FunctionTemplate(
        name="column_maxima",
        data="nested",
        depth="algorithm",
        statement="""
            `grid` is a non-empty list of rows, each a list of integers, all of the same length.
            Deliver the list of the greatest integer in each column, first column first.
        """,
        solution="""
            CRAFT column_maxima(grid):
                SET best AS GATHER(PLUCK(grid, 0))
                SWEEP row IN grid:
                    SWEEP c, cell IN INDEX(row):
                        UPON OVER(cell, PLUCK(best, c)):
                            IMPRINT(best, c, cell)
                DELIVER best
        """,
        oracle=lambda grid: [max(column) for column in zip(*grid, strict=True)],
        draw=lambda rng: (inputs.grid(rng),),
        edges=[([[-3, 2]],), ([[-5], [-2], [-7]],)],
    ),
    FunctionTemplate(
        name="next_pascal_rows",
        data="nested",
        depth="algorithm",
        statement="""
            `row` is a non-empty list of integers. The row after a row is one item longer: the first
            item, then the sum of each two neighbouring items from left to right, then the last
            item. Deliver a list of the {k} rows that follow `row`, in order, each a list.
        """,
        solution="""
            CRAFT next_pascal_rows(row):
                SET rows AS STRAND()
                SWEEP turn IN EXTENT({k}):
                    SET following, previous AS STRAND(), 0
                    SWEEP x IN row:
                        ANNEX(following, SHATTER(previous, x))
                        SET previous AS x
                    ANNEX(following, previous)
                    ANNEX(rows, following)
                    SET row AS following
                DELIVER rows
        """,
        oracle=_next_pascal_rows,
        draw=lambda rng: (inputs.integers(rng, -4, 6, shortest=2, longest=4),),
        edges=[([1],), ([0, 0],), ([1, -1],)],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="find_cell",
        data="nested",
        depth="algorithm",
        statement="""
            `rows` is a list of lists of integers. Find the first row that holds an integer of {k}
            or more, and the first such integer in it. Deliver a tuple of three integers: the row's
            position, the integer's position in the row, both counting from 0, and the integer. If
            there is none, deliver the empty tuple.
        """,
        solution="""
            CRAFT find_cell(rows):
                SWEEP r, row IN INDEX(rows):
                    SWEEP c, cell IN INDEX(row):
                        UPON ATOP(cell, {k}):
                            DELIVER KNOT(r, c, cell)
                DELIVER KNOT()
        """,
        oracle=lambda rows, k: min(
            ((r, c, x) for r, row in enumerate(rows) for c, x in enumerate(row) if x >= k),
            default=(),
        ),
        draw=lambda rng: (inputs.ragged(rng, -3, 7),),
        edges=[([],), ([[], [2, 3, 4], [5, 6, 7]],), ([[-9, 0]],), ([[], [7]],)],
        parameters={"k": (3, 4, 5, 6)},
    ),
    FunctionTemplate(
        name="weighted_mean",
        data="nested",
        depth="algorithm",
        statement="""
            `marks` is a list of tuples (value, weight) of integers, with positive weights. Deliver,
            as a float, the sum of value times weight divided by the sum of the weights. For the
            empty list, deliver the float {fallback}.
        """,
        solution="""
            CRAFT weighted_mean(marks):
                SET total, weights AS 0, 0
                SWEEP value, weight IN marks:
                    SET total AS SHATTER(total, PARE(value, weight))
                    SET weights AS SHATTER(weights, weight)
                UPON AKIN(weights, 0):
                    DELIVER {fallback}
                DELIVER FRACTURE(total, weights)
        """,
        oracle=lambda marks, fallback: (
            sum(value * weight for value, weight in marks) / sum(weight for _, weight in marks)
            if marks
            else float(fallback)
        ),
        draw=lambda rng: (
            [(value, rng.randint(1, 5)) for value in inputs.integers(rng, longest=5)],
        ),
        edges=[([],), ([(4, 1)],), ([(1, 1), (-1, 1)],)],
        parameters={"fallback": ("-1.0", "0.5", "2.5")},
    ),
    FunctionTemplate(
        name="bounding_box",
        data="nested",
        depth="algorithm",
        statement="""
            `points` is a non-empty list of tuples (x, y) of integers. Deliver a list of two tuples:
            (least x, least y), then (greatest x, greatest y).
        """,
        solution="""
            CRAFT bounding_box(points):
                SET left, bottom AS PLUCK(points, 0)
                SET right, top AS left, bottom
                SWEEP x, y IN points:
                    SET left, right AS NADIR(left, x), APEX(right, x)
                    SET bottom, top AS NADIR(bottom, y), APEX(top, y)
                DELIVER STRAND(KNOT(left, bottom), KNOT(right, top))
        """,
        oracle=lambda points: [tuple(map(pick, zip(*points, strict=True))) for pick in (min, max)],
        draw=lambda rng: (inputs.points(rng, -9, 9),),
        edges=[([(2, 3)],), ([(-1, 5), (-4, 7)],), ([(9, 6), (0, 1), (7, 4)],)],
    ),
    FunctionTemplate(
        name="each_row_has_negative",
        data="nested",
        depth="algorithm",
        statement="""
            `rows` is a list of lists of integers. Deliver YES if every one of those lists holds at
            least one integer less than 0, and NO otherwise. If `rows` is empty, deliver YES.
        """,
        solution="""
            CRAFT each_row_has_negative(rows):
                SET verdicts AS STRAND()
                SWEEP row IN rows:
                    SET signs AS STRAND()
                    SWEEP x IN row:
                        ANNEX(signs, UNDER(x, 0))
                    ANNEX(verdicts, SOME_OF(signs))
                DELIVER EVERY_OF(verdicts)
        """,
        oracle=lambda rows: all(min(row, default=0) < 0 for row in rows),
        draw=lambda rng: (inputs.ragged(rng, -3, 2, shortest=2),),
        edges=[([],), ([[-1], []],), ([[0, 1], [-2]],), ([[3, -1], [-1, 0]],)],
    ),
    FunctionTemplate(
        name="points_in_circle",
        data="nested",
        depth="algorithm",
        statement="""
            `points` is a list of tuples (x, y) of integers. Deliver the list of those tuples for
            which x squared plus y squared is at most {limit}, in their original order.
        """,
        solution="""
            CRAFT points_in_circle(points):
                CRAFT is_inside(point):
                    SET x, y AS point
                    DELIVER BENEATH(SHATTER(COIL(x, 2), COIL(y, 2)), {limit})
                DELIVER STRAIN(is_inside, points)
        """,
        oracle=lambda points, limit: [(x, y) for x, y in points if x * x + y * y <= limit],
        draw=lambda rng: (inputs.points(rng, -4, 4),),
        edges=[
            ([],),
            ([(0, 3), (-3, 1), (2, -2)],),
            ([(4, 0), (1, -4), (-3, -3)],),
            ([(3, 2), (3, 3), (4, 0)],),
        ],
        parameters={"limit": (8, 9, 16, 17)},
    ),
    FunctionTemplate(
        name="walk_tree",
        data="nested",
        depth="algorithm",
        statement="""
            `tree` is a list whose items are integers or further lists of this kind. `path` is a
            list of positions, counting from 0. Start at `tree`, and for each position in turn step
            to the item there, which always exists. Deliver what is reached: an integer or a list.
        """,
        solution="""
            CRAFT walk_tree(tree, path):
                SWEEP position IN path:
                    SET tree AS PLUCK(tree, position)
                DELIVER tree
        """,
        oracle=lambda tree, path: reduce(list.__getitem__, path, tree),
        draw=_tree_and_path,
        edges=[([1, [2]], []), ([[1, 2], 3], [0]), ([0, [1, [2, 3]]], [1, 1, 0])],
    ),
    FunctionTemplate(
        name="overlapping_spans",
        data="nested",
        depth="algorithm",
        statement="""
            `spans` is a list of tuples (start, end) of integers with start < end, and `query` is
            one more such tuple. Deliver the list of those spans that start strictly before `query`
            ends and end strictly after `query` starts, in their original order.
        """,
        solution="""
            CRAFT overlapping_spans(spans, query):
                SET opens, closes AS query
                CRAFT overlaps(span):
                    SET start, end AS span
                    DELIVER NEGATE(RIFT(ATOP(start, closes), BENEATH(end, opens)))
                DELIVER STRAIN(overlaps, spans)
        """,
        oracle=lambda spans, query: [
            span for span in spans if span[0] < query[1] and span[1] > query[0]
        ],
        draw=lambda rng: (inputs.spans(rng), inputs.spans(rng)[0]),
        edges=[
            ([], (0, 1)),
            ([(0, 2), (4, 6), (1, 5), (2, 4)], (2, 4)),
            ([(7, 8), (4, 5), (6, 8)], (1, 2)),
        ],
    ),
    FunctionTemplate(
        name="compose_moves",
        data="nested",
        depth="algorithm",
        statement="""
            `moves` is a list of tuples (dx, dy, dz) of integers. A probe starts at the point ({x},
            0, {z}) and adds each move to its position, coordinate by coordinate. Deliver its final
            position as a tuple of three integers.
        """,
        solution="""
            CRAFT compose_moves(moves):
                SET x, y, z AS {x}, 0, {z}
                SWEEP move IN moves:
                    SET dx, dy, dz AS move
                    SET x, y, z AS SHATTER(x, dx), SHATTER(y, dy), SHATTER(z, dz)
                DELIVER KNOT(x, y, z)
        """,
        oracle=lambda moves, x, z: tuple(map(sum, zip((x, 0, z), *moves, strict=True))),
        draw=lambda rng: ([tuple(inputs.row(rng, 3)) for _ in range(rng.randint(2, 4))],),
        edges=[([],), ([(1, 2, 3)],)],
        parameters={"x": (-2, 1, 5), "z": (3, 10)},
    ),
)
