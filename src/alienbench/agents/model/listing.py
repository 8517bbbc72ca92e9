"""Asking a server whether it has a model, which costs nothing."""

from urllib.parse import quote

import httpx2

from alienbench.agents.model.endpoint import Endpoint

_SECONDS = 10


async def is_listed(endpoint: Endpoint) -> bool | None:
    """Return whether the server takes the key and lists the model. None if it does not say.

    False is only a doubt: some servers answer to names that they do not list.
    """
    provider, key, name = endpoint.provider, endpoint.key or "", quote(endpoint.model)
    if provider.cloud:
        return None
    if provider.api == "anthropic":  # its list leaves out the aliases
        path, headers = f"v1/models/{name}", {"x-api-key": key, "anthropic-version": "2023-06-01"}
    elif provider.api == "google":
        path, headers = f"v1beta/models/{name}", {"x-goog-api-key": key}
    else:
        proof = f"Basic {endpoint.basic_auth}" if endpoint.basic_auth else key and f"Bearer {key}"
        path, headers = "models", {"authorization": proof} if proof else {}
    try:
        async with httpx2.AsyncClient(timeout=_SECONDS, trust_env=not endpoint.is_loopback) as http:
            reply = await http.get(f"{endpoint.url}/{path}", params=endpoint.query, headers=headers)
        if path != "models":
            return reply.is_success
        if reply.status_code in (401, 403):
            return False
        return any(model["id"] == endpoint.model for model in reply.json()["data"])
    except httpx2.HTTPError:
        return False
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
