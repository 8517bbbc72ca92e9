"""Detecting a server that silently truncates long conversations, as Ollama does.

The sign is a count of prompt tokens that does not grow with the conversation. But a chat template
that drops old reasoning gives the same sign. So a test decides: one call with a prompt of filler,
whose count shows how much the server holds.
"""

import asyncio
import math
import secrets
from collections.abc import Awaitable, Callable

from alienbench.agents.chat import tokens
from alienbench.protocol.messages import Conversation, Message, Prompt, Turn

Ask = Callable[[Conversation], Awaitable[Turn | None]]

_SMALLEST_WINDOW = 1500  # what is left of 2,048 when whole messages are dropped
_WORDS_A_MESSAGE = 100
_REPLY_OK = "Reply with the word OK."


class TruncationWatch:
    """Detects truncation by one server."""

    def __init__(self) -> None:
        self._holds: float = 0  # the most tokens that a test has shown the server to read
        self._cuts = False  # at `_holds`
        self._lock = asyncio.Lock()

    async def why_truncated(self, conversation: Conversation, turn: Turn, ask: Ask) -> str | None:
        """Return an error message if the model may have seen only part of the prompt, or None.

        `ask` makes the test call, and returns None if it failed.
        """
        if not (self._cuts or _is_suspect(conversation, turn)):
            return None
        needed = _most_tokens(conversation)
        async with self._lock:
            if needed > self._holds and not self._cuts:
                if (test := await ask(filler(2 * needed))) is None:
                    return "the server may be cutting the conversation, and a test of that failed"
                counts = [*_counts(conversation), _count(turn), _count(test)]
                self._holds = math.inf if shows_no_window(counts) else _count(test)
                self._cuts = self._holds < 2 * needed
        return None if needed <= self._holds else cause_of_cut(int(self._holds))


def filler(length: int) -> Conversation:
    """Return a prompt of at least `length` tokens, in many messages, that no cache has seen."""
    said: list[Message] = []
    for _ in range(math.ceil(length / _WORDS_A_MESSAGE)):
        said += [Prompt(role="round", text="word " * _WORDS_A_MESSAGE + _REPLY_OK), Turn(text="OK")]
    return Conversation(f"Test {secrets.token_hex(4)}.", None, tuple(said[:-1]))


def cause_of_cut(length: int) -> str:
    return (
        f"the server cuts a conversation to about {length:,} tokens, and drops the rest without a "
        "word: give it a longer context (in Ollama, set OLLAMA_CONTEXT_LENGTH)"
    )


def shows_no_window(counts: list[int]) -> bool:
    """Return whether the last count, that of a test call, fails to measure the context window.

    It is 0 from a server that rejects a long prompt, and so cuts none.
    """
    return counts[-1] < _SMALLEST_WINDOW or is_constant_count(counts)


def is_constant_count(counts: list[int]) -> bool:
    """Return whether a server reports one count for every prompt, though its window is not full."""
    return len(set(counts)) == 1 and not _is_a_window(counts[0])


def _is_suspect(conversation: Conversation, turn: Turn) -> bool:
    count, earlier = _count(turn), _counts(conversation)
    if not earlier:
        is_short = _SMALLEST_WINDOW <= count < tokens.from_text(conversation, tokens.SPARSE)
        return is_short or _is_a_window(count)
    has_grown = count >= max(tokens.from_counts(conversation, tokens.USUAL))
    if has_grown or not count or is_constant_count([*earlier, count]):
        return False
    # A cut of a few messages hides in the estimate's error, so the usual windows get a closer look.
    next_window = 2 ** math.ceil(math.log2(max(count, _SMALLEST_WINDOW)))
    may_have_crossed = tokens.from_counts(conversation, tokens.DENSE)[-1] > next_window
    is_far_short = count < max(tokens.from_counts(conversation, tokens.SPARSE))
    return may_have_crossed or (is_far_short and _most_tokens(conversation) >= _SMALLEST_WINDOW)


def _most_tokens(conversation: Conversation) -> int:
    counted = tokens.from_counts(conversation, tokens.DENSE)
    return max(counted, default=tokens.from_text(conversation, tokens.DENSE))


def _is_a_window(count: int) -> bool:
    """Return whether a count looks like a context window's size, which is mostly a power of two."""
    return count >= _SMALLEST_WINDOW and abs(count - 2 ** round(math.log2(count))) <= 8


def _count(turn: Turn) -> int:
    return turn.usage.input_tokens if turn.usage else 0


def _counts(conversation: Conversation) -> list[int]:
    turns = (message for message in conversation.messages if isinstance(message, Turn))
    return [count for count in map(_count, turns) if count]
