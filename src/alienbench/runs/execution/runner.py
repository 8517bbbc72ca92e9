"""Running every trajectory of a plan that is not yet complete."""

from alienbench.core.errors import InputError
from alienbench.protocol.events import Prices
from alienbench.runs.execution.admission import try_new_models
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.pool import TrajectoryPool
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.remote.dispatch import dispatch, runs_locally
from alienbench.runs.execution.trajectory import count
from alienbench.runs.execution.waves import stages
from alienbench.runs.executors import Executor, WorkerError
from alienbench.runs.planning.pairing import ready_journal
from alienbench.runs.planning.plan import Plan
from alienbench.runs.storage.billing import late_prices
from alienbench.runs.storage.journal import Journal


async def execute(
    plan: Plan, limits: CallLimits, progress: Progress, executor: Executor | None = None
) -> None:
    """Run a plan that has been written to its folder. The journals show what is left undone."""
    for journal, prices in prices_due(plan, limits):
        journal.mend()
        journal.append(prices)
    _count_earlier_work(plan, progress)
    for line in plan.notes:
        progress.warn(line)
    try:
        await try_new_models(plan, limits, progress)
        if executor is None or runs_locally(plan, limits, progress, executor):
            await _run_here(plan, limits, progress)
        else:
            await dispatch(plan, limits, progress, executor)
    except (WorkerError, InputError) as error:
        progress.stop(str(error))
    except OSError as error:
        progress.stop(f"cannot write to {plan.folder.path}: {error}")


def prices_due(plan: Plan, limits: CallLimits) -> list[tuple[Journal, Prices]]:
    specs = (planned.spec for planned in plan.trajectories)
    return late_prices(plan.folder.journals(), specs, limits.max_cost is not None)


async def _run_here(plan: Plan, limits: CallLimits, progress: Progress) -> None:
    specs = (planned.spec for planned in plan.trajectories)
    pool = TrajectoryPool(specs, plan.worlds.__getitem__, limits, progress)
    try:
        for stage in stages(plan, limits.max_cost, progress):
            await pool.run(filter(None, map(ready_journal, stage)))
    finally:
        await pool.close()


def _count_earlier_work(plan: Plan, progress: Progress) -> None:
    """Add stored work to `progress`: the whole folder's cost, and this plan's other totals."""
    planned = {trajectory.path for trajectory in plan.trajectories}
    others = Progress()
    for journal in plan.folder.journals():
        tally = progress if journal.path in planned else others
        tally.questions += journal.header.questions
        for event in journal.events():
            count(event, tally)
    if others.questions:
        progress.warn(f"{plan.folder.path} holds other trajectories too, and its report has all")
    progress.cost += others.cost
    progress.resumed = progress.answered
