"""An agent that is a command. Each call starts it in an empty folder, and sends it one line.

So its state is all that it remembers, and an exam's process is a copy that is thrown away.
"""

import hashlib
import json
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alienbench.agents.agent import FatalError, ProviderError
from alienbench.agents.custom import command_line
from alienbench.agents.custom.agent import Call
from alienbench.agents.custom.command_output import Lingering, NoReply, Output
from alienbench.agents.custom.meter import Meter
from alienbench.agents.custom.secrets import secret_in
from alienbench.agents.custom.threads import in_thread
from alienbench.core.errors import InputError
from alienbench.core.formats import Json
from alienbench.core.process import finish, search_path, start, temporary_folder
from alienbench.core.reaper import ReapedError

VERSION = 1
_SECONDS_A_CALL = 600  # without --deadline
_SECONDS_TO_CHECK = 60


class AgentCommand:
    reflects = True

    def __init__(
        self, name: str, shown: str, settings: Mapping[str, Any], deadline: float | None
    ) -> None:
        if variable := secret_in(os.fsencode(name)):
            raise InputError(f"a command is recorded, so it cannot hold the value of {variable}")
        self._shown, self._settings, self._deadline = shown, settings, deadline
        self._name, self._words = name, command_line.words_of(name)
        files = command_line.files_of(name)
        self._files = {path: (_hash_of(path), path.stat().st_mtime_ns) for path in files}
        # By place, since the folder may differ on a resume.
        self.hashes = {str(place): self._files[path][0] for place, path in enumerate(files)}

    def check(self) -> None:
        """Ask it whether it can work with its settings. Raise `InputError` if it cannot."""
        try:
            self._exchange({"method": "check"}, Meter(), _SECONDS_TO_CHECK)
        except TimeoutError:
            cause = f"gave no reply to `check` within {_SECONDS_TO_CHECK} s"
            raise InputError(f"{self._shown} {cause}") from None
        except NoReply as error:
            is_lost = re.search("(?i)no such file|no module|cannot find|can't open", str(error))
            advice = ". It starts in an empty folder: name its files by paths that exist here"
            advice += ", as in `env PYTHONPATH=. python -m NAME`" * ("-m" in self._words)
            raise InputError(f"{self._shown} {error}{advice if is_lost else ''}") from None
        if change := self._why_changed():
            raise InputError(change)

    async def call(self, call: Call, meter: Meter) -> tuple[str | None, Any]:
        if cause := self._why_changed():
            raise FatalError(cause)
        request = {
            "method": call.method,
            "briefing": call.briefing,
            "evidence": [{"probe": probe, "result": result} for probe, result in call.evidence],
            "state": call.state,
        } | ({} if call.task is None else {"task": call.task})
        seconds = self._deadline or _SECONDS_A_CALL
        try:
            reply = await in_thread(lambda: self._exchange(request, meter, seconds))
        except NoReply as error:
            raise ProviderError(f"{self._shown}, in `{call.method}`, {error}") from None
        except TimeoutError:
            if self._deadline:
                raise
            # The user chose no limit, so ours must not cost the agent a point.
            cause = f"gave no reply within {seconds} s: for another limit, give --deadline"
            raise ProviderError(f"{self._shown} {cause}") from None
        return reply["reply"], reply.get("state", call.state)

    def _exchange(self, request: Json, meter: Meter, seconds: float) -> Json:
        """Run the command once, and return its reply."""
        line = json.dumps({"version": VERSION, "settings": self._settings} | request) + "\n"
        output = Output(meter, time.monotonic() + seconds)
        try:
            with temporary_folder() as folder:
                environment = os.environ | {"PATH": search_path(), "PWD": str(folder)}
                process = start(self._words, folder, environment)
                ended = finish(process, line.encode("ascii"), output.watch)
        except Lingering:
            return output.checked(request["method"])
        except TimeoutError:
            raise
        except OSError as error:
            raise NoReply(f"cannot be started: {self._words[0]}: {error.strerror}") from None
        except ReapedError:
            raise NoReply("was stopped") from None
        return output.reply_at(ended, request["method"])

    def _why_changed(self) -> str | None:
        """Return the cause if a file of its source has changed, since each call reads it anew."""
        for path in command_line.files_of(self._name):
            digest, edited = self._files.get(path, (None, None))
            if path.stat().st_mtime_ns != edited and _hash_of(path) != digest:
                return (
                    f"{path} has changed, and is part of the source of {self._shown}. "
                    "If the agent writes to it, give its path as a setting"
                )
        return None


def _hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
