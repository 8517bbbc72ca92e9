"""Running a program in a world."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

from alienbench.core.wording import clipped
from alienbench.core.world import Result
from alienbench.worlds.aliencode.language.behaviours import OPERAND_FAULTS, Behaviour
from alienbench.worlds.aliencode.language.compiler import FILENAME, Program, compile_program
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError, RefusalError
from alienbench.worlds.aliencode.language.inlining import SpeculationError, inlined
from alienbench.worlds.aliencode.language.limits import (
    MAX_CALL_DEPTH,
    MAX_STEPS,
    MAX_VALUE_NESTING,
)
from alienbench.worlds.aliencode.language.machine import Function, Machine, callee
from alienbench.worlds.aliencode.language.semantics import Hook, Semantics, settling_value
from alienbench.worlds.aliencode.language.slots import LAZY, OPERATIONS, TOP

NO_OUTPUT = "(no output)"
_STEPS_BEFORE_INLINING = 10_000
_LONGEST_CODE_TO_INLINE = 30_000  # compiling more again would cost more than it saves
# A call through STRAIN counts 4, and takes up to 12 of Python's frames.
_FRAMES_NEEDED = 3 * MAX_CALL_DEPTH + MAX_VALUE_NESTING + 100


@dataclass(frozen=True)
class CodeResult(Result):
    """A run's result. `output` is what was printed, also before an error; `error` may be empty."""

    output: str
    error: str


def result_of(output: str, error: str = "") -> CodeResult:
    return CodeResult(not error, _shown(output, error), output, error)


def _shown(output: str, error: str) -> str:
    return "\n".join(filter(None, [output, error])) or NO_OUTPUT


def run(source: str | Program, semantics: Semantics, max_steps: int = MAX_STEPS) -> CodeResult:
    _make_room_on_stack()
    try:
        program = _compiled(source, semantics)
    except ProgramError as error:
        return result_of("", str(error))
    if max_steps > _STEPS_BEFORE_INLINING and len(program.python) <= _LONGEST_CODE_TO_INLINE:
        # A run has no effect but its output, so it can be dropped and begun again.
        first = attempt(program, semantics, _STEPS_BEFORE_INLINING)
        if first.finished:
            return first.result
        with suppress(SpeculationError, ProgramError, *OPERAND_FAULTS):
            second = attempt(inlined(program, semantics), semantics, max_steps)
            if not (second.error and second.finished):
                return second.result
    return attempt(program, semantics, max_steps).result


def _compiled(source: str | Program, semantics: Semantics) -> Program:
    return compile_program(source, semantics.lexicon) if isinstance(source, str) else source


class Run(NamedTuple):
    output: str
    error: str
    finished: bool  # within the steps that it was given
    steps: int
    operations: int

    @property
    def result(self) -> CodeResult:
        return result_of(self.output, self.error)

    @property
    def text(self) -> str:
        return _shown(self.output, self.error)


def attempt(
    program: Program,
    semantics: Semantics,
    max_steps: int,
    hook: Hook | None = None,
    operations: int | None = None,
) -> Run:
    """Run compiled code once, as it is, and return what happened."""
    machine = Machine(max_steps, operations)
    error, finished = "", True
    try:
        LoadedProgram(program, semantics, machine, hook).start()
    except ProgramError as fault:
        error, finished = str(fault), not isinstance(fault, OutOfStepsError)
    return Run(
        "\n".join(machine.lines),
        error,
        finished,
        max_steps - max(machine.left, 0),
        machine.executed,
    )


class LoadedProgram:
    """A program bound to a world. `start` and each `call` reset the machine's budgets."""

    def __init__(
        self,
        source: str | Program,
        semantics: Semantics,
        machine: Machine,
        hook: Hook | None = None,
    ) -> None:
        _make_room_on_stack()
        self.program = program = _compiled(source, semantics)
        self.semantics = semantics
        self.machine = machine
        self.globals: dict[str, Any] = {}
        self.given: dict[str, Any] = {
            **program.runtime,
            "m": machine,
            "function": lambda name, arity: partial(Function, program.names[name], arity),
        }
        reader = Machine()  # literals are part of the source, and cost no steps
        for name, (slot, place, written) in program.literals.items():
            read = semantics.behaviour(slot, place)
            read = hook(slot, place, read) if hook else read
            self.given[name] = read(reader, written)
        for name, (slot, place) in program.uses.items():
            apply = semantics.behaviour(slot, place)
            if slot in LAZY:
                self.given[f"{name}_settled_by"] = settling_value(apply)
            if machine.operations and slot in OPERATIONS:
                apply = partial(_counted, apply)
            self.given[name] = hook(slot, place, apply) if hook else apply

    def start(self) -> None:
        """Run the top level, with nothing left of an earlier run."""
        self.globals = dict(self.given)
        self._enter(exec, self.program.code, self.globals)

    def defines(self, name: str) -> bool:
        return isinstance(self._global(name), Function)

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        """Call a function as the top level would, on real values that no literal rule touches."""
        if not self.defines(name):
            raise ProgramError(f"there is no function {name}")
        self.machine.lines.clear()
        function = callee(self._global(name), len(arguments))
        deliver = self.semantics.behaviour("DELIVER", TOP)
        return self._enter(lambda: deliver(self.machine, function(*arguments)))

    def _global(self, name: str) -> object:
        names = self.program.names
        return self.globals.get(f"v{names.index(name)}") if name in names else None

    def _enter(self, code: Callable[..., Any], *arguments: Any) -> Any:
        machine = self.machine
        machine.left, machine.depth, machine.executed = machine.budget, 0, 0
        try:
            return code(*arguments)
        except RefusalError as error:
            failure = ProgramError(self.semantics.lexicon.spell(error.cause), self._line_of(error))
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


def _counted(apply: Behaviour, m: Machine, *arguments: Any) -> Any:
    if m.executed == m.operations:
        raise ProgramError(f"the program used up its {m.operations} operations")
    m.executed += 1
    return apply(m, *arguments)


def _make_room_on_stack() -> None:
    """Raise Python's recursion limit, so that our own limits are met first from any caller."""
    needed = _FRAMES_NEEDED
    frame: FrameType | None = sys._getframe()
    while frame:
        needed, frame = needed + 1, frame.f_back
    if sys.getrecursionlimit() < needed:
        sys.setrecursionlimit(needed)
