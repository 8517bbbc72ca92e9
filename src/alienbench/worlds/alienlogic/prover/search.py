"""The search for a derivation: which steps to take, not yet how to write them.

It works as a sequent calculus does. A table cuts the facts down to a minimal set that still
entails the goal, and then one move takes apart the goal or one of those facts. Under the manual
the first move that applies nearly always succeeds; the later ones are detours around conditions.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import (
    ATOM,
    BOT,
    Formula,
    Sequent,
    compound,
    is_excluded_middle,
    negation,
)
from alienbench.worlds.alienlogic.prover.derivations import Context, Node
from alienbench.worlds.alienlogic.prover.lookahead import lookahead_of
from alienbench.worlds.alienlogic.prover.tables import TruthTable

MAX_NESTED_GOALS = 100  # this also keeps the search within Python's default stack

Attempts = Iterator[Node | None]
Move = Callable[[Context], Node | None]


class OutOfBudgetError(Exception):
    pass


class Search:
    """One search for a derivation.

    `budget` counts goals. `avoided` holds steps to do without, as (rule, principal formula).
    """

    def __init__(
        self,
        table: TruthTable,
        rulebook: Rulebook,
        budget: int,
        avoided: Collection[tuple[str, Formula]],
    ) -> None:
        self.budget = budget
        self._table = table
        self._rulebook = rulebook
        self._lookahead = lookahead_of(rulebook)
        self._avoided = avoided
        self._pursued: set[object] = set()
        self._failed: set[object] = set()

    def run(self, sequent: Sequent) -> tuple[list[Node], Node | None]:
        """Return the premises' nodes, and the derivation of the goal or None."""
        premises = [Node(premise, "premise", 0) for premise in sequent.premises]
        context = Context((), {}, self._table.all_rows, 0).plus(*premises)
        return premises, self._derive(sequent.goal, context)

    def _derive(self, goal: Formula, context: Context) -> Node | None:
        if goal in context.known:
            return context.known[goal]
        self.budget -= 1
        if self.budget < 0:
            raise OutOfBudgetError
        core = context.core(goal, self._table)
        if core is None or len(self._pursued) >= MAX_NESTED_GOALS:
            return None
        facts = frozenset(fact.formula for fact in core.facts)
        problem = (goal, facts, core.depth > 0, negation(goal) in core.known)
        if problem in self._pursued or (problem, core.depth) in self._failed:
            return None
        self._pursued.add(problem)
        node = next(filter(None, self._attempts(goal, core)), None)
        self._pursued.remove(problem)
        if node is None:
            self._failed.add((problem, core.depth))
        return node

    def _attempts(self, goal: Formula, context: Context) -> Attempts:
        if goal == BOT:
            yield from self._clash(context)
        elif not context.possible_rows(self._table):
            yield self._explode(goal, context)
        for fact in context.facts:
            parts = self._take_apart(fact, context)
            if found := [part for part in parts if part]:
                yield self._derive(goal, context.trade(fact, found, self._table))
                if all(parts):
                    return  # nothing was lost, so no other move can do better
        if goal == BOT:
            yield from self._cases(goal, context)
            yield from self._refute(context)
        else:
            implications = context.facts_of("IMPL")
            for fact in implications:
                if fact.formula.right == goal:
                    yield self._apply(fact, goal, context)
            yield from self._introduce(goal, context)
            for fact in implications:
                if fact.formula.right != goal:
                    yield self._apply(fact, goal, context)
            yield from self._cases(goal, context)
            yield from self._indirect(goal, context)
        if outer := context.outside():
            yield from self._attempts(goal, outer)

    def _take_apart(self, fact: Node, context: Context) -> list[Node | None]:
        """Return what follows from `fact` with no further search."""
        formula, known = fact.formula, context.known
        steps: list[tuple[str, Formula, tuple[Node, ...]]] = []
        if formula.op == "AND":
            steps = [("AND_E1", formula.left, (fact,)), ("AND_E2", formula.right, (fact,))]
        elif formula.op == "NOT" and formula.left.op == "NOT":
            steps = [("DNE", formula.left.left, (fact,))]
        elif formula.op == "IMPL" and formula.left in known:
            steps = [("IMPL_E", formula.right, (fact, known[formula.left]))]
        return [
            known.get(part) or self._step(rule, part, formula, context, *cites)
            for rule, part, cites in steps
        ]

    def _introduce(self, goal: Formula, context: Context) -> Attempts:
        if goal.op == "AND" and self._permits("AND_I", goal):
            left = self._derive(goal.left, context)
            right = left and self._derive(goal.right, context.remembering(left))
            yield self._step("AND_I", goal, goal, context, left, right)
        elif goal.op == "IMPL":
            yield self._discharge("IMPL_I", goal, goal.right, context)
        elif goal.op == "NOT":
            yield self._discharge("NOT_I", goal, BOT, context)
        elif goal.op == "OR":
            if is_excluded_middle(goal):
                yield self._step("LEM", goal, goal, context)
            yield self._weaken("OR_I1", goal, goal.left, context)
            yield self._weaken("OR_I2", goal, goal.right, context)

    def _weaken(self, rule: str, goal: Formula, part: Formula, context: Context) -> Node | None:
        if not self._permits(rule, goal):
            return None
        return self._step(rule, goal, goal, context, self._derive(part, context))

    def _discharge(self, rule: str, goal: Formula, end: Formula, context: Context) -> Node | None:
        if not self._permits_boxes(rule, goal, context):
            return None
        assumption, inside = context.assuming(goal.left)
        last = self._derive(end, inside)
        return last and Node(goal, rule, context.depth, boxes=((assumption, last),))

    def _apply(self, fact: Node, goal: Formula, context: Context) -> Node | None:
        """Derive the antecedent of an implication, and go on from its consequent."""
        formula, table = fact.formula, self._table
        if not self._permits("IMPL_E", formula):
            return None
        minor = self._derive(
            formula.left, context.without(fact, ~table.true_rows(formula.left), table)
        )
        result = self._step("IMPL_E", formula.right, formula, context, fact, minor)
        return result and self._derive(goal, context.trade(fact, [result], table))

    def _clash(self, context: Context) -> Attempts:
        known = context.known
        for fact in context.facts:
            formula = fact.formula
            if formula.op == "NOT" and formula.left in known:
                yield self._step("NOT_E", BOT, formula, context, fact, known[formula.left])
            elif denial := known.get(negation(formula)):
                yield self._step("NOT_E", BOT, denial.formula, context, denial, fact)

    def _refute(self, context: Context) -> Attempts:
        """Reach BOT by deriving what a negation denies or an implication asks for."""
        asking = context.facts_of("NOT") + context.facts_of("IMPL")
        for fact in sorted(asking, key=lambda fact: fact.formula.left.op in (ATOM, "OR")):
            formula = fact.formula
            if formula.op == "IMPL":
                yield self._apply(fact, BOT, context)
            elif formula.left.op != ATOM:
                denied = self._derive(formula.left, context.without(fact, 0, self._table))
                yield self._step("NOT_E", BOT, formula, context, fact, denied)

    def _explode(self, goal: Formula, context: Context) -> Node | None:
        if not self._permits("BOT_E", goal):
            return None
        return self._step("BOT_E", goal, goal, context, self._derive(BOT, context))

    def _cases(self, goal: Formula, context: Context) -> Attempts:
        for fact in context.facts_of("OR"):
            yield self._split(fact, goal, context, lambda _, inside: self._derive(goal, inside))

    def _split(
        self,
        fact: Node,
        goal: Formula,
        context: Context,
        finish: Callable[[Node, Context], Node | None],
    ) -> Node | None:
        """Derive `goal` by OR_E, where `finish` leads from each assumption to it."""
        formula, table = fact.formula, self._table
        if not self._permits_boxes("OR_E", formula, context):
            return None
        boxes = []
        for case in formula.parts:
            assumption, inside = context.without(fact, table.true_rows(case), table).assuming(case)
            if not (last := finish(assumption, inside)):
                return None
            boxes.append((assumption, last))
        return Node(goal, "OR_E", context.depth, (fact,), tuple(boxes))

    def _indirect(self, goal: Formula, context: Context) -> Attempts:
        """Try the classical moves: excluded middle, and proof by contradiction."""
        if goal.op == "OR":
            denial = context.known.get(negation(goal))
            sides = [
                (part, partial(self._weaken, rule, goal, part))
                for rule, part in zip(("OR_I1", "OR_I2"), goal.parts, strict=True)
            ]
            for (part, then), (_, otherwise) in (sides, sides[::-1]):
                if not denial:
                    yield self._either(part, goal, context, then, otherwise)
                elif lemma := self._deny(part, denial, context, then):
                    yield otherwise(context.plus(lemma))
        doubled = negation(negation(goal))
        if self._permits("DNE", doubled):
            refuted = self._discharge("NOT_I", doubled, BOT, context)
            yield self._step("DNE", goal, doubled, context, refuted)
        yield self._either(
            goal, goal, context, partial(self._derive, goal), partial(self._explode, goal)
        )

    def _either(
        self, claim: Formula, goal: Formula, context: Context, then: Move, otherwise: Move
    ) -> Node | None:
        """Derive `goal` by cases on the excluded middle: `claim` holds, or its opposite does."""

        def finish(case: Node, inside: Context) -> Node | None:
            return then(inside) if case.formula == claim else otherwise(inside)

        body = claim.left if claim.op == "NOT" else claim
        law = compound("OR", body, negation(body))
        fact = self._step("LEM", law, law, context)
        return fact and self._split(fact, goal, context, finish)

    def _deny(self, claim: Formula, denial: Node, context: Context, then: Move) -> Node | None:
        """Derive NOT(claim), where `then` leads from `claim` to what `denial` denies."""
        goal = negation(claim)
        if not self._permits_boxes("NOT_I", goal, context):
            return None
        assumption, inside = context.assuming(claim)
        last = self._step("NOT_E", BOT, denial.formula, inside, denial, then(inside))
        return last and Node(goal, "NOT_I", context.depth, boxes=((assumption, last),))

    def _step(
        self, rule: str, result: Formula, principal: Formula, context: Context, *cites: Node | None
    ) -> Node | None:
        """Return a step without boxes, if all that it cites was found and some depth allows it."""
        found = tuple(filter(None, cites))
        if len(found) == len(cites) and self._permits(rule, principal):
            for depth in range(max((cite.floor for cite in found), default=0), context.depth + 1):
                if self._lookahead.allows_depth(rule, depth, principal):
                    return Node(result, rule, depth, found)
        return None

    def _permits(self, rule: str, principal: Formula) -> bool:
        refused = self._rulebook.always_refusing(rule, principal)
        return not refused and (rule, principal) not in self._avoided

    def _permits_boxes(self, rule: str, principal: Formula, context: Context) -> bool:
        return (
            self._permits(rule, principal)
            and self._lookahead.allows_depth(rule, context.depth, principal)
            and self._lookahead.allows_depth("assume", context.depth + 1, principal)
        )
