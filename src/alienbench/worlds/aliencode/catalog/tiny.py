"""The variants of tiny worlds, by name.

One or two rules must carry every task there, within the short manual. So these leave out a variant
that a reference goes around, or whose antidote would work under the manual too: no function
would need it.
"""

_ORDERS = (
    "reversed first_to_end last_to_front ends_swapped first_two_swapped drops_first drops_last"
)

TINY_VARIANTS = {
    "integer": "offset xor negated mirrored divided last_digit_turned",
    "string": (
        "reversed case_swapped first_to_end last_to_front ends_swapped drops_first drops_last "
        "shifted"
    ),
    "SHATTER": "offset second_twice first_twice",
    "WEAVE": "subtracts_swapped offset second_twice",
    "PARE": "offset second_raised first_raised plus_both",
    "RESIDUE": "swapped offset second_raised first_raised shortfall",
    "HALVE": "swapped offset second_raised rounds_up rounds_to_nearest",
    "AKIN": "unequal",
    "OVER": "less at_least at_most",
    "UNDER": "greater at_least at_most",
    "STRAND": f"{_ORDERS} count_first",
    "PLUCK": "offset other_end negated",
    "CARVE": "offset start_offset end_offset keeps_rest",
    "GAUGE": "offset scaled negated mirrored",
    "NADIR": "offset negated",
    "APEX": "offset negated",
    "FUSE": f"{_ORDERS} marked",
}
