"""`alienbench serve`"""

import os
import socket
from pathlib import Path
from typing import Annotated

import typer

from alienbench.adapters.interactive.session import SessionOptions
from alienbench.cli import session_options as option
from alienbench.cli.world import WorldArgument
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.core.terminal import note
from alienbench.protocol.settings import Arm


def serve(
    world: WorldArgument,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The run's folder. The same command resumes it.")
    ],
    name: option.Name = "outside",
    trajectory: option.Trajectory = 0,
    rounds: option.Rounds = None,
    probes: option.Probes = None,
    tasks: option.Tasks = None,
    arm: option.SessionArm = "autonomous",
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="Serve streamable HTTP on 127.0.0.1, at a secret address; 0 takes a free port. "
            "[default: stdio]",
        ),
    ] = None,
) -> None:
    """Let any MCP client take the benchmark: it explores, and then takes one exam."""
    try:
        from alienbench.adapters.interactive import mcp_server
    except ImportError:
        raise InputError(needs_extra("serve", "mcp")) from None
    options = SessionOptions(world, name, out, trajectory, rounds, probes, tasks, Arm(arm))
    if port is None:
        mcp_server.serve_stdio(options, out, note)
    else:
        with _listen(mcp_server.LOOPBACK, port) as listener:
            mcp_server.serve_http(options, listener, note)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None
