"""Retrying a call after a transient provider error."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from alienbench.agents.agent import TransientError

_T = TypeVar("_T")
FIRST_WAIT, _LONGEST_WAIT = 0.25, 60.0  # seconds


async def _sleep(fault: TransientError, seconds: float) -> None:
    await asyncio.sleep(seconds)


async def with_retries(
    call: Callable[[int], Awaitable[_T]],
    retries: int | Callable[[TransientError], int],
    wait: Callable[[TransientError, float], Awaitable[None]] = _sleep,
) -> _T:
    """Return the result of `call`, which is told how often it has failed. Raise the last fault.

    The waits double, with jitter, and are at least as long as the provider asks.
    """
    failures = 0
    while True:
        try:
            return await call(failures)
        except TransientError as fault:
            if failures >= (retries(fault) if callable(retries) else retries):
                raise
            backoff = min(_LONGEST_WAIT, FIRST_WAIT * 2**failures) * random.uniform(0.75, 1.25)
            await wait(fault, max(backoff, fault.retry_after or 0))
        failures += 1
