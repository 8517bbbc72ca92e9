"""The harness that plays a rollout in verifiers' process, with each call through its proxy.

A trace is a tree of messages, so each task of the exam is asked in a copy of its own, as in a run.
"""

import asyncio
from typing import Any, Self

import aiohttp
import verifiers.v1 as vf
from pydantic import BaseModel

from alienbench.adapters.training.rollout import Rollout
from alienbench.adapters.verifiers import chat
from alienbench.agents.agent import FatalError, TransientError
from alienbench.agents.chat import faults
from alienbench.agents.chat.negotiation import window_in
from alienbench.agents.chat.options import ToolMode
from alienbench.agents.chat.retries import with_retries
from alienbench.core.external import ExternalWorld
from alienbench.protocol.messages import Conversation, Stop, Turn

RETRIES = 7
_KEY = "alienbench"
_STOPS = {"stop": Stop.FINISHED, "tool_calls": Stop.FINISHED, "length": Stop.CUT_OFF}


class RolloutStatus(BaseModel):
    """How far a rollout has come. It is kept on the trace, since a deadline can end it any time."""

    reward: float
    probes: int
    answered: float  # as a share of the tasks
    fault: str | None = None  # the provider's, if the last call failed

    @classmethod
    def of(cls, trace: vf.Trace) -> Self:
        if _KEY not in trace.info:
            raise ValueError("the episode never began, so it has no score")
        return cls.model_validate(trace.info[_KEY])


class AlienBenchHarness(vf.Harness[vf.HarnessConfig]):
    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        # Traces are kept for a whole evaluation, and their worlds need not be.
        rollout, trace.state.rollout = trace.state.rollout, None
        headers = {"Authorization": f"Bearer {secret}"}
        unlimited = aiohttp.ClientTimeout()  # deadlines are the framework's
        async with aiohttp.ClientSession(headers=headers, timeout=unlimited) as http:
            await _Player(rollout, ctx, trace, http, endpoint, data.system_prompt).play()
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class _Player:
    def __init__(
        self,
        rollout: Rollout,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        http: aiohttp.ClientSession,
        endpoint: str,
        system_prompt: str | None,
    ) -> None:
        self._rollout, self._ctx, self._trace = rollout, ctx, trace
        self._http, self._url = http, f"{endpoint}/chat/completions"
        self._system_prompt = system_prompt

    async def play(self) -> None:
        rollout = self._rollout
        self._note()
        while not rollout.finished and (turn := await self._ask(rollout.conversation)):
            if isinstance(rollout.world, ExternalWorld):  # a slow probe must not hold up the others
                await asyncio.to_thread(rollout.take, turn)
            else:
                rollout.take(turn)
            self._note()

    async def _ask(self, conversation: Conversation) -> Turn | None:
        """Return the next turn, or None once the framework has ended the rollout at a limit."""
        return await with_retries(lambda _: self._call(conversation), RETRIES, self._wait)

    async def _wait(self, fault: TransientError, seconds: float) -> None:
        self._note(str(fault))
        await asyncio.sleep(seconds)

    async def _call(self, conversation: Conversation) -> Turn | None:
        request = chat.request(conversation, self._ctx.model, self._system_prompt)
        async with self._http.post(self._url, json=request) as response:
            status, body = response.status, await response.json()
        if self._trace.stop_condition is not None:
            return None
        if status != 200:
            return self._turn_despite(faults.Rejection(status, body), conversation)
        choice = body["choices"][0]
        return chat.turn_from(choice["message"], self._stop_of(choice), conversation)

    def _turn_despite(self, rejection: faults.Rejection, conversation: Conversation) -> Turn:
        """Return a turn for a rejection that the model caused, as a run would. Raise any other."""
        cap = self._ctx.sampling.max_tokens or 0
        if cap >= (window_in(rejection.message) or cap + 1):
            raise FatalError(f"no prompt fits beside the token cap: lower max_tokens ({cap:,})")
        meaning = faults.meaning_of(rejection, faults.SentRequest(cap, 0, ToolMode.NATIVE))
        if isinstance(meaning, faults.NoReply):
            return Turn(stop=meaning.stop)
        if isinstance(meaning, faults.UnreadableCall):  # or a policy could fail a poor rollout
            return chat.withheld(conversation)
        raise meaning

    def _stop_of(self, choice: dict[str, Any]) -> Stop:
        if choice["finish_reason"] == "content_filter" or choice["message"].get("refusal"):
            return Stop.REFUSED
        # The trace's reason, because the training client words an aborted reply as "stop".
        if stop := _STOPS.get(self._trace.calls[-1].finish_reason):
            return stop
        raise vf.ProviderError("the reply does not say that it is whole")

    def _note(self, fault: str | None = None) -> None:
        rollout = self._rollout
        answered = rollout.answered / rollout.task_count
        status = RolloutStatus(
            reward=rollout.reward, probes=rollout.probes_run, answered=answered, fault=fault
        )
        self._trace.info[_KEY] = status.model_dump()
