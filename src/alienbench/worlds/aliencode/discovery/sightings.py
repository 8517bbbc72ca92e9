"""What a run shows, as far as it is known. A run that is stopped early shows only a beginning."""

from dataclasses import dataclass
from typing import Self

from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError
from alienbench.worlds.aliencode.language.interpreter import Session, result_of
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.probing import cut_output, over_cap


@dataclass(frozen=True)
class Sighting:
    """The whole of a text, or its first lines."""

    text: str
    is_whole: bool = True

    def contradicts(self, other: Self) -> bool:
        """True only if the two texts differ however they go on."""
        if self.is_whole and other.is_whole:
            return self.text != other.text
        return not (self._may_begin(other) or other._may_begin(self))

    def _may_begin(self, other: Self) -> bool:
        return not self.is_whole and (
            not self.text or f"{other.text}\n".startswith(f"{self.text}\n")
        )


@dataclass(frozen=True)
class Run:
    output: str
    error: str
    finished: bool  # within the steps that it was given
    steps: int

    def shown(self, cut: bool) -> Sighting:
        """`cut` as the result of a probe is."""
        output = cut_output(self.output) if cut else self.output
        if self.finished:
            return Sighting(result_of(output, self.error).text)
        return Sighting(output, is_whole=False)


def run_within(program: Program, dialect: Dialect, steps: int) -> Run:
    lines: list[str] = []
    error, finished, left = "", True, steps
    try:
        session = Session(program, dialect, steps)
        lines = session.machine.lines
        try:
            session.start()
        finally:
            left = max(session.machine.left, 0)
    except OutOfStepsError:
        finished = False
    except ProgramError as fault:
        error = str(fault)
    return Run("\n".join(lines), error, finished, steps - left)


def program_of(probe: str, lexicon: Lexicon) -> Program | None:
    """None for a probe that is not run, and so shows nothing of any rule."""
    try:
        tree = parse(probe, lexicon)
    except ProgramError:
        return None
    return None if over_cap(probe, tree, lexicon) else compile_program(tree)
