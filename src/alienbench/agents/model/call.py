"""The state of one request, shared by the code above an SDK and the HTTP client below it."""

from contextvars import ContextVar
from dataclasses import dataclass

from alienbench.agents.chat import tokens
from alienbench.agents.chat.dialect import ServerDialect
from alienbench.core.formats import Json
from alienbench.protocol.messages import Conversation, Usage


@dataclass
class ModelCall:
    conversation: Conversation
    cap: int
    dialect: ServerDialect
    fields: Json  # to be merged into the request's body
    # The rest is filled in as the reply arrives.
    billed: Usage | None = None
    thought_in_content: bool = False
    whole_reply: Json | None = None  # from a server that did not stream

    def received(self, usage: Usage, characters: int) -> None:
        """Record the usage so far, in case the reply is lost. Estimate the missing counts."""
        if usage.input_tokens or characters:
            estimates = {
                "input_tokens": usage.input_tokens or tokens.from_text(self.conversation),
                "output_tokens": max(usage.output_tokens, characters // tokens.USUAL),
            }
            is_final = usage.input_tokens and usage.output_tokens > 1
            self.billed = usage if is_final else usage.model_copy(update=estimates)


# The SDKs have no way to pass a value down to their HTTP client.
CURRENT: ContextVar[ModelCall] = ContextVar("alienbench_call")
