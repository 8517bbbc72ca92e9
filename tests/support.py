"""What tests in several folders share."""

import io
import json
import os
import socket
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from alienbench import load_world
from alienbench.cli import main

CASES = Path(__file__).parent / "cases"
COMMAND = [sys.executable, "-m", "alienbench"]

world_named = cache(load_world)


def cases(file):
    return [json.loads(line) for line in (CASES / file).read_text(encoding="utf-8").splitlines()]


def alienbench(*arguments, cwd=None, stdin="", env=None):
    """Run the real command line in this process, which saves seconds of imports."""
    out, errors = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["alienbench", *map(str, arguments)]),
        patch.object(
            sys, "stdin", io.TextIOWrapper(io.BytesIO((stdin or "").encode("utf-8")), "utf-8")
        ),
        patch.dict(os.environ, env or {}),
        chdir(cwd or Path.cwd()),
        redirect_stdout(out),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    status = stopped.value.code or 0
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), errors.getvalue())


def alienbench_process(*arguments, cwd=None, stdin=None, env=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )


def refuse_other_hosts(monkeypatch):
    look_up = socket.getaddrinfo

    def look_up_loopback(host, *rest, **named):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            pytest.fail(f"a test tried to reach {host!r}")
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_loopback)


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))["trajectories"]
