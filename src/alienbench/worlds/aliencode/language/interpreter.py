"""Running a program in a world."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from traceback import walk_tb
from types import FrameType
from typing import Any, Protocol

from alienbench.core.wording import clipped
from alienbench.core.world import Result
from alienbench.worlds.aliencode.language.compiler import FILENAME, Program, compile_program
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError, RefusalError
from alienbench.worlds.aliencode.language.formulas import OPERAND_FAULTS
from alienbench.worlds.aliencode.language.inlining import LostBetError, inlined
from alienbench.worlds.aliencode.language.limits import (
    MAX_CALL_DEPTH,
    MAX_STEPS,
    MAX_VALUE_NESTING,
)
from alienbench.worlds.aliencode.language.machine import Function, Machine, callee
from alienbench.worlds.aliencode.language.semantics import Semantics

NO_OUTPUT = "(no output)"
_STEPS_BEFORE_INLINING = 10_000
_LONGEST_CODE_TO_INLINE = 30_000  # compiling more again would cost more than it saves
_FRAMES_NEEDED = MAX_CALL_DEPTH + MAX_VALUE_NESTING + 100


class HasSemantics(Protocol):
    @property
    def semantics(self) -> Semantics: ...


@dataclass(frozen=True)
class CodeResult(Result):
    """`output` is what was printed, also before an error, and `error` the message or ""."""

    output: str
    error: str


def result_of(output: str, error: str = "") -> CodeResult:
    text = "\n".join(filter(None, [output, error])) or NO_OUTPUT
    return CodeResult(not error, text, output, error)


def run(source: str | Program, dialect: HasSemantics, max_steps: int = MAX_STEPS) -> CodeResult:
    _make_room_on_stack()
    try:
        program = _compiled(source, dialect)
    except ProgramError as error:
        return result_of("", str(error))
    if max_steps > _STEPS_BEFORE_INLINING and len(program.python) <= _LONGEST_CODE_TO_INLINE:
        # A run has no effect but its output, so it can be dropped and begun again.
        result, out_of_steps = _attempt(program, dialect, _STEPS_BEFORE_INLINING)
        if not out_of_steps:
            return result
        with suppress(LostBetError, *OPERAND_FAULTS):
            result, out_of_steps = _attempt(inlined(program, dialect.semantics), dialect, max_steps)
            if result.ok or out_of_steps:
                return result
    return _attempt(program, dialect, max_steps)[0]


def _compiled(source: str | Program, dialect: HasSemantics) -> Program:
    return compile_program(source, dialect.semantics.lexicon) if isinstance(source, str) else source


def _attempt(program: Program, dialect: HasSemantics, max_steps: int) -> tuple[CodeResult, bool]:
    session = Session(program, dialect, max_steps)
    try:
        session.start()
    except ProgramError as error:
        return result_of(session.output, str(error)), isinstance(error, OutOfStepsError)
    return result_of(session.output), False


class Session:
    """A program bound to a world. `start` and each `call` have a step budget of their own."""

    def __init__(
        self, source: str | Program, dialect: HasSemantics, max_steps: int = MAX_STEPS
    ) -> None:
        _make_room_on_stack()
        self.program = _compiled(source, dialect)
        self.lexicon = dialect.semantics.lexicon
        self.machine = Machine(max_steps)
        semantics, names = dialect.semantics, self.program.names
        self.globals: dict[str, Any] = {
            **semantics.names,
            **self.program.runtime,
            "m": self.machine,
            "function": lambda name, arity: partial(Function, names[name], arity),
        }
        reader = Machine()  # literals are part of the source, and cost no steps
        for position, (slot, written) in enumerate(self.program.literals):
            self.globals[f"c{position}"] = semantics.behaviours[slot](reader, written)

    @property
    def output(self) -> str:
        return "\n".join(self.machine.lines)

    def start(self) -> None:
        """Run the top level."""
        self._enter(exec, self.program.code, self.globals)

    def defines(self, name: str) -> bool:
        return isinstance(self._global(name), Function)

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        """Call a top-level function on real values, which no literal rule touches."""
        if not self.defines(name):
            raise ProgramError(f"there is no function {name}")
        self.machine.lines.clear()
        return self._enter(callee(self._global(name), len(arguments)), *arguments)

    def _global(self, name: str) -> object:
        names = self.program.names
        return self.globals.get(f"v{names.index(name)}") if name in names else None

    def _enter(self, code: Callable[..., Any], *arguments: Any) -> Any:
        self.machine.left, self.machine.depth = self.machine.budget, 0
        try:
            return code(*arguments)
        except RefusalError as error:
            failure = ProgramError(self.lexicon.spell(error.cause), self._line_of(error))
        except ProgramError as error:
            failure = type(error)(error.cause, self._line_of(error))
        except NameError as error:
            name = clipped(self.program.names[int(re.findall(r"'v(\d+)'", str(error))[0])])
            cause = f"{name} is not defined"
            if isinstance(error, UnboundLocalError):
                cause = f"{name} is local to this function, and is used before it is set"
            failure = ProgramError(cause, self._line_of(error))
        # Raised out here, so that the frames of the run and all their values are let go.
        raise failure

    def _line_of(self, error: Exception) -> int | None:
        places = walk_tb(error.__traceback__)
        lines = [line for frame, line in places if frame.f_code.co_filename == FILENAME]
        return self.program.line_of(lines[-1]) if lines and lines[-1] else None


def _make_room_on_stack() -> None:
    """Our counted limits must be met before Python's, however deep the caller is."""
    needed = _FRAMES_NEEDED
    frame: FrameType | None = sys._getframe()
    while frame:
        needed, frame = needed + 1, frame.f_back
    if sys.getrecursionlimit() < needed:
        sys.setrecursionlimit(needed)
