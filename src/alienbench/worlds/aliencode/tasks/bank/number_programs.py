"""Programs to predict: arithmetic, comparison and logic."""

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import ProgramTemplate

TEMPLATES = (
    ProgramTemplate(
        name="sum_difference_product",
        program="""
            SET a AS {a}
            SET b AS {b}
            EMIT(SHATTER(a, b), WEAVE(a, b))
            EMIT(PARE(a, b), WEAVE(b, a))
        """,
        oracle=lambda a, b: [(a + b, a - b), (a * b, b - a)],
        draw=lambda rng: inputs.different(rng, "ab"),
    ),
    ProgramTemplate(
        name="three_divisions",
        program="""
            SET n AS {n}
            EMIT(HALVE(n, {d}), RESIDUE(n, {d}))
            EMIT(HALVE({m}, {d}), RESIDUE({m}, {d}))
            EMIT(FRACTURE(n, 4.0))
        """,
        oracle=lambda n, m, d: [divmod(n, d), divmod(m, d), (n / 4,)],
        draw=lambda rng: {
            "n": rng.randint(30, 90),
            "m": rng.randint(-60, -20),
            "d": rng.randint(3, 9),
        },
    ),
    ProgramTemplate(
        name="powers_by_length",
        program="""
            SET power AS GAUGE("{word}")
            EMIT(COIL({a}, power), power)
            EMIT(WEAVE({a}, power))
        """,
        oracle=lambda word, a: [(a ** len(word), len(word)), (a - len(word),)],
        draw=lambda rng: {
            "word": inputs.mixed_case(rng, rng.randint(2, 3)),
            "a": rng.choice((-5, -4, -3, 4, 5, 6)),
        },
    ),
    ProgramTemplate(
        name="float_arithmetic",
        program="""
            SET x, y AS {x}, {y}
            EMIT(SHATTER(x, y), PARE(x, y))
            EMIT(FRACTURE(x, 0.5), y)
        """,
        oracle=lambda x, y: [(float(x) + float(y), float(x) * float(y)), (float(x) * 2, float(y))],
        draw=lambda rng: inputs.float_literals(rng, "xy"),
    ),
    ProgramTemplate(
        name="offset_and_scale",
        program="""
            CRAFT adjust(x):
                DELIVER KNOT(SHATTER(x, {a}), PARE(x, {b}))
            EMIT(adjust({c}))
            EMIT({a}, {b}, adjust({d}))
        """,
        oracle=lambda a, b, c, d: [((c + a, c * b),), (a, b, (d + a, d * b))],
        draw=lambda rng: inputs.different(rng, "ab", 2, 9) | inputs.different(rng, "cd"),
    ),
    ProgramTemplate(
        name="three_change_places",
        program="""
            SET a, b, c AS {a}, {b}, {c}
            SET a, b, c AS b, c, a
            EMIT(a, b, c)
            EMIT(NADIR(a, b), APEX(b, c), WEAVE(a, c))
        """,
        oracle=lambda a, b, c: [(b, c, a), (min(b, c), max(c, a), b - a)],
        draw=lambda rng: inputs.different(rng, "abc"),
    ),
    ProgramTemplate(
        name="strict_comparisons",
        program="""
            SET a AS {a}
            SET b AS {b}
            EMIT(OVER(a, b), UNDER(a, b), AKIN(a, b))
            EMIT(OVER(b, b), UNDER(b, b), AKIN(b, b))
            EMIT(a, b)
        """,
        oracle=lambda a, b: [(a > b, a < b, False), (False, False, True), (a, b)],
        draw=lambda rng: inputs.different(rng, "ab"),
    ),
    ProgramTemplate(
        name="loose_comparisons",
        program="""
            SET pivot AS {b}
            SWEEP x IN STRAND({a}, {b}, {c}):
                EMIT(x, ATOP(x, pivot), BENEATH(x, pivot), APART(x, pivot))
        """,
        oracle=lambda a, b, c: [(x, x >= b, x <= b, x != b) for x in (a, b, c)],
        draw=lambda rng: {
            "a": rng.randint(-9, -1),
            "b": rng.randint(2, 9),
            "c": rng.randint(11, 30),
        },
    ),
    ProgramTemplate(
        name="truth_table",
        program="""
            SET p AS {p}
            SWEEP q IN KNOT(YES, NO):
                EMIT(BOND(p, q), RIFT(p, q), NEGATE(q))
            EMIT({n}, p)
        """,
        oracle=lambda p, n: [(p == "YES", True, False), (False, p == "YES", True), (n, p == "YES")],
        draw=lambda rng: {"p": rng.choice(("YES", "NO")), "n": rng.randint(-20, 60)},
    ),
    ProgramTemplate(
        name="inside_band",
        program="""
            CRAFT inside(x):
                DELIVER BOND(ATOP(x, {low}), BENEATH(x, {high}))
            EMIT({low}, inside({low}))
            EMIT({high}, inside({high}))
            EMIT({far}, inside({far}))
        """,
        oracle=lambda low, high, far: [(low, True), (high, True), (far, False)],
        draw=lambda rng: {
            "low": rng.randint(-6, 4),
            "high": rng.randint(8, 19),
            "far": rng.randint(20, 70),
        },
    ),
    ProgramTemplate(
        name="outside_band",
        program="""
            SET low, high AS {low}, {high}
            SWEEP x IN KNOT(low, {x}, {y}):
                EMIT(x, RIFT(UNDER(x, low), OVER(x, high)))
        """,
        oracle=lambda low, high, x, y: [(v, not low <= float(v) <= high) for v in (low, x, y)],
        draw=lambda rng: {
            "low": rng.randint(-3, 1),
            "high": rng.randint(3, 7),
            **inputs.float_literals(rng, "xy"),
        },
    ),
    ProgramTemplate(
        name="squares_and_remainders",
        program="""
            SET modulus AS {m}
            SWEEP x IN STRAND({a}, {b}, {c}):
                EMIT(x, COIL(x, 2), RESIDUE(x, modulus))
        """,
        oracle=lambda m, a, b, c: [(x, x * x, x % m) for x in (a, b, c)],
        draw=lambda rng: inputs.different(rng, "m", 3, 7) | inputs.different(rng, "abc", -9, 12),
    ),
    ProgramTemplate(
        name="shares",
        program="""
            CRAFT share(total):
                EMIT(HALVE(total, {parts}), FRACTURE(total, {parts}))
            share({a})
            share({b})
            EMIT(APEX({a}, {b}))
        """,
        oracle=lambda parts, a, b: [(a // parts, a / parts), (b // parts, b / parts), (max(a, b),)],
        draw=lambda rng: {
            "parts": rng.choice((2, 4, 5, 8)),
            "a": rng.randint(-50, -9),
            "b": rng.randint(9, 70),
        },
    ),
    ProgramTemplate(
        name="float_power",
        program="""
            SET x, y, n AS {x}, {y}, {n}
            EMIT(COIL(x, 2), n)
            EMIT(NADIR(x, y), WEAVE(y, n))
        """,
        oracle=lambda x, y, n: [(float(x) * float(x), n), (min(float(x), float(y)), float(y) - n)],
        draw=lambda rng: {**inputs.float_literals(rng, "xy"), "n": rng.randint(2, 9)},
    ),
    ProgramTemplate(
        name="multiples",
        program="""
            CRAFT report(n):
                SET rest AS RESIDUE(n, {m})
                EMIT(n, rest, NEGATE(AKIN(rest, 0)))
            report({a})
            report({b})
        """,
        oracle=lambda m, a, b: [(n, n % m, n % m != 0) for n in (a, b)],
        draw=lambda rng: {
            "m": rng.choice((3, 4, 6)),
            "a": 12 * rng.randint(1, 6),
            "b": rng.randint(-30, -1),
        },
    ),
    ProgramTemplate(
        name="pass_or_retry",
        program="""
            SWEEP mark IN KNOT({a}, {b}, {c}):
                UPON ATOP(mark, {b}):
                    EMIT("Pass", HALVE(mark, {d}))
                DEFAULT:
                    EMIT(FUSE("Retry", mark))
        """,
        oracle=lambda a, b, c, d: [
            ("Pass", m // d) if m >= b else (f"Retry{m}",) for m in (a, b, c)
        ],
        draw=lambda rng: {
            "a": rng.randint(-9, 19),
            "b": rng.randint(20, 40),
            "c": rng.randint(41, 90),
            "d": rng.randint(3, 7),
        },
    ),
    ProgramTemplate(
        name="quotient_against_remainder",
        program="""
            SET size AS {size}
            SWEEP n IN KNOT({a}, {b}, {c}):
                SET whole, rest AS HALVE(n, size), RESIDUE(n, size)
                EMIT(whole, rest, UNDER(whole, rest))
        """,
        oracle=lambda size, a, b, c: [(*divmod(n, size), n // size < n % size) for n in (a, b, c)],
        draw=lambda rng: inputs.different(rng, "abc", -20, 50) | {"size": rng.randint(4, 9)},
    ),
)
