"""Comparing the output of runs, when a run that was stopped early shows only its beginning."""

from dataclasses import dataclass
from typing import Self

from alienbench.worlds.aliencode.language.interpreter import Run


@dataclass(frozen=True)
class ObservedOutput:
    """The output of a run: all of it, or only its first lines."""

    text: str
    is_whole: bool = True

    @classmethod
    def by(cls, run: Run) -> Self:
        return cls(run.text) if run.finished else cls(run.output, is_whole=False)

    def contradicts(self, other: Self) -> bool:
        """Return whether the two texts differ however they go on."""
        if self.is_whole and other.is_whole:
            return self.text != other.text
        return not (self._may_begin(other) or other._may_begin(self))

    def _may_begin(self, other: Self) -> bool:
        return not self.is_whole and (
            not self.text or f"{other.text}\n".startswith(f"{self.text}\n")
        )
