"""The side of each variant and template.

Variants go by name, so one name is on one side in every slot and with every parameter. Kindred
names are kept together too, and a new entry goes on the side of its twins.
"""

import tomllib
from importlib.resources import files

from alienbench.core.names import Split
from alienbench.worlds.aliencode.catalog.variant import Variant

_TEST = tomllib.loads((files(__package__) / "test_split.toml").read_text(encoding="utf-8"))
TEST_VARIANTS, TEST_TEMPLATES = frozenset(_TEST["variants"]), frozenset(_TEST["templates"])


def split_of_variant(variant: Variant) -> Split:
    return Split.TEST if variant.name in TEST_VARIANTS else Split.TRAIN


def split_of_template(name: str) -> Split:
    return Split.TEST if name in TEST_TEMPLATES else Split.TRAIN
