"""A session that several processes can have open, since some MCP clients start a server twice.

Each step takes the run's lock, and first reads what the others have added to the journal.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from alienbench.adapters.interactive.session import Session
from alienbench.runs.storage.folder import RunFolder

SECONDS_TO_WAIT = 30


class SharedSession:
    """A lazily opened session. `begin` is called under the lock at each use, until it succeeds."""

    def __init__(self, folder: RunFolder, begin: Callable[[], Session]) -> None:
        self._folder, self._begin = folder, begin
        self._session: Session | None = None
        self._one_thread = threading.Lock()

    @property
    def has_begun(self) -> bool:
        return self._session is not None

    @contextmanager
    def turn(self) -> Iterator[Session]:
        """Lock the session, bring it up to date with its journal, and yield it."""
        with self._one_thread, self._folder.locked(SECONDS_TO_WAIT):
            if self._session is None:
                self._session = self._begin()
            else:
                self._session.catch_up()
            yield self._session

    def begin_in_background(self) -> Future[None]:
        """Open the session in a daemon thread. Return a future for its success or error."""
        begun: Future[None] = Future()

        def begin() -> None:
            try:
                with self.turn():
                    pass
            except Exception as error:
                begun.set_exception(error)
            else:
                begun.set_result(None)

        threading.Thread(target=begin, daemon=True).start()
        return begun
