"""A language model's next turn: one billed call, which ends in a turn or in a classified fault."""

import asyncio
from dataclasses import replace

from alienbench.agents.agent import FatalError, ProviderError
from alienbench.agents.chat.faults import NoReply, Rejection, UnreadableCall
from alienbench.agents.chat.negotiation import Negotiation, ServerTraits
from alienbench.agents.chat.options import ModelOptions, ToolMode
from alienbench.agents.chat.turns import withheld_call
from alienbench.agents.model import replies
from alienbench.agents.model.call import ModelCall
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.history import History
from alienbench.agents.model.library import PydanticAIClient
from alienbench.agents.model.providers import COMPATIBLE
from alienbench.agents.rates import Price
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.protocol.messages import Conversation, Stop, Turn, Usage


class ModelAgent:
    """A language model as an agent. One instance serves every world."""

    def __init__(
        self, endpoint: Endpoint, options: ModelOptions, price: Price, needs_price: bool
    ) -> None:
        self._endpoint, self._options = endpoint, options
        self._price, self._needs_price = price, needs_price
        self._cannot_call = endpoint.missing_key
        self._library: PydanticAIClient | None = None
        self._traits = ServerTraits(options.max_tokens)
        self._history = History(
            plain=endpoint.provider is COMPATIBLE, text_tools=options.tools is ToolMode.TEXT
        )

    def open(self) -> PydanticAIClient:
        """Return the client, setting it up on first use. That may look for cloud credentials."""
        if self._library is None:
            try:
                self._library = PydanticAIClient(self._endpoint, self._options)
            except InputError:
                raise
            except ImportError:
                raise InputError(needs_extra(self._options.name, "models")) from None
            except Exception as error:  # each SDK has errors of its own, as has a bad proxy setting
                cause = self._endpoint.redactor.message(str(error))
                raise InputError(f"{self._options.name} cannot be set up: {cause}") from None
            self._traits.allow_at_most(self._library.output_limit)
        return self._library

    async def close(self) -> None:
        """Close the connections. A later call, in any event loop, opens new ones."""
        library, self._library = self._library, None
        if library:
            await library.close()

    async def respond(self, conversation: Conversation) -> Turn:
        """Return the next turn. Resend at once if an unbilled rejection shows what to change."""
        if self._cannot_call:
            raise FatalError(self._cannot_call)
        library = self.open()
        negotiation = Negotiation(self._traits, conversation, self._options.tools)
        while True:
            fields = self._endpoint.provider.fields(
                replace(self._options, max_tokens=negotiation.cap)
            )
            call = ModelCall(conversation, negotiation.cap, negotiation.dialect, fields)
            outcome = await self._try(library, call)
            if isinstance(outcome, Turn):
                return negotiation.explain(outcome)
            if not isinstance(outcome, Rejection):
                return self._without_reply(outcome, call)
            if call.billed or not negotiation.adapts_to(outcome):
                meaning = negotiation.meaning_of(outcome, self._endpoint.has_credentials)
                return self._without_reply(meaning, call)

    async def _try(
        self, library: PydanticAIClient, call: ModelCall
    ) -> Turn | Rejection | NoReply | ProviderError:
        messages = self._history.messages(call.conversation)
        deadline = asyncio.timeout(self._options.deadline)
        try:
            async with deadline:
                response = await library.request(call, messages)
            response = replies.redacted(response, self._endpoint.redactor)
            call.received(stated := replies.usage_in(response), replies.characters_in(response))
            usage = self._priced(stated, call)
            turn = replies.turn_from(response, call.conversation, self._options.tools, usage)
        except Exception as error:
            return NoReply(Stop.OUT_OF_TIME) if deadline.expired() else library.explain(error)
        if self._needs_price and (usage.cost is None or not (usage.input_tokens or usage.cost)):
            lacking = "no cost, and has no price" if usage.input_tokens else "no token counts"
            self._cannot_call = f"{self._options.name} reports {lacking}: --max-cost cannot be kept"
        return turn

    def _without_reply(
        self, failure: NoReply | UnreadableCall | ProviderError, call: ModelCall
    ) -> Turn:
        usage = self._priced(call.billed or Usage(), call)
        if call.billed is None:
            usage = usage.model_copy(update={"cost": 0.0})
        if isinstance(failure, NoReply):
            return Turn(stop=failure.stop, usage=usage)
        if isinstance(failure, UnreadableCall):
            return withheld_call(call.conversation, usage)
        failure.usage = call.billed and usage
        # Raised afresh, so that no traceback leads back to a request and its key.
        failure.__context__ = failure.__cause__ = None
        raise failure.with_traceback(None)

    def _priced(self, usage: Usage, call: ModelCall) -> Usage:
        is_stated = usage.cost is not None and self._options.price is None
        cost = usage.cost if is_stated or not usage.input_tokens else self._price(usage)
        return usage.model_copy(update={"cost": cost, "max_tokens": call.cap})
