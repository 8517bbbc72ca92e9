"""A trajectory in miniature, with a verdict on each thing that a long run relies on."""

import asyncio
from collections.abc import Callable
from typing import Literal

from alienbench.agents.agent import Contestant, ProviderError, TransientError
from alienbench.agents.model import text_protocol
from alienbench.agents.model.options import ToolMode
from alienbench.core.wording import clipped, counted
from alienbench.protocol import prompts
from alienbench.protocol.messages import (
    Conversation,
    Message,
    Prompt,
    Stop,
    ToolResult,
    Turn,
    Usage,
)
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.loading import load_world

_WORLD = "aliencode:manual"
_QUESTIONS = ("What does EMIT(5) print?", "What does EMIT(6) print?", "What does EMIT(8) print?")
# Some providers cache nothing under 4,096 tokens. A line of padding is at least 8.
_TOKENS_TO_BE_CACHED, _TOKENS_A_LINE, _CHARACTERS_A_TOKEN = 4400, 8, 4
_RETRIES, _LONGEST_WAIT = 2, 30.0
_EARLY_ENDS = {
    Stop.CUT_OFF: "the reply was cut off: raise --max-tokens, or lower --effort",
    Stop.OUT_OF_TIME: "the reply came too late: raise --deadline, or lower --effort",
    Stop.REFUSED: "the provider refused to answer",
    Stop.CONTEXT_OVERFLOW: "the context is too small: give the server more, or lower --max-tokens",
}


