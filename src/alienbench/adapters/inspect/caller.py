"""Getting one turn out of a model of Inspect's, which owns the connections and most retries."""

import logging
from collections.abc import Awaitable
from dataclasses import dataclass, field
from functools import partial

from inspect_ai.model import CachePolicy, ChatMessage, GenerateConfig, Model, ModelName
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.tool import ToolInfo, ToolParams

from alienbench.adapters.inspect import history, hooks, replies
from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.chat.faults import NoReply, Rejection, UnreadableCall
from alienbench.agents.chat.messages import schema_of
from alienbench.agents.chat.negotiation import Negotiation, ServerTraits
from alienbench.agents.chat.options import ToolMode
from alienbench.agents.chat.retries import with_retries
from alienbench.agents.chat.truncation import TruncationWatch
from alienbench.agents.chat.turns import advice_after, withheld_call
from alienbench.core.world import Tool
from alienbench.protocol.events import Question
from alienbench.protocol.messages import Conversation, Turn, Usage

_RETRIES = 2  # where a reply is faulty, which Inspect does not retry
# Any other provider is sent only what ordinary servers accept.
_HOSTED = ("anthropic", "bedrock", "google", "litellm-proxy", "openai", "openrouter")
_WITHOUT_TOOL_CHOICE_NONE = ("hf", "meta")
# In a stream, Inspect takes a Gemini reply whose candidate has no index for an empty one.
_NOT_STREAMED = ("google",)

_log = logging.getLogger(__name__)


@dataclass
class _Learned:
    """What has been learned about a model's server, shared by all its trajectories."""

    traits: ServerTraits
    watch: TruncationWatch = field(default_factory=TruncationWatch)
    warnings: set[str] = field(default_factory=set)


class InspectCaller:
    """Calls the model for one trajectory, which `cache_key` identifies."""

    def __init__(self, model: Model, cache_key: str, keeps_tool: bool) -> None:
        self.model, self._cache_key = model, cache_key
        self._provider = ModelName(model).api
        self._plain = self._provider not in _HOSTED
        # Bedrock rejects earlier calls that come without their tool.
        keeps_tool |= self._provider == "bedrock"
        self._mode = ToolMode.NATIVE if keeps_tool else ToolMode.DROP
        # The eval's settings reach a `Model` object only when it is called.
        self.config = model.config.merge(active_generate_config())
        by_cap = vars(model.api).setdefault("alienbench_learned", {})
        cap = self.config.max_tokens
        self._learned: _Learned = by_cap.setdefault(cap, _Learned(ServerTraits(cap)))

    def messages(self, conversation: Conversation) -> list[ChatMessage]:
        return history.messages_of(conversation, self._plain)

    async def ask(self, conversation: Conversation, question: Question | None = None) -> Turn:
        turn = await self._with_retries(conversation, self._cache(question))
        if self._plain:
            test = partial(self._with_retries, cache=False)
            if cause := await self._learned.watch.why_truncated(conversation, turn, test):
                raise FatalError(cause)
        advice = advice_after(turn, conversation, text_mode=None)
        if advice and advice not in self._learned.warnings:
            self._learned.warnings.add(advice)
            _log.warning("%s %s", self.model, advice)
        return turn

    async def _with_retries(self, conversation: Conversation, cache: CachePolicy | bool) -> Turn:
        def call(failures: int) -> Awaitable[Turn]:
            # After a faulty reply, the cache holds that reply.
            return self._negotiate(conversation, False if failures else cache)

        return await with_retries(call, _RETRIES)

    async def _negotiate(self, conversation: Conversation, cache: CachePolicy | bool) -> Turn:
        negotiation = Negotiation(self._learned.traits, conversation, self._mode)
        while isinstance(outcome := await self._try(negotiation, cache), Rejection):
            if negotiation.adapts_to(outcome):
                continue
            meaning = negotiation.meaning_of(outcome)
            if isinstance(meaning, NoReply):
                return Turn(stop=meaning.stop)
            if isinstance(meaning, UnreadableCall):
                return withheld_call(conversation, Usage())
            # Inspect has had its retries.
            raise ProviderError(str(meaning)) if isinstance(meaning, TransientError) else meaning
        return negotiation.explain(outcome)

    async def _try(self, negotiation: Negotiation, cache: CachePolicy | bool) -> Turn | Rejection:
        conversation, dialect = negotiation.conversation, negotiation.dialect

        def is_final(error: BaseException) -> bool:
            meaning = (said := replies.rejection_in(error)) and negotiation.meaning_of(said)
            return isinstance(meaning, FatalError | UnreadableCall)

        keeps_tools = self._mode is ToolMode.NATIVE
        keeps_tools &= self._provider not in _WITHOUT_TOOL_CHOICE_NONE
        streams = dialect.streams and self._provider not in _NOT_STREAMED
        messages = self.messages(conversation)
        if conversation.closed_book and not (keeps_tools or dialect.thinks_without_tools):
            messages = history.without_reasoning(messages)
        try:
            with hooks.overriding(self.model.api, hooks.Overrides(keeps_tools, dialect, is_final)):
                output = await self.model.generate(
                    messages,
                    tools=[_definition(conversation.tool)] if conversation.tool else [],
                    tool_choice="none" if conversation.closed_book else "auto",
                    config=self._settings(negotiation.cap),
                    cache=cache,
                    on_stream=_ignore if streams else None,  # a listener makes it stream
                )
        except Exception as error:
            if rejection := replies.rejection_in(error):
                return rejection
            raise
        return replies.turn_from(output, conversation, negotiation.cap)

    def _settings(self, cap: int) -> GenerateConfig:
        if self._provider != "openai":
            return GenerateConfig(max_tokens=cap)
        extra_body = {"prompt_cache_key": self._cache_key} | (self.config.extra_body or {})
        return GenerateConfig(max_tokens=cap, extra_body=extra_body)

    def _cache(self, question: Question | None) -> CachePolicy | bool:
        """Return a cache policy under which no two answers or trajectories share a reply."""
        if not (wanted := self.config.cache):
            return False
        policy = wanted if isinstance(wanted, CachePolicy) else CachePolicy()
        scopes = policy.scopes | {"alienbench": f"{self._cache_key} {question}"}
        return CachePolicy(expiry=policy.expiry, per_epoch=True, scopes=scopes)


async def _ignore(event: object) -> None:
    pass


def _definition(tool: Tool) -> ToolInfo:
    parameters = ToolParams(**schema_of(tool))
    return ToolInfo(name=tool.name, description=tool.description, parameters=parameters)
