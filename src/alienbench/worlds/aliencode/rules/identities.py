"""Ways to compute a meaning without its own operation, and the helpers that inverses call.

A meaning is what the manual says of a slot, or one of `EXTRA_MEANINGS`. All the code here is
written for the manual, in the form of `Inverse.code`.
"""


def _best_item(relation: str) -> str:
    return f"""
        SET best AS PLUCK(items, 0)
        SWEEP item IN items:
            UPON {relation}(item, best):
                SET best AS item
        DELIVER best
        """


def _better_of_two(relation: str) -> str:
    return f"""
        UPON {relation}(b, a):
            DELIVER b
        DELIVER a
        """


# The operands of each meaning that is not a slot.
EXTRA_MEANINGS = {
    "NADIR_OF_TWO": "a, b",
    "APEX_OF_TWO": "a, b",
    "DELIVER_int": "v",
    "DELIVER_list": "v",
    "DELIVER_str": "v",
    "backwards": "s",
    "each_twice": "s",
    "first_to_end": "s",
    "last_to_front": "s",
    "negated_items": "s",
}

IDENTITIES: dict[str, tuple[str, ...]] = {
    # Lowering writes this in the place of a SWEEP, with the loop's own block for IDLE.
    "SWEEP": (
        """
        SET i AS 0
        WHILE UNDER(i, GAUGE(s)):
            SET item AS PLUCK(s, i)
            SET i AS SHATTER(i, 1)
            IDLE
        """,
    ),
    "SHATTER": ("WEAVE(a, WEAVE(0, b))",),
    "WEAVE": ("SHATTER(a, PARE(b, -1))",),
    "COIL": (
        """
        SET power AS 1
        SWEEP turn IN EXTENT(b):
            SET power AS PARE(power, a)
        DELIVER power
        """,
    ),
    "RESIDUE": ("WEAVE(a, PARE(b, HALVE(a, b)))",),
    "AKIN": ("NEGATE(APART(a, b))",),
    "APART": ("NEGATE(AKIN(a, b))",),
    "OVER": ("UNDER(b, a)", "NEGATE(BENEATH(a, b))", "NEGATE(ATOP(b, a))"),
    "UNDER": ("OVER(b, a)", "NEGATE(ATOP(a, b))", "NEGATE(BENEATH(b, a))"),
    "ATOP": ("BENEATH(b, a)", "NEGATE(UNDER(a, b))", "NEGATE(OVER(b, a))"),
    "BENEATH": ("ATOP(b, a)", "NEGATE(OVER(a, b))", "NEGATE(UNDER(b, a))"),
    "BOND": ("NEGATE(RIFT(NEGATE(a), NEGATE(b)))",),
    "RIFT": ("NEGATE(BOND(NEGATE(a), NEGATE(b)))",),
    "NEGATE": (
        """
        UPON a:
            DELIVER NO
        DELIVER YES
        """,
    ),
    "GAUGE": (
        """
        SET count AS 0
        SWEEP item IN s:
            SET count AS SHATTER(count, 1)
        DELIVER count
        """,
    ),
    "NADIR": (_best_item("UNDER"),),
    "APEX": (_best_item("OVER"),),
    "NADIR_OF_TWO": (_better_of_two("UNDER"),),
    "APEX_OF_TWO": (_better_of_two("OVER"),),
    "SOME_OF": (
        """
        SWEEP item IN s:
            UPON item:
                DELIVER YES
        DELIVER NO
        """,
    ),
    "EVERY_OF": (
        """
        SWEEP item IN s:
            UPON NEGATE(item):
                DELIVER NO
        DELIVER YES
        """,
    ),
    "GATHER": (
        """
        SET out AS STRAND()
        SWEEP item IN s:
            ANNEX(out, item)
        DELIVER out
        """,
    ),
    "ORDER": (
        """
        SET out AS STRAND()
        SWEEP carried IN s:
            SET longer AS STRAND()
            SWEEP item IN out:
                UPON UNDER(carried, item):
                    ANNEX(longer, carried)
                    SET carried AS item
                DEFAULT:
                    ANNEX(longer, item)
            ANNEX(longer, carried)
            SET out AS longer
        DELIVER out
        """,
    ),
    "backwards": (
        """
        SET out AS STRAND()
        SET i AS GAUGE(s)
        SWEEP item IN s:
            SET i AS WEAVE(i, 1)
            ANNEX(out, PLUCK(s, i))
        DELIVER out
        """,
    ),
    "each_twice": (
        """
        SET out AS STRAND()
        SWEEP item IN s:
            ANNEX(out, item)
            ANNEX(out, item)
        DELIVER out
        """,
    ),
    "first_to_end": (
        """
        SET out AS CARVE(s, 1, GAUGE(s))
        UPON s:
            ANNEX(out, PLUCK(s, 0))
        DELIVER out
        """,
    ),
    "last_to_front": (
        """
        UPON s:
            SET out AS STRAND(PLUCK(s, -1))
            SWEEP item IN s:
                ANNEX(out, item)
            EXPEL(out)
            DELIVER out
        DELIVER s
        """,
    ),
    "negated_items": (
        """
        SET out AS STRAND()
        SWEEP item IN s:
            ANNEX(out, NEGATE(item))
        DELIVER out
        """,
    ),
}
