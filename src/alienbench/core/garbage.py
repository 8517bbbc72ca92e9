"""The garbage collector's settings, for processes that are our own."""

import atexit
import gc


def collect_rarely() -> None:
    """Search for cycles seldom, and not at exit.

    The libraries and worlds are millions of objects that live to the end. At Python's defaults,
    searching them takes a third of a short command.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
