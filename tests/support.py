"""What tests in several folders share."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from alienbench import load_world

CASES = Path(__file__).parent / "cases"
COMMAND = [sys.executable, "-m", "alienbench"]

world_named = cache(load_world)


def cases(file):
    return [json.loads(line) for line in (CASES / file).read_text(encoding="utf-8").splitlines()]


def alienbench(*arguments, cwd=None, stdin=None, env=None):
    """Run the real command line in a process of its own."""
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


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))["trajectories"]
