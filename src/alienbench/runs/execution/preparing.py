"""Loading the agents' libraries while a plan's worlds are built."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from alienbench.agents.agent import AgentSpec
from alienbench.runs.executors import Executor


@contextmanager
def preparing(specs: Sequence[AgentSpec], executor: Executor) -> Iterator[None]:
    """Prepare the agents in a thread while the block runs. Then raise their first error."""
    steps = [spec.prepare for spec in specs if spec.prepare]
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
