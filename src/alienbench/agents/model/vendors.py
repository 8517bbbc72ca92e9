"""What differs between providers: addresses, keys, and how each spells our settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from alienbench.agents.model.options import ModelOptions

Json = dict[str, Any]
Api = Literal["compatible", "chat", "responses", "anthropic", "google", "openrouter"]

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Vendor:
    api: Api
    # Temperature and effort, as fields of a request. The library would drop or round them by
    # what it believes of a model's name; written by us, they arrive, or the provider objects.
    fields: Callable[[ModelOptions], Json]
    efforts: tuple[str, ...] = _EFFORTS
    takes_thinking_budget: bool = False  # a number of tokens may stand for the effort
    url: str = ""
    url_variable: str = ""
    key_variables: tuple[str, ...] = ()
    price_list: str | None = None  # its id in genai-prices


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


COMPATIBLE = Vendor("compatible", _chat_fields)
_OPENAI = Vendor(
    "responses",
    _responses_fields,
    url="https://api.openai.com/v1",
    url_variable="OPENAI_BASE_URL",
    key_variables=("OPENAI_API_KEY",),
    price_list="openai",
)
VENDORS = {
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "openai-chat": replace(_OPENAI, api="chat", fields=_chat_fields),
    "anthropic": Vendor(
        "anthropic",
        _anthropic_fields,
        efforts=("none", "low", "medium", "high", "xhigh", "max"),
        takes_thinking_budget=True,
        url="https://api.anthropic.com",
        url_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY",),
        price_list="anthropic",
    ),
    "google": Vendor(
        "google",
        _google_fields,
        efforts=("none", "minimal", "low", "medium", "high"),
        takes_thinking_budget=True,
        url="https://generativelanguage.googleapis.com",
        url_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        price_list="google",
    ),
    "openrouter": Vendor(
        "openrouter",
        _openrouter_fields,
        takes_thinking_budget=True,
        url="https://openrouter.ai/api/v1",
        url_variable="OPENROUTER_BASE_URL",
        key_variables=("OPENROUTER_API_KEY",),
        price_list="openrouter",
    ),
}
