"""Snippets: a few lines of program that exercise one case of one rule.

A snippet is a call on everyday operands, at the top level, in a function or in a loop, and prints
the result. Snippets are the same at every level, so that no level's tasks are longer.
"""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.behaviours import by_the_manual
from alienbench.worlds.aliencode.language.slots import (
    LITERALS,
    MUTATING,
    OPERATIONS,
    PLACES,
    TOP,
    Place,
)
from alienbench.worlds.aliencode.rules import samples
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.operands import Arguments, draw_arguments, integer, word
from alienbench.worlds.aliencode.rules.spelling import calling, emit, helpers_for, spelt
from alienbench.worlds.aliencode.rules.trees import Alteration
from alienbench.worlds.aliencode.tasks.prompts import HOLE

_INTEGERS = ("integer", "function_integer")
_ARITHMETIC = ("SHATTER", "WEAVE", "PARE")
_GIVE_INTEGERS = (*_ARITHMETIC, "COIL", "RESIDUE", "HALVE", "GAUGE", "NADIR", "APEX", "PLUCK")
_GIVE_LISTS = ("STRAND", "KNOT", "CARVE", "ORDER", "GATHER", "EXTENT")
IN_GAPS = (*_GIVE_INTEGERS, *_GIVE_LISTS, *_INTEGERS, "DELIVER")

_DELIVERED_BY = {
    "int": (*_ARITHMETIC, "APEX", "NADIR"),
    "list": ("STRAND", "ORDER"),
    "str": ("FUSE",),
}
_WEIGHTS_OF_PLACES = (10, 4, 3, 1)
_SHARE_NESTED = 0.2
_FILLINGS = range(-20, 61)
_DRAWS = 200
_X = ast.Name("x")


class Snippets:
    def __init__(self, dialect: Dialect, usable: Collection[str], rng: Random) -> None:
        self.dialect, self.usable, self.rng = dialect, usable, rng

    def printing(self, slot: str, case: int, name: str) -> ast.Block | None:
        """Write a snippet for a prediction. If it needs a function, that is called `name`."""
        if not (aimed := self._aimed(slot, case, PLACES)):
            return None
        slot, place, arguments = aimed
        outside = place._replace(in_loop=False) if place.in_loop else TOP
        takes_x = place != TOP and slot in OPERATIONS and slot not in (*MUTATING, "STRAIN")
        setup, shown = calling(slot, self._operands(slot, arguments, place, takes_x))
        if slot in _GIVE_INTEGERS and self.rng.random() < _SHARE_NESTED:
            shown = [self._combined(shown[0], self._spelt(integer(self.rng), place))]
        body = [*setup, *map(emit, shown)]
        if place.in_loop:
            items: Any = (
                [arguments[0], self._another(slot, arguments)] if takes_x else word(self.rng, 2)
            )
            body = [ast.Sweep([_X], self._spelt(items, outside), body)]
        if place.in_function:
            given = [self._spelt(arguments[0], TOP)] if takes_x and not place.in_loop else []
            if len(shown) == 1 and not place.in_loop:
                body = _delivering(name, setup, shown[0], given)
            else:
                body = [ast.Craft(name, [_X] * len(given), body), ast.Call(ast.Name(name), given)]
        return [*helpers_for(slot), *body]

    def with_a_gap(
        self, slot: str, case: int, through: str | None, in_function: bool
    ) -> tuple[ast.Block, int] | None:
        """Write a snippet that prints one integer, and the literal that belongs in its hole.

        The integer may be made to go `through` PLUCK.
        """
        if not (aimed := self._aimed(slot, case, PLACES[in_function:2])):
            return None
        slot, place, arguments = aimed
        operands = self._operands(slot, arguments, place, takes_x=False)
        hole, filling = ast.Name(HOLE), self._spelt(self.rng.choice(_FILLINGS), place)
        is_inside = slot in _ARITHMETIC and self.rng.random() < 0.6
        if is_inside:
            position = self.rng.randrange(2)
            filling, operands[position] = operands[position], hole
        (value,) = calling(slot, operands)[1]
        if through and slot not in (*_GIVE_LISTS, through):
            others = [self._spelt(integer(self.rng), place) for _ in range(2)]
            value, slot = ast.Operation("STRAND", self.rng.sample([value, *others], 3)), "STRAND"
        if slot in _GIVE_LISTS:
            value = ast.Operation("PLUCK", [value, self._spelt(self.rng.randint(0, 2), place)])
        value = value if is_inside else self._combined(value, hole)
        assert isinstance(filling, ast.Literal) and isinstance(filling.value, int)
        block = _delivering("f", [], value, []) if place.in_function else [emit(value)]
        return block, filling.value

    def _aimed(
        self, slot: str, case: int, places: Sequence[Place]
    ) -> tuple[str, Place, Arguments] | None:
        """Draw a call that falls under this case, and on which the manual is wrong."""
        rule, rng = self.dialect.get(slot), self.rng
        assert rule
        if slot == "DELIVER":
            able = _DELIVERED_BY[rule.layout[case].name]
            slot = rng.choice([each for each in able if each in self.usable])
            return slot, PLACES[1], draw_arguments(slot, rng)
        if slot in _INTEGERS:
            places = [p for p in places if p.in_function == (slot == "function_integer")] or places
        weights = [_WEIGHTS_OF_PLACES[PLACES.index(place)] for place in places]
        for _ in range(_DRAWS):
            (place,), drawn = rng.choices(places, weights), draw_arguments(slot, rng)
            for arguments in (drawn, drawn[::-1]):  # some effects take their operands in reverse
                seen = samples.outcome(slot, rule.behaviour(place), arguments)
                if seen != samples.ERROR:
                    is_wrong = seen != samples.outcome(slot, by_the_manual(slot), arguments)
                    if is_wrong and rule.case_for(arguments, place) == case:
                        return slot, place, arguments
                    break
        return None

    def _operands(
        self, slot: str, arguments: Arguments, place: Place, takes_x: bool
    ) -> list[ast.Expression]:
        if slot in LITERALS:
            return [ast.Literal(*arguments)]
        operands = [self._spelt(value, place) for value in arguments]
        return [_X, *operands[1:]] if takes_x else operands

    def _another(self, slot: str, arguments: Arguments) -> Any:
        """Draw a second value for the first operand."""
        others = (draw_arguments(slot, self.rng)[0] for _ in range(_DRAWS))
        return next((v for v in others if type(v) is type(arguments[0])), arguments[0])

    def _combined(self, first: ast.Expression, second: ast.Expression) -> ast.Expression:
        return ast.Operation(self.rng.choice(_ARITHMETIC), self.rng.sample([first, second], 2))

    def _spelt(self, value: Any, place: Place) -> ast.Expression:
        # Only integers are written as the world needs them: other inverses would show their rule.
        return spelt(value, place, self._rule_of_integers)

    def _rule_of_integers(self, slot: str) -> Alteration | None:
        return self.dialect.in_force(slot) if slot in _INTEGERS else None


def _delivering(
    name: str, setup: ast.Block, value: ast.Expression, given: Sequence[ast.Expression]
) -> list[ast.Statement]:
    function = ast.Craft(name, [_X] * len(given), [*setup, ast.Deliver(value)])
    return [function, emit(ast.Call(ast.Name(name), given))]
