"""The defaults of a run, and its settings from the options that were given."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from alienbench.core.errors import InputError, first_problem, unknown
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.planning.plan import Study
from alienbench.runs.planning.worlds import identities_of

WORLDS = ("aliencode:1", "alienlogic:1")
AGENTS = ("scientist", "trusting")
TRAJECTORIES = 3

# At most 86 calls, even for a model that needs every reminder.
QUICK_WORLDS = WORLDS[:1]
_QUICK: dict[str, Any] = {"rounds": 2, "probes": 6, "answers": 1, "tasks": 16}


def settings_from(quick: bool, milestones: str | None, **given: Any) -> Settings:
    fields = (_QUICK if quick else {}) | {k: v for k, v in given.items() if v is not None}
    try:
        rounds = Settings.model_validate(fields | {"answers": 1}).rounds  # exams are chosen below
        chosen = _numbers(milestones) if milestones is not None else {0, rounds} if quick else None
        if chosen and max(chosen) > rounds:
            raise InputError(f"there is no milestone {max(chosen)} in a run of {rounds} rounds")
        # The last is every arm's end point, so it is always taken.
        taken = tuple(sorted({*chosen, rounds})) if chosen else None
        return Settings(**fields, milestones=taken if taken and len(taken) <= rounds else None)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None


def one_exam(rounds: int | None, probes: int | None, tasks: int | None) -> Settings:
    """Return settings for one final exam, with one answer a task. None means the default."""
    budget = {"rounds": rounds, "probes": probes, "tasks": tasks}
    settings = settings_from(False, None, answers=1, rule_reports=False, **budget)
    return settings.model_copy(update={"milestones": (settings.rounds,)})


def _numbers(text: str) -> set[int]:
    if not re.fullmatch(r"\s*[mM]?[0-9]{1,4}(\s*,\s*[mM]?[0-9]{1,4})*\s*", text):
        raise InputError(
            f"--milestones takes numbers with commas between, such as 0,4, not {text!r}"
        )
    return set(map(int, re.findall("[0-9]+", text)))


def arms_from(names: list[str] | None) -> list[Arm]:
    for name in names or []:
        if name not in (known := ["all", *(arm.value for arm in Arm)]):
            raise unknown("arm", name, known)
    return (
        list(Arm) if names and "all" in names else [Arm(name) for name in names or ["autonomous"]]
    )


def folder_for(study: Study) -> Path:
    """Return a folder that depends on all that a study measures, so only the same one resumes."""
    agents = sorted({spec.name: sorted(spec.settings.items()) for spec in study.specs}.items())
    measured = (
        agents,
        identities_of(study.worlds, study.earlier_folder),
        sorted({arm.value for arm in study.arms}),
        study.trajectories,
        study.settings.model_dump(exclude_defaults=True),
        study.earlier_run and os.path.relpath(study.earlier_run),
        study.replay,
        *([study.control_worlds] if study.control_worlds else []),
    )
    digest = hashlib.sha256(ascii(measured).encode("utf-8")).hexdigest()
    label = re.sub(r"[^\w.]+", "-", "-".join(name for name, _ in agents), flags=re.ASCII)[:60]
    return Path("runs", f"{label.strip('.-')}-{digest[:10]}")
