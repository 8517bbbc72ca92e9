"""Which split a condition or a theorem belongs to. Nothing here may ever change sides."""

from fnmatch import fnmatchcase
from functools import cache

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.kernel.formulas import ATOM, Sequent

# The ids of the test conditions. Those that are alike stay together: both numbers of a limit, left
# and right, a demand and its opposite, and a shape with the same shape inside a box. So do those
# that refuse much the same steps of ordinary proofs: the order of a rule's citations and of its
# lines; and its depth, its reach and its switch.
_TEST_PATTERNS = """
not_e.citation_order.*  not_e.line_order.*  or_e.box_order.*  impl_i.range.*

and_e?.depth.*  impl_e.depth.*  or_e.depth.*  dne.depth.*  lem.depth.*
and_e?.cites.within_*  and_e?.cites.same_box  impl_e.cites.within_*  impl_e.cites.same_box
or_e.cites.within_*    or_e.cites.same_box    dne.cites.within_*
and_e?.cites.apart     impl_e.cites.apart     dne.cites.apart
and_i.cites.no_*  or_i?.cites.no_*  not_e.cites.no_*
and_i.cites.not_running  and_e?.cites.not_running
impl_i.assumption.*  lem.uses.*  assume.cited.*

and_i.*no_not   and_i.*no_or     and_e?.*no_and  and_e?.*no_impl
or_i?.*no_not   or_i?.*no_impl   or_e.*no_and    or_e.*no_or
impl_i.*no_and  impl_i.*no_impl  impl_e.*no_not  impl_e.*no_or
and_e?.switch.*  dne.switch.*  dne.result.*  lem.switch.*  lem.body.*

and_i.parts.*_co*  or_i?.parts.*_co*  impl_e.parts.*_co*
and_e?.parts.shared_atom  or_e.parts.shared_atom  impl_i.parts.shared_atom
and_i.parts.*_larger  or_i?.parts.*_larger  or_e.parts.*_larger
"""
# It refuses much the same steps as some condition of each side.
_ON_NEITHER_SIDE = "not_e.cites.apart"


@cache
def condition_split(name: str) -> Split | None:
    """Return a condition's split, or None if only worlds without a split may have it.

    A condition with two guards has the split of its shape guard. Without one, both guards must be
    of the same split.
    """
    first, last = (".".join(word.split("+")[i] for word in name.split(".")) for i in (0, -1))
    parts = [first] if name.split(".")[1].startswith(("left", "right")) else [first, last]
    sides = {any(fnmatchcase(part, each) for each in _TEST_PATTERNS.split()) for part in parts}
    if len(sides) > 1 or name == _ON_NEITHER_SIDE:
        return None
    return Split.TEST if True in sides else Split.TRAIN


def theorem_split(theorem: Sequent) -> Split:
    """Return a theorem's split. It needs its own, as different forms can chain into one theorem.

    Renaming atoms and reordering premises do not change it, and near-twins have the same.
    """
    atoms = {formula for formula in theorem.subformulas() if formula.op == ATOM}
    return Split.TEST if (len(atoms) + len(theorem.premises)) % 2 else Split.TRAIN
