"""The state of one run: its budgets, call depth and output. Also the checks of statements."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from alienbench.core.wording import clipped, counted
from alienbench.worlds.aliencode.language.errors import OutOfStepsError, ProgramError
from alienbench.worlds.aliencode.language.limits import MAX_CALL_DEPTH, MAX_STEPS

SEQUENCES = (list, tuple, str)


class Function:
    """A function value. Python's own is kept inside, where no operation can reach it."""

    __slots__ = ("arity", "body", "name")

    def __init__(self, name: str, arity: int, body: Callable[..., Any]) -> None:
        self.name = name
        self.arity = arity
        self.body = body


class Machine:
    __slots__ = ("budget", "depth", "executed", "left", "lines", "operations")

    def __init__(self, budget: int = MAX_STEPS, operations: int | None = None) -> None:
        self.budget = budget
        self.operations = operations  # how many it may execute; without a limit, none is counted
        self.executed = 0
        self.left = budget
        self.depth = 0
        self.lines: list[str] = []

    def spend(self, steps: int) -> None:
        """Pay steps before doing the work, so that work beyond the budget is never begun."""
        self.left -= steps
        if self.left < 0:
            self.stop()

    def stop(self) -> NoReturn:
        if self.left < 0:
            raise OutOfStepsError(f"the program used up its {self.budget:,} steps")
        raise ProgramError(f"calls are more than {MAX_CALL_DEPTH:,} deep")


def kind_of(value: object) -> str:
    return _KINDS[type(value)]


_KINDS: dict[type, str] = {
    bool: "a boolean",
    int: "an integer",
    float: "a float",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    Function: "a function",
    type(None): "None",
}


def callee(value: object, count: int) -> Callable[..., Any]:
    """Return what to call with `count` arguments. As in Python, a bad call fails after they run."""
    if type(value) is Function and value.arity == count:
        return value.body

    def fail(*_arguments: object) -> NoReturn:
        if type(value) is not Function:
            raise ProgramError(f"{kind_of(value)} cannot be called")
        wanted = counted(value.arity, "argument")
        raise ProgramError(f"{clipped(value.name)} takes {wanted}, not {count}")

    return fail


def swept(value: object) -> Sequence[Any]:
    if not isinstance(value, SEQUENCES):
        raise ProgramError(f"SWEEP needs a list, a tuple or a string, not {kind_of(value)}")
    return value


def unpacked(value: object, count: int) -> Sequence[Any]:
    if not isinstance(value, SEQUENCES):
        raise ProgramError(f"{kind_of(value)} cannot be spread over {count} names")
    if len(value) != count:
        given, wanted = counted(len(value), "value"), counted(count, "name")
        raise ProgramError(f"{given} cannot be given to {wanted}")
    return value
