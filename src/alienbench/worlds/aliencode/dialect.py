"""A dialect: which variant holds in each altered slot, and what the operations are called."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from alienbench.worlds.aliencode.catalog.variant import Parameter, Variant
from alienbench.worlds.aliencode.language.formulas import Behaviour, behaviour
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.language.slots import SLOTS


@dataclass(frozen=True)
class Alteration:
    """A variant in its slot, with its parameter filled in."""

    slot: str
    variant: Variant
    k: Parameter | None = None

    @cached_property
    def behaviour(self) -> Behaviour:
        return behaviour(self.slot, self.variant.formula, self.k)

    @property
    def formula(self) -> str:
        filled = re.sub(r"\bk\b", repr(self.k), self.variant.formula)
        return filled.replace("+ -", "- ").replace("- -", "+ ")

    @property
    def words(self) -> str:
        return self.variant.words.format(k=self.k)

    @property
    def statement(self) -> str:
        return f"{SLOTS[self.slot].subject} {self.words}: `{self.formula}`."


class Dialect:
    """Immutable. Slots that it does not name follow the manual."""

    def __init__(self, alterations: Iterable[Alteration] = (), lexicon: Lexicon = USUAL) -> None:
        self.lexicon = lexicon
        self._by_slot = {alteration.slot: alteration for alteration in alterations}

    def __iter__(self) -> Iterator[Alteration]:
        return (self._by_slot[slot] for slot in SLOTS if slot in self._by_slot)

    def __contains__(self, slot: str) -> bool:
        return slot in self._by_slot

    def get(self, slot: str) -> Alteration | None:
        return self._by_slot.get(slot)

    def changed(self, slot: str, alteration: Alteration | None) -> "Dialect":
        """The same but for one slot. None returns it to the manual."""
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

    @cached_property
    def semantics(self) -> Semantics:
        behaviours = {slot: altered.behaviour for slot, altered in self._by_slot.items()}
        return Semantics(behaviours, self.lexicon)


MANUAL = Dialect()
