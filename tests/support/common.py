"""What tests in several folders share."""

import io
import json
import os
import socket
import ssl
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
import typer.main
from filelock import FileLock

from alienbench import load_world, save_world
from alienbench.cli import main
from alienbench.runs.planning.building import path_in
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.naming import names_a_file, parse_name, with_a_seed

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
COMMAND = [sys.executable, "-m", "alienbench"]
KINDS = {name: kind_named(name) for name in ("aliencode", "alienlogic")}  # before any is patched
_PARSER_OF = cache(typer.main.get_command)  # which Typer would make again for every call

shared_folder = None  # where the processes of one test run leave worlds for each other


@cache
def world_named(source):
    """Like `load_world`, but a test run builds each world once."""
    if not isinstance(source, str) or names_a_file(source):
        return load_world(source)
    return built_once(str(with_a_seed(parse_name(source))))


@cache
def built_once(name):
    build = KINDS[parse_name(name).kind].build
    if shared_folder is None:
        return build(name)
    path = path_in(shared_folder, name)
    with FileLock(f"{path}.lock"):
        if path.exists():
            return load_world(path)
        save_world(world := build(name), path)
        return world


def cases(file):
    return [json.loads(line) for line in (CASES / file).read_text(encoding="utf-8").splitlines()]


def alienbench(*arguments, cwd=None, stdin="", env=None):
    """Run the real command line in this process, which saves seconds of imports."""
    out, errors = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["alienbench", *map(str, arguments)]),
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as typed,
        patch.object(sys, "stdin", typed),
        patch.object(typer.main, "get_command", _PARSER_OF),
        patch.dict(os.environ, env or {}),
        chdir(cwd or Path.cwd()),
        redirect_stdout(out),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as stopped,
    ):
        typed.write(stdin or "")
        typed.seek(0)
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
    trust_no_certificate(monkeypatch)


def trust_no_certificate(monkeypatch):
    """Loopback servers speak plain HTTP, and each new client would spend 50 ms on the list."""
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))["trajectories"]
