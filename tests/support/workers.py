"""What the tests of local processes and of a cluster share."""

import subprocess
import time
from contextlib import suppress

import psutil

from alienbench.runs.storage.folder import RunFolder
from support.common import COMMAND
from support.scripted_model import command, small

TRAJECTORIES, IN_FLIGHT = 2, 4
STUDY = ["--world", "aliencode-tiny:1", "--world", "alienlogic-tiny:1", "--arm", "all"]
STUDY += ["--trajectories", 1, "--answers", 1, "--rounds", 1, "--probes", 4]


def model_run(server, out, *options):
    sizes = small(trajectories=TRAJECTORIES, concurrency=IN_FLIGHT)
    return command(server, out, *sizes, *options)


def started(*arguments, program=COMMAND, **options):
    return subprocess.Popen(
        [*program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def journalled(out):
    """Exams overlap later rounds, so the order of a journal's lines is free."""
    return {
        journal.path.name: sorted(journal.path.read_bytes().splitlines())
        for journal in RunFolder(out).journals()
    }


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