class Checkup:
    """A warning is about cost or quality. A failure means that a run would not measure much."""

    def __init__(self, contestant: Contestant, mode: ToolMode, say: Callable[[str], None]) -> None:
        self._contestant, self._mode, self._say = contestant, mode, say
        self._world = load_world(_WORLD)
        self._tool = self._world.tool
        self._agent = contestant.for_world(self._world)
        self._briefing = _padded(prompts.briefing(self._world, Settings(), Arm.AUTONOMOUS))
        self._messages: list[Message] = []
        self._usages: list[Usage] = []
        self._topic = "connection"
        self._has_failed = False

    async def run(self) -> bool:
        try:
            await self._check_tool_calls()
            await self._check_copies()
        except ProviderError as error:
            self._report("FAILED", f"{error}{self._advice_after(error)}")
        finally:
            if self._contestant.close:
                await self._contestant.close()
        self._say(f"{'Not ready' if self._has_failed else 'Ready'} for a run. {self._spending()}")
        return not self._has_failed

    async def _check_tool_calls(self) -> None:
        turn = await self._explore(Prompt(role="round", text=f"Use {self._tool.name} to print 7."))
        self._report("ok", "the server took the key, the model's name and the settings")
        self._topic = "tool calls"
        if not turn.calls and turn.stop is Stop.FINISHED:
            turn = await self._explore(
                Prompt(role="reminder", text=prompts.reminder(self._tool, 1))
            )
        if not any(call.probe for call in turn.calls):
            self._report("FAILED", self._why_no_probe(turn))
            self._messages += self._results(turn)
            return
        closing = await self._explore(*self._results(turn))
        self._messages += [
            ToolResult(call_id=c.id, text=prompts.OVER_BUDGET) for c in closing.calls
        ]
        self._report("ok", "a call was read and run, and its result was taken")

    async def _check_copies(self) -> None:
        self._topic = "closed book"
        turns = [await self._examine(question) for question in _QUESTIONS[:2]]
        self._report(*self._verdict_on_copies(turns))
        self._topic = "caching"
        if not self._usages[-1].cached_tokens:  # it may take a moment, or another machine's turn
            await self._examine(_QUESTIONS[2])
        last = self._usages[-1]
        share = f"{last.cached_tokens:,} of a copy's {last.input_tokens:,} input tokens were cached"
        if not last.input_tokens:
            self._report("warning", "the server reports no tokens, so the cost cannot be followed")
        elif 2 * last.cached_tokens >= last.input_tokens:
            self._report("ok", share)
        else:
            self._report("warning", f"{share}: expect the price without caching in run --dry-run")

    def _verdict_on_copies(
        self, turns: list[Turn]
    ) -> tuple[Literal["ok", "warning", "FAILED"], str]:
        if any(turn.calls for turn in turns) and self._mode is ToolMode.NATIVE:
            return "FAILED", "the server ignores tool_choice none: try --tools drop"
        answers = [turn for turn in turns if turn.stop is Stop.FINISHED and turn.text.strip()]
        ended_early = next((_EARLY_ENDS[t.stop] for t in turns if t.stop in _EARLY_ENDS), None)
        if any(t.calls or text_protocol.resembles_call(t.text, self._tool) for t in turns):
            advice = ": try --tools drop" if self._mode is ToolMode.NATIVE else ""
            return "warning", f"the model tried to call the tool in an exam{advice}"
        if len(answers) < len(turns):
            return "warning" if answers else "FAILED", ended_early or "a copy got an empty reply"
        return "ok", "two copies were answered with tools off"

    def _why_no_probe(self, turn: Turn) -> str:
        if turn.stop is not Stop.FINISHED:
            return _EARLY_ENDS[turn.stop]
        if turn.calls:
            cause = f"the call could not be used ({turn.calls[0].problem or 'it is empty'})"
        elif turn.call_as_text:
            cause = "the model wrote its call as text, which the server did not parse"
        else:
            cause = f"the model made no call, and said {clipped(turn.text, 60)!r}"
        other = ToolMode.NATIVE if self._mode is ToolMode.TEXT else ToolMode.TEXT
        return f"{cause}: try --tools {other}"

    def _advice_after(self, error: ProviderError) -> str:
        if type(error) is not ProviderError or self._mode is ToolMode.TEXT:
            return ""
        copies_differ = self._topic == "closed book" and self._mode is ToolMode.NATIVE
        return f" (try --tools {ToolMode.DROP if copies_differ else ToolMode.TEXT})"

    def _results(self, turn: Turn) -> list[ToolResult]:
        shown = [
            self._world.probe(call.probe).text if call.probe else f"Not run: {call.problem}."
            for call in turn.calls
        ]
        return [
            ToolResult(call_id=call.id, text=f"{text}\n\n{prompts.budget_notice(0)}")
            for call, text in zip(turn.calls, shown, strict=True)
        ]

    async def _explore(self, *said: Message) -> Turn:
        self._messages += said
        turn = await self._ask(Conversation(self._briefing, self._tool, tuple(self._messages)))
        self._messages.append(turn)
        return turn

    async def _examine(self, question: str) -> Turn:
        shared = (*self._messages, Prompt(role="exam", text=prompts.EXAM))
        task = Prompt(role="task", text=f"{question} Answer in a few words.")
        return await self._ask(
            Conversation(self._briefing, self._tool, (*shared, task), len(shared))
        )

    async def _ask(self, conversation: Conversation, retries: int = _RETRIES) -> Turn:
        try:
            turn = await self._agent.respond(conversation)
        except TransientError as error:
            if not retries:
                raise
            await asyncio.sleep(min(_LONGEST_WAIT, error.retry_after or 0.5))
            return await self._ask(conversation, retries - 1)
        self._usages.append(turn.usage or Usage())
        return turn

    def _report(self, verdict: Literal["ok", "warning", "FAILED"], text: str) -> None:
        self._has_failed |= verdict == "FAILED"
        self._say(f"{self._topic:<12} {verdict:<8} {text}")

    def _spending(self) -> str:
        tokens = sum(usage.input_tokens + usage.output_tokens for usage in self._usages)
        costs = [usage.cost for usage in self._usages if usage.cost is not None]
        price = f", for ${sum(costs):.4f}" if costs else ""
        return f"The check used {counted(len(self._usages), 'call')} and {tokens:,} tokens{price}."


def _padded(briefing: str) -> str:
    lines = (_TOKENS_TO_BE_CACHED - len(briefing) // _CHARACTERS_A_TOKEN) // _TOKENS_A_LINE
    padding = "This line only makes the prompt longer.\n" * lines
    return f"{padding}\n{briefing}".strip()
