"""Which split a condition or a theorem belongs to. Nothing here may ever change sides."""

from fnmatch import fnmatchcase
from functools import cache

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.formulas import ATOM, Sequent, subformulas

# The ids of the test conditions. One pattern takes in all that are alike: both numbers of a limit,
# left and right, a demand and its opposite, and a shape with the same shape inside a box.
_TEST_PATTERNS = """
not_e.citation_order.*  impl_e.line_order.*  or_e.box_order.*  impl_i.range.*

and_i.depth.*  or_i?.depth.*  or_e.depth.*  not_i.depth.*  bot_e.depth.*
and_e?.cites.within_*  and_e?.cites.same_box  impl_e.cites.within_*  impl_e.cites.same_box
or_e.cites.within_*    or_e.cites.same_box    dne.cites.within_*
and_i.cites.no_*  or_i?.cites.no_*  not_e.cites.no_*
and_i.cites.not_running  and_e?.cites.not_running
impl_i.assumption.*  lem.uses.*  assume.cited.*

and_i.*no_not   and_i.*no_or     and_e?.*no_and  and_e?.*no_impl
or_i?.*no_not   or_i?.*no_impl   or_e.*no_and    or_e.*no_or
impl_i.*no_and  impl_i.*no_impl  impl_e.*no_not  impl_e.*no_or
and_e?.switch.*  dne.switch.*  dne.result.*  lem.switch.*  lem.body.*
"""


@cache
def condition_split(name: str) -> Split:
    is_test = any(fnmatchcase(name, pattern) for pattern in _TEST_PATTERNS.split())
    return Split.TEST if is_test else Split.TRAIN


def theorem_split(theorem: Sequent) -> Split:
    """Different forms can chain into one theorem, so theorems are dealt out too.

    Renaming atoms and reordering premises change neither count, and near-twins agree on both.
    """
    atoms = {formula for formula in subformulas(theorem.formulas) if formula.op == ATOM}
    return Split.TEST if (len(atoms) + len(theorem.premises)) % 2 else Split.TRAIN
