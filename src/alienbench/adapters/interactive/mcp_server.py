"""A session as an MCP server. The agent under test sees all its output, errors included."""

import inspect
import socket
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from alienbench.adapters.interactive import mcp_tools, texts
from alienbench.adapters.interactive.address import secret_of
from alienbench.adapters.interactive.error_redaction import redacted
from alienbench.adapters.interactive.mcp_tools import LOG, log
from alienbench.adapters.interactive.session import (
    Refusal,
    Session,
    SessionOptions,
    begin_session,
    open_session,
)
from alienbench.adapters.interactive.shared_session import SharedSession
from alienbench.core.errors import InputError
from alienbench.core.reaper import reap_now
from alienbench.core.world import Tool
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.loading import tool_of

PROTOCOL = "mcp"
ROUND_END = "you call `end_round`"
LOOPBACK = "127.0.0.1"
SECONDS_BEFORE_SERVING = 2  # a refusal that comes sooner ends the process, as clients expect

_INSTRUCTIONS = (
    "This server is a test of exploration: find out how an unfamiliar world really works, then "
    "take an exam in it. Call `briefing` first, and go on until you have called `finish`."
)
_FAULT = (
    "The server failed, through no fault of yours. Call `history` to see what was saved, and try "
    f"again. For its operator, the cause is in {LOG} in the run's folder."
)

SessionAccess = Callable[[], AbstractContextManager[Session]]  # held by one call at a time


class _HttpServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        reap_now()  # or it would wait for a probe's command to end
        await super().shutdown(sockets)


def serve_stdio(options: SessionOptions, out: Path, note: Callable[[str], None]) -> None:
    """Serve while the world is still being built, since clients give a server 10 s to start."""
    folder = RunFolder(out)
    shared = SharedSession(
        folder, lambda: _with_remarks_logged(begin_session(folder, options, PROTOCOL, ROUND_END))
    )

    @contextmanager
    def turn() -> Iterator[Session]:
        try:
            with shared.turn() as session:
                yield session
        except (InputError, OSError) as error:
            cause = redacted(error, options.world, out)
            raise Refusal(f"Nothing was done, and you may call again. The cause: {cause}") from None

    try:
        with redirect_stdout(sys.stderr):  # what a plug-in prints is no part of the protocol
            server = make_server(turn, tool_of(options.world))
            begun = shared.begin_in_background()
            if wait([begun], SECONDS_BEFORE_SERVING).done or sys.stdin.isatty():
                begun.result()
        note("serving MCP on standard input and output")
        server.run("stdio")
        if not shared.has_begun:
            begun.result()
    except (InputError, OSError) as error:
        if sys.stdin.isatty():  # the operator reads the error, and no client does
            raise
        raise redacted(error, options.world, out) from None


def serve_http(
    options: SessionOptions, listener: socket.socket, note: Callable[[str], None]
) -> None:
    """Serve at a secret path. The SDK refuses a Host or Origin that is not a loopback name.

    All state is in the journal, so there are no sessions, and a client outlives a restart.
    """
    with open_session(options, PROTOCOL, ROUND_END) as session:
        path = f"/{secret_of(session)}/mcp"
        app = server_for(_with_remarks_logged(session)).streamable_http_app(
            streamable_http_path=path, host=LOOPBACK, stateless_http=True, json_response=True
        )
        note(f"serving at http://{LOOPBACK}:{listener.getsockname()[1]}{path}")
        config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=3)
        _HttpServer(config).run([listener])


def server_for(session: Session) -> MCPServer:
    """Return the server of a session whose lock this process keeps."""
    lock = threading.Lock()  # the SDK runs each call in a thread

    @contextmanager
    def turn() -> Iterator[Session]:
        with lock:
            yield session

    return make_server(turn, session.tool)


def make_server(turn: SessionAccess, tool: Tool) -> MCPServer:
    # Clients may show standard error, so the SDK logs nothing there.
    server = MCPServer("alienbench", instructions=_INSTRUCTIONS, log_level="CRITICAL")

    def probe(session: Session, text: Annotated[str, Field(validation_alias=tool.argument)]) -> str:
        return mcp_tools.probe(session, text)

    def add(action: Callable[..., str], name: str = "", description: str | None = None) -> None:
        reads = action in (mcp_tools.briefing, mcp_tools.history, mcp_tools.tasks)
        server.add_tool(
            _guarded(action, turn),
            name=name or action.__name__,
            description=" ".join((description or action.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=reads, open_world_hint=False),
            structured_output=False,
        )

    add(mcp_tools.briefing)
    add(probe, tool.name, mcp_tools.probe.__doc__)
    for action in (mcp_tools.history, mcp_tools.end_round, mcp_tools.tasks, mcp_tools.answer):
        add(action)
    add(mcp_tools.finish)
    return server


def _guarded(action: Callable[..., str], turn: SessionAccess) -> Callable[..., CallToolResult]:
    """Return `action` as an MCP tool that supplies the session and catches its exceptions."""

    def call(**arguments: Any) -> CallToolResult:
        try:
            with turn() as session:
                text, failed = _outcome(action, session, arguments)
                text += f"\n\n[{texts.status(session)} {mcp_tools.next_step(session)}]"
        except Refusal as refusal:
            text, failed = str(refusal), True
        sendable = text.encode("utf-8", "backslashreplace").decode("utf-8")
        return CallToolResult(content=[TextContent(type="text", text=sendable)], is_error=failed)

    _, *parameters = inspect.signature(action).parameters.values()
    call.__name__ = action.__name__
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return call


def _outcome(
    action: Callable[..., str], session: Session, arguments: dict[str, Any]
) -> tuple[str, bool]:
    """Return the reply, and whether it is an error."""
    try:
        return action(session, **arguments), False
    except Refusal as refusal:
        return str(refusal), True
    except Exception:
        log(session.folder, traceback.format_exc())
        return _FAULT, True


def _with_remarks_logged(session: Session) -> Session:
    for remark in session.remarks:
        log(session.folder, remark)
    return session
