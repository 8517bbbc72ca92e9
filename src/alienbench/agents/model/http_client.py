"""The HTTP client under the SDKs: the one place that sees what is really sent and received.

An error goes on to the SDK, so that the model library types it. A chat completion is streamed and
repaired here, and the library is given it whole.
"""

import json
import socket
from contextlib import suppress
from typing import Any

import httpx2

from alienbench.agents.agent import FatalError, TransientError
from alienbench.agents.chat.faults import status_of
from alienbench.agents.chat.options import CAP_CEILING, ModelOptions
from alienbench.agents.model import chat_repair
from alienbench.agents.model.call import CURRENT, ModelCall
from alienbench.agents.model.chat_stream import ChatStream
from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.model.providers import COMPATIBLE, merged
from alienbench.core.formats import Json
from alienbench.core.wording import clipped

_SECONDS_TO_CONNECT = 20.0
_PATIENCE = 600.0  # seconds, and then as long as the whole token cap takes at the slowest pace
_SLOWEST_TOKENS_A_SECOND = 10
_SECONDS_BETWEEN_KEEPALIVES = 60
# All else that the OpenAI SDK sends may come from the environment, and is for OpenAI alone.
_COMMON_HEADERS = ("accept", "content-type", "user-agent", "authorization")


class NotStreamed(Exception):
    """A server sent a whole reply where a stream was asked for. The call now holds it."""


def timeout_for(options: ModelOptions) -> httpx2.Timeout:
    """Return a long timeout, since reasoning may be hidden and a server may not stream."""
    slowest_reply = (options.max_tokens or CAP_CEILING) / _SLOWEST_TOKENS_A_SECOND
    # A server that cannot be reached must fail before the deadline, or it would be scored.
    to_connect = min(_SECONDS_TO_CONNECT, (options.deadline or float("inf")) / 2)
    return httpx2.Timeout(_PATIENCE + (options.deadline or slowest_reply), connect=to_connect)


class HttpClient(httpx2.AsyncClient):
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        super().__init__(
            timeout=timeout_for(options),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            trust_env=not endpoint.is_loopback,  # a proxy cannot reach this machine's own server
        )
        self._endpoint = endpoint

    async def send(self, request: httpx2.Request, **given: Any) -> httpx2.Response:
        call, is_chat = CURRENT.get(), self._endpoint.provider.is_chat
        if call.whole_reply is not None:
            return _as_json(200, call.whole_reply, request)
        response = await super().send(self._completed(request, call), stream=True)
        is_stream = "text/event-stream" in response.headers.get("content-type", "")
        if response.is_success and is_stream and not is_chat:
            return response
        try:
            if response.is_success and is_stream:
                document = await self._read_stream(response, call)
            else:
                await response.aread()
                if response.is_error:
                    return response
                document = self._parsed(response)
        finally:
            await response.aclose()
        if is_chat:
            call.received(*chat_repair.billing_of(document))
        if error := _error_in(document):
            return _as_json(status_of(error), {"error": error}, request, response.headers)
        if is_chat:
            call.thought_in_content = chat_repair.thinks_in_content(document)
            document = chat_repair.repaired(document, self._endpoint.model)
        elif given.get("stream"):
            call.whole_reply = document
            raise NotStreamed
        return _as_json(200, document, request)

    async def _read_stream(self, response: httpx2.Response, call: ModelCall) -> Json:
        stream, is_done = ChatStream(), False
        try:
            async for event in httpx2.EventSource(response, max_event_size=None):
                if event.data.strip() == "[DONE]":
                    is_done = True
                elif event.data.strip():
                    stream.add(chunk := json.loads(event.data, strict=False))
                    if error := _error_in(chunk):
                        return stream.completion() | {"error": error}
        except httpx2.TransportError:
            if not (is_done and stream.finish_reason):
                raise
        finally:
            call.received(*chat_repair.billing_of(stream.completion()))
        if not (is_done or stream.finish_reason):
            raise TransientError("the stream ended before the reply did")
        return stream.completion()

    def _parsed(self, response: httpx2.Response) -> Json:
        if response.is_redirect:
            raise FatalError(
                f"{self._endpoint.url} redirects, which is not followed: check the URL"
            )
        with suppress(ValueError, RecursionError):
            document = json.loads(response.text.removeprefix("\ufeff"), strict=False)
            if isinstance(document, dict):
                return document
        start = clipped(self._endpoint.redactor.message(response.text), 80)
        raise TransientError(f"the reply from {self._endpoint.url} is not JSON: {start!r}")

    def _completed(self, request: httpx2.Request, call: ModelCall) -> httpx2.Request:
        endpoint, provider = self._endpoint, self._endpoint.provider
        body = merged(json.loads(request.content), call.fields)
        if provider.is_chat:
            if call.dialect.streams:
                body |= {"stream": True, "stream_options": {"include_usage": True}}
            body = call.dialect.chat_request(body)
        headers = {n: v for n, v in request.headers.items() if n != "content-length"}
        if (provider.is_chat or provider.api == "responses") and provider.price_list != "openai":
            headers = {name: headers[name] for name in _COMMON_HEADERS if name in headers}
        if provider is COMPATIBLE and not endpoint.key:
            del headers["authorization"]
        if provider.key_header:
            headers[provider.key_header] = headers.pop("authorization").removeprefix("Bearer ")
        if endpoint.basic_auth:
            headers["authorization"] = f"Basic {endpoint.basic_auth}"
        return httpx2.Request(
            "POST",
            request.url.copy_merge_params(endpoint.query) if endpoint.query else request.url,
            headers=headers,
            content=json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(),
            extensions={"timeout": self.timeout.as_dict(), "trace": _keep_alive},
        )


async def _keep_alive(event: str, info: Json) -> None:
    """Turn on TCP keep-alive, so that no router forgets a connection while the model thinks.

    A transport of our own could do it too, but would ignore the environment's proxies.
    """
    if event.endswith("connect_tcp.complete"):
        connection = info["return_value"].get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # each system has some
            if option := getattr(socket, name, None):
                connection.setsockopt(socket.IPPROTO_TCP, option, _SECONDS_BETWEEN_KEEPALIVES)


def _error_in(document: Json) -> Any:
    """Return the error that a body with status 200 reports, if it does."""
    choices = document.get("choices")
    for holder in (document, *(choices[:1] if isinstance(choices, list) else ())):
        if isinstance(holder, dict) and holder.get("error"):
            return holder["error"]
    return document if document.get("object") == "error" else None


def _as_json(
    status: int, document: Json, request: httpx2.Request, came: httpx2.Headers | None = None
) -> httpx2.Response:
    waits = {name: value for name, value in (came or {}).items() if name.startswith("retry-after")}
    headers = waits | {"content-type": "application/json"}
    return httpx2.Response(status, headers=headers, content=json.dumps(document), request=request)
