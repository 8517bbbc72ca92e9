"""Asking a server whether it takes a model's name and key, with requests that cost nothing."""

from urllib.parse import quote

import httpx2

from alienbench.agents.chat.faults import Cause, Rejection
from alienbench.agents.model.endpoint import Endpoint

_SECONDS = 10


async def is_listed(endpoint: Endpoint) -> bool | None:
    """Return whether the server has the model and takes the key. None if it does not say.

    False is only a doubt: some servers answer to names that they do not list.
    """
    if endpoint.provider.cloud:
        return None
    key, name = endpoint.key or "", quote(endpoint.model)
    async with httpx2.AsyncClient(
        base_url=endpoint.url,
        params=endpoint.query,
        timeout=_SECONDS,
        trust_env=not endpoint.is_loopback,
    ) as http:
        try:
            if endpoint.provider.api == "anthropic":  # its list leaves out the aliases
                headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
                return (await http.get(f"v1/models/{name}", headers=headers)).is_success
            if endpoint.provider.api == "google":
                headers = {"x-goog-api-key": key}
                return (await http.get(f"v1beta/models/{name}", headers=headers)).is_success
            return await _as_openai(http, endpoint)
        except httpx2.HTTPError:
            return False


async def _as_openai(http: httpx2.AsyncClient, endpoint: Endpoint) -> bool | None:
    key, basic = endpoint.key, endpoint.basic_auth
    proof = (
        {"authorization": f"Basic {basic}" if basic else f"Bearer {key}"} if key or basic else {}
    )
    reply = await http.get("models", headers=proof)
    try:
        has_it = any(model["id"] == endpoint.model for model in reply.json()["data"])
    except (ValueError, LookupError, TypeError, RecursionError):
        has_it = None
    if has_it is False or reply.status_code == 401:
        return False
    if has_it and not (proof and (await http.get("models")).is_success):
        return True
    # There is no list, or it is open to any key. A call with no message is refused unbilled, but
    # most servers look at the key and the name first.
    empty = {"model": endpoint.model, "messages": [], "max_tokens": 1}
    reply = await http.post("chat/completions", json=empty, headers=proof)
    is_unknown = reply.is_error and Rejection(400, reply.text).cause is Cause.UNKNOWN_MODEL
    return False if is_unknown or reply.status_code in (401, 404) else None
