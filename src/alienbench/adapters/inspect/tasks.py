"""The two tasks. A sample is a world, and an epoch is a trajectory."""

from collections.abc import Mapping, Sequence

from inspect_ai import Task, task

from alienbench.adapters.inspect.scoring import milestones as milestone_scores
from alienbench.adapters.inspect.scoring import outcomes
from alienbench.core.errors import InputError, unknown


@task
def aliencode(
    *,
    worlds: str | Sequence[str] = "aliencode:1",
    arm: str = "autonomous",
    rounds: int | None = None,
    probes: int | None = None,
    answers: int | None = None,
    tasks: int | None = None,
    milestones: int | str | Sequence[int | str] | None = None,
    tools: str = "native",
    **others: object,
) -> Task:
    """Find out how a programming language differs from its manual, and then program in it."""
    _refuse(others)
    budget = {"rounds": rounds, "probes": probes, "answers": answers, "tasks": tasks}
    return _task("aliencode", worlds, arm, budget, milestones, tools)


@task
def alienlogic(
    *,
    worlds: str | Sequence[str] = "alienlogic:1",
    arm: str = "autonomous",
    rounds: int | None = None,
    probes: int | None = None,
    answers: int | None = None,
    tasks: int | None = None,
    milestones: int | str | Sequence[int | str] | None = None,
    tools: str = "native",
    **others: object,
) -> Task:
    """Find out how a proof checker differs from its manual, and then prove theorems in it."""
    _refuse(others)
    budget = {"rounds": rounds, "probes": probes, "answers": answers, "tasks": tasks}
    return _task("alienlogic", worlds, arm, budget, milestones, tools)


def _refuse(others: Mapping[str, object]) -> None:
    """Refuse an unknown parameter. Inspect would only warn, and pay for a run at the default."""
    if others:
        known = ["worlds", "arm", "rounds", "probes", "answers", "tasks", "milestones", "tools"]
        raise unknown("parameter", min(others), known)


def _task(
    kind: str,
    worlds: object,
    arm: str,
    budget: dict[str, int | None],
    milestones: object,
    tools: str,
) -> Task:
    from alienbench.adapters.inspect.samples import samples_of
    from alienbench.adapters.inspect.solver import trajectory
    from alienbench.protocol.settings import Arm
    from alienbench.runs.planning.defaults import TRAJECTORIES, settings_from

    if arm not in list(Arm):
        raise unknown("arm", str(arm), [each.value for each in Arm if not each.needs_source])
    if Arm(arm).needs_source:
        raise InputError(f"the {arm} arm needs an earlier trajectory: use alienbench run")
    if tools not in (modes := ["native", "drop"]):
        raise InputError(f"tools is {' or '.join(modes)}, not {tools!r}")
    numbers = None if milestones is None else ",".join(_listed(milestones))
    settings = settings_from(False, numbers, rule_reports=False, **budget)
    samples = samples_of(kind, _listed(worlds))
    return Task(
        dataset=samples,
        # So that an eval set does not take another generator's log for this task's. Inspect
        # counts versions from 0.
        version=max((sample.metadata or {})["generator"] for sample in samples) - 1,
        solver=trajectory(settings.model_dump(mode="json"), arm, keeps_tool=tools == "native"),
        scorer=[milestone_scores(), outcomes()],
        epochs=TRAJECTORIES,
        # One trajectory's fault must not cancel the others, which are paid for; and the metrics
        # must still count it as missing.
        continue_on_fail=True,
        score_on_error=True,
    )


def _listed(value: object) -> list[str]:
    """Return a `-T` value as strings. Inspect parses it into a number, a string or a list."""
    return [str(each).strip() for each in (value if isinstance(value, list | tuple) else [value])]
