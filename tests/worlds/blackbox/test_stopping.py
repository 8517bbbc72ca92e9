"""A command does not outlive the process that started it, and its folder goes too."""

import json
import os
import signal
import subprocess
import threading
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from support.blackbox import assert_ends, recipe, script
from support.common import COMMAND
from support.workers import wait_until

CALL = {"name": "run_program", "arguments": {"input": "hang"}}
CLIENT = {"name": "test", "version": "1"}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}
BUDGET = ["--rounds", "1", "--probes", "1", "--tasks", "1", "--out", "run"]
AGENT = """
class Hanging:
    def probe(self, briefing, evidence): return "hang"
    def answer(self, briefing, evidence, task): return ""
"""


def request(method, params, **more):
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()


def over_http(process):
    def send():
        with suppress(OSError):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(probe).close()

    url = next(line for line in process.stderr if b"serving at" in line).split()[-1].decode()
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    probe = urllib.request.Request(url, request("tools/call", CALL, id=1), headers)
    threading.Thread(target=send, daemon=True).start()


def over_stdio(process):
    process.stdin.write(request("initialize", HELLO, id=0) + b"\n")
    process.stdout.readline()
    process.stdin.write(request("notifications/initialized", {}) + b"\n")
    process.stdin.write(request("tools/call", CALL, id=1) + b"\n")


@pytest.mark.parametrize(
    ("words", "begin", "sent"),
    [
        (["serve", "tool.toml", "--port", "0", *BUDGET], over_http, signal.SIGTERM),
        (["serve", "tool.toml", *BUDGET], over_stdio, signal.SIGTERM),
        (["run", "--world", "tool.toml", "--agent", "mine:Hanging", *BUDGET], None, signal.SIGTERM),
        (["probe", "tool.toml", "hang.txt"], None, signal.SIGKILL),
    ],
    ids=["http", "stdio", "run", "probe"],
)
def test_a_signal_ends_the_command_and_costs_no_probe(tmp_path, words, begin, sent):
    note = tmp_path / "note"
    hangs = f"read x; echo is $x; [ $x != hang ] || {{ sleep 600 & echo $! $PWD > {note}; wait; }}"
    recipe(tmp_path, "abcd", command=script(hangs), timeout=600)
    (tmp_path / "mine.py").write_text(AGENT, encoding="utf-8")
    (tmp_path / "hang.txt").write_text("hang", encoding="utf-8")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, bufsize=0, **pipes) as process:
        try:
            if begin:
                begin(process)
            wait_until(lambda: note.exists() and note.read_bytes(), seconds=30)
            os.kill(process.pid, sent)
            process.wait(60)
        finally:
            process.kill()
    pid, folder = note.read_text(encoding="utf-8").split()
    assert_ends(pid)
    wait_until(lambda: not Path(folder).exists(), seconds=30)
    assert not any(b'"result"' in path.read_bytes() for path in tmp_path.glob("run/journals/*"))
