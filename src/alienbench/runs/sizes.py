"""The largest run. The limits on one trajectory are in `protocol/settings.py`."""

from alienbench.core.errors import InputError
from alienbench.runs.plan import Study
from alienbench.runs.plan_worlds import spelt_out

MOST_TRAJECTORIES = 1_000  # for each world, agent and arm
MOST_CONCURRENCY = 4_096
MOST_RETRIES = 1_000
MOST_JOBS = 1_024
_MOST_TRAJECTORIES_IN_ALL = 200_000
_MOST_PASSES_IN_ALL = 3_000_000
_MOST_PASSES_AT_ONCE = 32_000
_LEAST_TRAJECTORIES_AT_ONCE = 32


def refuse_too_large(study: Study, concurrency: int) -> None:
    """Refuse a study that memory could not hold, before any of its worlds is built."""
    each_arm = len(spelt_out(study.worlds)) * len(study.contestants) * study.trajectories
    exams = [len(study.settings.milestones_of(arm)) for arm in set(study.arms)]
    trajectories, answers = each_arm * len(exams), study.settings.answers
    at_once = min(trajectories, max(concurrency, _LEAST_TRAJECTORIES_AT_ONCE))
    for count, most, what in (
        (trajectories, _MOST_TRAJECTORIES_IN_ALL, "worlds x agents x arms x --trajectories"),
        (each_arm * sum(exams) * answers, _MOST_PASSES_IN_ALL, "trajectories x exams x --answers"),
        (
            at_once * max(exams) * answers,
            _MOST_PASSES_AT_ONCE,
            f"{at_once:,} trajectories under way at once x exams x --answers",
        ),
    ):
        if count > most:
            raise InputError(f"{what} is {count:,}, and the limit is {most:,}: split the run")
