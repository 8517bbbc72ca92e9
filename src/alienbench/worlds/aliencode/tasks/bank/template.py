"""The two kinds of template: "write this function" and "predict this output"."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from random import Random
from textwrap import dedent
from typing import Any, ClassVar, Literal

from alienbench.worlds.aliencode.language.lexicon import Lexicon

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
        """Parameters change its literals, but not which slots it uses."""
        return self.solution_for(next(self.choices()))

    def choices(self) -> Iterator[Parameters]:
        for values in product(*self.parameters.values()):
            yield dict(zip(self.parameters, values, strict=True))

    def statement_for(self, parameters: Parameters) -> str:
        return " ".join(self.statement.format(**parameters).split())

    def solution_for(self, parameters: Parameters) -> str:
        return dedent(self.solution).strip().format(**parameters)


@dataclass(frozen=True)
class ProgramTemplate:
    """A program whose output is to be predicted. `{a}` stands for the drawn value a."""

    name: str
    program: str
    oracle: Callable[..., Sequence[Arguments]]  # from the values: what each EMIT is given
    draw: Callable[[Random], Parameters]

    family: ClassVar[str] = "prediction"

    def program_for(self, values: Parameters) -> str:
        return dedent(self.program).strip().format(**values)

    def could_give(self, program: str, lexicon: Lexicon) -> bool:
        parts = re.split(r"\{\w+\}", lexicon.spell(dedent(self.program).strip()))
        return bool(re.fullmatch(r'[^"()\n]*'.join(map(re.escape, parts)), program))

    def output_for(self, values: Parameters) -> str:
        """What the program prints under the manual, by plain Python."""
        return "\n".join(" ".join(map(str, line)) for line in self.oracle(**values))
