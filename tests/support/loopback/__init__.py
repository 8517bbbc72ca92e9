"""Servers on 127.0.0.1 that stand in for providers.

def model(body):
    return Reply("Hello") if is_exam(body) else Reply(calls=[Call("run_aliencode", {...})])

with ChatServer(model, latency=0.5) as server:
    ...  # --model NAME --base-url {server.url}
server.requests[0].body
"""

from support.loopback.chat import ChatServer, is_exam, last_text
from support.loopback.server import Call, Drop, HttpError, Raw, Reply, Request

__all__ = [
    "Call",
    "ChatServer",
    "Drop",
    "HttpError",
    "Raw",
    "Reply",
    "Request",
    "is_exam",
    "last_text",
]
