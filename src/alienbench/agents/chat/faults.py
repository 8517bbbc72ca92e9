"""What an error from a provider means: try again, stop the run, or an outcome of the turn.

The model library's typed error comes first. The phrases below are for what it leaves untyped,
mostly the words of self-hosted servers. Where in doubt, the call is missing: only a clear overflow,
refusal or unreadable tool call is ever scored. This module needs no library, so adapters share it.
"""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from alienbench.agents.agent import FatalError, NotAdmittedError, ProviderError, TransientError
from alienbench.agents.chat.options import ToolMode
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Stop

_LONGEST_WAIT = 15 * 60  # seconds; past it, the run had better stop and be resumed
_LEAST_USEFUL_CAP = 256


def any_of(*phrases: str) -> re.Pattern[str]:
    """Compile phrases that match in any case, and also as identifiers."""
    return re.compile("|".join(phrases).replace(" ", "[ _-]?"), re.IGNORECASE)


class Cause(Enum):
    QUOTA = auto()
    ACCESS = auto()
    THROTTLING = auto()
    OVERFLOW = auto()
    REFUSAL = auto()
    UNKNOWN_MODEL = auto()


_BY_STATUS = {402: Cause.QUOTA, 429: Cause.THROTTLING, 529: Cause.THROTTLING}
# In this order: throttling may speak of tokens, and a blocked account of the content policy.
_PHRASES = {
    Cause.QUOTA: any_of(
        "insufficient (quota|credits|balance|funds)",
        "credit balance",
        "per day",
        "budget (has been )?exceeded",
    ),
    Cause.ACCESS: any_of(
        "api key (is )?(invalid|not valid|expired)",
        "(invalid|incorrect|missing) (x )?api key",
        r"\b(account|project|organi[sz]ation|resource|user|key|access)\b[^.]{0,40}"
        "(blocked|disabled|suspended|deactivated|terminated|banned|revoked)",
    ),
    Cause.THROTTLING: any_of("rate limit", "too many (concurrent )?requests", "throttl"),
    Cause.OVERFLOW: any_of(
        "context (length|window|size|limit) (is |was |has been )?exceeded",
        "(exceed|(longer|greater|larger) than).{0,60}context (length|window|size|limit)",
        "max(imum)? (context|prompt|model) len",
        "(prompt|input) (is )?too long",
        "input tokens? (count.{0,40})?exceed",
        "exceeded model token limit",
        r"`inputs` tokens \+ `max new tokens` must be",
    ),
    Cause.REFUSAL: any_of(
        "content (filter|policy|management policy)",
        "(input|prompt|content) was flagged",
        "flagged (input|as potentially violating|for possible)",
    ),
    Cause.UNKNOWN_MODEL: any_of(
        "(unknown|invalid|no such|not a valid) model", r"model.{0,100}(does not exist|not found)"
    ),
}
_UNREADABLE_CALL = any_of(
    "tool use failed",
    "(failed to parse|error parsing) tool call",
    "tool choice is none.{0,30}call",
    "invalid sequence as part of tool use",
)
_MODERATED = any_of("flagged input", "input was flagged")  # OpenRouter's 403 for one request
_OVER_THE_LIMIT = re.compile(r"limit:? (\d{1,12}), requested:? (\d{1,12})", re.IGNORECASE)
_NO_TOOLS = any_of(
    "(not support|no endpoints found that support) (tool|function)",
    "(tools|tool (use|calls|calling)|function calling) (is |are )?not (supported|enabled)",
    "enable auto tool choice",
    "tools param requires",
    r"(unsupported|unknown|unrecognized) \w* ?\w*: .?tools",
)
_TOOL_CHOICE = any_of("tool choice")
CAP = "max(imum)? (completion |output |new )?tokens"
_SETTING = any_of(
    CAP,
    "temperature",
    "effort",
    "thinking (level|budget|config)",
    "thinking.type",
    "budget tokens",
    "(not support|adaptive) thinking",
    "(unsupported|unknown|unrecognized) (parameter|value|request argument)",
)


