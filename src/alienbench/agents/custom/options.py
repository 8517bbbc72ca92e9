"""How a user's own agent is named and set up."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from alienbench.agents.custom import command_line
from alienbench.agents.custom.secrets import is_secret_name, secret_in
from alienbench.core.errors import InputError
from alienbench.core.formats import too_deep
from alienbench.core.wording import clipped

_MOST_BYTES = 100_000  # of all settings, which every journal's header repeats
_NEARLY_JSON = re.compile(r"None|[-+]?(\d+\.?\d*|\.\d+|\d+,\d+)|\[.*\]|\{.*\}")
_PASSWORD_IN_A_URL = re.compile(r"://[^/\s:@]*:[^/\s@]+@")


def is_custom(name: str) -> bool:
    return ":" in name


@dataclass(frozen=True)
class AgentOptions:
    name: str  # a built-in one, package.module:Class, or cmd:WORDS
    label: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    deadline: float | None = None
    price: str | None = None

    @property
    def shown_name(self) -> str:
        if self.label is None and command_line.is_command(self.name):
            return command_line.short_name(self.name)
        return self.label or self.name


def settings_from(pairs: Sequence[object]) -> dict[str, Any]:
    """Return the settings that are typed as NAME=VALUE. A value that is not JSON is text."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in str(pair).partition("="))
        if not equals:
            raise InputError(f"a setting is given as NAME=VALUE, not {clipped(name)!r}")
        if name in settings:
            raise InputError(f"the setting {clipped(name)} is given twice")
        settings[name] = _value_of(name, text)
    return settings


def _value_of(name: str, text: str) -> Any:
    try:
        # Python's False would otherwise arrive as text, which is true.
        as_json = text.lower() if text.lower() in ("true", "false") else text
        return json.loads(as_json, parse_constant=str)
    except (ValueError, RecursionError):
        if _NEARLY_JSON.fullmatch(text):
            raise InputError(
                f"the setting {clipped(name)} is neither JSON nor plain text: write it as JSON, "
                'such as 0.5 or ["a"], or between double quotes'
            ) from None
        return text


def recordable(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings as a run's files will give them back. Refuse what they cannot hold."""
    for name, value in settings.items():
        if not (isinstance(name, str) and name.replace("-", "_").isidentifier()):
            raise InputError(f"{clipped(str(name))!r} cannot be the name of a setting")
        if too_deep(value) or not _is_plain(value):
            raise InputError(
                f"the setting {clipped(name)} must be text, a number, true or false, or a list or "
                "table of those: for no value, leave it out"
            )
        text = json.dumps(value)
        is_named_so = isinstance(value, str) and is_secret_name(name)
        if is_named_so or secret_in(text.encode()) or _PASSWORD_IN_A_URL.search(text):
            raise InputError(
                f"the setting {clipped(name)} looks like a secret, and settings are recorded: "
                "let the agent read it from an environment variable"
            )
    if len(text := json.dumps(settings, sort_keys=True)) > _MOST_BYTES:
        raise InputError(f"an agent's settings have at most {_MOST_BYTES:,} bytes")
    return dict(json.loads(text))


def _is_plain(value: object) -> bool:
    """Return whether both JSON and TOML can hold a value."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(each) for key, each in value.items())
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)
    return isinstance(value, int) or (isinstance(value, float) and abs(value) < float("inf"))
