"""What the interpreter needs to know of a world."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from alienbench.worlds.aliencode.language.behaviours import Behaviour
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import Place

# Wraps the behaviour of a slot at a place, so that a run's calls can be counted or recorded.
Hook = Callable[[str, Place, Behaviour], Behaviour]


class Semantics(Protocol):
    @property
    def lexicon(self) -> Lexicon: ...

    def __contains__(self, slot: str) -> bool:
        """Return whether the slot is altered."""

    def behaviour(self, slot: str, place: Place) -> Behaviour: ...


@lru_cache(maxsize=256)
def settling_value(connective: Behaviour) -> bool | None:
    """Return the truth value of the first argument, if any, that makes the second irrelevant."""
    machine = Machine()
    for first in (False, True):
        if connective(machine, first, False) is connective(machine, first, True):
            return first
    return None
