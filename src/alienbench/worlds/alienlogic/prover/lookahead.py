"""Predicting which steps the conditions will refuse, before the steps are written as lines."""

from functools import lru_cache

from alienbench.worlds.alienlogic.kernel.conditions import Condition, Guard, Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import Formula
from alienbench.worlds.alienlogic.kernel.proofs import Line, Trail

_NO_LINES = Trail()


class Lookahead:
    def __init__(self, rulebook: Rulebook) -> None:
        # By rule, and by the one guard that is neither on shape nor on depth.
        self._conditions: dict[tuple[str, Guard | None], list[Condition]] = {}
        for condition in rulebook.conditions:
            others = [guard for guard in condition.contexts if guard.test != "deeper_than"]
            if condition.contexts and len(others) < 2:
                for rule in condition.rules:
                    key = (rule, others[0] if others else None)
                    self._conditions.setdefault(key, []).append(condition)

    def allows_depth(self, rule: str, depth: int, principal: Formula) -> bool:
        return not self.refuses(rule, None, depth, principal)

    def refuses(self, rule: str, guard: Guard | None, depth: int, principal: Formula) -> bool:
        """Return whether a step at this depth is refused if it is so written that `guard` holds."""
        conditions = self._conditions.get((rule, guard))
        if not conditions:
            return False
        line = Line(1, depth, principal, rule)
        return any(
            each.fits(principal)
            and all(other == guard or other.holds(line, _NO_LINES) for other in each.contexts)
            for each in conditions
        )


lookahead_of = lru_cache(maxsize=16)(Lookahead)
