"""Loading the contestants' libraries while a plan's worlds are built."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from alienbench.agents.agent import Contestant
from alienbench.runs.executors import Executor


@contextmanager
def preparing(contestants: Sequence[Contestant], executor: Executor) -> Iterator[None]:
    """Prepare the contestants beside the block, and then raise what any of them lacks."""
    steps = [contestant.prepare for contestant in contestants if contestant.prepare]
    # Importing the model library takes longer than building a world, so a worker builds it.
    executor.is_caller_busy = bool(steps) and "pydantic_ai" not in sys.modules
    with ThreadPoolExecutor(max_workers=1) as thread:
        prepared = [thread.submit(step) for step in steps]
        try:
            yield
        finally:
            executor.is_caller_busy = False
    for each in prepared:
        each.result()
