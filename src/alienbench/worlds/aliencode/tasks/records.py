"""Tasks as a world file holds them, and whether a program or an output solves one."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import field_validator

from alienbench.core.wording import clipped
from alienbench.core.world import Frozen, Task
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language.compiler import Program
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError
from alienbench.worlds.aliencode.language.interpreter import Session
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.values import quoted
from alienbench.worlds.aliencode.prompts import TOLERANCE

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
        """A new copy for each call, because a function may change its arguments."""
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

    def fault(self, program: str | Program, dialect: Dialect) -> str | None:
        """Why `program` does not solve this task in `dialect`, or None if it does."""
        return next((trial.fault for trial in self.trials(program, dialect) if trial.fault), None)

    def trials(
        self, program: str | Program, dialect: Dialect, max_steps: int = MAX_STEPS
    ) -> Iterator[Trial]:
        """Run the top level once, then call the function on each hidden input in turn."""
        try:
            session = Session(program, dialect, max_steps)
        except ProgramError as error:
            yield Trial(str(error))
            return
        try:
            session.start()
        except ProgramError as error:
            # A trial call below a right function does not make the function wrong.
            if not session.defines(self.function):
                yield Trial(str(error))
                return
        for case in self.cases:
            try:
                value = session.call(self.function, case.fresh_arguments())
            except ProgramError as error:
                yield Trial(f"for {self._call(case)}: {error}", isinstance(error, OutOfStepsError))
                continue
            if same(value, case.result):
                yield Trial(None, steps=max_steps - session.machine.left)
            else:
                yield Trial(f"{self._call(case)} gave {_brief(value)}, not {case.result!r}")

    def _call(self, case: Case) -> str:
        return f"{self.function}({', '.join(map(repr, case.fresh_arguments()))})"


class PredictionTask(Task):
    form: Literal["prediction"]
    template: str
    program: str
    output: str

    def fault(self, output: str) -> str | None:
        """Why `output` is not what the program prints, or None. Outer spaces do not count."""
        given, printed = (
            [line.strip() for line in text.strip().split("\n")] for text in (output, self.output)
        )
        for number, (line, right) in enumerate(zip(given, printed, strict=False), 1):
            if line != right:
                return f"line {number} is {right!r}, not {clipped(line, 80)!r}"
        if len(given) != len(printed):
            return f"the number of lines is {len(printed)}, not {len(given)}"
        return None


CodeTask = FunctionTask | PredictionTask


def same(value: Any, expected: Any) -> bool:
    """Equal in type and value. The walk follows `expected`, so a huge `value` costs nothing."""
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
        return clipped(quoted(Machine(5000), value, set()), 200)
    except ProgramError:
        return "a very large value"
