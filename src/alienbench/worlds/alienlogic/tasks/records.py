"""Theorems, worked examples and the quiz, as a world file stores them."""

from functools import lru_cache
from typing import Self

from pydantic import model_validator

from alienbench.core.world import Example, Frozen, Task
from alienbench.worlds.alienlogic.kernel.certificates import Certificate
from alienbench.worlds.alienlogic.kernel.formulas import Sequent, read_sequent

PROVABLE, UNPROVABLE = "provable", "unprovable"


class QuizItem(Frozen):
    """A proof that the manual accepts, the world's verdict, and the id of the tested condition."""

    condition: str
    proof: str
    accepted: bool


class LogicExample(Example):
    templates: tuple[str, ...] = ()


class LogicTask(Task):
    """A theorem. An unprovable one has a `certificate`.

    `twin` is the id of a near-twin with the other label, in a world of generator 1.
    In a world with a split, `templates` are the argument forms that it was chained from.
    """

    premises: tuple[str, ...]
    goal: str
    certificate: Certificate | None = None
    twin: str | None = None
    templates: tuple[str, ...] = ()

    @property
    def provable(self) -> bool:
        return self.certificate is None

    @property
    def theorem(self) -> Sequent:
        return _theorem(self.premises, self.goal)

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        _theorem(self.premises, self.goal)
        return self


_theorem = lru_cache(maxsize=128)(read_sequent)
