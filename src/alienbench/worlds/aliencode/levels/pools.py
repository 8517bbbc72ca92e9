"""The function templates that each level and split draws on, and the split of any template."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from alienbench.core.names import Split
from alienbench.worlds.aliencode.language.lexicon import USUAL_NAME
from alienbench.worlds.aliencode.levels.manual import EASY_MANUAL, SHORT_MANUAL, Manual
from alienbench.worlds.aliencode.tasks import bank
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

_TEST = tomllib.loads((files(__package__) / "test_split.toml").read_text(encoding="utf-8"))
TEST_TEMPLATES = frozenset(_TEST["templates"])


def split_of_function(name: str) -> Split:
    return Split.TEST if name in TEST_TEMPLATES else Split.TRAIN


def split_of_program(template: str) -> Split:
    """Return the split of a program's template, by the digest in which its name ends."""
    return Split.TEST if int(template[-1], 16) % 2 else Split.TRAIN


@cache
def functions_of(manual: Manual, split: Split | None) -> Sequence[FunctionTemplate]:
    longer = [] if manual is SHORT_MANUAL else list(bank.FUNCTIONS)
    if manual is EASY_MANUAL:
        longer = [each for each in longer if each.depth != "stages" and _keeps_to(manual, each)]
    templates = (*longer, *bank.SHORT_FUNCTIONS)
    return [each for each in templates if split in (None, split_of_function(each.name))]


def _keeps_to(manual: Manual, template: FunctionTemplate) -> bool:
    return all(name in manual.slots for name in USUAL_NAME.findall(template.solution))
