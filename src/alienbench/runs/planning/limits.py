"""The largest run. The limits on one trajectory are in `protocol/settings.py`."""

from alienbench.core.errors import InputError
from alienbench.runs.planning.plan import Study
from alienbench.runs.planning.worlds import expanded

MOST_TRAJECTORIES = 1_000  # for each world, agent and arm
MOST_CONCURRENCY = 4_096
MOST_RETRIES = 1_000
MOST_JOBS = 1_024
_MOST_TRAJECTORIES_IN_ALL = 200_000
# A pass answers each task of an exam once. One that waits its turn takes about 0.3 MB.
_MOST_PASSES_IN_ALL = 3_000_000
USUALLY_UNDER_WAY = 32  # trajectories, unless the concurrency is higher
_MOST_PASSES_USUALLY_UNDER_WAY = 4_000
_MOST_PASSES_UNDER_WAY = 32_000


def refuse_too_large(study: Study, concurrency: int) -> None:
    """Refuse a study that memory could not hold, before any of its worlds is built."""
    each_arm = len(expanded(study.worlds)) * len(study.specs) * study.trajectories
    settings = study.settings
    passes = [len(settings.milestones_of(arm)) * settings.answers for arm in set(study.arms)]
    trajectories = each_arm * len(passes)
    _refuse("worlds x agents x arms x --trajectories", trajectories, _MOST_TRAJECTORIES_IN_ALL)
    _refuse("trajectories x exams x --answers", each_arm * sum(passes), _MOST_PASSES_IN_ALL)
    for room, most in (
        (USUALLY_UNDER_WAY, _MOST_PASSES_USUALLY_UNDER_WAY),
        (concurrency, _MOST_PASSES_UNDER_WAY),
    ):
        count = min(trajectories, room)
        _refuse(f"{count:,} trajectories under way x exams x --answers", count * max(passes), most)


def _refuse(what: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(f"{what} is {count:,}, and the limit is {most:,}: split the run")
