"""Calling one agent, with limits on concurrency and cost, and bounded retries."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from alienbench.agents.agent import (
    Agent,
    FatalError,
    NotAdmittedError,
    ProviderError,
    TransientError,
)
from alienbench.agents.chat.retries import FIRST_WAIT, with_retries
from alienbench.agents.chat.truncation import TruncationWatch
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Conversation, Turn, Usage
from alienbench.runs.execution.limiter import Limiter
from alienbench.runs.execution.progress import Progress

_REJECTIONS_IN_A_ROW = 20
_CALLS_FAILING_IN_AN_OUTAGE = 16
# A server that has never answered is more likely a wrong address than a passing fault.
_RETRIES_BEFORE_ANY_SUCCESS = 4


@dataclass(frozen=True)
class CallLimits:
    concurrency: int = 8
    retries: int = 8
    max_cost: float | None = None


class _OutageError(Exception):
    """A new call is held back while those that are being retried find out if the provider is up."""


class Prefix:
    """A shared prompt prefix. Its calls go one at a time until the provider has cached it."""

    def __init__(self) -> None:
        self.is_cached = False
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            if not self.is_cached:
                yield
                return
        yield


class Caller:
    """Makes the calls of one agent, within its own concurrency limit."""

    def __init__(self, limits: CallLimits, progress: Progress, may_cut: bool = False) -> None:
        self._watch = TruncationWatch() if may_cut else None
        self._limits = limits
        self._progress = progress
        self._limiter = Limiter(limits.concurrency)
        self._successes = 0
        self._rejections = 0
        self._failing: set[object] = set()  # calls that have begun to fail since the last success
        self.refusal: str | None = None  # of its name or its key, before any call has worked

    async def ask(
        self,
        agent: Agent,
        conversation: Callable[[], Conversation],
        prefix: Prefix,
        on_fault: Callable[[str, Usage | None], None],
    ) -> Turn | None:
        """Return the next turn, or None if it is missing, in which case a resume asks again.

        `conversation` is called only when the request is about to be sent.
        """

        async def test(filler: Conversation) -> Turn | None:
            if reply := await self._with_retries(agent, lambda: filler, Prefix(), on_fault):
                on_fault("a test of how much of a conversation the server reads", reply.usage)
            return reply

        turn = await self._with_retries(agent, conversation, prefix, on_fault)
        if turn is None or self._watch is None:
            return turn
        if cause := await self._watch.why_truncated(conversation(), turn, test):
            on_fault(cause, turn.usage)
            self._progress.stop(cause)
            return None
        return turn

    async def _with_retries(
        self,
        agent: Agent,
        conversation: Callable[[], Conversation],
        prefix: Prefix,
        on_fault: Callable[[str, Usage | None], None],
    ) -> Turn | None:
        successes_before, call = self._successes, object()

        async def attempt(failures: int) -> Turn | None:
            nonlocal successes_before
            while True:
                try:
                    return await self._attempt(agent, conversation, prefix, is_new=not failures)
                except _OutageError:
                    await self._progress.sleep(FIRST_WAIT)
                    successes_before = self._successes
                except ProviderError as error:
                    on_fault(str(error), error.usage)
                    if not failures:
                        self._failing.add(call)
                    raise

        try:
            return await with_retries(attempt, self._retries, self._wait)
        except ProviderError as fault:
            self._failing.discard(call)
            self._give_up(fault, nothing_worked=self._successes == successes_before)
            return None

    async def _wait(self, fault: TransientError, seconds: float) -> None:
        self._progress.retries += 1
        self._progress.warn(f"retrying after: {clipped(str(fault), 100)}")
        await self._progress.sleep(seconds)

    async def _attempt(
        self, agent: Agent, conversation: Callable[[], Conversation], prefix: Prefix, is_new: bool
    ) -> Turn | None:
        # Exploring calls never find their prefix cached. They, and a milestone's first copy, are
        # what all the others wait for.
        async with prefix.turn(), self._limiter.place(priority=prefix.is_cached) as epoch:
            most = self._limits.max_cost
            if most is not None and self._progress.cost >= most:
                self._progress.stop(f"the run has reached its --max-cost of ${most:g}")
            if self._progress.stopped_by:
                return None
            if is_new and len(self._failing) >= _CALLS_FAILING_IN_AN_OUTAGE:
                raise _OutageError
            try:
                turn = await agent.respond(conversation())
            except TransientError as error:
                if error.throttled:
                    self._limiter.throttled(epoch)
                raise
            prefix.is_cached = True
            self._successes += 1
            self._rejections = 0
            self._failing.clear()
            self._limiter.succeeded()
            return turn

    def _retries(self, fault: TransientError) -> int:
        if self._successes or fault.throttled:
            return self._limits.retries
        return min(self._limits.retries, _RETRIES_BEFORE_ANY_SUCCESS)

    def _give_up(self, fault: ProviderError, nothing_worked: bool) -> None:
        self._rejections += 1
        retried_in_vain = (
            isinstance(fault, TransientError) and self._limits.retries and nothing_worked
        )
        if isinstance(fault, NotAdmittedError) and not self._successes:
            self.refusal = str(fault)
        if isinstance(fault, FatalError):
            self._progress.stop(str(fault))
        elif retried_in_vain or self._rejections >= _REJECTIONS_IN_A_ROW:
            self._progress.stop(f"every call is failing: {fault}")
        else:
            self._progress.warn(f"a call was given up, and is missing: {clipped(str(fault), 200)}")
