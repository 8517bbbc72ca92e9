"""The slow work of a report: experiments in a world, done once and perhaps by other processes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from alienbench.analysis.scoring.cache import Cache
from alienbench.core.discovery import CatalogWorld
from alienbench.core.world import World
from alienbench.runs.executors import Processes, in_order

_T = TypeVar("_T")
_LEAST_SIZE_FOR_WORKERS = 500  # a few seconds' work: with less, starting them gains nothing
_MOST_WORKERS = 4  # each takes over 100 MB
_LONGEST_BATCH = 3  # Ctrl-C waits for the batches that have begun


@dataclass(frozen=True)
class Experiment(Generic[_T]):
    """Work whose result a cache keeps. `key` is JSON data, with all that the result depends on."""

    work: Callable[[World], _T]  # it can be sent to a worker
    size: int  # the number of probes and tasks that it goes through
    shape: TypeAdapter[_T]
    key: Mapping[str, object]
    cache: Cache

    def result(self, world: World) -> _T:
        """Return the stored result, or else do the work here."""
        return self.cache.fetch(self.shape, lambda: self.work(world), **self.key)

    def keep(self, result: _T) -> None:
        self.cache.fetch(self.shape, lambda: result, **self.key)


_Batch = tuple[World, Sequence[Experiment[Any]]]


def do_in_workers(due: Iterable[_Batch], jobs: int | None) -> None:
    """Fill the caches from other processes, if that saves time. `Experiment.result` does the rest.

    Only generated worlds are sent. A blackbox's experiments are quick, and a plug-in's code may
    count on running here.
    """
    batches = list(_batches(each for each in due if isinstance(each[0], CatalogWorld)))
    size = sum(experiment.size for _, batch in batches for experiment in batch)
    executor = Processes(min(Processes(jobs).size, _MOST_WORKERS))
    if size < _LEAST_SIZE_FOR_WORKERS or not executor.distributes(len(batches)):
        return
    orders = ((world, [experiment.work for experiment in batch]) for world, batch in batches)
    # A worker may die, or the system may allow none.
    with closing(executor), suppress(OSError, NotImplementedError):
        for (_, batch), results in zip(batches, in_order(executor, _done, orders), strict=True):
            for experiment, result in zip(batch, results, strict=True):
                experiment.keep(result)


def _batches(due: Iterable[_Batch]) -> Iterator[_Batch]:
    """Group the experiments that no cache has. Those of one world share much of their work."""
    for world, experiments in due:
        missing = [each for each in experiments if not each.cache.has(**each.key)]
        for start in range(0, len(missing), _LONGEST_BATCH):
            yield world, missing[start : start + _LONGEST_BATCH]


def _done(order: tuple[World, Sequence[Callable[[World], object]]]) -> list[object]:
    world, works = order
    return [work(world) for work in works]
