"""The manuals: one for tiny worlds, one for easy ones, and the full one. None depends on a rule."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from alienbench.worlds.aliencode.language import limits
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.slots import OPERATIONS, SLOTS

_ROW = re.compile(r"^\| `([A-Z_]+)\(.* \| (.*) \|$", re.MULTILINE)  # an operation, and its meaning


@dataclass(frozen=True, eq=False)
class Manual:
    file: str
    silent_on: tuple[str, ...] = ()  # slots; the row of such an operation is left out

    @cached_property
    def text(self) -> str:
        text = (files(__package__) / self.file).read_text(encoding="utf-8")
        lines = (line for line in text.split("\n") if _operation_of(line) not in self.silent_on)
        text = "\n".join(lines).strip()
        return text.format(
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
        """The slots that the manual describes."""
        left_out = {*self.silent_on, *OPERATIONS} - set(re.findall(r"(\w+)\(", self.text))
        return tuple(slot for slot in SLOTS if slot not in left_out)


def _operation_of(line: str) -> str | None:
    row = _ROW.match(line)
    return row[1] if row else None


FULL_MANUAL = Manual("manual.md")
SHORT_MANUAL = Manual("short_manual.md", silent_on=("float", "assignment"))
EASY_MANUAL = Manual(
    "manual.md",
    silent_on=(
        "COIL",
        "ATOP",
        "BENEATH",
        "EXPEL",
        "IMPRINT",
        "SOME_OF",
        "EVERY_OF",
        "GATHER",
        "PAIR",
        "STRAIN",
    ),
)


def lexicon_in(briefing: str) -> Lexicon:
    """Return the operations' names in a briefing, recognising each by its description."""
    slots = {meaning: slot for slot, meaning in _ROW.findall(FULL_MANUAL.text)}
    named = ((slots.get(meaning), name) for name, meaning in _ROW.findall(briefing))
    return Lexicon(tuple((slot, name) for slot, name in named if slot and slot != name))
