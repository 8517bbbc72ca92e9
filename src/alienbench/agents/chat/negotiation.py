"""Finding a request that a server takes: its dialect, and the highest token cap that fits.

Few servers publish a model's limit on replies, or its window. So these are learned from
rejections, which are not billed. This module needs no library, so adapters share it.
"""

import re

from alienbench.agents.agent import ProviderError
from alienbench.agents.chat import tokens
from alienbench.agents.chat.dialect import ServerDialect
from alienbench.agents.chat.faults import (
    CAP,
    Cause,
    NoReply,
    Rejection,
    SentRequest,
    UnreadableCall,
    any_of,
    meaning_of,
)
from alienbench.agents.chat.options import CAP_CEILING, ToolMode
from alienbench.protocol.messages import Conversation, Stop, Turn

_LEAST_CAP = 16  # some providers take no less
_LEAST_LIMIT = 1000  # smaller numbers in a message are not a model's limit
_FIRST_STEP = 256
_NAMES_THE_CAP = any_of(CAP, "(completion|output) tokens", "(the|or) (completion|output)")
_WINDOW = any_of(
    r"(?:context (?:length|window|size)|max model len|token limit)\D{0,20}(\d{4,9})\b(?!\s\+)",
    r"must be <= (\d{4,9})",
    r"\+ \d+ > (\d{4,9})",
)
# Not "at least 4097 input tokens", which only says that the request did not fit.
_PROMPT = re.compile(
    r"(?:has|Given:|\(|tokens:) ?(\d{1,9}) "
    r"(?:`?inputs?`? tokens|in (?:the|your) (?:messages|prompt)|tokens from the input)"
)


def window_in(message: str) -> int | None:
    """Return the size of the context window, if an overflow's message states it."""
    found = _WINDOW.search(message)
    return int(next(filter(None, found.groups()))) if found else None


class ServerTraits:
    """What has been learned of one server. `given` is the user's cap, if there is one."""

    def __init__(self, given: int | None) -> None:
        self.is_cap_given = given is not None
        self.highest_cap = given or CAP_CEILING
        self.window: int | None = None
        self.dialect = ServerDialect()

    def allow_at_most(self, model_limit: int | None) -> None:
        """Lower the default cap to a model's limit. A cap that the user gave is left alone."""
        if model_limit and not self.is_cap_given:
            self.highest_cap = min(self.highest_cap, model_limit)


class Negotiation:
    """The search for a request for one turn. `cap` and `dialect` are what to send next."""

    def __init__(self, traits: ServerTraits, conversation: Conversation, mode: ToolMode) -> None:
        self.conversation, self._traits, self._mode = conversation, traits, mode
        self._step = _FIRST_STEP
        self.dialect = traits.dialect
        self.cap = min(traits.highest_cap, max(self._room(), _FIRST_STEP))

    def adapts_to(self, rejection: Rejection) -> bool:
        """Change the request if that can fix the rejection. Return whether it changed."""
        if (dialect := self.dialect.after(rejection)) != self.dialect:
            if self._traits.dialect == self.dialect:  # else another call has learned since
                self._traits.dialect = dialect
            self.dialect = dialect
            return True
        if not rejection.is_about_request or rejection.is_unreadable_call:
            return False
        lower = 0
        if rejection.cause is Cause.OVERFLOW:
            lower = self._within_the_window(rejection.message)
        elif rejection.cause is None and not self._traits.is_cap_given:
            lower = self._within_the_models_limit(rejection.message)
        if lower >= _LEAST_CAP:
            self.cap = lower
        return lower >= _LEAST_CAP

    def meaning_of(
        self, rejection: Rejection, has_key: bool = True
    ) -> NoReply | UnreadableCall | ProviderError:
        prompt = tokens.from_text(self.conversation, tokens.DENSE)
        return meaning_of(rejection, SentRequest(self.cap, prompt, self._mode, has_key))

    def explain(self, turn: Turn) -> Turn:
        """Return the turn, as an overflow if it was cut off at a cap that the window forced."""
        if (
            turn.stop is Stop.CUT_OFF
            and self._traits.window
            and self.cap < self._traits.highest_cap
        ):
            return turn.model_copy(update={"stop": Stop.CONTEXT_OVERFLOW, "calls": ()})
        return turn

    def _room(self) -> int:
        if self._traits.window is None:
            return self._traits.highest_cap
        # The lower estimate: too high a cap costs a rejection, and too low a one an answer.
        counted = tokens.from_counts(self.conversation, tokens.DENSE)[-1:]
        by_text = tokens.from_text(self.conversation, tokens.DENSE if counted else tokens.USUAL)
        return self._traits.window - min([by_text, *counted])

    def _within_the_window(self, message: str) -> int:
        if (window := window_in(message)) is None:
            blames_the_prompt = re.search(r"\d", message) and not _NAMES_THE_CAP.search(message)
            return 0 if blames_the_prompt else self.cap // 2
        self._traits.window = window
        if (prompt := _PROMPT.search(message)) and window - int(prompt[1]) < self.cap:
            return window - int(prompt[1])
        if _LEAST_CAP <= (room := self._room()) < self.cap:
            return room
        step, self._step = self._step, 2 * self._step
        return max(self.cap - step, self.cap // 2)

    def _within_the_models_limit(self, message: str) -> int:
        if not _NAMES_THE_CAP.search(message):
            return 0
        numbers = map(int, re.findall(r"\b\d{4,9}\b", re.sub(r"(?<=\d),(?=\d{3})", "", message)))
        limits = (number - ("exclusive" in message) for number in numbers if number != self.cap)
        limit = max((n for n in limits if n < self.cap), default=self.cap // 2)
        if limit < _LEAST_LIMIT:
            return 0
        self._traits.allow_at_most(limit)
        return limit
