"""A dialect: the rule of each altered slot, and what the operations are called."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from alienbench.worlds.aliencode.language.behaviours import Behaviour, by_the_manual
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.slots import SLOTS, Place
from alienbench.worlds.aliencode.rules.trees import Alteration


class Dialect:
    """An immutable set of rules. Slots that it does not name follow the manual."""

    def __init__(self, alterations: Iterable[Alteration] = (), lexicon: Lexicon = USUAL) -> None:
        self.lexicon = lexicon
        self._by_slot = {alteration.slot: alteration for alteration in alterations}

    def __iter__(self) -> Iterator[Alteration]:
        return (self._by_slot[slot] for slot in SLOTS if slot in self._by_slot)

    def __contains__(self, slot: str) -> bool:
        return slot in self._by_slot

    def get(self, slot: str) -> Alteration | None:
        """Return the slot's own rule."""
        return self._by_slot.get(slot)

    def in_force(self, slot: str) -> Alteration | None:
        """Return the rule that decides the slot. `function_integer` falls back on `integer`."""
        own = self._by_slot.get(slot)
        return self._by_slot.get("integer") if not own and slot == "function_integer" else own

    def behaviour(self, slot: str, place: Place) -> Behaviour:
        rule = self.in_force(slot)
        return rule.behaviour(place) if rule else by_the_manual(slot)

    def changed(self, slot: str, alteration: Alteration | None) -> "Dialect":
        """Copy it with another rule for one slot. None returns the slot to the manual."""
        others = [other for other in self._by_slot.values() if other.slot != slot]
        return Dialect([*others, alteration] if alteration else others, self.lexicon)

    def without(self, slot: str) -> "Dialect":
        return self._each_undone.get(slot, self)

    @cached_property
    def by_the_manual(self) -> "Dialect":
        return Dialect((), self.lexicon)

    @cached_property
    def _each_undone(self) -> dict[str, "Dialect"]:
        return {slot: self.changed(slot, None) for slot in self._by_slot}
