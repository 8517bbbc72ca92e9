"""The command line in a process of its own, forked from one that has done the slow imports."""

import multiprocessing
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from alienbench.cli import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "pytest",
        "alienbench.cli",
        "alienbench.analysis.report.page",
        "alienbench.agents.model.agent",
        "alienbench.worlds.aliencode.kind",
        "alienbench.worlds.alienlogic.kind",
        "openai.resources.chat",
        "pydantic_ai.models.openai",
        "scipy.special",
    ]
)


class Forked:
    """It leads a process group, as a shell's job does."""

    def __init__(self, *arguments, largest_file=None):
        self._folder = tempfile.TemporaryDirectory()
        self._errors = Path(self._folder.name, "stderr")
        given = [*map(str, arguments)], dict(os.environ), self._errors, largest_file
        self._process = _CONTEXT.Process(target=_run, args=given)
        self._process.start()
        self.pid = self._process.pid

    def send_signal(self, number):
        os.kill(self.pid, number)

    def kill(self):
        self._process.kill()

    def wait(self):
        """Return the exit status and standard error."""
        with self._folder:
            self._process.join(120)
            if self._process.is_alive():
                self.kill()
                raise TimeoutError("the command did not end")
            return self._process.exitcode, self._errors.read_text(encoding="utf-8")


def _run(arguments, environment, errors, largest_file):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with errors.open("wb") as file, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(file.fileno(), 2)
    if largest_file:
        sys.dont_write_bytecode = True  # or the limit would tear that too
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    with (
        patch.object(sys, "argv", ["alienbench", *arguments]),
        patch.dict(os.environ, environment, clear=True),
    ):
        main()
