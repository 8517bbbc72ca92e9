"""One algorithm on integers: divisors, digits and recurrences."""

import math
from functools import reduce
from itertools import count
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _multiples(rng: Random) -> Arguments:
    factor = rng.randint(1, 12)
    return factor * rng.randint(1, 15), factor * rng.randint(1, 15)


def _hailstone_walk(n: int, moves: int) -> int:
    walk = [n]
    while len(walk) <= moves:
        walk.append(3 * walk[-1] + 1 if walk[-1] % 2 else walk[-1] // 2)
    return max(walk)


def _three_term_sequence(a: int, b: int, c: int, n: int) -> int:
    terms = [a, b, c]
    while len(terms) <= n:
        terms.append(sum(terms[-3:]))
    return terms[n]


def _prime_factors(n: int) -> list[int]:
    if n == 1:
        return []
    least = next(divisor for divisor in range(2, n + 1) if n % divisor == 0)
    return [least, *_prime_factors(n // least)]


def _cool_down(heat: float, factor: str) -> int:
    top, bottom = float(factor).as_integer_ratio()
    return next(minutes for minutes in count() if heat * top**minutes < 1.5 * bottom**minutes)


TEMPLATES = (
    FunctionTemplate(
        name="greatest_common_divisor",
        data="flat",
        depth="algorithm",
        statement="""
            `a` and `b` are integers, 0 or more, and not both 0. Deliver the greatest integer that
            divides both.
        """,
        solution="""
            CRAFT greatest_common_divisor(a, b):
                WHILE APART(b, 0):
                    SET a, b AS b, RESIDUE(a, b)
                DELIVER a
        """,
        oracle=math.gcd,
        draw=_multiples,
        edges=[(0, 5), (7, 0), (13, 8), (6, 6)],
    ),
    FunctionTemplate(
        name="digit_sum",
        data="flat",
        depth="algorithm",
        statement="""
            `n` is an integer, 0 or more. Deliver the sum of its digits when it is written in base
            {base}.
        """,
        solution="""
            CRAFT digit_sum(n):
                SET total AS 0
                WHILE OVER(n, 0):
                    SET total AS SHATTER(total, RESIDUE(n, {base}))
                    SET n AS HALVE(n, {base})
                DELIVER total
        """,
        oracle=lambda n, base: sum(n // base**place % base for place in range(n.bit_length())),
        draw=lambda rng: (rng.randint(2, 3000),),
        edges=[(0,), (1,), (1000,)],
        parameters={"base": (2, 3, 5, 7, 8, 10)},
    ),
    FunctionTemplate(
        name="hailstone_walk",
        data="flat",
        depth="algorithm",
        statement="""
            `n` is a positive integer. One move replaces an even number by half of it, and an odd
            number by 3 times it plus 1; the number 1 is no exception. Deliver the greatest integer
            among `n` and the results of the first {moves} moves from `n`.
        """,
        solution="""
            CRAFT hailstone_walk(n):
                SET highest AS n
                SWEEP move IN EXTENT({moves}):
                    UPON AKIN(RESIDUE(n, 2), 0):
                        SET n AS HALVE(n, 2)
                    DEFAULT:
                        SET n AS SHATTER(PARE(3, n), 1)
                    SET highest AS APEX(highest, n)
                DELIVER highest
        """,
        oracle=_hailstone_walk,
        draw=lambda rng: (rng.randint(2, 99),),
        edges=[(1,), (64,), (127,), (254,), (60,)],
        parameters={"moves": (4, 5, 6, 7, 9)},
    ),
    FunctionTemplate(
        name="three_term_sequence",
        data="flat",
        depth="algorithm",
        statement="""
            `a`, `b` and `c` are integers: terms 0, 1 and 2 of a sequence in which each later term
            is the sum of the three before it. Deliver term `n`, where `n` is an integer, 0 or more.
        """,
        solution="""
            CRAFT three_term_sequence(a, b, c, n):
                SWEEP turn IN EXTENT(n):
                    SET a, b, c AS b, c, SHATTER(a, SHATTER(b, c))
                DELIVER a
        """,
        oracle=_three_term_sequence,
        draw=lambda rng: (*inputs.row(rng, 3, -4, 6), rng.randint(3, 10)),
        edges=[(4, 5, 6, 0), (4, 5, 6, 2), (0, 0, 1, 9)],
    ),
    FunctionTemplate(
        name="prime_factors",
        data="flat",
        depth="algorithm",
        statement="""
            `n` is a positive integer. Deliver the list of primes whose product is `n`, from least
            to greatest, with repeats. For 1, deliver the empty list.
        """,
        solution="""
            CRAFT prime_factors(n):
                SET factors, divisor AS STRAND(), 2
                WHILE BENEATH(divisor, n):
                    UPON AKIN(RESIDUE(n, divisor), 0):
                        ANNEX(factors, divisor)
                        SET n AS HALVE(n, divisor)
                    DEFAULT:
                        SET divisor AS SHATTER(divisor, 1)
                DELIVER factors
        """,
        oracle=_prime_factors,
        draw=lambda rng: (rng.randint(2, 20) * rng.randint(2, 20),),
        edges=[(1,), (2,), (49,), (31,)],
    ),
    FunctionTemplate(
        name="proper_divisors",
        data="flat",
        depth="algorithm",
        statement="""
            `n` is a positive integer. Deliver the list of the positive integers less than `n` that
            divide it, in increasing order.
        """,
        solution="""
            CRAFT proper_divisors(n):
                CRAFT divides(d):
                    DELIVER AKIN(RESIDUE(n, d), 0)
                DELIVER STRAIN(divides, EXTENT(1, n))
        """,
        oracle=lambda n: [d for d in range(1, n // 2 + 1) if n % d == 0],
        draw=lambda rng: (rng.randint(3, 50),),
        edges=[(1,), (2,), (36,)],
    ),
    FunctionTemplate(
        name="integer_root",
        data="flat",
        depth="algorithm",
        statement="""
            `n` is an integer, 0 or more. Deliver the greatest integer r, 0 or more, such that r to
            the power {k} is at most `n`.
        """,
        solution="""
            CRAFT integer_root(n):
                SET root AS 0
                WHILE BENEATH(COIL(SHATTER(root, 1), {k}), n):
                    SET root AS SHATTER(root, 1)
                DELIVER root
        """,
        oracle=lambda n, k: max(r for r in range(40) if r**k <= n),
        draw=lambda rng: (inputs.near(rng, rng.randint(2, 6) ** rng.randint(2, 4)),),
        edges=[(0,), (1,), (729,), (255,)],
        parameters={"k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="polynomial_at",
        data="flat",
        depth="algorithm",
        statement="""
            `coefficients` is a list of integers, and `x` is an integer other than 0. Deliver the
            integer sum of each coefficient times `x` to the power of that coefficient's position,
            counting from 0. The empty list gives 0.
        """,
        solution="""
            CRAFT polynomial_at(coefficients, x):
                SET total AS 0
                SWEEP power, coefficient IN INDEX(coefficients):
                    SET total AS SHATTER(total, PARE(coefficient, COIL(x, power)))
                DELIVER total
        """,
        oracle=lambda coefficients, x: reduce(
            lambda value, c: value * x + c, reversed(coefficients), 0
        ),
        draw=lambda rng: (inputs.integers(rng, longest=5), rng.choice((-3, -2, -1, 2, 3, 4))),
        edges=[([], 2), ([7], 5), ([1, 2, 3], 1)],
    ),
    FunctionTemplate(
        name="ways_to_choose",
        data="flat",
        depth="algorithm",
        statement="""
            `n` and `r` are integers with 0 <= `r` <= `n`. Deliver, as an integer, the number of
            ways to choose `r` of `n` different things when order does not matter. There is one way
            to choose nothing.
        """,
        solution="""
            CRAFT ways_to_choose(n, r):
                SET ways AS 1
                SWEEP taken IN EXTENT(r):
                    SET ways AS HALVE(PARE(ways, WEAVE(n, taken)), SHATTER(taken, 1))
                DELIVER ways
        """,
        oracle=math.comb,
        draw=lambda rng: (rng.randint(6, 16), rng.randint(1, 6)),
        edges=[(0, 0), (5, 0), (4, 4), (9, 1)],
    ),
    FunctionTemplate(
        name="is_leap",
        data="flat",
        depth="algorithm",
        statement="""
            `year` is a positive integer. On a distant planet, a year is a leap year if it is a
            multiple of {short} but not of {long}, or if it is a multiple of 360. Deliver YES if
            `year` is a leap year there, and NO otherwise.
        """,
        solution="""
            CRAFT is_leap(year):
                CRAFT multiple_of(period):
                    DELIVER AKIN(RESIDUE(year, period), 0)
                SET ordinary AS BOND(multiple_of({short}), NEGATE(multiple_of({long})))
                DELIVER RIFT(ordinary, multiple_of(360))
        """,
        oracle=lambda year, short, long: (
            year % 360 == 0 or (year % short == 0 and year % long != 0)
        ),
        draw=lambda rng: (rng.randint(1, 40) * rng.choice((1, 3, 4, 6, 12, 60, 180)),),
        edges=[(720,), (840,), (4,), (18,)],
        parameters={"short": (3, 4, 6), "long": (60, 120)},
    ),
    FunctionTemplate(
        name="cool_down",
        data="flat",
        depth="algorithm",
        statement="""
            `heat` is a float, 0 or more. Each minute multiplies it by {factor}. Deliver, as an
            integer, the least number of minutes after which it is strictly less than 1.5: 0 if it
            already is.
        """,
        solution="""
            CRAFT cool_down(heat):
                SET minutes AS 0
                WHILE ATOP(heat, 1.5):
                    SET heat, minutes AS PARE(heat, {factor}), SHATTER(minutes, 1)
                DELIVER minutes
        """,
        oracle=_cool_down,
        draw=lambda rng: (inputs.quarters(rng, 1, rng.choice((4, 40))),),
        edges=[(0.0,), (1.5,), (6.0,), (1.25,), (37.0,)],
        parameters={"factor": ("0.25", "0.5", "0.75")},
    ),
    FunctionTemplate(
        name="split_duration",
        data="flat",
        depth="algorithm",
        statement="""
            `ticks` is an integer, 0 or more. A beat is {beat} ticks, and a bar is {bar} beats.
            Deliver a list of three integers that make up `ticks`: as many whole bars as possible,
            then as many whole beats as possible of the rest, then the ticks that remain.
        """,
        solution="""
            CRAFT split_duration(ticks):
                SET beats AS HALVE(ticks, {beat})
                DELIVER STRAND(HALVE(beats, {bar}), RESIDUE(beats, {bar}), RESIDUE(ticks, {beat}))
        """,
        oracle=lambda ticks, beat, bar: [
            ticks // (beat * bar),
            *divmod(ticks % (beat * bar), beat),
        ],
        draw=lambda rng: (rng.randint(1, 999),),
        edges=[(0,), (719,), (720,)],
        parameters={"beat": (6, 12, 60), "bar": (3, 4)},
    ),
)
