"""Cutting a plan into batches, and waiting for an executor to run them."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace

from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.remote.coordinator import Coordinator
from alienbench.runs.execution.remote.worker import Batch, run_batch
from alienbench.runs.execution.waves import stages
from alienbench.runs.executors import Executor
from alienbench.runs.planning.order import stages_of
from alienbench.runs.planning.plan import Plan, Planned

_SECONDS_TO_DISMISS = 2


def runs_locally(plan: Plan, limits: CallLimits, progress: Progress, executor: Executor) -> bool:
    """Return whether the trajectories must, or had better, run in this process."""
    if any(isinstance(world, ExternalWorld) for world in plan.worlds.values()):
        if executor.was_asked_for and executor.distributes(2):
            progress.warn("a blackbox world runs a command of yours, so this run uses no workers")
        return True
    specs = [planned.spec for planned in plan.trajectories]
    if not all(spec.remake for spec in specs):
        return True
    # One process can wait for hundreds of calls, and each further one loads the model's library.
    if any(spec.calls_out for spec in specs) and not executor.was_asked_for:
        return True
    batches = (
        _batches(plan, stage, limits, executor.size) for stage in stages_of(plan.trajectories)
    )
    return not executor.distributes(max(map(len, batches)))


async def dispatch(plan: Plan, limits: CallLimits, progress: Progress, executor: Executor) -> None:
    coordinator = Coordinator(plan, progress)
    tasks: list[Future[None]] = []
    with executor.channel(coordinator.answer) as connect:
        try:
            for stage in stages(plan, limits.max_cost, progress):
                batches = _batches(plan, stage, limits, executor.size)
                tasks = [executor.submit(run_batch, batch, connect) for batch in batches]
                await asyncio.gather(*(_finish(task, progress) for task in tasks))
        finally:
            coordinator.close()
            wait(tasks, timeout=_SECONDS_TO_DISMISS)


async def _finish(task: Future[None], progress: Progress) -> None:
    """Wait for a batch. If it fails, stop the run, and let the others finish their calls."""
    try:
        await asyncio.wrap_future(task)
    except (OSError, InputError) as error:
        progress.stop(str(error))


def _batches(plan: Plan, stage: Sequence[Planned], limits: CallLimits, workers: int) -> list[Batch]:
    """Return a batch for each world for built-in agents, and for each worker for the others."""
    place_of = {planned.path: place for place, planned in enumerate(plan.trajectories)}

    def batch(members: Sequence[Planned], limits: CallLimits) -> Batch:
        specs = {planned.spec.name: planned.spec for planned in members}.values()
        return Batch(
            places=[place_of[planned.path] for planned in members],
            specs=[spec.remake for spec in specs if spec.remake],
            limits=limits,
            calls_out=members[0].spec.calls_out,
        )

    by_world, by_agent = defaultdict(list), defaultdict(list)
    for planned in stage:
        if planned.spec.calls_out:
            by_agent[planned.spec.name].append(planned)
        else:
            by_world[planned.world.name].append(planned)
    count = min(workers, limits.concurrency, max(map(len, by_agent.values()), default=0))
    # The shares add up to the concurrency, so that it holds for the run as a whole.
    shared = [
        batch(
            [planned for own in by_agent.values() for planned in own[n::count]],
            replace(limits, concurrency=len(range(n, limits.concurrency, count))),
        )
        for n in range(count)
    ]
    return [*shared, *(batch(members, limits) for members in by_world.values())]
