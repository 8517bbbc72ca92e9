"""Whole runs against a slow loopback server: time, shared prefixes, journals and memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import unit

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.loopback import Call, ChatServer, Reply, is_exam, last_text

LATENCY, IN_FLIGHT = 0.5, 32
PROSE = "The result suggests that this operation differs from the manual in some way. " * 12


class Model:
    """It writes about 900 characters a turn, and spends its probes `at_once` a turn."""

    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self.times: list[float] = []

    def __call__(self, body: dict) -> Reply:
        self.times.append(time.perf_counter())
        if is_exam(body) or "No calls left" in last_text(body):
            return Reply(PROSE)
        probes = (f"EMIT(SHATTER({len(self.times)}, {n}))" for n in range(self.at_once))
        return Reply(PROSE, [Call("run_aliencode", {"code": probe}) for probe in probes])


def run(server: ChatServer, folder: str, trajectories: int) -> tuple[float, float]:
    """The seconds of the whole command, and its peak megabytes."""
    options = (
        f"--world aliencode:7 --model m --concurrency {IN_FLIGHT} --trajectories {trajectories}"
    )
    command = [sys.executable, "-m", "alienbench", "run", *options.split()]
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen([*command, "--base-url", server.url, "--out", folder], **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, megabytes


def share_already_sent(server: ChatServer) -> float:
    """Of the bytes of tools and messages, those in a prefix that an earlier call had sent."""
    sent: dict = {}
    counts: Counter[bool] = Counter()
    for body in (request.body for request in server.requests):
        text = json.dumps([body.get("tools"), body["messages"]]).encode("utf-8")
        node = sent
        for start in range(0, len(text), 64):
            piece = text[start : start + 64]
            counts[piece in node] += len(piece)
            node = node.setdefault(piece, {})
    return counts[True] / counts.total()


def one_trajectory(at_once: int) -> bool:
    model = Model(at_once)
    with tempfile.TemporaryDirectory() as folder, ChatServer(model, latency=LATENCY) as server:
        whole, _ = run(server, folder, 1)
        journal = sum(path.stat().st_size for path in Path(folder, "journals").iterdir())
    calling = model.times[-1] - model.times[0] + LATENCY
    ideal = server.calls * LATENCY / IN_FLIGHT
    shared, sent = share_already_sent(server), sum(len(r.raw) for r in server.requests)
    print(f"{at_once} probes a turn: {server.calls} calls, which could take {ideal:.1f} s")
    print(f"  first call to last reply: {calling:.1f} s, {calling / ideal:.2f} times that")
    print(f"  with start-up and report: {whole:.1f} s, {whole / ideal:.2f} times that")
    print(f"  start-up, report and exit: {whole - calling:.1f} s")
    print(f"  {shared:.1%} of input bytes were a prefix already sent")
    replies = server.calls * len(PROSE)
    print(f"  MB: journal {journal / 1e6:.1f}, replies {replies / 1e6:.1f}, sent {sent / 1e6:.0f}")
    return whole <= 1.3 * ideal and shared >= 0.9


def main() -> bool:
    print(f"one unit: {unit() * 1000:.0f} ms")
    if sys.dont_write_bytecode:
        print("PYTHONDONTWRITEBYTECODE is set, so each start may compile its libraries anew")
    met = one_trajectory(at_once=4)
    # No target here: 52 calls that wait for each other take 26 s, whatever is in flight.
    one_trajectory(at_once=1)
    with (
        tempfile.TemporaryDirectory() as folder,
        ChatServer(Model(1), keep_requests=False) as server,
    ):
        _, peak = run(server, folder, 30)
    print(f"30 trajectories at once: {server.calls:,} calls, peak {peak:.0f} MB")
    return met and peak < 1000


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
