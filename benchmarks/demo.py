"""What `make demo` runs, once installed, takes at most 60 s and 500 MB."""

import resource
import subprocess
import sys
import tempfile
import time

from measure import peak_mb, unit


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "alienbench", "run"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
    peak, calibration = peak_mb(resource.RUSAGE_CHILDREN), unit()
    print(f"{seconds:.1f} s, {seconds / calibration:.0f} units of {calibration * 1000:.0f} ms")
    print(f"peak {peak:.0f} MB")
    return seconds <= 60 and peak <= 500


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
