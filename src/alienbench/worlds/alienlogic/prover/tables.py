"""Truth tables with bent formulas, used to find certificates and to prune the proof search.

A set of rows is an integer, one bit a row. The table has one block of rows for each choice of no,
one or two subformulas to bend, and each block runs through the assignments to the atoms. A chosen
formula is bent only in the rows where the conditions refuse every step that this breaks. So every
accepted step keeps truth in every row, and a row with true premises and a false goal is a
certificate.
"""

from functools import lru_cache
from itertools import chain, combinations, islice

from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.kernel.certificates import Certificate
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BOT,
    Formula,
    Sequent,
    is_excluded_middle,
)

MAX_EXACT_ATOMS = 16  # further atoms get arbitrary columns, so a table is then only a sample
MAX_ROWS = 1 << 19
MAX_BLOCKS = 1_024

_RULES_OF = {
    "AND": ("AND_I", "AND_E1", "AND_E2"),
    "OR": ("OR_I1", "OR_I2", "OR_E"),
    "IMPL": ("IMPL_I", "IMPL_E"),
}


class TruthTable:
    def __init__(self, sequent: Sequent, rulebook: Rulebook) -> None:
        self._sequent = sequent
        self._rulebook = rulebook
        formulas = sequent.subformulas()
        self._atoms = [formula for formula in formulas if formula.op == ATOM]
        bendable = bendable_in(sequent, rulebook)
        block = 1 << min(len(self._atoms), MAX_EXACT_ATOMS)
        height, chosen = _blocks(len(bendable), block)
        self._chosen = dict(zip(bendable, chosen, strict=True))
        self.all_rows = (1 << height) - 1
        self.is_exact = len(self._atoms) <= MAX_EXACT_ATOMS
        self._values = values = {BOT: 0}
        for index, name in enumerate(self._atoms):
            values[name] = _column(index, height) & self.all_rows
        for formula in formulas:  # parts first, so that `true_rows` does not go deep
            if formula not in values:
                rows = self._unbent(formula)
                values[formula] = rows ^ self._bent(formula) if formula in self._chosen else rows

    def true_rows(self, formula: Formula) -> int:
        """Return the rows in which `formula` is true. It may be any formula over the same atoms."""
        rows = self._values.get(formula)
        if rows is None:
            rows = self._values[formula] = self._unbent(formula) ^ self._bent(formula)
        return rows

    def premise_rows(self) -> int:
        rows = self.all_rows
        for premise in self._sequent.premises:
            rows &= self.true_rows(premise)
        return rows

    def counterexamples(self) -> int:
        return self.premise_rows() & ~self.true_rows(self._sequent.goal)

    def certificate(self) -> Certificate | None:
        """Return an unchecked certificate with the fewest bends. None does not imply a proof."""
        rows = self.counterexamples()
        if not rows:
            return None
        row = rows & -rows
        return Certificate(
            true_atoms=tuple(str(name) for name in self._atoms if self._values[name] & row),
            bent=tuple(str(formula) for formula in self._chosen if self._bent(formula) & row),
        )

    def _unbent(self, formula: Formula) -> int:
        left = self._values.get(formula.left) or self.true_rows(formula.left)
        if formula.op == "NOT":
            return self.all_rows ^ left
        right = self._values.get(formula.right) or self.true_rows(formula.right)
        if formula.op == "AND":
            return left & right
        return (left if formula.op == "OR" else self.all_rows ^ left) | right

    def _bent(self, formula: Formula) -> int:
        if formula not in self._chosen:
            return 0

        def refused(rule: str) -> int:
            return self.all_rows if self._rulebook.always_refusing(rule, formula) else 0

        left, right = self.true_rows(formula.left), self.true_rows(formula.right)
        if formula.op == "AND":
            to_true = (left | refused("AND_E1")) & (right | refused("AND_E2"))
            to_false = refused("AND_I")
        elif formula.op == "OR":
            to_true = refused("OR_E")
            to_false = (~left | refused("OR_I1")) & (~right | refused("OR_I2"))
            if is_excluded_middle(formula):
                to_false &= refused("LEM")
        else:
            to_true, to_false = refused("IMPL_E"), refused("IMPL_I")
        unbent = self._unbent(formula)
        return self._chosen[formula] & ((unbent & to_false) | (~unbent & to_true))


@lru_cache(maxsize=8)
def table_of(sequent: Sequent, rulebook: Rulebook) -> TruthTable:
    """Return a cached table, since the builder asks several things of one theorem in a row."""
    return TruthTable(sequent, rulebook)


@lru_cache(maxsize=8)
def bendable_in(sequent: Sequent, rulebook: Rulebook) -> tuple[Formula, ...]:
    """Return the subformulas on which the conditions refuse some step in every context."""
    conditions, found = _context_free_by_connective(rulebook), []
    for formula in sequent.subformulas() if rulebook.conditions else ():
        for condition in conditions.get(formula.op, ()):
            if condition.fits(formula):
                found.append(formula)
                break
    return tuple(found)


@lru_cache(maxsize=8)
def _context_free_by_connective(rulebook: Rulebook) -> dict[str, list[Condition]]:
    free = [each for each in rulebook.conditions if not each.contexts]
    return {op: [c for c in free if set(c.rules) & set(rules)] for op, rules in _RULES_OF.items()}


@lru_cache(maxsize=32)
def _blocks(bendable: int, block: int) -> tuple[int, tuple[int, ...]]:
    """Return a table's height, and for each bendable formula the rows in which it is chosen."""
    choices = chain.from_iterable(combinations(range(bendable), size) for size in (0, 1, 2))
    height, chosen = 0, [0] * bendable
    for choice in islice(choices, min(MAX_BLOCKS, MAX_ROWS // block)):
        for index in choice:
            chosen[index] |= ((1 << block) - 1) << height
        height += block
    return height, tuple(chosen)


@lru_cache(maxsize=128)
def _column(index: int, height: int) -> int:
    """Return the rows in which the atom with this index is true."""
    if index >= MAX_EXACT_ATOMS:
        return stream("table", index).getrandbits(height)
    run = 1 << index
    column, period = ((1 << run) - 1) << run, 2 * run
    while period < height:
        column |= column << period
        period *= 2
    return column
