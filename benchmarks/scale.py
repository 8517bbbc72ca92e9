"""Tiny worlds in bulk: the time of one, what a second process adds, and memory over 2,000."""

import subprocess
import sys
import time
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from measure import best_of, unit

from alienbench import load_world

WORLDS, TIMED_SEEDS = 2000, 500
MAX_BUILD_MS, MIN_SPEEDUP, MAX_GROWTH, MAX_IMPORT_SECONDS = 100, 1.7, 1.1, 0.3
TIMING = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


def builds_quickly(series) -> bool:
    first = 1000 * best_of(1, partial(load_world, f"{series}:{TIMED_SEEDS}"))
    builds = (partial(load_world, f"{series}:{seed}") for seed in range(TIMED_SEEDS))
    times = [1000 * best_of(1, build) for build in builds]
    one = 1000 * unit()
    print(
        f"{series}: a median of {median(times):.0f} ms, at most {max(times):.0f} ms "
        f"({max(times) / one:.2f} units of {one:.0f} ms); target {MAX_BUILD_MS} ms in the median. "
        f"The first, with its imports: {first:.0f} ms"
    )
    return median(times) <= MAX_BUILD_MS


def world_new(series, jobs):
    """The whole command's wall time, and the MB of all its processes at a quarter and the end."""
    with TemporaryDirectory() as folder:
        new = ["world", "new", f"{series}:1-{WORLDS}", "--jobs", str(jobs), "--out", folder]
        start, sizes = time.perf_counter(), []
        with subprocess.Popen(
            [sys.executable, "-u", "-m", "alienbench", *new],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as command:
            parent = psutil.Process(command.pid)
            for saved, _ in enumerate(command.stdout, 1):
                # A little before the end, while the workers are still there.
                if saved in (WORLDS // 4, WORLDS - 50):
                    family = [parent, *parent.children(recursive=True)]
                    sizes.append(sum(each.memory_info().rss for each in family) / 2**20)
        assert (command.returncode, saved) == (0, WORLDS)
        return time.perf_counter() - start, *sizes


def scales(series) -> bool:
    seconds, is_flat = {}, True
    for jobs in (1, 2):
        seconds[jobs], early, late = world_new(series, jobs)
        is_flat &= late <= MAX_GROWTH * early
        print(
            f"  --jobs {jobs}: {WORLDS / seconds[jobs]:.0f} worlds a second; {early:.0f} MB, then "
            f"{late:.0f} MB: {late / early:.2f} times; target {MAX_GROWTH}"
        )
    print(f"  two processes: {seconds[1] / seconds[2]:.2f} times one; target {MIN_SPEEDUP}")
    return is_flat and seconds[1] / seconds[2] >= MIN_SPEEDUP


def import_seconds(statement) -> float:
    script = [sys.executable, "-c", TIMING.format(statement)]
    seconds = median(float(subprocess.check_output(script)) for _ in range(7))
    print(f"{statement}: a median of {seconds:.3f} s ({seconds / unit():.1f} units)")
    return seconds


if __name__ == "__main__":
    met = [import_seconds("import alienbench") < MAX_IMPORT_SECONDS]
    import_seconds("from alienbench import load_world")
    for tiny in ("aliencode-tiny", "alienlogic-tiny"):
        met += [builds_quickly(tiny), scales(tiny)]
    sys.exit(not all(met))
