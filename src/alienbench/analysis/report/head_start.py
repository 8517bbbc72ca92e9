"""Doing a report's slow work while a run still waits for its model."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.garbage import collect_rarely
from alienbench.runs.execution.progress import Progress
from alienbench.runs.storage.folder import RunFolder

_SHARE_ANSWERED = 0.6  # exploring goes first, so most probes have been made by then
_LEAST_SECONDS = 5.0  # a shorter run would end before the work did
_SECONDS_BETWEEN_LOOKS = 0.1


@contextmanager
def head_start(folder: RunFolder, progress: Progress) -> Iterator[None]:
    """Late in a run, analyse it in one other process, to fill its cache."""
    is_over, started = threading.Event(), time.monotonic()
    processes: list[subprocess.Popen[bytes]] = []

    def begin_when_due() -> None:
        while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
            is_far = progress.answered > _SHARE_ANSWERED * progress.questions
            if is_far and time.monotonic() - started > _LEAST_SECONDS:
                command = [sys.executable, "-P", "-m", __name__, str(folder.path)]
                quiet = subprocess.DEVNULL
                with suppress(OSError):
                    processes.append(subprocess.Popen(command, stdout=quiet, stderr=quiet))
                import_module("alienbench.analysis.report.page")
                return

    thread = threading.Thread(target=begin_when_due, daemon=True)
    thread.start()
    try:
        yield
        is_over.set()
        thread.join()
        if processes and not progress.stopped_by:
            with suppress(KeyboardInterrupt):
                processes[0].wait()
    finally:
        is_over.set()
        for process in processes:
            process.kill()
            process.wait()


if __name__ == "__main__":
    collect_rarely()
    analyse(read_runs([RunFolder(Path(sys.argv[1]))]))
