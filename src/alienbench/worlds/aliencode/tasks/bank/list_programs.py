"""Programs to predict: building, changing and summing up lists."""

from itertools import count

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import ProgramTemplate

TEMPLATES = (
    ProgramTemplate(
        name="push_and_pop",
        program="""
            SET xs AS STRAND({a}, {b}, {c}, {d})
            SET top AS EXPEL(xs)
            EMIT(top, xs)
            ANNEX(xs, {e})
            EMIT(xs, GAUGE(xs))
        """,
        oracle=lambda a, b, c, d, e: [(d, [a, b, c]), ([a, b, c, e], 4)],
        draw=lambda rng: inputs.different(rng, "abcde"),
    ),
    ProgramTemplate(
        name="overwrite_one",
        program="""
            SET xs AS STRAND({a}, {b}, {c}, {d}, {e}, {f})
            SET i AS GAUGE("ab")
            EMIT(i, PLUCK(xs, i))
            IMPRINT(xs, i, "New")
            EMIT(xs)
        """,
        oracle=lambda a, b, c, d, e, f: [(2, c), ([a, b, "New", d, e, f],)],
        draw=lambda rng: inputs.different(rng, "abcdef"),
    ),
    ProgramTemplate(
        name="sorted_with_extremes",
        program="""
            SET xs AS STRAND({a}, {b}, {c}, {a}, {d})
            EMIT(ORDER(xs))
            EMIT(NADIR(xs), APEX(xs), xs)
        """,
        oracle=lambda a, b, c, d: [
            (sorted([a, b, c, a, d]),),
            (min(a, b, c, d), max(a, b, c, d), [a, b, c, a, d]),
        ],
        draw=lambda rng: inputs.different(rng, "abcd"),
    ),
    ProgramTemplate(
        name="keep_the_large",
        program="""
            CRAFT is_large(x):
                DELIVER OVER(x, {c})
            SET xs AS STRAND({a}, {b}, {c}, {d}, {e})
            EMIT(STRAIN(is_large, xs))
            EMIT(GAUGE(xs), {c})
        """,
        oracle=lambda a, b, c, d, e: [([a, d],), (5, c)],
        draw=lambda rng: (
            inputs.different(rng, "ad", 10, 60)
            | inputs.different(rng, "be", -9, 2)
            | inputs.different(rng, "c", 3, 9)
        ),
    ),
    ProgramTemplate(
        name="differences_side_by_side",
        program="""
            SET xs AS STRAND({a}, {b}, {c})
            SET ys AS STRAND({d}, {e}, {f})
            SWEEP x, y IN PAIR(xs, ys):
                EMIT(x, y, WEAVE(x, y))
        """,
        oracle=lambda a, b, c, d, e, f: [(a, d, a - d), (b, e, b - e), (c, f, c - f)],
        draw=lambda rng: inputs.different(rng, "abcdef"),
    ),
    ProgramTemplate(
        name="weighted_by_position",
        program="""
            SET xs AS KNOT({a}, {b}, {c}, {d})
            SWEEP i, x IN INDEX(xs):
                EMIT(i, x, PARE(i, x))
        """,
        oracle=lambda a, b, c, d: [(i, x, i * x) for i, x in enumerate((a, b, c, d))],
        draw=lambda rng: inputs.different(rng, "abcd"),
    ),
    ProgramTemplate(
        name="some_and_every",
        program="""
            SET mixed AS STRAND({p}, YES, NO, {q})
            EMIT(mixed)
            EMIT(SOME_OF(mixed), EVERY_OF(mixed), {n})
            EMIT(SOME_OF(STRAND(NO, NO)), EVERY_OF(STRAND(YES, YES)))
        """,
        oracle=lambda p, q, n: [
            ([p == "YES", True, False, q == "YES"],),
            (True, False, n),
            (False, True),
        ],
        draw=lambda rng: {
            "p": rng.choice(("YES", "NO")),
            "q": rng.choice(("YES", "NO")),
            "n": rng.randint(-9, 40),
        },
    ),
    ProgramTemplate(
        name="grow_a_copy",
        program="""
            SET fixed AS KNOT({a}, {x}, {b}, {a})
            SET xs AS GATHER(fixed)
            ANNEX(xs, {y})
            EMIT(fixed)
            EMIT(xs)
        """,
        oracle=lambda a, b, x, y: [((a, float(x), b, a),), ([a, float(x), b, a, float(y)],)],
        draw=lambda rng: {**inputs.different(rng, "ab"), **inputs.float_literals(rng, "xy")},
    ),
    ProgramTemplate(
        name="counted_range",
        program="""
            SET xs AS EXTENT(GAUGE("{word}"))
            EMIT(xs)
            SET last AS EXPEL(xs)
            EMIT(last, xs, {n})
        """,
        oracle=lambda word, n: [
            (list(range(len(word))),),
            (len(word) - 1, list(range(len(word) - 1)), n),
        ],
        draw=lambda rng: {
            "word": inputs.mixed_case(rng, rng.randint(4, 6)),
            "n": rng.randint(-9, 40),
        },
    ),
    ProgramTemplate(
        name="part_of_a_list",
        program="""
            SET xs AS STRAND({a}, {b}, {c}, {d}, {e}, {f})
            SET start, stop AS GAUGE("ab"), GAUGE("Hello")
            EMIT(CARVE(xs, start, stop))
            EMIT(start, stop, APEX(xs))
        """,
        oracle=lambda a, b, c, d, e, f: [([c, d, e],), (2, 5, max(a, b, c, d, e, f))],
        draw=lambda rng: inputs.different(rng, "abcdef"),
    ),
    ProgramTemplate(
        name="drop_a_value",
        program="""
            SET unwanted AS {b}
            CRAFT is_wanted(x):
                DELIVER APART(x, unwanted)
            SET xs AS STRAND({a}, {b}, {c}, {b}, {d})
            EMIT(STRAIN(is_wanted, xs))
            EMIT(unwanted, ORDER(xs))
        """,
        oracle=lambda a, b, c, d: [([a, c, d],), (b, sorted([a, b, c, b, d]))],
        draw=lambda rng: inputs.different(rng, "abcd"),
    ),
    ProgramTemplate(
        name="all_within_limit",
        program="""
            SET checks AS STRAND()
            SWEEP x IN STRAND({a}, {b}, {c}, {d}):
                ANNEX(checks, BENEATH(x, {b}))
            EMIT(checks)
            EMIT({b}, EVERY_OF(checks))
        """,
        oracle=lambda a, b, c, d: [([x <= b for x in (a, b, c, d)],), (b, b == max(a, b, c, d))],
        draw=lambda rng: inputs.different(rng, "abcd"),
    ),
    ProgramTemplate(
        name="any_below",
        program="""
            SET a, b, c AS {a}, {b}, {c}
            SET checks AS KNOT(UNDER(a, b), UNDER(b, c), UNDER(c, c))
            EMIT(a, b, c)
            EMIT(checks, SOME_OF(checks), EVERY_OF(checks))
        """,
        oracle=lambda a, b, c: [(a, b, c), ((a < b, b < c, False), a < b or b < c, False)],
        draw=lambda rng: inputs.different(rng, "abc"),
    ),
    ProgramTemplate(
        name="overwrite_a_range",
        program="""
            SET xs AS EXTENT(GAUGE("Planet"))
            SWEEP i, letter IN INDEX("{word}"):
                IMPRINT(xs, i, letter)
                EMIT(i, xs)
        """,
        oracle=lambda word: [(i, [*word[: i + 1], *range(i + 1, 6)]) for i in range(len(word))],
        draw=lambda rng: {"word": inputs.mixed_case(rng, rng.randint(2, 3))},
    ),
    ProgramTemplate(
        name="running_sum",
        program="""
            SET total AS {start}
            SWEEP x IN STRAND({a}, {b}, {c}):
                SET total AS SHATTER(total, x)
                EMIT(total, NADIR(total, x))
        """,
        oracle=lambda start, a, b, c: [
            (total, min(total, x))
            for total, x in ((start + a, a), (start + a + b, b), (start + a + b + c, c))
        ],
        draw=lambda rng: {"start": rng.randint(2, 9), **inputs.different(rng, "abc")},
    ),
    ProgramTemplate(
        name="range_with_labels",
        program="""
            SET xs AS EXTENT({start}, {stop})
            EMIT(xs)
            EMIT(PAIR("{word}", xs), SHATTER({start}, {stop}))
        """,
        oracle=lambda start, stop, word: [
            (list(range(start, stop)),),
            (list(zip(word, count(start))), start + stop),
        ],
        draw=lambda rng: {
            "start": rng.randint(1, 3),
            "stop": rng.randint(6, 8),
            "word": inputs.mixed_case(rng, 3),
        },
    ),
    ProgramTemplate(
        name="last_one_out",
        program="""
            SET xs AS STRAND({a}, {b}, {c}, {d})
            SET last AS EXPEL(xs)
            EMIT(last, xs)
            EMIT(RIFT(AKIN(last, {a}), NO), BOND(AKIN(last, {d}), YES))
        """,
        oracle=lambda a, b, c, d: [(d, [a, b, c]), (False, True)],
        draw=lambda rng: inputs.different(rng, "abcd"),
    ),
)
