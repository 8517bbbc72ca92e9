"""What an error from a provider means: try again, stop the run, or an outcome of the turn.

Statuses alone mislead: throttling comes as 400, a spent quota as 429, and any of them as 200.
Where in doubt, the call is missing; only a clear overflow or refusal is ever scored.
"""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from alienbench.agents.agent import FatalError, ProviderError, TransientError
from alienbench.agents.model.redaction import Redactor
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Stop

_LONGEST_WAIT = 15 * 60  # seconds; past it, the run had better stop and be resumed


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases).replace(" ", "[ _-]?"), re.IGNORECASE)


_QUOTA = _any_of(
    "insufficient (quota|credits|balance|funds)",
    "credit balance",
    "billing (hard limit|not active|error)",
    "per day",
    "daily (limit|quota)",
    "(reached|exceeded) your .{0,40}usage limit",
    "spend(ing)? (limit|cap)",
    "budget (has been )?exceeded",
)
_THROTTLING = _any_of(
    "rate limit",
    "too many (concurrent )?requests",
    "throttl",
    "resource exhausted",
    "overloaded",
    "per min",
    "please wait",
    "slow down",
    "concurrency limit",
)
_BAD_KEY = _any_of(
    "api key (is )?(invalid|not valid|expired)",
    "(invalid|incorrect|missing) (x )?api key",
    "authentication (error|failed)",
)
_UNKNOWN_MODEL = _any_of(
    "model not found",
    "(unknown|invalid|no such) model",
    "not a valid model",
    r"model\b.{0,100}(does not exist|not found)",
)
_OVERFLOW = _any_of(
    "context (length|window|size|limit) (is |was |has been )?exceeded",
    "exceed.{0,60}context (length|window|size|limit)",
    "maximum (context|prompt|model) length",
    "(prompt|input) (is )?too long",
    "(longer|greater|larger) than .{0,30}context (length|window|size)",
    "input token count.{0,40}exceeds",
    "input tokens exceed",
    "exceeded model token limit",
    r"`inputs` tokens \+ `max new tokens` must be",
)
_CONTEXT_SIZE = re.compile(r"context length (?:is|of) (?:only )?([0-9]{1,9})", re.IGNORECASE)
_COUNTS_THE_CAP = _any_of("in the (completion|output)", "(max|completion|output) tokens")
_REFUSAL = _any_of(
    "content (filter|policy|management policy)",
    "(input|prompt|content) was flagged",
    "flagged (input|as potentially violating|for possible)",
)
_TOOL_CHOICE = _any_of("tool choice")
_NO_TOOLS = _any_of(
    "(not support|no endpoints found that support) (tool|function)",
    "(tools|tool (use|calls|calling)|function calling) (is |are )?not (supported|enabled)",
    "enable auto tool choice",
    "tools param requires",
    r"(unsupported|unknown|unrecognized) \w* ?\w*: .?tools",
)
_SETTING = _any_of(
    "temperature",
    "effort",
    "max (completion |output )?tokens",
    "thinking (level|budget|config)",
    "thinking.type",
    "budget tokens",
    "(not support|adaptive) thinking",
    "(unsupported|unknown|unrecognized) (parameter|value|request argument)",
)
# For an error that comes in a 200 body and names no status.
_REQUEST_ERROR = _any_of("invalid (request|argument|prompt)", "context length exceeded")


