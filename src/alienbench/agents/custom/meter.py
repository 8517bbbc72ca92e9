"""The tokens and dollars that a user's agent reports for one call."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Annotated

from pydantic import Field, ValidationError

from alienbench.agents.agent import FatalError
from alienbench.agents.rates import Price
from alienbench.core.errors import first_problem
from alienbench.core.wording import clipped
from alienbench.core.world import Frozen
from alienbench.protocol.messages import Usage

_Tokens = Annotated[int, Field(ge=0, le=10**12)]


class _Reported(Frozen):
    input_tokens: _Tokens = 0
    cached_tokens: _Tokens = 0
    output_tokens: _Tokens = 0
    cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


def _checked(given: dict[str, object]) -> Usage:
    if others := sorted(given.keys() - _Reported.model_fields.keys()):
        raise ValueError(f"{clipped(others[0])} is none of {', '.join(_Reported.model_fields)}")
    try:
        usage = Usage(**dict(_Reported.model_validate(given)))
    except ValidationError as error:
        raise ValueError(first_problem(error)) from None
    if usage.cached_tokens > usage.input_tokens:
        raise ValueError("input_tokens must include the cached_tokens")
    return usage


class Meter:
    """Adds up what is reported during one turn. Any thread may add to it."""

    def __init__(self, price: Price | None = None) -> None:
        self._price = price
        self._parts: list[Usage] = []

    def add(self, reported: object) -> None:
        """Count one report, a mapping of `record_usage`'s arguments. Raise `ValueError` if bad."""
        if not isinstance(reported, dict):
            raise ValueError("its usage is wrong: it must be an object")
        given = {name: value for name, value in reported.items() if value is not None}
        try:
            usage = _checked(given)
        except ValueError as error:
            with suppress(ValueError):  # the dollars were spent all the same
                self._parts += [_checked({"cost": given["cost"]})] if "cost" in given else []
            raise ValueError(f"its usage is wrong: {error}") from None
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
# The calls under way, each with whether a report has gone astray meanwhile.
_under_way: dict[object, bool] = {}
_ASTRAY = "record_usage cannot tell whose call this is: call it in the method's own thread"


@contextmanager
def metering(meter: Meter) -> Iterator[None]:
    """Send what `record_usage` gets in this thread or task to the meter."""
    token = _current.set(meter)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def refusing_strays() -> Iterator[None]:
    """Stop the run if a thread with no meter reports usage. Its own error may never be read."""
    _under_way[call := object()] = False
    try:
        yield
        if _under_way[call]:
            raise FatalError(_ASTRAY)
    finally:
        del _under_way[call]


def record_usage(
    *,
    input_tokens: int | None = None,
    output_tokens: int | None = None,
    cached_tokens: int | None = None,
    cost: float | None = None,
) -> None:
    """Record what your agent has just spent. Call it in a method, after each request to a model.

    `input_tokens` includes the cached ones, and `cost` is in US dollars. Outside a run it does
    nothing, so an agent can be tested alone.
    """
    if (meter := _current.get()) is None and _under_way:
        _under_way.update(dict.fromkeys(_under_way, True))
        raise RuntimeError(_ASTRAY)
    tokens = {"input_tokens": input_tokens, "output_tokens": output_tokens}
    (meter or Meter()).add(tokens | {"cached_tokens": cached_tokens, "cost": cost})
