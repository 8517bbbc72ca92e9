"""Keeping the keys in the environment out of what a run records of a user's agent."""

import os
import re

from alienbench.agents.chat.redaction import Redactor

_SECRET_NAME = re.compile(
    r"(?i)(api[_-]?key|secret|password|(^|[_-])(access|auth|api|hf)[_-]token)$"
)
_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_LEAST_LENGTH = 16  # local servers are given keys such as "EMPTY"


def is_secret_name(setting: str) -> bool:
    return bool(_SECRET_NAME.search(setting))


def secret_in(data: bytes) -> str | None:
    """Return the name of a variable whose secret value is in the data."""
    return next((name for name, value in _secrets().items() if os.fsencode(value) in data), None)


def redacted(reply: str) -> str:
    return str(Redactor(_secrets().values()).document(reply))


def without_secrets(text: str) -> str:
    """Return text as one line that is safe to show and to journal."""
    return Redactor(_secrets().values()).message(text)


def _secrets() -> dict[str, str]:
    named = (name for name in list(os.environ) if _SECRET_VARIABLE.search(name))
    values = {name: os.environ.get(name, "") for name in named}
    return {name: value for name, value in values.items() if len(value) >= _LEAST_LENGTH}
