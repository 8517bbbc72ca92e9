"""A language model's next turn: one attempt, which ends in a turn or in a classified fault."""

import asyncio

from pydantic_ai.exceptions import ModelRequestRejectedError, UserError

from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.model import replies
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.faults import NoReply
from alienbench.agents.model.history import History, Style
from alienbench.agents.model.library import Library
from alienbench.agents.model.options import ModelOptions, ToolMode
from alienbench.agents.model.prices import Price
from alienbench.agents.model.vendors import COMPATIBLE
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Conversation, Stop, Turn, Usage


class ModelAgent:
    """One serves every world: all that it needs is in the conversation."""

    def __init__(
        self, endpoint: Endpoint, options: ModelOptions, price: Price, needs_price: bool
    ) -> None:
        self._endpoint, self._options = endpoint, options
        self._price, self._needs_price = price, needs_price
        self._cannot_call = endpoint.missing_key
        self._library: Library | None = Library(endpoint, options)
        self._history = History(
            Style(plain=endpoint.vendor is COMPATIBLE, text_tools=options.tools is ToolMode.TEXT)
        )

    async def respond(self, conversation: Conversation) -> Turn:
        if self._cannot_call:
            raise FatalError(self._cannot_call)
        self._library = self._library or Library(self._endpoint, self._options)
        messages = self._history.messages(conversation)
        deadline = asyncio.timeout(self._options.deadline)
        try:
            async with deadline:
                response = await self._library.request(conversation, messages)
            usage = self._priced(replies.usage_in(response))
            return replies.turn_from(response, conversation, self._options, usage)
        except Exception as error:
            failure = NoReply(Stop.OUT_OF_TIME) if deadline.expired() else self._meaning(error)
        if isinstance(failure, NoReply):
            return Turn(stop=failure.stop, usage=Usage())
        # Raised out here and afresh, so that no traceback leads back to a request and its key.
        failure.__context__ = failure.__cause__ = None
        raise failure.with_traceback(None)

    async def close(self) -> None:
        """Connections belong to an event loop. A later call, in any loop, opens new ones."""
        library, self._library = self._library, None
        if library:
            await library.close()

    def _priced(self, usage: Usage) -> Usage:
        if not usage.input_tokens:
            if self._needs_price:
                self._cannot_call = (
                    f"{self._options.name} reports no token counts, so --max-cost cannot be kept"
                )
            return usage
        if usage.cost is not None and self._options.price is None:
            return usage
        return usage.model_copy(update={"cost": self._price(usage)})

    def _meaning(self, error: Exception) -> NoReply | ProviderError:
        """The SDKs wrap what `Wire` has raised. All else is the library's own complaint."""
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, NoReply | ProviderError):
                return cause
            cause = cause.__cause__
        said = clipped(self._endpoint.redactor.message(f"{type(error).__name__}: {error}"), 300)
        if isinstance(error, UserError | ModelRequestRejectedError):
            return FatalError(f"the request cannot be made ({said})")
        return TransientError(f"the reply cannot be read ({said})")
