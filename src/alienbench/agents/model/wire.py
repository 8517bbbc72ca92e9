"""The HTTP client under every SDK: the one place that sees what is really sent and received.

Failures are judged here, in the same way for every provider. No SDK is shown an error that it
might answer with a retry, or with a request that has its reasoning taken out.
"""

import json
from typing import Any

import httpx2

from alienbench.agents.agent import TransientError
from alienbench.agents.model import chat_repair
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.faults import Rejection, error_in, meaning_of
from alienbench.agents.model.options import ModelOptions
from alienbench.agents.model.vendors import COMPATIBLE, Json
from alienbench.core.wording import clipped

_SECONDS_TO_CONNECT = 20.0
_PATIENCE = 600.0  # seconds, and then as long as the whole token cap takes at the slowest pace
_SLOWEST_TOKENS_A_SECOND = 10
# What the OpenAI SDK takes from the environment is for OpenAI alone.
_OPENAI_ACCOUNT = ("openai-organization", "openai-project")


def seconds_until_stalled(options: ModelOptions) -> float:
    if options.deadline is not None:
        return options.deadline + _PATIENCE
    return _PATIENCE + options.max_tokens / _SLOWEST_TOKENS_A_SECOND


class Wire(httpx2.AsyncClient):
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        # A server that cannot be reached must fail before the deadline, or it would be scored.
        to_connect = min(_SECONDS_TO_CONNECT, (options.deadline or float("inf")) / 2)
        super().__init__(
            timeout=httpx2.Timeout(seconds_until_stalled(options), connect=to_connect),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            trust_env=not endpoint.is_loopback,  # a proxy cannot reach this machine's own server
        )
        self._endpoint = endpoint
        self._max_tokens = options.max_tokens
        self._fields = endpoint.vendor.fields(options)

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        redactor = self._endpoint.redactor
        try:
            response = await super().send(self._completed(request))
        except httpx2.RequestError as error:
            cause = redactor.message(f"{type(error).__name__} {error}")
            raise TransientError(f"no reply from {self._endpoint.url}: {cause}") from None
        try:
            body = redactor.document(json.loads(response.text.removeprefix("\ufeff"), strict=False))
        except (ValueError, RecursionError):
            body = response.text.strip()
        if response.is_success and not isinstance(body, dict):
            start = clipped(redactor.message(response.text), 80)
            raise TransientError(f"the reply from {self._endpoint.url} is not JSON: {start!r}")
        if not response.is_success or (reported := error_in(body)):
            said = reported if response.is_success else body
            rejection = Rejection(response.status_code, response.headers, said)
            raise meaning_of(rejection, self._max_tokens, redactor)
        if self._endpoint.vendor.api in ("compatible", "chat", "openrouter"):
            body = chat_repair.repaired(body, self._endpoint.model)
        headers = {"content-type": "application/json"}
        return httpx2.Response(200, headers=headers, content=json.dumps(body), request=request)

    def _completed(self, request: httpx2.Request) -> httpx2.Request:
        endpoint, content = self._endpoint, request.content
        if self._fields:
            body = _merged(json.loads(content), self._fields)
            content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
        headers = request.headers.copy()
        unwanted = ["content-length"]
        if endpoint.vendor.price_list != "openai":
            unwanted += _OPENAI_ACCOUNT
        if endpoint.vendor is COMPATIBLE and not endpoint.key:
            unwanted.append("authorization")
        for name in unwanted:
            headers.pop(name, None)
        if endpoint.basic_auth:
            headers["authorization"] = f"Basic {endpoint.basic_auth}"
        url = request.url.copy_merge_params(endpoint.query) if endpoint.query else request.url
        timeout = {"timeout": self.timeout.as_dict()}
        return httpx2.Request("POST", url, headers=headers, content=content, extensions=timeout)


def _merged(body: Json, fields: Json) -> Json:
    for name, value in fields.items():
        both_nest = isinstance(value, dict) and isinstance(body.get(name), dict)
        body[name] = _merged(body[name], value) if both_nest else value
    return body
