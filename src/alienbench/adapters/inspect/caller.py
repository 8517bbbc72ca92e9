"""Getting one turn out of a model of Inspect's, which owns the connections and most retries."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from types import MethodType

from inspect_ai.model import CachePolicy, ChatMessage, Model, ModelAPI, ModelName
from inspect_ai.tool import ToolInfo, ToolParam, ToolParams

from alienbench.adapters.inspect import history, replies
from alienbench.agents.agent import TransientError
from alienbench.agents.model.options import DEFAULT_MAX_TOKENS
from alienbench.core.world import Tool
from alienbench.protocol.events import Question
from alienbench.protocol.messages import Conversation, Turn

_ATTEMPTS = 3  # where a reply is faulty, which Inspect does not retry
# Any other provider is sent only what ordinary servers accept.
_HOSTED = ("anthropic", "bedrock", "google", "litellm-proxy", "openai", "openrouter")
_WITHOUT_TOOL_CHOICE_NONE = ("bedrock", "hf", "meta")

_is_keeping_tools = ContextVar("alienbench_is_keeping_tools", default=False)


class Caller:
    """One for each trajectory."""

    def __init__(self, model: Model, fingerprint: str, keeps_tool: bool) -> None:
        provider = ModelName(model).api
        self.model, self._fingerprint = model, fingerprint
        self._plain = provider not in _HOSTED
        self._keeps_tool = keeps_tool and provider not in _WITHOUT_TOOL_CHOICE_NONE

    def messages(self, conversation: Conversation) -> list[ChatMessage]:
        return history.messages_of(conversation, self._plain)

    async def ask(self, conversation: Conversation, question: Question | None = None) -> Turn:
        cache = self._cache(question)
        for _ in range(_ATTEMPTS - 1):
            with suppress(TransientError):
                return await self._attempt(conversation, cache)
            cache = False  # it now holds the faulty reply
        return await self._attempt(conversation, cache)

    async def _attempt(self, conversation: Conversation, cache: CachePolicy | bool) -> Turn:
        max_tokens = self.model.config.max_tokens or DEFAULT_MAX_TOKENS
        try:
            with _keeping_tools(self.model.api, self._keeps_tool):
                output = await self.model.generate(
                    self.messages(conversation),
                    tools=[_definition(conversation.tool)] if conversation.tool else [],
                    tool_choice="none" if conversation.closed_book else "auto",
                    cache=cache,
                )
        except Exception as error:
            if stop := replies.stop_in(error, max_tokens):
                return Turn(stop=stop)
            raise
        return replies.turn_from(output, conversation, max_tokens)

    def _cache(self, question: Question | None) -> CachePolicy | bool:
        """Under --cache, equal requests share one reply. No two answers or trajectories may."""
        if not (wanted := self.model.config.cache):
            return False
        policy = wanted if isinstance(wanted, CachePolicy) else CachePolicy()
        scopes = policy.scopes | {"alienbench": f"{self._fingerprint} {question}"}
        return CachePolicy(expiry=policy.expiry, per_epoch=True, scopes=scopes)


def _definition(tool: Tool) -> ToolInfo:
    arguments = [tool.argument] if tool.argument else []
    properties = {name: ToolParam(type="string") for name in arguments}
    parameters = ToolParams(properties=properties, required=arguments)
    return ToolInfo(name=tool.name, description=tool.description, parameters=parameters)


@contextmanager
def _keeping_tools(api: ModelAPI, wanted: bool) -> Iterator[None]:
    """With tool_choice none, Inspect drops the tools unless the provider requires them. That
    changes the prompt from its start, and loses the cache. There is no setting for it, so the
    provider is made to require them: in our calls alone, since other tasks share the model."""
    vars(api).setdefault("tools_required", MethodType(_tools_required, api))
    token = _is_keeping_tools.set(wanted)
    try:
        yield
    finally:
        _is_keeping_tools.reset(token)


def _tools_required(api: ModelAPI) -> bool:
    return _is_keeping_tools.get() or type(api).tools_required(api)
