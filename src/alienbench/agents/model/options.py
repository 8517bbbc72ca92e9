"""How a language model is called. Importing this imports no model library."""

from dataclasses import dataclass
from enum import StrEnum

DEFAULT_MAX_TOKENS = 16_384
DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"


class ToolMode(StrEnum):
    NATIVE = "native"
    DROP = "drop"
    TEXT = "text"


@dataclass(frozen=True)
class ModelOptions:
    name: str  # provider:name, or with `base_url` the server's own name for the model
    base_url: str | None = None
    api_key_env: str = DEFAULT_KEY_VARIABLE
    max_tokens: int = DEFAULT_MAX_TOKENS
    temperature: float | None = None
    effort: str | None = None
    deadline: float | None = None
    tools: ToolMode = ToolMode.NATIVE
    price: str | None = None
