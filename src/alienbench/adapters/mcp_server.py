"""A sitting as an MCP server. All that leaves it, errors too, is for the agent under test."""

import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, ParamSpec

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from alienbench.adapters import wording
from alienbench.analysis.finish import finish_run
from alienbench.runs.sitting import Refusal, Sitting

PROTOCOL = "mcp"
ROUND_END = "you call `end_round`"
LOOPBACK = "127.0.0.1"
LOG = "serve.log"
TASKS_AT_ONCE = 10  # clients cut long results

_INSTRUCTIONS = (
    "This server is a test of exploration: find out how an unfamiliar world really works, then "
    "take an exam in it. Call `briefing` first, and go on until you have called `finish`."
)
_FAULT = (
    "The server failed, through no fault of yours. Call `history` to see what was saved, and try "
    f"again. For its operator, the cause is in {LOG} in the run's folder."
)

P = ParamSpec("P")


class _Tools:
    """Each docstring is the description that the agent reads."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting

    def briefing(self) -> str:
        """Read this first: the world's manual, worked examples, your budget and the exam."""
        return f"{self.sitting.briefing}\n\n{wording.exam_terms(self.sitting)}"

    def history(self) -> str:
        """Every probe that you have made, with its result. It costs nothing."""
        return wording.history(self.sitting)

    def end_round(self, round: int) -> str:
        """End the current round, given by its number. Its unused probes are lost. Ending the last
        round closes probing for good, and opens the exam."""
        self.sitting.end_round(round)
        return f"Round {round} is over."

    def tasks(self, first: int = 1) -> str:
        """After the last round: ten tasks of the exam, from number `first` on, each with your
        saved answer if it has one."""
        last = max(first, min(first + TASKS_AT_ONCE - 1, self.sitting.task_count))
        return "\n\n".join(wording.task(self.sitting, n) for n in range(first, last + 1))

    def answer(self, task: int, reply: str) -> str:
        """Save your reply to the task with this number, in the form that the task asks for. It
        replaces an earlier one, and an empty one withdraws it. Nothing is graded yet."""
        self.sitting.answer(task, reply)
        return f"Your answer to task {task} is saved." if reply.strip() else "No answer is saved."

    def finish(self, leave_unanswered: bool = False) -> str:
        """Hand in the exam, for good, and get your score. While a task has no answer this is
        refused, unless `leave_unanswered` is true: such tasks then score nothing."""
        correct = self.sitting.finish(leave_unanswered)
        _log(self.sitting, finish_run(self.sitting.folder))
        return wording.score(self.sitting, correct)


def make_server(sitting: Sitting) -> MCPServer:
    # Clients may show standard error, so the SDK logs nothing there.
    server = MCPServer("alienbench", instructions=_INSTRUCTIONS, log_level="CRITICAL")
    tools, lock = _Tools(sitting), threading.Lock()
    for remark in sitting.remarks:
        _log(sitting, remark)

    def probe(text: Annotated[str, Field(validation_alias=sitting.tool.argument)]) -> str:
        return sitting.probe(text)

    def add(action: Callable[..., str], name: str = "", description: str = "") -> None:
        reads = action in (tools.briefing, tools.history, tools.tasks)
        server.add_tool(
            _guarded(action, sitting, lock),
            name=name or action.__name__,
            description=description or " ".join((action.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=reads, open_world_hint=False),
            structured_output=False,
        )

    add(tools.briefing)
    add(probe, sitting.tool.name, sitting.tool.description)
    for action in (tools.history, tools.end_round, tools.tasks, tools.answer, tools.finish):
        add(action)
    return server


def _guarded(
    action: Callable[P, str], sitting: Sitting, lock: threading.Lock
) -> Callable[P, CallToolResult]:
    """The SDK runs each call in a thread: let one through at a time, and let no exception out."""

    @wraps(action)
    def call(*args: P.args, **kwargs: P.kwargs) -> CallToolResult:
        with lock:
            try:
                text, failed = action(*args, **kwargs), False
            except Refusal as refusal:
                text, failed = str(refusal), True
            except Exception:
                _log(sitting, traceback.format_exc())
                text, failed = _FAULT, True
            text += f"\n\n[{wording.status(sitting)} {_next_step(sitting)}]"
        sendable = text.encode("utf-8", "backslashreplace").decode("utf-8")
        return CallToolResult(content=[TextContent(type="text", text=sendable)], is_error=failed)

    return call


def _next_step(sitting: Sitting) -> str:
    if sitting.exploring:
        probe = f"{sitting.tool.name}, or " if sitting.probes_left else ""
        return f"Next: {probe}end_round(round={sitting.round})."
    if sitting.finished:
        return "Nothing is left to do."
    if sitting.unanswered():
        return f"{wording.unanswered(sitting)} Next: tasks and answer, then finish."
    return "Next: finish."


def _log(sitting: Sitting, text: str) -> None:
    path = sitting.folder.path / LOG
    with suppress(OSError), path.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{text}\n\n")


def serve_http(server: MCPServer, listener: socket.socket) -> None:
    """Given a loopback host, the SDK refuses requests with any other Host or Origin.

    All state is in the journal, so there are no sessions, and a client outlives a restart.
    """
    app = server.streamable_http_app(host=LOOPBACK, stateless_http=True, json_response=True)
    config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([listener])
