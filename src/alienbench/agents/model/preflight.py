"""A trajectory in miniature, with a verdict on each thing that a long run relies on."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from alienbench.agents.agent import AgentSpec, ProviderError
from alienbench.agents.chat import truncation
from alienbench.agents.chat.options import ToolMode
from alienbench.agents.chat.retries import with_retries
from alienbench.agents.chat.tokens import USUAL
from alienbench.core.wording import CHECK_THE_PARSER, clipped, counted
from alienbench.protocol import exam, prompts
from alienbench.protocol.messages import (
    Conversation,
    Message,
    Prompt,
    Stop,
    ToolResult,
    Turn,
    Usage,
    cache_key,
)
from alienbench.protocol.settings import Arm, Settings
from alienbench.worlds.loading import load_world

_Verdict = Literal["ok", "warning", "FAILED"]

_WORLD = "aliencode:manual"
_QUESTIONS = ("What does EMIT(5) print?", "What does EMIT(6) print?", "What does EMIT(8) print?")
# Some providers cache nothing under 4,096 tokens. A line of padding is at least 8.
_TOKENS_TO_BE_CACHED, _TOKENS_A_LINE = 4400, 8
_TOKENS_OF_A_RUN = 16_000
_RETRIES, _LONGEST_WAIT = 2, 30.0
_EARLY_ENDS = {
    Stop.CUT_OFF: "the reply was cut off: raise --max-tokens, or lower --effort",
    Stop.OUT_OF_TIME: "the reply came too late: raise --deadline, or lower --effort",
    Stop.REFUSED: "the provider refused to answer",
    Stop.CONTEXT_OVERFLOW: "the context is too small: give the server a longer one",
    Stop.ONLY_REASONING: f"a reply had reasoning and no answer: {CHECK_THE_PARSER}",
}


class Preflight:
    """The checks. A warning is about cost or quality; after a failure a run would be useless."""

    def __init__(self, spec: AgentSpec, mode: ToolMode, say: Callable[[str], None]) -> None:
        self._spec, self._mode, self._say = spec, mode, say
        self._world = load_world(_WORLD)
        self._tool = self._world.tool
        self._agent = spec.for_world(self._world)
        self._briefing = _padded(prompts.briefing(self._world, Settings(), Arm.AUTONOMOUS))
        self._messages: list[Message] = []
        self._usages: list[Usage] = []
        self._cache_key = cache_key(self._briefing)
        self._topic = "connection"
        self._has_failed = False

    async def run(self) -> bool:
        if self._spec.prepare:
            self._spec.prepare()
        try:
            await self._check_tool_calls()
            await self._check_copies()
            if self._spec.may_cut:
                await self._check_context()
        except ProviderError as error:
            self._report("FAILED", f"{error}{self._advice_after(error)}")
        finally:
            if self._spec.close:
                await self._spec.close()
        self._say(f"{'Not ready' if self._has_failed else 'Ready'} for a run. {self._spending()}")
        return not self._has_failed

    async def _check_tool_calls(self) -> None:
        turn = await self._explore(Prompt(role="round", text=f"Use {self._tool.name} to print 7."))
        self._report("ok", "the server took the key, the model's name and the settings")
        self._topic = "tool calls"
        if not any(call.probe for call in turn.calls) and turn.stop is Stop.FINISHED:
            reminder = Prompt(role="reminder", text=prompts.reminder(self._tool, 1))
            results = self._results(turn, calls_left=1)
            turn = await (self._explore(*results) if results else self._explore(reminder))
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
        copies = [await self._examine(question) for question in _QUESTIONS[:2]]
        self._report(*self._verdict_on_copies(copies))
        self._topic = "caching"
        if not self._usages[-1].cached_tokens:  # caching may lag, or differ between machines
            await self._examine(_QUESTIONS[2])
        last = self._usages[-1]
        share = f"{last.cached_tokens:,} of a copy's {last.input_tokens:,} input tokens were cached"
        if not last.input_tokens:
            self._report("warning", "the server reports no tokens, so the cost cannot be followed")
        elif 2 * last.cached_tokens >= last.input_tokens:
            self._report("ok", share)
        else:
            self._report("warning", f"{share}: expect the price without caching in run --dry-run")

    async def _check_context(self) -> None:
        self._topic = "context"
        if truncation.is_constant_count([usage.input_tokens for usage in self._usages]):
            await self._ask(truncation.filler(1))  # every prompt so far may have filled the window
        turn = await self._ask(truncation.filler(_TOKENS_OF_A_RUN))
        *_, read = counts = [usage.input_tokens for usage in self._usages]
        if turn.stop is Stop.CONTEXT_OVERFLOW:
            self._report(
                "warning", f"{_TOKENS_OF_A_RUN:,} tokens overflow, and most runs need more"
            )
        elif truncation.shows_no_window(counts):
            self._report("warning", "the server's token counts cannot show if it cuts a prompt")
        elif read < _TOKENS_OF_A_RUN:
            self._report("FAILED", truncation.cause_of_cut(read))
        else:
            self._report("ok", f"a prompt of {read:,} tokens was read whole")

    def _verdict_on_copies(self, copies: list[list[Turn]]) -> tuple[_Verdict, str]:
        last_turns = [turns[-1] for turns in copies]
        unanswered = [t for t in last_turns if t.stop is not Stop.FINISHED or exam.tried_to_call(t)]
        verdict: _Verdict = "FAILED" if len(unanswered) == len(copies) else "warning"
        can_drop = self._mode is ToolMode.NATIVE and not self._spec.name.startswith("bedrock:")
        advice = ": try --tools drop" * can_drop
        for turn in unanswered:
            if turn.stop in _EARLY_ENDS:
                return verdict, _EARLY_ENDS[turn.stop]
        if unanswered:
            return verdict, f"even after a reminder, an exam got a tool call or nothing{advice}"
        if any(len(turns) > 1 for turns in copies):
            return "warning", "an exam needed a reminder that tools are off, which costs a call"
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

    def _results(self, turn: Turn, calls_left: int = 0) -> list[ToolResult]:
        shown = [
            self._world.probe(call.probe).text if call.probe else f"Not run: {call.problem}."
            for call in turn.calls
        ]
        return [
            ToolResult(call_id=call.id, text=f"{text}\n\n{prompts.budget_notice(calls_left)}")
            for call, text in zip(turn.calls, shown, strict=True)
        ]

    async def _explore(self, *said: Message) -> Turn:
        self._messages += said
        turn = await self._ask(Conversation(self._briefing, self._tool, tuple(self._messages)))
        self._messages.append(turn)
        return turn

    async def _examine(self, question: str) -> list[Turn]:
        """Ask an exam question, and return its turns: two, if it needed a reminder."""
        shared = (*self._messages, Prompt(role="exam", text=prompts.EXAM))
        task = Prompt(role="task", text=f"{question} Answer in a few words.")
        turns: list[Turn] = []
        while (copy := exam.copy_after([task], turns)).reply is None:
            said = (*shared, *copy.messages)
            turns.append(
                await self._ask(Conversation(self._briefing, self._tool, said, len(shared)))
            )
        return turns

    async def _ask(self, conversation: Conversation) -> Turn:
        async def call(failures: int) -> Turn:
            try:
                return await self._agent.respond(replace(conversation, cache_key=self._cache_key))
            except ProviderError as error:
                self._usages += [error.usage] if error.usage else []
                raise

        turn = await with_retries(
            call, _RETRIES, lambda _, seconds: asyncio.sleep(min(seconds, _LONGEST_WAIT))
        )
        self._usages.append(turn.usage or Usage())
        return turn

    def _report(self, verdict: _Verdict, text: str) -> None:
        self._has_failed |= verdict == "FAILED"
        self._say(f"{self._topic:<12} {verdict:<8} {text}")

    def _spending(self) -> str:
        tokens = sum(usage.input_tokens + usage.output_tokens for usage in self._usages)
        costs = [usage.cost for usage in self._usages if usage.cost is not None]
        price = f", for ${sum(costs):.4f}" if costs else ""
        return f"The check used {counted(len(self._usages), 'call')} and {tokens:,} tokens{price}."


def _padded(briefing: str) -> str:
    lines = (_TOKENS_TO_BE_CACHED - len(briefing) // USUAL) // _TOKENS_A_LINE
    padding = "This line only makes the prompt longer.\n" * lines
    return f"{padding}\n{briefing}".strip()
