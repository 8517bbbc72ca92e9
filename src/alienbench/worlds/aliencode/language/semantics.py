"""What a world makes of each slot, in the form that a compiled program runs against."""

from collections.abc import Mapping
from typing import Any

from alienbench.worlds.aliencode.language.formulas import Behaviour, behaviour
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import LAZY, SLOTS


class Semantics:
    """The manual's behaviours, with `altered` in their place where given."""

    def __init__(self, altered: Mapping[str, Behaviour], lexicon: Lexicon = USUAL) -> None:
        self.lexicon = lexicon
        self.altered = frozenset(altered)
        self.behaviours = {**_MANUAL, **altered}
        if "function_integer" not in altered:
            self.behaviours["function_integer"] = self.behaviours["integer"]
        self.names: dict[str, Any] = dict(self.behaviours)
        for name in LAZY:
            self.names[f"{name}_settled_by"] = _settling_value(self.behaviours[name])


def _settling_value(connective: Behaviour) -> bool | None:
    """The truth value of the first argument, if any, that makes the second one irrelevant."""
    machine = Machine()
    for first in (False, True):
        if connective(machine, first, False) is connective(machine, first, True):
            return first
    return None


_MANUAL = {slot.id: behaviour(slot.id, slot.manual) for slot in SLOTS.values()}
