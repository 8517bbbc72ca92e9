"""Putting a chat completion into the standard shape, so that a paid reply is not thrown away."""

import json
from typing import Any

from alienbench.agents.agent import TransientError
from alienbench.agents.chat.redaction import encodable
from alienbench.core.formats import Json
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Usage

# The words that servers use for the standard's four. Any other, such as "abort", is a fault.
_FINISH_REASONS = {
    **dict.fromkeys(["stop", "stop_sequence", "end_turn", "eos", "eos_token"], "stop"),
    **dict.fromkeys(["completed", "complete", "end", "normal"], "stop"),
    **dict.fromkeys(["tool_calls", "tool_call", "tool_use", "function_call"], "tool_calls"),
    **dict.fromkeys(["length", "max_tokens", "model_length", "repetition"], "length"),
    **dict.fromkeys(["content_filter", "refusal", "sensitive"], "content_filter"),
}


def repaired(document: Json, model: str) -> Json:
    if not (choice := _choice(document)):
        raise TransientError("the reply has no choices")
    said = str(choice.get("finish_reason") or "").lower()
    if (reason := _FINISH_REASONS.get(said)) is None and said:
        raise TransientError(f"the reply ended with the reason {clipped(said)!r}")
    if not isinstance(choice.get("message"), dict) and reason not in ("length", "content_filter"):
        raise TransientError("the reply has no message")
    message = _message(_fields(choice.get("message")))
    if reason is None and not any(value for name, value in message.items() if name != "role"):
        raise TransientError("the reply is empty, and does not say why")
    kept = {
        "index": 0,
        "message": message,
        "finish_reason": reason or "stop",
        "native_finish_reason": choice.get("native_finish_reason") or said,  # for OpenRouter
    }
    return {
        "id": str(document.get("id") or ""),
        "object": "chat.completion",
        "created": 0,
        "model": str(document.get("model") or model),
        "provider": str(document.get("provider") or ""),
        "choices": [kept],
        "usage": _usage(document),
    }


def billing_of(document: Json) -> tuple[Usage, int]:
    """Return a reply's reported usage and its number of characters, even if it is malformed."""
    usage = _usage(document) or {}
    details, cost = _fields(usage.get("prompt_tokens_details")), usage.get("cost")
    message = _fields(_choice(document).get("message"))
    calls = json.dumps(message["tool_calls"]) if message.get("tool_calls") else ""
    texts = [message.get("content"), message.get("reasoning") or message.get("reasoning_content")]
    return Usage(
        input_tokens=usage.get("prompt_tokens", 0),
        cached_tokens=details.get("cached_tokens", 0),
        cache_write_tokens=details.get("cache_write_tokens", 0),
        output_tokens=usage.get("completion_tokens", 0),
        cost=cost if isinstance(cost, int | float) else None,
    ), len(_text(texts) + calls)


def thinks_in_content(document: Json) -> bool:
    """Return whether the reasoning came as chunks of the content, as it does from Mistral."""
    content = _fields(_choice(document).get("message")).get("content")
    return isinstance(content, list) and any(_fields(chunk).get("thinking") for chunk in content)


def _choice(document: Json) -> Json:
    choices = document.get("choices")
    return _fields(choices[0]) if isinstance(choices, list) and choices else {}


def _fields(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _message(message: Json) -> Json:
    content = message.get("content")
    chunks = content if isinstance(content, list) else [content]
    if not all(isinstance(chunk, str | dict | None) for chunk in chunks):
        raise TransientError("the content of the reply is not text")
    thoughts = [_fields(chunk).get("thinking") for chunk in chunks]
    calls = message.get("tool_calls") or []
    if not calls and message.get("function_call"):
        calls = [{"function": message["function_call"]}]
    reasoning = {
        "reasoning": _text(message.get("reasoning")),
        "reasoning_content": _text(message.get("reasoning_content")) or _text(thoughts),
        "reasoning_details": message.get("reasoning_details"),
    }
    return {
        "role": "assistant",
        "content": encodable(_text(chunks)) or None,
        "refusal": _text([message.get("refusal"), *(_fields(c).get("refusal") for c in chunks)]),
        "tool_calls": [_call(_fields(c)) for c in (calls if isinstance(calls, list) else [calls])],
    } | {name: value for name, value in reasoning.items() if value}


def _text(value: Any) -> str:
    """Return the text of a string, a chunk, or a list of either."""
    if isinstance(value, list):
        return "".join(map(_text, value))
    if isinstance(value, dict) and value.get("type", "text") in ("text", "output_text"):
        return _text(value.get("text"))
    return value if isinstance(value, str) else ""


def _call(call: Json) -> Json:
    function = _fields(call.get("function")) or call
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments)
    return {
        "id": str(call.get("id") or ""),
        "type": "function",
        "function": {"name": str(function.get("name") or ""), "arguments": arguments},
        "extra_content": call.get("extra_content"),  # where Gemini keeps its signature
    }


def _usage(document: Json) -> Json | None:
    if not (usage := _fields(document.get("usage"))):
        return None
    details = _fields(usage.get("prompt_tokens_details"))
    prompt, completion = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    cached = (
        _count(details.get("cached_tokens"))
        or _count(usage.get("prompt_cache_hit_tokens"))  # DeepSeek
        or _count(_fields(document.get("timings")).get("cache_n"))  # older llama.cpp
    )
    # Some servers count reasoning, which is paid for, in the total alone.
    completion = max(completion, _count(usage.get("total_tokens")) - prompt if prompt else 0)
    billed = {name: usage[name] for name in ("cost", "cost_details", "is_byok") if name in usage}
    return billed | {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "prompt_tokens_details": {
            "cached_tokens": cached,
            "cache_write_tokens": _count(details.get("cache_write_tokens")),
        },
    }


def _count(value: Any) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < 1e12 else 0
