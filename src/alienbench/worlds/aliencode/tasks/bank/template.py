"""The template of a function to write."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from random import Random
from textwrap import dedent
from typing import Any, Literal

Data = Literal["flat", "nested", "strings"]
Depth = Literal["step", "algorithm", "stages"]
Arguments = tuple[Any, ...]
Parameters = Mapping[str, int | str]


@dataclass(frozen=True)
class FunctionTemplate:
    """A function to write. `{k}` in `statement` and `solution` stands for the parameter k."""

    name: str
    data: Data
    depth: Depth
    statement: str
    solution: str  # for the manual; it defines the function `name`, and may define helpers
    oracle: Callable[..., Any]  # takes the arguments, then the parameters by keyword
    draw: Callable[[Random], Arguments]
    edges: Sequence[Arguments]
    parameters: Mapping[str, Sequence[int | str]] = field(default_factory=dict)

    @property
    def family(self) -> str:
        return f"{self.data}/{self.depth}"

    @cached_property
    def a_solution(self) -> str:
        """The solution for the first parameters. Others change its literals, but not its slots."""
        return self.solution_for(next(self.choices()))

    @cached_property
    def result(self) -> type:
        """The type of what it delivers."""
        return type(self.oracle(*self.draw(Random(0)), **next(self.choices())))

    @property
    def sequences(self) -> type:
        """The type of most sequences that it works on."""
        return str if self.data == "strings" else list

    def choices(self) -> Iterator[Parameters]:
        for values in product(*self.parameters.values()):
            yield dict(zip(self.parameters, values, strict=True))

    def statement_for(self, parameters: Parameters) -> str:
        return " ".join(self.statement.format(**parameters).split())

    def solution_for(self, parameters: Parameters) -> str:
        return dedent(self.solution).strip().format(**parameters)
