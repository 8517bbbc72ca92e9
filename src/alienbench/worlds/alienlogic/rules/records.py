"""A condition as a world file stores it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from alienbench.core.world import Rule
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Guard


class LogicRule(Rule):
    """A stored condition. It refuses a step by one of `steps` when all `guards` hold.

    `witness` is a proof that it alone refuses.
    """

    steps: tuple[str, ...]
    guards: tuple[Guard, ...]
    code: Annotated[str, Field(pattern=r"^[A-Z]+$")]
    witness: str

    @property
    def condition(self) -> Condition:
        return Condition(self.id, self.steps, self.guards)

    @model_validator(mode="after")
    def _is_a_condition(self) -> Self:
        _ = self.condition
        return self
