"""What a world calls each operation.

A syntax tree holds slots, whatever the names. Names matter only where text is read or written.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from alienbench.worlds.aliencode.language.slots import OPERATIONS

USUAL_NAME = re.compile(rf"\b(?:{'|'.join(OPERATIONS)})\b")


@dataclass(frozen=True)
class Lexicon:
    renamed: tuple[tuple[str, str], ...] = ()  # (slot, name); the others keep their usual names

    @cached_property
    def _names(self) -> dict[str, str]:
        return dict(self.renamed)

    @cached_property
    def operations(self) -> dict[str, str]:
        """The slot of each operation's name."""
        return {self.name(slot): slot for slot in OPERATIONS}

    def name(self, slot: str) -> str:
        return self._names.get(slot, slot)

    def spell(self, text: str) -> str:
        """Return `text` with the world's names for the operations.

        Use it only on our own text: in an agent's, it would rewrite strings and variables too.
        """
        return USUAL_NAME.sub(lambda usual: self.name(usual[0]), text) if self.renamed else text


USUAL = Lexicon()
