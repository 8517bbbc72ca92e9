"""The two manuals. Neither depends on a world's rules."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from alienbench.worlds.aliencode.language import limits
from alienbench.worlds.aliencode.language.slots import OPERATIONS, SLOTS


@dataclass(frozen=True)
class Manual:
    file: str
    silent_on: tuple[str, ...] = ()  # beside the operations that it does not name

    @cached_property
    def text(self) -> str:
        text = (files(__package__) / self.file).read_text(encoding="utf-8")
        return text.strip().format(
            steps=limits.MAX_STEPS,
            call_depth=limits.MAX_CALL_DEPTH,
            characters=limits.MAX_SOURCE_CHARACTERS,
            functions=limits.MAX_FUNCTIONS,
            call_nesting=limits.MAX_CALL_NESTING,
            block_nesting=limits.MAX_BLOCK_NESTING,
            loop_nesting=limits.MAX_LOOP_NESTING,
        )

    @cached_property
    def slots(self) -> tuple[str, ...]:
        """Those that it describes."""
        left_out = {*self.silent_on, *OPERATIONS} - set(re.findall(r"(\w+)\(", self.text))
        return tuple(slot for slot in SLOTS if slot not in left_out)


FULL_MANUAL = Manual("manual.md")
SHORT_MANUAL = Manual("short_manual.md", silent_on=("float", "assignment"))