class NoReply(Exception):
    """The provider would not let the model reply, for a reason that is an outcome."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


@dataclass(frozen=True)
class Rejection:
    status: int
    headers: Mapping[str, str]
    body: Any  # parsed JSON, or else text


def error_in(document: Mapping[str, Any]) -> Any:
    """The error that a body with status 200 reports, if it does."""
    choices = document.get("choices")
    for holder in (document, *(choices[:1] if isinstance(choices, list) else ())):
        if isinstance(holder, dict) and holder.get("error"):
            return holder["error"]
    return document if document.get("object") == "error" else None


def meaning_of(rejection: Rejection, max_tokens: int, redactor: Redactor) -> Exception:
    everything = json.dumps(rejection.body)[:20_000]
    status = _real_status(rejection, everything)
    said = clipped(redactor.message(_message(rejection.body)), 300)
    cause = f"HTTP {rejection.status}: {said}".rstrip(": ")
    wait = _retry_after(rejection.headers, everything)
    is_brief = wait is not None and wait <= _LONGEST_WAIT
    is_about_request = status in (400, 413, 422)

    # Gemini says to retry within the minute even when the quota is the day's.
    if (status == 402 and not is_brief) or (status < 500 and _QUOTA.search(everything)):
        return FatalError(f"the quota or credit is spent ({cause})")
    if status == 401 or (status < 500 and _BAD_KEY.search(everything)):
        return FatalError(f"the key was refused ({cause})")
    if status in (402, 429, 529) or _THROTTLING.search(everything):
        return _try_again(cause, wait, throttled=True)
    if is_about_request and _OVERFLOW.search(everything):
        size = _CONTEXT_SIZE.search(everything)
        if size and int(size[1]) <= max_tokens and _COUNTS_THE_CAP.search(everything):
            return FatalError(f"no prompt fits beside the token cap: lower --max-tokens ({cause})")
        return NoReply(Stop.CONTEXT_OVERFLOW)
    if (is_about_request or status == 403) and _REFUSAL.search(everything):
        return NoReply(Stop.REFUSED)
    if _NO_TOOLS.search(everything):
        return FatalError(f"the server takes no tools: try --tools text ({cause})")
    if (status < 500 or status == 501) and _TOOL_CHOICE.search(said):
        return FatalError(f"the server refused tool_choice: try --tools drop ({cause})")
    if status in (408, 409, 424, 425, 499) or (status >= 500 and status != 501):
        return _try_again(cause, wait, throttled=False)
    if status in (403, 407):
        return FatalError(f"access was refused: check the key ({cause})")
    if status in (404, 405, 410, 501) or status < 400 or _UNKNOWN_MODEL.search(everything):
        return FatalError(f"no such model or address: check the name and the URL ({cause})")
    if _SETTING.search(said):
        return FatalError(f"the provider refused a setting ({cause})")
    return ProviderError(cause)


def _try_again(cause: str, wait: float | None, throttled: bool) -> ProviderError:
    if wait is not None and wait > _LONGEST_WAIT:
        return FatalError(f"the provider asks for a wait of {wait / 60:,.0f} minutes ({cause})")
    return TransientError(cause, throttled=throttled, retry_after=wait)


def _real_status(rejection: Rejection, everything: str) -> int:
    if rejection.status >= 300:
        return rejection.status
    code = rejection.body.get("code") if isinstance(rejection.body, dict) else None
    if re.fullmatch("[45][0-9][0-9]", str(code)):
        return int(str(code))
    named = (_REQUEST_ERROR, _QUOTA, _BAD_KEY, _UNKNOWN_MODEL)
    return 400 if any(pattern.search(everything) for pattern in named) else 500


def _message(body: Any) -> str:
    if isinstance(body, list) and body:
        return _message(body[0])
    if not isinstance(body, dict):
        return re.sub(r"<[^<>]{0,500}>", " ", str(body)) if str(body)[:1] == "<" else str(body)
    inner = body.get("error") or body.get("message") or body.get("detail") or body.get("msg")
    # OpenRouter says "Provider returned error", and keeps the cause apart.
    metadata = body.get("metadata")
    upstream = metadata.get("raw", "") if isinstance(metadata, dict) else ""
    return f"{_message(inner)} {upstream}" if inner else json.dumps(body)


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    after = headers.get("retry-after", "")
    retry_info = re.search(r'"retryDelay": "([0-9.]+)s"', body)
    for text, unit in ((headers.get("retry-after-ms"), 0.001), (after, 1)):
        with suppress(ValueError):
            if math.isfinite(number := float(text or "")):
                return max(0.0, number * unit)
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(after)
        left = when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)
        return max(0.0, left.total_seconds())
    with suppress(ValueError):
        return float(retry_info[1]) if retry_info else None
    return None
