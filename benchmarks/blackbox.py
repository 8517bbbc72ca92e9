"""A probe takes at most 10 ms longer than its command does alone. Usage: [PROBES]

Ours is all that a run does for a probe: the episode, the thread, the scratch folder with its copy
of 1 MB of files, the command and the journal. The clock is the wall's, since waiting is overhead
too. The two take turns, so that a busy spell slows both alike.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import unit

from alienbench.agents.agent import AgentSpec
from alienbench.protocol.messages import ToolCall, Turn
from alienbench.protocol.settings import Settings
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder

MOST_MS = 10.0
PARSER = Path(__file__).resolve().parents[1] / "examples" / "parser" / "tool.py"
SED = ["sed", "s/^/is /"]
# Each command, and the number of files that hold the 1 MB.
CASES = {
    "sed, 1 file": (SED, 1),
    "sed, 20 files": (SED, 20),
    "the example parser, 20 files": ([sys.executable, "-S", str(PARSER), "0"], 20),
}
MANY_FILES = 200  # to show what each further file costs
PROBE = "port=80; wait=2m\n"


class Stopwatch:
    """An agent that times the wait for each result, and the bare command between two probes."""

    def __init__(self, command: list[str]) -> None:
        self.command, self.sent = command, 0.0
        self.ours: list[float] = []
        self.bare: list[float] = []

    async def respond(self, conversation):
        if conversation.closed_book:
            return Turn(text="")
        if self.sent:
            self.ours.append(time.perf_counter() - self.sent)
        if not conversation.probes_left:
            return Turn(ends_round=True)
        start = time.perf_counter()
        subprocess.run(self.command, input=PROBE.encode("utf-8"), capture_output=True, check=True)
        self.sent = time.perf_counter()
        self.bare.append(self.sent - start)
        return Turn(calls=(ToolCall(id="probe", probe=PROBE),))


def timed(command: list[str], copied: int, probes: int, folder: Path) -> Stopwatch:
    keys = {"manual": "spec.md", "inputs": "inputs.txt", "command": command, "reserve": probes + 1}
    keys["files"] = ["*.bin"]
    for number in range(copied):
        (folder / f"{number}.bin").write_bytes(os.urandom(10**6 // copied))
    files = {
        "spec.md": "A benchmark.",
        "inputs.txt": "\n".join(f"n={n}" for n in range(probes + 1)),
        "tool.toml": "\n".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    watch = Stopwatch(command)
    settings = Settings(rounds=1, probes=probes, answers=1, tasks=1, milestones=(1,))
    agents = [AgentSpec("stopwatch", lambda world: watch)]
    study = Study([str(folder / "tool.toml")], agents, trajectories=1, settings=settings)
    plan = make_plan(study, RunFolder(folder / "run"))
    plan.write()
    asyncio.run(execute(plan, CallLimits(), Progress()))
    return watch


def overhead(name: str, command: list[str], copied: int, probes: int) -> float:
    with TemporaryDirectory() as folder:
        watch = timed(command, copied, probes, Path(folder))
    gaps = [1000 * (ours - bare) for ours, bare in zip(watch.ours, watch.bare, strict=True)]
    print(
        f"{name}: {1000 * statistics.fmean(watch.bare):.1f} ms alone; overhead over {probes} "
        f"probes: mean {statistics.fmean(gaps):.1f} ms, median {statistics.median(gaps):.1f} ms"
    )
    return statistics.fmean(gaps)


def main(probes: int) -> bool:
    print(f"one unit: {unit() * 1000:.0f} ms")
    overheads = [overhead(name, *case, probes) for name, case in CASES.items()]
    overhead(f"sed, {MANY_FILES} files (not judged)", SED, MANY_FILES, probes)
    return max(overheads) <= MOST_MS


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if len(sys.argv) > 1 else 200) else 1)
