"""Running one program many times, with one rule or one literal changed each time.

Binding a short program's literals and operations to a world takes half as long as running it.
So that is done once, and each variant leaves open only what it changes.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from alienbench.worlds.aliencode.language.compiler import Program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import LoadedProgram
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.language.syntax import Scalar


class Preloaded:
    """A program bound to a world, for runs with this limit on `operations`."""

    def __init__(self, program: Program, semantics: Semantics, operations: int | None) -> None:
        self._program = self._bound = program
        with suppress(ProgramError):  # then each run meets the error for itself
            given = LoadedProgram(program, semantics, Machine(operations=operations)).given
            # A stored rule may read a literal as a list, which one run could change for the next.
            unsafe = {n: v for n, v in program.literals.items() if not isinstance(given[n], Scalar)}
            self._bound = replace(program, literals=unsafe, uses={}, runtime=given)

    def open_at(self, slots: Collection[str]) -> Program:
        """Return the program for a world that differs only in these slots."""
        program, bound = self._program, self._bound
        literals = {name: each for name, each in program.literals.items() if each[0] in slots}
        uses = {name: each for name, each in program.uses.items() if each[0] in slots}
        return replace(bound, literals={**bound.literals, **literals}, uses={**bound.uses, **uses})

    def rewritten(self, old: Scalar, new: Scalar) -> Program:
        """Return the program with another literal in the place of `old`."""
        literals = self._program.literals.items()
        changed = {name: (slot, place, new) for name, (slot, place, v) in literals if v == old}
        return replace(self._bound, literals={**self._bound.literals, **changed})
