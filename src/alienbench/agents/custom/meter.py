"""The tokens and dollars that a user's agent reports for one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated

from pydantic import Field, ValidationError

from alienbench.agents.rates import Price
from alienbench.core.errors import first_problem
from alienbench.core.world import Frozen
from alienbench.protocol.messages import Usage

_Tokens = Annotated[int, Field(ge=0, le=10**12)]


class _Reported(Frozen):
    input_tokens: _Tokens = 0
    cached_tokens: _Tokens = 0
    output_tokens: _Tokens = 0
    cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class Meter:
    """Adds up what is reported during one turn. Any thread may add to it."""

    def __init__(self, price: Price | None = None) -> None:
        self._price = price
        self._parts: list[Usage] = []

    def add(self, reported: object) -> None:
        """Count one report, a mapping of `record_usage`'s arguments. Raise `ValueError` if bad."""
        try:
            usage = Usage(**dict(_Reported.model_validate(reported)))
        except ValidationError as error:
            raise ValueError(f"its usage is wrong: {first_problem(error)}") from None
        if usage.cached_tokens > usage.input_tokens:
            raise ValueError("its usage is wrong: input_tokens must include the cached_tokens")
        if usage.input_tokens or usage.output_tokens:
            cost = self._price(usage) if self._price else usage.cost
            self._parts.append(usage.model_copy(update={"cost": cost}))
        elif usage.cost is not None:
            self._parts.append(usage)

    @property
    def total(self) -> Usage | None:
        if not (parts := list(self._parts)):
            return None
        costs = [part.cost for part in parts if part.cost is not None]
        return Usage(
            input_tokens=sum(part.input_tokens for part in parts),
            cached_tokens=sum(part.cached_tokens for part in parts),
            output_tokens=sum(part.output_tokens for part in parts),
            cost=sum(costs) if len(costs) == len(parts) else None,
        )


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)
_under_way: set[object] = set()


@contextmanager
def metering(meter: Meter) -> Iterator[None]:
    """Send what `record_usage` gets in this thread or task to the meter."""
    token = _current.set(meter)
    _under_way.add(call := object())
    try:
        yield
    finally:
        _under_way.discard(call)
        _current.reset(token)


def record_usage(
    *,
    input_tokens: int = 0,
    output_tokens: int = 0,
    cached_tokens: int = 0,
    cost: float | None = None,
) -> None:
    """Record what your agent has just spent. Call it in a method, after each request to a model.

    `input_tokens` includes the cached ones, and `cost` is in US dollars. Outside a run it does
    nothing, so an agent can be tested alone.
    """
    if (meter := _current.get()) is None and _under_way:
        raise RuntimeError(
            "record_usage cannot tell whose call this is: call it in the method's own thread"
        )
    tokens = {"input_tokens": input_tokens, "output_tokens": output_tokens}
    (meter or Meter()).add(tokens | {"cached_tokens": cached_tokens, "cost": cost})
