"""Where work is done: in local processes, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.runs.executors.executor import Executor, WorkerError, in_order
from alienbench.runs.executors.processes import Processes

__all__ = ["Executor", "Processes", "WorkerError", "in_order", "open_executor"]


@contextmanager
def open_executor(
    jobs: int | None, scheduler: str | None, notify: Callable[[str], None] = lambda line: None
) -> Iterator[Executor]:
    """Yield the executor for `--jobs` or `--scheduler`: by default, a process for each core."""
    if jobs is not None and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both: a cluster has its own workers")
    with closing(Processes(jobs) if scheduler is None else _cluster(scheduler, notify)) as executor:
        yield executor


def _cluster(address: str, notify: Callable[[str], None]) -> Executor:
    try:
        from alienbench.runs.executors.cluster import Cluster
    except ImportError:
        raise InputError(needs_extra("--scheduler", "dask")) from None
    return Cluster(address, notify)
