"""Derivation trees, and the facts that the prover may use at each point of its search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.formulas import Formula
from alienbench.worlds.alienlogic.kernel.proofs import TAKE_APART
from alienbench.worlds.alienlogic.prover.tables import TruthTable


@dataclass(slots=True, eq=False)
class Node:
    """A step of a derivation. Each of its `boxes` is an assumption and the step that ends the box.

    `floor` is the shallowest depth at which the step can be written.
    """

    formula: Formula
    rule: str
    floor: int
    cites: tuple["Node", ...] = ()
    boxes: tuple[tuple["Node", "Node"], ...] = ()

    @property
    def principal(self) -> Formula:
        return self.cites[0].formula if self.rule in TAKE_APART else self.formula


class Context(NamedTuple):
    """The facts that are available to the search at one point.

    `facts` are still to be taken apart, oldest first. Anything `known` can be cited whole. Only
    `rows` of the truth table are considered.
    """

    facts: tuple[Node, ...]
    known: Mapping[Formula, Node]
    rows: int
    depth: int

    def facts_of(self, op: str) -> list[Node]:
        return [fact for fact in self.facts if fact.formula.op == op]

    def only(self, *facts: Node) -> "Context":
        return Context(facts, self.known, self.rows, self.depth)

    def remembering(self, *nodes: Node) -> "Context":
        known = {**self.known, **{node.formula: node for node in nodes}}
        return Context(self.facts, known, self.rows, self.depth)

    def plus(self, *facts: Node) -> "Context":
        return self.remembering(*facts).only(*self.facts, *facts)

    def assuming(self, formula: Formula) -> tuple[Node, "Context"]:
        assumption = Node(formula, "assume", self.depth + 1)
        return assumption, self.plus(assumption)._replace(depth=self.depth + 1)

    def without(self, fact: Node, implied_in: int, table: TruthTable) -> "Context":
        """Return the context without `fact`, which is still known to hold in the rows `implied_in`.

        That matters where it is bent, as its parts then do not give it back.
        """
        facts = tuple(other for other in self.facts if other is not fact)
        rows = self.rows & (table.true_rows(fact.formula) | ~implied_in)
        return Context(facts, self.known, rows, self.depth)

    def trade(self, fact: Node, parts: Sequence[Node], table: TruthTable) -> "Context":
        """Replace `fact` with what was taken from it."""
        implied_in = table.all_rows
        for part in parts:
            implied_in &= table.true_rows(part.formula)
        return self.without(fact, implied_in, table).plus(*parts)

    def outside(self) -> "Context | None":
        """Return the same facts one box further out, or None unless they all hold there."""
        if self.depth == 0 or any(fact.floor == self.depth for fact in self.facts):
            return None
        known = {formula: node for formula, node in self.known.items() if node.floor < self.depth}
        return Context(self.facts, known, self.rows, self.depth - 1)

    def possible_rows(self, table: TruthTable) -> int:
        rows = self.rows
        for fact in self.facts:
            rows &= table.true_rows(fact.formula)
        return rows

    def core(self, goal: Formula, table: TruthTable) -> "Context | None":
        """Return a minimal set of the facts that entails `goal`, or None if they do not entail it.

        Old facts are dropped first, so that a move which added a fact is not undone.
        """
        values = [table.true_rows(fact.formula) for fact in self.facts]
        later = [table.all_rows]  # the rows of the last 0, 1, 2, ... facts
        for value in reversed(values):
            later.append(later[-1] & value)
        against = self.rows & ~table.true_rows(goal)
        if against & later.pop():
            return None
        if not table.is_exact:
            return self  # a sample cannot show that a fact is not needed
        needed = []
        for fact, value in zip(self.facts, values, strict=True):
            if against & later.pop():
                needed.append(fact)
                against &= value
        return self.only(*needed)
