"""One step on lists of lists and lists of tuples."""

from itertools import chain

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

TEMPLATES = (
    FunctionTemplate(
        name="cell_at",
        data="nested",
        depth="step",
        statement="""
            `grid` is a list of rows, each a list of integers. Deliver the integer in row `r` at
            position `c`. Both count from 0, and that cell exists.
        """,
        solution="""
            CRAFT cell_at(grid, r, c):
                DELIVER PLUCK(PLUCK(grid, r), c)
        """,
        oracle=lambda grid, r, c: grid[r][c],
        draw=lambda rng: inputs.with_cell(rng, inputs.grid(rng, -30, 30)),
        edges=[([[7]], 0, 0), ([[1, 2], [3, 4]], 1, 0), ([[1, 2, 3]], 0, 2)],
    ),
    FunctionTemplate(
        name="column",
        data="nested",
        depth="step",
        statement="""
            `grid` is a list of rows, each a list of at least 3 integers. Deliver the list of the
            items at position {k} of each row, counting from 0, in the order of the rows.
        """,
        solution="""
            CRAFT column(grid):
                SET items AS STRAND()
                SWEEP row IN grid:
                    ANNEX(items, PLUCK(row, {k}))
                DELIVER items
        """,
        oracle=lambda grid, k: [row[k] for row in grid],
        draw=lambda rng: (inputs.grid(rng, least=3),),
        edges=[([],), ([[1, 2, 3]],)],
        parameters={"k": (0, 1, 2)},
    ),
    FunctionTemplate(
        name="flatten",
        data="nested",
        depth="step",
        statement="""
            `rows` is a list of lists of integers. Deliver one list of all those integers: the first
            list's in order, then the second's, and so on.
        """,
        solution="""
            CRAFT flatten(rows):
                SET items AS STRAND()
                SWEEP row IN rows:
                    SWEEP item IN row:
                        ANNEX(items, item)
                DELIVER items
        """,
        oracle=lambda rows: list(chain.from_iterable(rows)),
        draw=lambda rng: (inputs.ragged(rng),),
        edges=[([],), ([[], []],), ([[1], [], [2, 3]],)],
    ),
    FunctionTemplate(
        name="sort_points",
        data="nested",
        depth="step",
        statement="""
            `points` is a list of tuples (x, y) of integers. Deliver a list of the same tuples,
            repeats kept, by increasing x, and by increasing y where x is equal.
        """,
        solution="""
            CRAFT sort_points(points):
                DELIVER ORDER(points)
        """,
        oracle=sorted,
        draw=lambda rng: (inputs.points(rng, -3, 3),),
        edges=[([],), ([(1, 2), (1, -2), (1, 2)],)],
    ),
    FunctionTemplate(
        name="attach_scores",
        data="nested",
        depth="step",
        statement="""
            `names` is a list of strings, and `scores` is a list of as many integers. Deliver a list
            with one tuple (name, score) for each position of the two lists, in order.
        """,
        solution="""
            CRAFT attach_scores(names, scores):
                DELIVER PAIR(names, scores)
        """,
        oracle=lambda names, scores: list(zip(names, scores, strict=True)),
        draw=lambda rng: tuple(list(part) for part in zip(*inputs.scores(rng), strict=True)),
        edges=[([], []), (["ada"], [0])],
    ),
    FunctionTemplate(
        name="number_items",
        data="nested",
        depth="step",
        statement="""
            `items` is a list of strings. Deliver a list with one tuple (position, item) for each of
            them, in order. Positions count from 0.
        """,
        solution="""
            CRAFT number_items(items):
                DELIVER INDEX(items)
        """,
        oracle=lambda items: list(enumerate(items)),
        draw=lambda rng: (inputs.words(rng),),
        edges=[([],), (["a"],), (["b", "b"],)],
    ),
    FunctionTemplate(
        name="free_rows",
        data="nested",
        depth="step",
        statement="""
            `rows` is a list of lists of YES/NO values. Deliver the list of those rows that contain
            at least one NO, in their original order.
        """,
        solution="""
            CRAFT free_rows(rows):
                CRAFT has_gap(row):
                    DELIVER NEGATE(EVERY_OF(row))
                DELIVER STRAIN(has_gap, rows)
        """,
        oracle=lambda rows: [row for row in rows if False in row],
        draw=lambda rng: (inputs.flag_rows(rng),),
        edges=[([],), ([[], [False]],), ([[True, True], [True, False]],)],
    ),
    FunctionTemplate(
        name="row_is_lit",
        data="nested",
        depth="step",
        statement="""
            `lamps` is a list of rows, each a list of YES/NO values, and `r` is the position of a
            row, counting from 0. Deliver YES if that row contains a YES, and NO otherwise.
        """,
        solution="""
            CRAFT row_is_lit(lamps, r):
                DELIVER SOME_OF(PLUCK(lamps, r))
        """,
        oracle=lambda lamps, r: True in lamps[r],
        draw=lambda rng: inputs.with_position(rng, inputs.flag_rows(rng)),
        edges=[
            ([[]], 0),
            ([[True], [False, False], [True]], 1),
            ([[False], [False, True], [False]], 1),
        ],
    ),
    FunctionTemplate(
        name="corners",
        data="nested",
        depth="step",
        statement="""
            `grid` is a non-empty list of rows, top row first, each a non-empty list of integers
            from left to right. Deliver a list of four integers: the top left, top right, bottom
            left and bottom right cells, in that order, even if some of them are the same cell.
        """,
        solution="""
            CRAFT corners(grid):
                SET top AS PLUCK(grid, 0)
                SET bottom AS PLUCK(grid, -1)
                DELIVER STRAND(PLUCK(top, 0), PLUCK(top, -1), PLUCK(bottom, 0), PLUCK(bottom, -1))
        """,
        oracle=lambda grid: [grid[0][0], grid[0][-1], grid[-1][0], grid[-1][-1]],
        draw=lambda rng: (inputs.grid(rng),),
        edges=[([[5]],), ([[1, 2, 3]],), ([[1], [2]],)],
    ),
    FunctionTemplate(
        name="look_up",
        data="nested",
        depth="step",
        statement="""
            `table` is a list of tuples (key, value) of strings, and `wanted` is a string. Deliver
            the value of the first tuple whose key is `wanted`, or the string "{fallback}" if there
            is none.
        """,
        solution="""
            CRAFT look_up(table, wanted):
                SWEEP key, value IN table:
                    UPON AKIN(key, wanted):
                        DELIVER value
                DELIVER "{fallback}"
        """,
        oracle=lambda table, wanted, fallback: dict(reversed(table)).get(wanted, fallback),
        draw=lambda rng: (
            [(rng.choice(inputs.NAMES[:5]), word) for word in inputs.words(rng)],
            rng.choice(inputs.NAMES[:5]),
        ),
        edges=[
            ([], "ada"),
            ([("bo", "sun"), ("bo", "moon")], "bo"),
            ([("bo", "cy")], "cy"),
            ([("eli", "sun"), ("bo", "be"), ("cy", "ox")], "ada"),
        ],
        parameters={"fallback": ("missing", "unknown", "absent")},
    ),
    FunctionTemplate(
        name="swap_ends",
        data="nested",
        depth="step",
        statement="""
            `segment` is a tuple of two points, each a list of integers. Deliver a list of two
            points: the second point, then the first, each unchanged.
        """,
        solution="""
            CRAFT swap_ends(segment):
                SET first, second AS segment
                DELIVER STRAND(second, first)
        """,
        oracle=lambda segment: list(reversed(segment)),
        draw=lambda rng: (inputs.two_rows(rng),),
        edges=[(([0], [0]),), (([1, 2], [3, 4]),)],
    ),
    FunctionTemplate(
        name="two_by_two",
        data="nested",
        depth="step",
        statement="""
            `a`, `b`, `c` and `d` are integers. Deliver a list of two lists: the first holds `a`
            then `c`, and the second holds `b` then `d`.
        """,
        solution="""
            CRAFT two_by_two(a, b, c, d):
                DELIVER STRAND(STRAND(a, c), STRAND(b, d))
        """,
        oracle=lambda a, b, c, d: [[a, c], [b, d]],
        draw=lambda rng: tuple(inputs.row(rng, 4)),
        edges=[(0, 0, 0, 0), (1, 2, 3, 4)],
    ),
    FunctionTemplate(
        name="pop_each",
        data="nested",
        depth="step",
        statement="""
            `stacks` is a list of non-empty lists of integers. Deliver a list of the same lists, in
            order, each without its last item.
        """,
        solution="""
            CRAFT pop_each(stacks):
                SET shortened AS STRAND()
                SWEEP stack IN stacks:
                    SET copy AS GATHER(stack)
                    EXPEL(copy)
                    ANNEX(shortened, copy)
                DELIVER shortened
        """,
        oracle=lambda stacks: [stack[:-1] for stack in stacks],
        draw=lambda rng: (inputs.ragged(rng, shortest=1),),
        edges=[([],), ([[1]],), ([[1, 2], [3]],)],
    ),
    FunctionTemplate(
        name="mark_cell",
        data="nested",
        depth="step",
        statement="""
            `board` is a list of rows, each a list of integers. Row `r` has a cell at position `c`,
            both counting from 0. Deliver a list of lists like `board`, but with {mark} in that
            cell.
        """,
        solution="""
            CRAFT mark_cell(board, r, c):
                SET marked AS GATHER(board)
                SET row AS GATHER(PLUCK(board, r))
                IMPRINT(row, c, {mark})
                IMPRINT(marked, r, row)
                DELIVER marked
        """,
        oracle=lambda board, r, c, mark: [
            [mark if (i, j) == (r, c) else cell for j, cell in enumerate(row)]
            for i, row in enumerate(board)
        ],
        draw=lambda rng: inputs.with_cell(rng, inputs.grid(rng, 0, 8)),
        edges=[([[0]], 0, 0), ([[1, 2], [3, 4]], 1, 0)],
        parameters={"mark": (-1, 9, 10, 99)},
    ),
    FunctionTemplate(
        name="podium",
        data="nested",
        depth="step",
        statement="""
            `results` is a list of tuples (time, name), each an integer and a lowercase string. Sort
            them by increasing time, and alphabetically by name where times are equal. Deliver a
            list of the first {k} tuples, or of all of them if there are fewer.
        """,
        solution="""
            CRAFT podium(results):
                DELIVER CARVE(ORDER(results), 0, {k})
        """,
        oracle=lambda results, k: sorted(results)[:k],
        draw=lambda rng: ([(time, name) for name, time in inputs.scores(rng, 10, 15)],),
        edges=[
            ([],),
            ([(9, "bo")],),
            ([(5, "eli"), (5, "cy"), (5, "bo"), (5, "gus"), (4, "fay")],),
        ],
        parameters={"k": (2, 3, 4)},
    ),
)
