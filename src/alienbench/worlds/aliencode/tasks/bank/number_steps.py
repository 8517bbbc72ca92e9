"""One step on a few numbers."""

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

TEMPLATES = (
    FunctionTemplate(
        name="total_of_three",
        data="flat",
        depth="step",
        statement="""
            `a`, `b` and `c` are integers. Deliver their sum.
        """,
        solution="""
            CRAFT total_of_three(a, b, c):
                DELIVER SHATTER(SHATTER(a, b), c)
        """,
        oracle=lambda a, b, c: a + b + c,
        draw=lambda rng: tuple(inputs.row(rng, 3, -30, 30)),
        edges=[(0, 0, 0), (5, -5, 1), (-4, -4, -4)],
    ),
    FunctionTemplate(
        name="balance_left",
        data="flat",
        depth="step",
        statement="""
            `balance`, `price` and `fee` are integers. Deliver `balance` minus `price` minus `fee`,
            which may be negative.
        """,
        solution="""
            CRAFT balance_left(balance, price, fee):
                DELIVER WEAVE(WEAVE(balance, price), fee)
        """,
        oracle=lambda balance, price, fee: balance - price - fee,
        draw=lambda rng: (rng.randint(-20, 60), rng.randint(-9, 40), rng.randint(-3, 9)),
        edges=[(0, 0, 0), (7, 7, 0), (3, 10, 2)],
    ),
    FunctionTemplate(
        name="scaled_product",
        data="flat",
        depth="step",
        statement="""
            `a` and `b` are integers. Deliver {k} times their product.
        """,
        solution="""
            CRAFT scaled_product(a, b):
                DELIVER PARE({k}, PARE(a, b))
        """,
        oracle=lambda a, b, k: k * a * b,
        draw=lambda rng: tuple(inputs.row(rng, 2, -12, 12)),
        edges=[(0, 7), (1, 1), (-3, -3), (7, 4)],
        parameters={"k": (2, 3, 5, 7, 12)},
    ),
    FunctionTemplate(
        name="unit_price",
        data="flat",
        depth="step",
        statement="""
            `total` is an integer and `count` is a positive integer. Deliver `total` divided by
            `count` as a float, without rounding, even when the division is exact.
        """,
        solution="""
            CRAFT unit_price(total, count):
                DELIVER FRACTURE(total, count)
        """,
        oracle=lambda total, count: total / count,
        draw=lambda rng: (rng.randint(-40, 90), rng.randint(2, 9)),
        edges=[(0, 3), (8, 2), (-7, 1)],
    ),
    FunctionTemplate(
        name="fixed_power",
        data="flat",
        depth="step",
        statement="""
            `x` is an integer. Deliver the integer `x` to the power {k}.
        """,
        solution="""
            CRAFT fixed_power(x):
                DELIVER COIL(x, {k})
        """,
        oracle=lambda x, k: x**k,
        draw=lambda rng: (rng.randint(-25, 25),),
        edges=[(0,), (1,), (-2,)],
        parameters={"k": (2, 3, 4, 5)},
    ),
    FunctionTemplate(
        name="dial_position",
        data="flat",
        depth="step",
        statement="""
            A dial has {size} marks, numbered from 0, and starts at mark 0. `clicks` is an integer:
            the dial moves up that many marks, or down if it is negative, and wraps round at both
            ends. Deliver the number of the mark where it stops.
        """,
        solution="""
            CRAFT dial_position(clicks):
                DELIVER RESIDUE(clicks, {size})
        """,
        oracle=lambda clicks, size: clicks % size,
        draw=lambda rng: (rng.randint(-70, 70),),
        edges=[(0,), (-1,), (840,)],
        parameters={"size": (5, 7, 10, 12, 24)},
    ),
    FunctionTemplate(
        name="floor_share",
        data="flat",
        depth="step",
        statement="""
            `amount` is an integer and `people` is a positive integer. Deliver the greatest integer
            that does not exceed `amount` divided by `people`.
        """,
        solution="""
            CRAFT floor_share(amount, people):
                DELIVER HALVE(amount, people)
        """,
        oracle=lambda amount, people: amount // people,
        draw=lambda rng: (rng.randint(-40, 60), rng.randint(2, 9)),
        edges=[(0, 4), (-7, 2), (12, 3), (5, 1)],
    ),
    FunctionTemplate(
        name="within_band",
        data="flat",
        depth="step",
        statement="""
            `x`, `low` and `high` are integers, and `low` is at most `high`. Deliver YES if `x` lies
            between `low` and `high`, both included, and NO otherwise.
        """,
        solution="""
            CRAFT within_band(x, low, high):
                DELIVER BOND(ATOP(x, low), BENEATH(x, high))
        """,
        oracle=lambda x, low, high: low <= x <= high,
        draw=lambda rng: inputs.value_and_band(rng),
        edges=[(3, 3, 3), (0, -2, 2), (-3, -2, 2), (3, -2, 2)],
    ),
    FunctionTemplate(
        name="any_match",
        data="flat",
        depth="step",
        statement="""
            `a`, `b` and `c` are integers. Deliver YES if at least two of them are equal, and NO
            otherwise.
        """,
        solution="""
            CRAFT any_match(a, b, c):
                DELIVER RIFT(AKIN(a, b), RIFT(AKIN(b, c), AKIN(a, c)))
        """,
        oracle=lambda a, b, c: len({a, b, c}) < 3,
        draw=lambda rng: tuple(inputs.row(rng, 3, -3, 4)),
        edges=[(1, 1, 2), (2, -1, -1), (0, 5, 0), (1, 2, 3), (4, 3, 2)],
    ),
    FunctionTemplate(
        name="clamp",
        data="flat",
        depth="step",
        statement="""
            `x`, `low` and `high` are integers, and `low` is at most `high`. Deliver the integer
            between `low` and `high`, both included, that is closest to `x`.
        """,
        solution="""
            CRAFT clamp(x, low, high):
                DELIVER APEX(low, NADIR(x, high))
        """,
        oracle=lambda x, low, high: sorted((x, low, high))[1],
        draw=lambda rng: inputs.value_and_band(rng),
        edges=[(9, 3, 3), (0, -2, 2), (-30, -2, 2), (30, -2, 2)],
    ),
    FunctionTemplate(
        name="taxi_fare",
        data="flat",
        depth="step",
        statement="""
            `distance` is an integer, 0 or more. A ride costs {base}, plus {rate} for each unit of
            distance. Deliver the cost as a float.
        """,
        solution="""
            CRAFT taxi_fare(distance):
                DELIVER SHATTER({base}, PARE(distance, {rate}))
        """,
        oracle=lambda distance, base, rate: float(base) + distance * float(rate),
        draw=lambda rng: (rng.randint(2, 60),),
        edges=[(0,), (1,)],
        parameters={"base": ("2.5", "3.25", "4.75"), "rate": ("0.75", "1.5", "2.25")},
    ),
    FunctionTemplate(
        name="compare_in_words",
        data="flat",
        depth="step",
        statement="""
            `guess` and `secret` are integers. Deliver the string "high" if `guess` is greater than
            `secret`, "low" if it is less, and "{same}" if they are equal.
        """,
        solution="""
            CRAFT compare_in_words(guess, secret):
                UPON OVER(guess, secret):
                    DELIVER "high"
                LEST UNDER(guess, secret):
                    DELIVER "low"
                DELIVER "{same}"
        """,
        oracle=lambda guess, secret, same: (
            same if guess == secret else "high" if guess > secret else "low"
        ),
        draw=lambda rng: tuple(inputs.row(rng, 2, -4, 4)),
        edges=[(0, 0), (-1, -2), (20, 21)],
        parameters={"same": ("right", "found", "exact")},
    ),
    FunctionTemplate(
        name="power_gap",
        data="flat",
        depth="step",
        statement="""
            `a` and `b` are integers other than 0, and `n` is an integer, 0 or more. Deliver the
            integer `a` to the power `n`, minus `b` to the power `n`.
        """,
        solution="""
            CRAFT power_gap(a, b, n):
                DELIVER WEAVE(COIL(a, n), COIL(b, n))
        """,
        oracle=lambda a, b, n: a**n - b**n,
        draw=lambda rng: (
            *rng.sample((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6), 2),
            rng.randint(1, 5),
        ),
        edges=[(3, 2, 0), (-2, 2, 3), (4, 4, 2)],
    ),
    FunctionTemplate(
        name="boxes_and_rest",
        data="flat",
        depth="step",
        statement="""
            `items` is an integer, 0 or more, and `size` is a positive integer. The items are packed
            into boxes of `size` each. Deliver a tuple of two integers: the number of full boxes,
            then the number of items left over.
        """,
        solution="""
            CRAFT boxes_and_rest(items, size):
                DELIVER KNOT(HALVE(items, size), RESIDUE(items, size))
        """,
        oracle=divmod,
        draw=lambda rng: (rng.randint(1, 80), rng.randint(2, 9)),
        edges=[(0, 3), (12, 4), (2, 5), (6, 7)],
    ),
    FunctionTemplate(
        name="scale_reading",
        data="flat",
        depth="step",
        statement="""
            `x` is a float. Deliver `x` divided by {divisor}, as a float.
        """,
        solution="""
            CRAFT scale_reading(x):
                DELIVER FRACTURE(x, {divisor})
        """,
        oracle=lambda x, divisor: x / float(divisor),
        draw=lambda rng: (inputs.quarters(rng, -20, 20),),
        edges=[(0.0,), (1.0,), (-2.5,), (4.25,)],
        parameters={"divisor": ("0.5", "0.75", "2.5", "8.0")},
    ),
    FunctionTemplate(
        name="cycle_triple",
        data="flat",
        depth="step",
        statement="""
            `triple` is a tuple of three integers (a, b, c). Deliver the tuple ({order}).
        """,
        solution="""
            CRAFT cycle_triple(triple):
                SET a, b, c AS triple
                DELIVER KNOT({order})
        """,
        oracle=lambda triple, order: tuple(triple["abc".index(name)] for name in order.split(", ")),
        draw=lambda rng: (tuple(rng.sample(range(-20, 21), 3)),),
        edges=[((0, 0, 0),), ((1, 2, 3),)],
        parameters={"order": ("b, c, a", "c, a, b")},
    ),
    FunctionTemplate(
        name="is_zigzag",
        data="flat",
        depth="step",
        statement="""
            `a`, `b` and `c` are integers. Deliver YES if `b` is strictly greater than both of the
            others or strictly less than both of them, and NO otherwise.
        """,
        solution="""
            CRAFT is_zigzag(a, b, c):
                DELIVER RIFT(BOND(OVER(b, a), OVER(b, c)), BOND(OVER(a, b), OVER(c, b)))
        """,
        oracle=lambda a, b, c: (b - a) * (b - c) > 0,
        draw=lambda rng: tuple(inputs.row(rng, 3, -2, 2)),
        edges=[
            (2, 2, 1),
            (1, 2, 2),
            (2, 1, 1),
            (1, 1, 2),
            (1, 0, 1),
            (0, 1, 0),
            (2, 1, 0),
            (0, 1, 2),
        ],
    ),
    FunctionTemplate(
        name="leaves_remainder",
        data="flat",
        depth="step",
        statement="""
            `n` is an integer. Deliver YES if it is not a multiple of {k}, and NO if it is. 0 is a
            multiple of every integer.
        """,
        solution="""
            CRAFT leaves_remainder(n):
                DELIVER APART(RESIDUE(n, {k}), 0)
        """,
        oracle=lambda n, k: n % k != 0,
        draw=lambda rng: (rng.randint(-15, 15) * rng.choice((1, 1, 1, 6, 20)),),
        edges=[(0,), (1,), (-60,), (-7,), (15,)],
        parameters={"k": (2, 3, 4, 5)},
    ),
)
