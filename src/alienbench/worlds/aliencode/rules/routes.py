"""The shortest way to compute each of the manual's meanings in a dialect.

A route is one such way: a rule's inverse, or an identity. It uses only meanings that were settled
before it, so lowering ends. As in Dijkstra's algorithm, the next to be settled is the one that
takes the least code, with all the helpers that it needs.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.slots import literal_slot
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.identities import EXTRA_MEANINGS, IDENTITIES
from alienbench.worlds.aliencode.rules.inverses import (
    IN_A_HELPER,
    MEANINGS,
    body_of,
    cases_for,
    inverses_of,
    meanings_of,
    slot_of,
)
from alienbench.worlds.aliencode.rules.trees import Alteration
from alienbench.worlds.aliencode.rules.writing import WRITTEN, fixup_of

_NODES_OF_A_HELPER = 4
# A slot's own inverse is worth this much more code, since a task is to need the slot's rule.
_NODES_OF_A_DETOUR = 12


@dataclass(frozen=True, eq=False)
class Route:
    meaning: str
    body: ast.Block
    through: str | None  # the slot that `raw` calls; an identity has none
    needs: frozenset[str]
    nodes: int


class Routes:
    """The route of each meaning that a dialect can express. It is None for an unaltered meaning."""

    def __init__(self, dialect: Dialect, usable: Collection[str], sequences: type) -> None:
        self._routes: dict[str, Route | None] = {
            meaning: None
            for meaning in MEANINGS
            if slot_of(meaning) in usable and _is_unaltered(dialect, meaning)
        }
        self._sequences = sequences
        self._helpers = {meaning: frozenset[Route]() for meaning in self._routes}
        rules = ((slot, dialect.in_force(slot)) for slot in usable)
        candidates = [
            each for slot, rule in rules if rule for each in _candidates(slot, rule, sequences)
        ]
        candidates += _identities()
        while ready := [
            each
            for each in candidates
            if each.meaning not in self._routes and self._routes.keys() >= each.needs
        ]:
            best = min(ready, key=self._price)
            self._routes[best.meaning] = best
            self._helpers[best.meaning] = self._helpers_for(best.needs) | {best}
            candidates = [each for each in candidates if each.meaning not in self._routes]

    def __contains__(self, meaning: str) -> bool:
        return meaning in self._routes

    def __getitem__(self, meaning: str) -> Route | None:
        return self._routes[meaning]

    def nodes_for(self, meanings: Collection[str]) -> int | None:
        """Count the nodes of all the helpers for some meanings. Return None if one has no route."""
        if not all(meaning in self._routes for meaning in meanings):
            return None
        return sum(route.nodes for route in self._helpers_for(meanings))

    def nodes_to_undo(self, rule: Alteration) -> int | None:
        """Count the nodes that a new rule's inverse would take on these routes, or return None."""
        own = meanings_of(rule.slot)[0]
        candidates = (o for o in _candidates(rule.slot, rule, self._sequences) if o.meaning == own)
        able = (o for o in candidates if own not in o.needs and self._routes.keys() >= o.needs)
        return min(map(self._price, able), default=None)

    def slots_for(self, meanings: Collection[str]) -> set[str]:
        """Return the altered slots that the helpers behind some meanings go through."""
        return {route.through for route in self._helpers_for(meanings) if route.through}

    def _helpers_for(self, meanings: Collection[str]) -> frozenset[Route]:
        return frozenset[Route]().union(*(self._helpers[meaning] for meaning in meanings))

    def _price(self, route: Route) -> int:
        detour = _NODES_OF_A_DETOUR * (route.through != slot_of(route.meaning))
        return route.nodes + detour + sum(each.nodes for each in self._helpers_for(route.needs))


def meanings_in(block: ast.Block) -> frozenset[str]:
    """Return the meanings that the body of a function relies on."""
    needs = set()
    for node in ast.walk(block):
        match node:
            case ast.Operation(name, [_, _, *_]) if f"{name}_OF_TWO" in MEANINGS:
                needs.add(f"{name}_OF_TWO")
            case ast.Operation(name):
                needs.add(name)
            case ast.Literal(value):
                needs.add(literal_slot(value, in_function=True))
            case ast.Call(ast.Name(name)) if name in EXTRA_MEANINGS:
                needs.add(name)
            case ast.Sweep():
                needs.add("SWEEP")
            case ast.Assign([_, _, *_]):
                needs.add("assignment")
    return frozenset(needs)


def _is_unaltered(dialect: Dialect, meaning: str) -> bool:
    rule = dialect.in_force(slot_of(meaning))
    if rule and rule.slot == "DELIVER":
        return cases_for(rule, meaning, list)[0].effect.is_manual
    return rule is None


@lru_cache(maxsize=1024)
def _candidates(slot: str, rule: Alteration, sequences: type) -> list[Route]:
    return list(_each_candidate(slot, rule, sequences))


def _each_candidate(slot: str, rule: Alteration, sequences: type) -> Iterator[Route]:
    if slot == "assignment":
        yield Route(slot, [], slot, frozenset(), 0)
    elif slot in WRITTEN:
        fixups = {fixup_of(effect) for _, effect in rule.cases_at(IN_A_HELPER)}
        if None not in fixups:
            body = [line for fixup in fixups if fixup and fixup != "r" for line in body_of(fixup)]
            yield _route(slot, body, slot)
    else:
        for meaning, inverse in inverses_of(rule, sequences):
            yield _route(meaning, inverse, slot)


@cache
def _identities() -> list[Route]:
    return [_route(m, body_of(code), None) for m, codes in IDENTITIES.items() for code in codes]


def _route(meaning: str, body: ast.Block, through: str | None) -> Route:
    # The only SWEEP in the inverse of SWEEP is the altered one.
    needs = meanings_in(body) - ({"SWEEP"} if through == "SWEEP" else set())
    nodes = sum(1 for _ in ast.walk(body))
    return Route(meaning, body, through, needs, nodes and nodes + _NODES_OF_A_HELPER)
