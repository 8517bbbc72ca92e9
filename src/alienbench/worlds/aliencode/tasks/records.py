"""Tasks as a world file holds them, and trying a function on its hidden inputs."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import field_validator

from alienbench.core.wording import clipped
from alienbench.core.world import Frozen, Task
from alienbench.worlds.aliencode.language.compiler import Program
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError
from alienbench.worlds.aliencode.language.interpreter import LoadedProgram
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.values import quoted
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.tasks.prompts import TOLERANCE

_SCALARS = (int, float, str)


class Case(Frozen):
    """A hidden input and the oracle's result, as JSON in which a tuple is {"tuple": [...]}."""

    arguments: tuple[Any, ...]
    expected: Any

    @field_validator("arguments", "expected")
    @classmethod
    def _holds_values(cls, data: Any) -> Any:
        from_json(list(data) if isinstance(data, tuple) else data)
        return data

    @property
    def result(self) -> Any:
        return from_json(self.expected)

    def fresh_arguments(self) -> list[Any]:
        """Return a new copy of the arguments, because a function may change them."""
        return [from_json(argument) for argument in self.arguments]


class Trial(NamedTuple):
    """One call on one hidden input."""

    fault: str | None
    out_of_steps: bool = False
    steps: int = 0  # of a call that passed


class FunctionTask(Task):
    form: Literal["function"]
    template: str
    function: str
    cases: tuple[Case, ...]

    def trials(
        self, program: Program, dialect: Dialect, machine: Machine, afresh: bool = False
    ) -> Iterator[Trial]:
        """Call the function on each hidden input. The top level runs once, or `afresh` for each."""
        try:
            loaded = LoadedProgram(program, dialect, machine)
            for position, case in enumerate(self.cases):
                if afresh or not position:
                    self._start(loaded)
                yield self._trial(loaded, case)
        except ProgramError as error:
            yield Trial(str(error))

    def _start(self, loaded: LoadedProgram) -> None:
        try:
            loaded.start()
        except ProgramError:
            # A slip below a right function does not make the function wrong.
            if not loaded.defines(self.function):
                raise

    def _trial(self, loaded: LoadedProgram, case: Case) -> Trial:
        try:
            value = loaded.call(self.function, case.fresh_arguments())
        except ProgramError as error:
            return Trial(f"for {self._call(case)}: {error}", isinstance(error, OutOfStepsError))
        if same(value, case.result):
            return Trial(None, steps=loaded.machine.budget - loaded.machine.left)
        return Trial(f"{self._call(case)} gave {_brief(value)}, not {case.result!r}")

    def _call(self, case: Case) -> str:
        return f"{self.function}({', '.join(map(repr, case.fresh_arguments()))})"


class PredictionTask(Task):
    form: Literal["prediction"]
    template: str
    program: str
    output: str


class GapTask(Task):
    """A program with one hole, which is to be filled so that it prints `output`."""

    form: Literal["gap"]
    template: str
    program: str
    output: str


CodeTask = FunctionTask | PredictionTask | GapTask


def same(value: Any, expected: Any) -> bool:
    """Return whether two values are equal in type and value.

    The walk follows `expected`, so a huge `value` costs nothing.
    """
    if type(value) is not type(expected):
        return False
    if isinstance(expected, list | tuple):
        return len(value) == len(expected) and all(map(same, value, expected))
    if isinstance(expected, float):
        return math.isclose(value, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return bool(value == expected)


def to_json(value: Any) -> Any:
    if isinstance(value, list | tuple):
        items = [to_json(item) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    return value


def from_json(data: Any) -> Any:
    if isinstance(data, _SCALARS):
        return data
    match data:
        case list():
            return [from_json(item) for item in data]
        case {"tuple": list(items)}:
            return tuple(from_json(item) for item in items)
    raise ValueError(f"{clipped(repr(data))} is not an AlienCode value")


def _brief(value: Any) -> str:
    try:
        return clipped(quoted(Machine(5000), value), 200)
    except ProgramError:
        return "a very large value"
