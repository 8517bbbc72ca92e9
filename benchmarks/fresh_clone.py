"""`make demo` and `make test`, each in a fresh clone and with empty package caches."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import unit

ROOT = Path(__file__).resolve().parents[1]
MOST_SECONDS = {"demo": 45, "test": 360}
MOST_DEMO_MB = 500


def make(target: str) -> tuple[float, float]:
    """Return the wall seconds, and the megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        caches = {"UV_CACHE_DIR": f"{folder}/uv", "PIP_CACHE_DIR": f"{folder}/pip"}
        start = time.perf_counter()
        child = subprocess.Popen(
            ["make", target], cwd=clone, env=os.environ | caches, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, f"make {target} failed"
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return time.perf_counter() - start, megabytes


def main() -> bool:
    met = True
    for target in sys.argv[1:] or MOST_SECONDS:
        seconds, megabytes = make(target)
        calibration = unit()
        print(
            f"make {target}: {seconds:.1f} s, {seconds / calibration:,.0f} units of "
            f"{calibration * 1000:.0f} ms, {megabytes:.0f} MB"
        )
        met &= seconds <= MOST_SECONDS[target] and (target != "demo" or megabytes <= MOST_DEMO_MB)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
