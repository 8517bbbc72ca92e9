"""From a model's reply to a turn. Each client only has to fill in a `Completion`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from alienbench.agents.agent import TransientError
from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.calls import CallIds, SentCall, native_call, written_call
from alienbench.core.wording import CHECK_THE_PARSER
from alienbench.protocol.messages import Conversation, Stop, ToolCall, Turn, Usage


@dataclass(frozen=True)
class Completion:
    text: str
    calls: Sequence[SentCall] = ()
    stop: Stop = Stop.FINISHED
    reasoning: str = ""
    usage: Usage | None = None

    @property
    def is_blank(self) -> bool:
        return self.stop is Stop.FINISHED and not (self.text.strip() or self.calls)

    def checked(self, *, announces_call: bool, was_read: bool) -> Self:
        """Return the completion, marked as cut off if it is blank and used its whole token cap.

        Raise `TransientError` if it is blank through a fault of the server's.
        """
        if not self.is_blank:
            return self
        if (usage := self.usage) and usage.max_tokens and usage.output_tokens >= usage.max_tokens:
            return replace(self, stop=Stop.CUT_OFF)
        if announces_call:
            raise TransientError("the reply announces a tool call, and holds none")
        if not was_read:
            raise TransientError("the reply is empty, and the provider says that it read nothing")
        return self


def turn_of(
    completion: Completion,
    conversation: Conversation,
    *,
    text_tools: bool = False,
    ids: CallIds | None = None,
) -> Turn:
    """Return the turn. Its native calls are the completion's, in order, unless it overflowed."""
    text, stop, tool = completion.text, completion.stop, conversation.tool
    ids = ids or CallIds(conversation)
    if stop is Stop.CONTEXT_OVERFLOW:
        calls = []
    elif not text_tools:
        calls = [native_call(ids.claim(sent.id), sent, tool) for sent in completion.calls]
    elif tool:
        calls = [written_call(ids.claim(), p, tool) for p in text_protocol.calls_in(text, tool)]
    else:
        calls = []
    is_blank = stop is Stop.FINISHED and not (text.strip() or calls)
    if conversation.closed_book and is_blank and completion.reasoning:
        stop = Stop.ONLY_REASONING
    unused_tool = None if calls or text_tools else tool
    return Turn(
        text=text,
        calls=tuple(calls),
        stop=stop,
        reasoning=completion.reasoning,
        call_as_text=bool(unused_tool and text_protocol.resembles_call(text, unused_tool)),
        usage=completion.usage,
    )


def withheld_call(conversation: Conversation, usage: Usage) -> Turn:
    """Return the turn of a model whose call the server could not parse, or did not allow."""
    problem = "the server could not read the call"
    call = ToolCall(id=CallIds(conversation).claim(), problem=problem)
    return Turn(calls=(call,) if conversation.tool else (), usage=usage)


def advice_after(turn: Turn, conversation: Conversation, text_mode: str | None) -> str | None:
    """Return advice if a turn shows a server problem. `text_mode` names the text-tools option."""
    if turn.stop is Stop.ONLY_REASONING:
        return f"gave reasoning and no answer: {CHECK_THE_PARSER}"
    if turn.call_as_text and not conversation.closed_book:
        remedy = f"try {text_mode}" if text_mode else "check the server's tool parser"
        return f"wrote a tool call as text, which was not run: {remedy}"
    return None
