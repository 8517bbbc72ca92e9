"""The three things that we change in Inspect's providers, for which it has no setting.

They apply to our calls alone, since other tasks may share the model.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import ModelAPI

from alienbench.agents.chat.dialect import ServerDialect


@dataclass(frozen=True)
class Overrides:
    # With tool_choice none Inspect drops the tools, unless the provider requires them. That
    # changes the prompt from its start, and loses the cache.
    keeps_tools: bool
    dialect: ServerDialect
    # Inspect retries a 429 or a 500 for ever, even one that no wait can mend.
    is_final: Callable[[BaseException], bool]


_overrides: ContextVar[Overrides | None] = ContextVar("alienbench_overrides", default=None)


@contextmanager
def overriding(api: ModelAPI, overrides: Overrides) -> Iterator[None]:
    if "tools_required" not in vars(api):
        _install(api)
    token = _overrides.set(overrides)
    try:
        yield
    finally:
        _overrides.reset(token)


def _install(api: ModelAPI) -> None:
    usual: Any = type(api)

    def tools_required() -> Any:
        keeps_tools = (overrides := _overrides.get()) and overrides.keeps_tools
        return keeps_tools or usual.tools_required(api)

    def should_retry(error: BaseException) -> Any:
        is_final = (overrides := _overrides.get()) and overrides.is_final(error)
        return not is_final and usual.should_retry(api, error)

    async def generate_completion(request: dict[str, Any], config: Any) -> Any:
        """Only the providers for OpenAI-compatible servers call this."""
        if overrides := _overrides.get():
            request = overrides.dialect.chat_request(request)
        return await usual._generate_completion(api, request, config)

    vars(api).update(
        tools_required=tools_required,
        should_retry=should_retry,
        _generate_completion=generate_completion,
    )
