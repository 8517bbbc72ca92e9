"""Finding a mistyped model or key before the other models of a study are paid."""

import asyncio

from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.pool import TrajectoryPool
from alienbench.runs.execution.progress import Progress
from alienbench.runs.planning.pairing import ready_journal
from alienbench.runs.planning.plan import Plan, Planned


async def try_new_models(plan: Plan, limits: CallLimits, progress: Progress) -> None:
    """Let each new model that its server does not list make its first call alone.

    That call is the run's own, so nothing extra is paid for. If it is refused, the run stops.
    """
    firsts: dict[str, Planned] = {}
    for planned in plan.trajectories:
        if planned.spec.calls_out and not planned.is_complete:
            firsts.setdefault(planned.spec.name, planned)
    if len(firsts) < 2:
        return
    lookups = {
        name: planned.spec.is_listed
        for name, planned in firsts.items()
        if planned.spec.is_listed and plan.is_new(name)
    }
    answers = await asyncio.gather(*(ask() for ask in lookups.values()))
    found = dict(zip(lookups, answers, strict=True))
    doubtful = [firsts[name] for doubt in (False, None) for name in found if found[name] is doubt]
    pool = TrajectoryPool(
        (each.spec for each in doubtful), plan.worlds.__getitem__, limits, progress
    )
    try:
        for planned in doubtful:
            if not progress.stopped_by and (journal := ready_journal(planned)):
                await pool.runner_for(journal).make_one_call()
    finally:
        await pool.close()
