"""What differs between providers: addresses, keys, and how each spells our settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from alienbench.agents.chat.options import ModelOptions
from alienbench.core.formats import Json

Api = Literal["compatible", "chat", "responses", "anthropic", "google", "openrouter", "bedrock"]

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Provider:
    api: Api
    # Temperature and effort, as fields of a request. The library would drop or round them by
    # what it believes of a model's name; written by us, they arrive, or the provider objects.
    fields: Callable[[ModelOptions], Json]
    cache_note: str  # what its prompt cache keeps, for the estimate
    efforts: tuple[str, ...] = _EFFORTS
    takes_thinking_budget: bool = False  # a number of tokens may stand for the effort
    url: str = ""  # none: the user gives it, or the cloud's SDK finds it
    url_variable: str = ""
    key_variables: tuple[str, ...] = ()
    key_header: str | None = None  # if the key is not sent as a bearer token
    price_list: str | None = None  # its id in genai-prices
    cloud: Literal["azure", "bedrock", "vertex"] | None = None

    @property
    def is_chat(self) -> bool:
        return self.api in ("compatible", "chat", "openrouter")


def merged(body: Json, fields: Json) -> Json:
    """Merge `fields` into `body`, at any depth, and return it."""
    for name, value in fields.items():
        both_nest = isinstance(value, dict) and isinstance(body.get(name), dict)
        body[name] = merged(body[name], value) if both_nest else value
    return body


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _chat_fields(options: ModelOptions) -> Json:
    return _given(temperature=options.temperature, reasoning_effort=options.effort)


def _responses_fields(options: ModelOptions) -> Json:
    reasoning = _given(effort=options.effort)
    return _given(temperature=options.temperature, reasoning=reasoning or None)


def _openrouter_fields(options: ModelOptions) -> Json:
    budget = options.thinking_budget
    reasoning = _given(effort=options.effort) if budget is None else {"max_tokens": budget}
    fields = _given(temperature=options.temperature, reasoning=reasoning or None)
    # Left alone, OpenRouter may route to a host that ignores a setting, or shorten the prompt.
    routing = {"provider": {"require_parameters": True}} if fields else {}
    return fields | routing | {"plugins": [{"id": "context-compression", "enabled": False}]}


def _anthropic_fields(options: ModelOptions) -> Json:
    fields = _given(temperature=options.temperature, max_tokens=options.max_tokens)
    if options.thinking_budget is not None:
        return fields | {"thinking": {"type": "enabled", "budget_tokens": options.thinking_budget}}
    if options.effort == "none":
        return fields | {"thinking": {"type": "disabled"}}
    if options.effort:
        fields |= {"thinking": {"type": "adaptive"}, "output_config": {"effort": options.effort}}
    return fields


def _google_fields(options: ModelOptions) -> Json:
    thinking: Json | None = None
    if options.effort == "none":
        thinking = {"thinkingBudget": 0}
    elif options.thinking_budget is not None:
        thinking = {"thinkingBudget": options.thinking_budget, "includeThoughts": True}
    elif options.effort:
        thinking = {"thinkingLevel": options.effort.upper(), "includeThoughts": True}
    config = _given(temperature=options.temperature, thinkingConfig=thinking)
    return _given(generationConfig=config or None)


def _bedrock_fields(options: ModelOptions) -> Json:
    """Return Bedrock's fields. The effort goes to the model as it is, so each family differs."""
    own = _given(reasoning_effort=options.effort)
    if "anthropic" in options.name or options.thinking_budget is not None:
        own = _anthropic_fields(replace(options, temperature=None, max_tokens=None))
    elif "nova" in options.name and options.effort:
        enabled = {"type": "enabled", "maxReasoningEffort": options.effort}
        own = {"reasoningConfig": {"type": "disabled"} if options.effort == "none" else enabled}
    config = _given(temperature=options.temperature, maxTokens=options.max_tokens)
    return _given(inferenceConfig=config, additionalModelRequestFields=own or None)


COMPATIBLE = Provider(
    "compatible",
    _chat_fields,
    "depends on the server; `check` shows whether it reports cached tokens",
)
_OPENAI = Provider(
    "responses",
    _responses_fields,
    "keeps a prefix for at least five minutes; a busy key spills over to machines without it",
    url="https://api.openai.com/v1",
    url_variable="OPENAI_BASE_URL",
    key_variables=("OPENAI_API_KEY",),
    price_list="openai",
)
_AZURE = replace(
    _OPENAI,
    url="",
    url_variable="AZURE_OPENAI_ENDPOINT",
    key_variables=("AZURE_OPENAI_API_KEY",),
    key_header="api-key",
    price_list="azure",
    cloud="azure",
)
_ANTHROPIC = Provider(
    "anthropic",
    _anthropic_fields,
    "keeps an entry five minutes; an exam changes tool_choice, so it writes the messages anew",
    efforts=("none", "low", "medium", "high", "xhigh", "max"),
    takes_thinking_budget=True,
    url="https://api.anthropic.com",
    url_variable="ANTHROPIC_BASE_URL",
    key_variables=("ANTHROPIC_API_KEY",),
    price_list="anthropic",
)
_GOOGLE = Provider(
    "google",
    _google_fields,
    "is implicit, and promises no hit: budget for the price without caching",
    efforts=("none", "minimal", "low", "medium", "high"),
    takes_thinking_budget=True,
    url="https://generativelanguage.googleapis.com",
    url_variable="GOOGLE_GEMINI_BASE_URL",
    key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    price_list="google",
)
_ON_VERTEX: Json = {"url": "", "key_variables": (), "price_list": "google", "cloud": "vertex"}
CLAUDE_ON_VERTEX = replace(_ANTHROPIC, url_variable="ANTHROPIC_VERTEX_BASE_URL", **_ON_VERTEX)
PROVIDERS = {
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "openai-chat": replace(_OPENAI, api="chat", fields=_chat_fields),
    "azure": replace(_AZURE, api="chat", fields=_chat_fields),
    "azure-responses": _AZURE,
    "anthropic": _ANTHROPIC,
    "google": _GOOGLE,
    "vertex": replace(_GOOGLE, url_variable="GOOGLE_VERTEX_BASE_URL", **_ON_VERTEX),
    "bedrock": Provider(
        "bedrock",
        _bedrock_fields,
        "keeps an entry five minutes, and only for some models, such as Claude and Nova",
        takes_thinking_budget=True,
        url_variable="AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        key_variables=("AWS_BEARER_TOKEN_BEDROCK",),
        price_list="aws",
        cloud="bedrock",
    ),
    "openrouter": Provider(
        "openrouter",
        _openrouter_fields,
        "is that of the host that serves a call; a trajectory asks to stay with one host",
        takes_thinking_budget=True,
        url="https://openrouter.ai/api/v1",
        url_variable="OPENROUTER_BASE_URL",
        key_variables=("OPENROUTER_API_KEY",),
        price_list="openrouter",
    ),
}
