"""For a dialect, the route by which each of the manual's meanings can be had.

A meaning is settled only through meanings that were settled before it, so lowering ends. A slot's
own antidote is preferred. Another slot's operation, or an identity, is used only when no more
meanings can be settled that way.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from textwrap import dedent, indent

from alienbench.worlds.aliencode.catalog.identities import EXTRA_MEANINGS, IDENTITIES
from alienbench.worlds.aliencode.catalog.variant import Antidote
from alienbench.worlds.aliencode.dialect import Alteration, Dialect
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import SLOTS, literal_slot

MEANINGS = {slot.id: slot.operands for slot in SLOTS.values()} | EXTRA_MEANINGS


@dataclass(frozen=True)
class Route:
    """An antidote, and the altered slot that its `raw` calls. An identity has none."""

    antidote: Antidote
    through: Alteration | None


def slot_of(meaning: str) -> str:
    return meaning.removesuffix("_OF_TWO")


def find_routes(dialect: Dialect, usable: Collection[str] = SLOTS) -> dict[str, Route | None]:
    """None: write it as the manual does. A meaning that is left out cannot be expressed."""
    routes: dict[str, Route | None] = {
        meaning: None
        for meaning in MEANINGS
        if slot_of(meaning) in usable and _alteration(dialect, slot_of(meaning)) is None
    }
    own: list[tuple[str, Route]] = []
    borrowed: list[tuple[str, Route]] = []
    for meaning, route in _antidotes(dialect, usable):
        is_own = route.through is _alteration(dialect, slot_of(meaning))
        (own if is_own else borrowed).append((meaning, route))
    for meaning, codes in IDENTITIES.items():
        # A helper such as `backwards` has no slot, so its identity is its own route.
        offers = borrowed if slot_of(meaning) in SLOTS else own
        offers += [(meaning, Route(Antidote(code), None)) for code in codes]
    # Settling a meaning that has no antidote of its own may let another use the one that it has.
    with_own = {meaning for meaning, _ in own}
    offers = own + sorted(borrowed, key=lambda offer: offer[0] in with_own)
    while offer := next((o for o in offers if _is_ready(*o, routes)), None):
        routes[offer[0]] = offer[1]
        offers = [other for other in offers if other[0] != offer[0]]
    return routes


def is_complete(dialect: Dialect, usable: Collection[str] = SLOTS) -> bool:
    """Whether every program within `usable` can be lowered. EMIT can always go through FUSE."""
    wanted = {meaning for meaning in MEANINGS if slot_of(meaning) in usable} - {"EMIT"}
    return find_routes(dialect, usable).keys() >= wanted


@cache
def body_of(code: str) -> ast.Block:
    """An antidote's code as the body of a function."""
    text = dedent(code).strip()
    text = text if "\n" in text else f"DELIVER {text}"
    (function,) = parse(f"CRAFT antidote():\n{indent(text, '    ')}")
    assert isinstance(function, ast.Craft)
    return function.body


def _alteration(dialect: Dialect, slot: str) -> Alteration | None:
    if slot == "function_integer":
        return dialect.get(slot) or dialect.get("integer")
    return dialect.get(slot)


def _antidotes(dialect: Dialect, usable: Collection[str]) -> Iterator[tuple[str, Route]]:
    for slot in SLOTS:
        if slot in usable and (alteration := _alteration(dialect, slot)):
            for antidote in alteration.variant.antidotes:
                yield antidote.meaning or slot, Route(antidote, alteration)


def _is_ready(meaning: str, route: Route, routes: dict[str, Route | None]) -> bool:
    return meaning not in routes and routes.keys() >= _needs(route.antidote.code)


@cache
def _needs(code: str) -> frozenset[str]:
    needs = set()
    for node in ast.walk(body_of(code)):
        match node:
            case ast.Operation(name):
                needs.add(name)
            case ast.Literal(value):
                needs.add(literal_slot(value, in_function=True))
            case ast.Name("k"):
                needs.add("function_integer")
            case ast.Name(name) if name in EXTRA_MEANINGS:
                needs.add(name)
    return frozenset(needs)
