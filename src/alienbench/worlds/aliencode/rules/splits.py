"""The split of each effect. Related names share a split, in every slot and with any parameter."""

from alienbench.core.names import Split
from alienbench.worlds.aliencode.rules.effects.family import Family

# All others are for training. No name may change sides: a model may have been trained on it.
_TEST = {
    "signs": "negated mirrored minus sign_of_first distance unsigned shortfall from_the_end",
    "swaps": "swapped subtracts_swapped first_two_swapped case_swapped",
    "rotations": "first_to_end last_to_front smallest_last largest_first before_last second_last",
    "dropped items": "drops_first drops_last ignores_first ignores_last second_ahead keeps_rest",
    "changes of type": "tuple lists wrapped opposite_number gives_list",
    "counting twice": "second_twice first_twice plus_both twice doubled",
    "rounding": "rounds_up rounds_to_nearest rounds_to_zero rounded_to_even",
    "zero": "stops_at_zero never_zero",
    "comparison": "unequal less at_least",
    "logic": "neither not_both second_only implies exactly_one none not_all majority",
    "others": "xor length rejects maps line_each",
}
TEST_EFFECTS = frozenset(" ".join(_TEST.values()).split())


def split_of_effect(family: Family) -> Split:
    return Split.TEST if family.name.removeprefix("then_") in TEST_EFFECTS else Split.TRAIN
