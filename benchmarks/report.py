"""`alienbench report --out` on 30 and on 300 full trajectories: time, memory and page size.

The journals are made up, at a model's size: 48 distinct probes each, and 1,050 answers of about
1,500 characters with 2,000 of reasoning. There are three trajectories a world, half in each
kind, and no built-in agent. So a report with no cache must also run the scientist in every world.
A real run does that work as it goes, and the second report shows what is left for its user.
Name kinds of world as arguments to use only those.
It needs about 2 GB of temporary disk space. Exits 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil
from measure import unit

from alienbench.agents.agent import AgentSpec
from alienbench.agents.baselines import Trusting
from alienbench.core.wording import fenced
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Event
from alienbench.protocol.messages import ToolCall, Turn, Usage
from alienbench.runs.planning.plan import Planned, Study, make_plan
from alienbench.runs.storage.folder import RunFolder

MOST_SECONDS, MOST_MB, MOST_PAGE_MB, MOST_GROWTH = 5, 1000, 15, 12
CASES = ("with no cache", "as after a run")
PROBES, EACH = 48, 3
PROSE = 'If "a < b" held here, the last result would\'ve differed, so I try the other order. ' * 15
USAGE = Usage(input_tokens=30_000, cached_tokens=28_000, output_tokens=900, cost=0.02)


def said(text: str, *calls: ToolCall) -> Turn:
    reasoning = (PROSE * 2)[:2000]
    return Turn(text=f"{PROSE}\n\n{text}", calls=calls, reasoning=reasoning, usage=USAGE)


def events_of(planned: Planned) -> Iterator[Event]:
    world, index = planned.world, planned.header.index
    episode, rng = Episode(world), Random(planned.path.name)
    probes = list(dict.fromkeys(world.fixed_probes(2 * PROBES * EACH)))[index::EACH][:PROBES]
    assert len(probes) == PROBES
    while episode.exploring:
        if (event := episode.step()) is None:
            left = episode.conversation.probes_left
            event = said("", ToolCall(id="call", probe=probes.pop())) if left else said("Noted.")
        episode.record(event)
        yield event
    report, skill = world.rule_report(), rng.uniform(0.05, 0.2)
    for question in episode.questions():
        is_right = rng.random() < skill * question.milestone
        if question.task:
            task = episode.tasks[question.task]
            text = fenced(task.reference if is_right else task.naive)
        else:
            text = report.reference if is_right else report.naive
        while not episode.is_answered(question):
            episode.record(event := episode.judge(question, said(text)))
            yield event


def make_run(path: Path, worlds: list[str]) -> None:
    study = Study(worlds, [AgentSpec("made-up", Trusting)], trajectories=EACH)
    plan = make_plan(study, RunFolder(path))
    plan.write()
    for planned in plan.trajectories:
        with planned.path.open("a", encoding="utf-8") as file:
            for event in events_of(planned):
                file.write(json.dumps(event.model_dump(exclude_none=True)) + "\n")


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    page_mb: float


def measure(runs: list[Path], out: Path) -> Measured:
    command = [sys.executable, "-m", "alienbench", "report", *map(str, runs), "--out", str(out)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    is_over = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        together = thread.submit(peak_mb_together, psutil.Process(process.pid), is_over)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        is_over.set()
    if status:
        sys.exit(f"the report failed: {process.stderr.read().decode('utf-8')}")
    largest = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    page_mb = (out / "report.html").stat().st_size / 1e6
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Measured(seconds, cpu_seconds, max(largest, together.result()), page_mb)


def peak_mb_together(process: psutil.Process, is_over: threading.Event) -> float:
    """The most memory that a process and its workers were seen to hold at once."""
    peak = 0
    while not is_over.wait(0.25):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
    return peak / 2**20


def both_reports(runs: list[Path], out: Path) -> dict[str, Measured]:
    """Measure a report with no cache. It leaves the cache that a run ends with, for the second."""
    journals = sum(path.stat().st_size for run in runs for path in run.glob("journals/*")) / 1e6
    print(f"{30 * len(runs)} trajectories ({journals:,.0f} MB of journals)")
    for run in runs:
        (run / "cache.json").unlink(missing_ok=True)
    reports = {}
    for case in CASES:
        found = reports[case] = measure(runs, out)
        calibration = unit()
        print(
            f"  {case}: {found.seconds:.1f} s, {found.cpu_seconds:.1f} s of CPU "
            f"({found.cpu_seconds / calibration:.0f} units of {1000 * calibration:.0f} ms), "
            f"{found.peak_mb:.0f} MB, page {found.page_mb:.1f} MB",
            flush=True,
        )
    return reports


def meets_targets(case: str, small: Measured, large: Measured) -> bool:
    checks = [
        ("seconds for 30", small.seconds, MOST_SECONDS),
        ("MB of memory for 30", small.peak_mb, MOST_MB),
        ("MB of page for 30", small.page_mb, MOST_PAGE_MB),
        ("times the time for 300", large.seconds / small.seconds, MOST_GROWTH),
        ("times the CPU time for 300", large.cpu_seconds / small.cpu_seconds, MOST_GROWTH),
        ("MB of memory for 300", large.peak_mb, MOST_MB),
    ]
    for name, value, most in checks:
        print(f"{case}: {value:.1f} {name} (at most {most}): {'ok' if value <= most else 'MISSED'}")
    return all(value <= most for _, value, most in checks)


def main() -> int:
    kinds = sys.argv[1:] or ["aliencode", "alienlogic"]
    worlds = (f"{kind}:{seed}" for seed in range(1, 101) for kind in kinds)
    with TemporaryDirectory() as scratch:
        runs = [Path(scratch, f"run-{number}") for number in range(10)]
        found = []
        for number, run in enumerate(runs, 1):
            make_run(run, list(islice(worlds, 10)))
            if number in (1, len(runs)):
                found.append(both_reports(runs[:number], Path(scratch, "report")))
    small, large = found
    met = [meets_targets(case, small[case], large[case]) for case in CASES]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
