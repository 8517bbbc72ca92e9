"""What the benchmarks share: the calibration unit, and peak memory."""

import resource
import sys
import time
from collections.abc import Callable


def best_of(repeats: int, work: Callable[[], object]) -> float:
    """The least CPU time, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _calibration() -> None:
    s = 0
    for i in range(10**6):
        s += i * i


def unit() -> float:
    """The CPU seconds of a fixed loop, so that times compare across machines."""
    return best_of(7, _calibration)


def peak_mb(who: int = resource.RUSAGE_SELF) -> float:
    """Peak resident memory of this process, or of its largest finished child."""
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_units(repeats: int, work: Callable[[], object]) -> float:
    """The best time over the best unit. They take turns, so a busy spell slows both alike."""
    pairs = [(best_of(1, work), best_of(2, _calibration)) for _ in range(repeats)]
    return min(spent for spent, _ in pairs) / min(unit for _, unit in pairs)