class NoReply(Exception):
    """The model could not reply, for a reason that is scored, such as an overflow."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class UnreadableCall(Exception):
    """The model wrote a tool call, and the server sent an error in its place."""


@dataclass(frozen=True)
class Rejection:
    """An error that a server sent, with API keys redacted."""

    status: int
    body: Any  # parsed JSON, or else text
    typed_as: Cause | None = None  # by the model library
    wait: float | None = None  # the seconds that the server asks for

    @cached_property
    def message(self) -> str:
        return " ".join(_message(self.body)[:20_000].split())

    @cached_property
    def body_text(self) -> str:
        """The whole body as text, without the part that quotes the model."""
        return json.dumps(self.body, default=str).partition('"failed_generation"')[0][:20_000]

    @property
    def is_about_request(self) -> bool:
        return self.status in (400, 413, 422)

    @property
    def is_unreadable_call(self) -> bool:
        return bool(_UNREADABLE_CALL.search(self.body_text))

    @cached_property
    def cause(self) -> Cause | None:
        typed = self.typed_as or _BY_STATUS.get(self.status)
        # From a failing server, "context size exceeded" may be about a cache that its slots share.
        if self.status >= 500:
            return typed if typed in (Cause.QUOTA, Cause.THROTTLING) else None
        found = (cause for cause, phrases in _PHRASES.items() if phrases.search(self.body_text))
        worded = next(found, None)
        # The library takes any 429 for throttling, and knows the daily quotas of few servers.
        if typed is Cause.THROTTLING and worded is Cause.QUOTA:
            return worded
        return typed or worded


@dataclass(frozen=True)
class SentRequest:
    """The facts about a request that are needed to explain its rejection."""

    cap: int
    prompt_tokens: int  # an estimate
    mode: ToolMode
    has_key: bool = True


def meaning_of(rejection: Rejection, sent: SentRequest) -> NoReply | UnreadableCall | ProviderError:
    status, cause, wait = rejection.status, rejection.cause, rejection.wait
    said = f"HTTP {status}: {clipped(rejection.message, 300)}".rstrip(": ")
    if rejection.is_unreadable_call:
        return UnreadableCall()
    if advice := _why_it_never_fits(rejection, sent):
        return FatalError(f"{advice} ({said})")
    # With a wait, a 402 is about the calls in flight, which hold some of the credit.
    if cause is Cause.THROTTLING or (status == 402 and wait is not None):
        return _try_again(said, wait, throttled=True)
    if cause is Cause.QUOTA:
        return FatalError(f"the quota or credit is spent ({said})")
    if status == 403 and _MODERATED.search(rejection.body_text):
        return NoReply(Stop.REFUSED)
    if cause is Cause.ACCESS or status in (401, 403, 407):
        fault = NotAdmittedError if status == 401 else FatalError
        return fault(f"{_about_access(status, sent)} ({said})")
    if cause is Cause.OVERFLOW and rejection.is_about_request:
        return NoReply(Stop.CONTEXT_OVERFLOW)
    if cause is Cause.REFUSAL and rejection.is_about_request:
        return NoReply(Stop.REFUSED)
    if _NO_TOOLS.search(rejection.body_text) and sent.mode is not ToolMode.TEXT:
        return FatalError(f"the server takes no tools: try --tools text ({said})")
    if (status < 500 or status == 501) and _TOOL_CHOICE.search(rejection.message):
        other = ToolMode.DROP if sent.mode is ToolMode.NATIVE else ToolMode.TEXT
        advice = f": try --tools {other}" * (other is not sent.mode)
        return FatalError(f"the server refused tool_choice{advice} ({said})")
    if status in (408, 409, 424, 425, 499) or (status >= 500 and status != 501):
        return _try_again(said, wait, throttled=False)
    if status in (404, 405, 410, 501) or cause is Cause.UNKNOWN_MODEL:
        return NotAdmittedError(f"no such model or address: check the name and the URL ({said})")
    if _SETTING.search(rejection.message):
        return FatalError(f"the provider refused a setting ({said})")
    return ProviderError(said)


def _why_it_never_fits(rejection: Rejection, sent: SentRequest) -> str | None:
    """Return advice if one request exceeds the tokens allowed in a minute, or else None."""
    match = _OVER_THE_LIMIT.search(rejection.message)
    if not match or (limit := int(match[1])) >= (requested := int(match[2])):
        return None
    prompt = requested - sent.cap if requested > sent.cap else sent.prompt_tokens
    cause = "one request is above the account's limit on tokens, so waiting cannot help"
    # Later prompts of a trajectory are longer.
    if not _LEAST_USEFUL_CAP <= (room := (limit - prompt) // 2) < sent.cap:
        return f"{cause}, and no --max-tokens would fit: raise the limit"
    return f"{cause}: raise the limit, or give --max-tokens {room}"


def _about_access(status: int, sent: SentRequest) -> str:
    if not sent.has_key:
        return (
            "access was refused, and no key was sent: a key goes only to its own provider, "
            "or where --api-key-env VARIABLE sends it"
        )
    return "the key was refused" if status == 401 else "access was refused: check the key's account"


def _try_again(said: str, wait: float | None, throttled: bool) -> ProviderError:
    if wait is not None and wait > _LONGEST_WAIT:
        return FatalError(f"the provider asks for a wait of {wait / 60:,.0f} minutes ({said})")
    return TransientError(said, throttled=throttled, retry_after=wait)


def status_of(error: Any) -> int:
    """Return the status for an error that came with status 200, as it does in a stream."""
    fields = error if isinstance(error, dict) else {}
    for name in ("code", "status_code"):
        if re.fullmatch("[45][0-9][0-9]", str(fields.get(name))):
            return int(fields[name])
    rejection = Rejection(400, error)
    is_invalid = any_of("invalid (request|argument|prompt)").search(rejection.body_text)
    return 400 if rejection.cause or is_invalid else 500


def _message(body: Any) -> str:
    if isinstance(body, list) and body:
        return _message(body[0])
    if not isinstance(body, dict):
        text = "" if body is None else str(body)
        return re.sub(r"<[^<>]{0,500}>", " ", text) if text[:1] == "<" else text
    fields = {str(name).lower(): value for name, value in body.items()}
    inner = next(filter(None, map(fields.get, ("error", "message", "detail", "msg"))), None)
    if not inner:
        return json.dumps(body, default=str)
    # OpenRouter says "Provider returned error", and keeps the cause apart.
    metadata = body.get("metadata")
    upstream = metadata.get("raw", "") if isinstance(metadata, dict) else ""
    field = ".".join(map(str, place)) if isinstance(place := body.get("loc"), list) else ""
    return f"{_message(inner)} {upstream} {field}"
