"""A threaded HTTP server that asks a function what to answer. Subclasses add a wire format."""

import json
import socket
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

SSE = {"content-type": "text/event-stream"}

KEY_HEADERS = ("authorization", "x-api-key", "x-goog-api-key")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any = field(default_factory=dict)  # a string is sent as it is, where one can be
    id: str | None = None  # None: the server numbers it


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    calls: Sequence[Call] = ()
    reasoning: str | None = None  # signed, in the formats that sign it
    finish: str | None = None  # in the provider's own word; None: an ordinary end
    input_tokens: int | None = None  # None: a quarter of the request's bytes
    cached_tokens: int = 0
    output_tokens: int = 10
    events_sent: int | None = None  # of a stream that breaks off: a slice's end
    streams: bool = True  # False: sent whole, whatever was asked for


@dataclass(frozen=True)
class HttpError:
    status: int
    message: str = "the call failed"
    headers: Mapping[str, str] = field(default_factory=dict)
    code: str | None = None


@dataclass(frozen=True)
class Raw:
    """Any body: bytes as they are, or else JSON. `missing` bytes are promised and never sent."""

    body: Any
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    missing: int = 0


@dataclass(frozen=True)
class Drop:
    """Close the connection without a word, after `seconds` or when the server stops."""

    seconds: float = 0


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]  # names in lower case
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


def pieces(text: str) -> list[str]:
    """A text as a stream sends it."""
    return list(filter(None, [text[: len(text) // 2], text[len(text) // 2 :]]))


class Server:
    """`respond` is called from many threads. If it raises, so does leaving the `with`."""

    base_path = ""

    def __init__(
        self,
        respond: Callable[[dict], Reply | HttpError | Raw | Drop],
        *,
        latency: float = 0,
        keep_requests: bool = True,
    ):
        self.respond, self.latency, self.keep_requests = respond, latency, keep_requests
        self.requests: list[Request] = []
        self.listed: Sequence[str] | None = None  # the models; None: it has no list
        self.list_needs_key = False
        self.lookups: list[Request] = []
        self.calls = self.in_flight = self.most_in_flight = 0
        self._errors: list[str] = []
        self._numbers = count(1)
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        raise NotImplementedError

    def wants_stream(self, request: Request) -> bool:
        return bool(request.body.get("stream"))

    def events(self, document: dict, body: dict) -> list:
        """The stream that spells a reply."""
        raise NotImplementedError

    def stream_of(self, events: list) -> Raw:
        def framed(event) -> str:
            if isinstance(event, str):
                return f"data: {event}\n\n"
            name = f"event: {event['type']}\n" if "type" in event else ""
            return f"{name}data: {json.dumps(event)}\n\n"

        return Raw("".join(map(framed, events)).encode(), headers=SSE)

    def error_reply(self, error: HttpError) -> Raw:
        return Raw(self.encode_error(error), error.status, error.headers)

    def encode_error(self, error: HttpError) -> dict:
        return {"error": {"message": error.message, "type": "error", "code": error.code}}

    def objection(self, request: Request, body: dict) -> str | None:
        """Why the real provider would answer this request with a 400."""
        return None

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def __enter__(self):
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.base_path}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._stopping.set()
        self._http.shutdown()
        self._http.server_close()
        assert not self._errors, self._errors[0]

    def look_up(self, request: Request) -> Raw:
        """Answer a GET of the list of models, or of one of them."""
        self.lookups.append(request)
        if self.list_needs_key and not any(map(request.headers.get, KEY_HEADERS)):
            return self.error_reply(HttpError(401, "no key"))
        _, _, name = request.path.partition("?")[0].partition("/models/")
        if self.listed is None or (name and name not in self.listed):
            return self.error_reply(HttpError(404, "not found"))
        return Raw({"id": name} if name else {"data": [{"id": each} for each in self.listed]})

    def turn_down(self, request: Request) -> Raw:
        """Refuse a call with no message. It is not billed, and so not counted."""
        self.lookups.append(request)
        return self.error_reply(self.why_not_empty(request))

    def why_not_empty(self, request: Request) -> HttpError:
        return HttpError(400, "messages must not be empty")

    def answer(self, request: Request) -> Raw | Drop:
        with self._lock:
            self.calls += 1
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            if self.keep_requests:
                self.requests.append(request)
        try:
            self._stopping.wait(self.latency)
            return self._outcome(request)
        except Exception:
            self._errors.append(traceback.format_exc())
            return Raw(self.encode_error(HttpError(401, "the test's server failed")), 401)
        finally:
            with self._lock:
                self.in_flight -= 1

    def _outcome(self, request: Request) -> Raw | Drop:
        body = request.body
        objection = self.objection(request, body)
        match outcome := HttpError(400, objection) if objection else self.respond(body):
            case Reply(input_tokens=tokens):
                tokens = len(request.raw) // 4 if tokens is None else tokens
                document = self.encode(outcome, body, tokens)
                if not (outcome.streams and self.wants_stream(request)):
                    return Raw(document)
                return self.stream_of(self.events(document, body)[: outcome.events_sent])
            case HttpError():
                return self.error_reply(outcome)
            case Drop():
                self._stopping.wait(outcome.seconds)
        return outcome


class _Listener(ThreadingHTTPServer):
    request_queue_size = 1024

    def server_bind(self):
        # The standard one looks its own name up, which may ask a name server.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client may give up, or be killed
            super().handle()

    def do_POST(self):
        length = int(self.headers["content-length"])
        if len(raw := self.rfile.read(length)) < length:
            raise ConnectionResetError
        owner, request = self.server.owner, self.request_with(raw)
        is_empty = b'"messages":[]' in raw[:300]
        self.reply(owner.turn_down(request) if is_empty else owner.answer(request))

    def do_GET(self):
        self.reply(self.server.owner.look_up(self.request_with(b"")))

    def request_with(self, raw):
        return Request(self.path, {name.lower(): v for name, v in self.headers.items()}, raw)

    def reply(self, outcome):
        if isinstance(outcome, Raw):
            body = outcome.body
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(outcome.status)
            for name, value in {"content-type": "application/json", **outcome.headers}.items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(data) + outcome.missing))
            self.end_headers()
            self.wfile.write(data)
        if isinstance(outcome, Drop) or outcome.missing:
            self.close_connection = True
            with suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)

    def log_message(self, *args):
        pass
